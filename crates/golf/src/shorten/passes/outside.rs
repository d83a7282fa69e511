//! The passes whose edits come from another process.

use anyhow::Result;
use caddie_lang::program::{Edit, Layout};
use caddie_lang::rule::Label;

use super::{Context, Pass, Proposal};

pub const OBSERVED: &dyn Pass = &Observed;
pub const PROPOSED: &dyn Pass = &Proposed;

struct Observed;

impl Pass for Observed {
    fn propose(&self, context: &mut Context) -> Result<Vec<Proposal>> {
        let Some((driver, _)) = &mut context.driver else { return Ok(Vec::new()) };
        let label = Label::guess("observed", "Shorter code gave the same values on the cases");
        let old = &context.answer.source;
        let propose = |edit: Edit| match context.program.layout {
            Layout::Kept => Proposal::new(&label, edit),
            Layout::Tight => {
                let new = context.program.syntax.tighten(&edit.apply(old));
                Proposal::new(&label, Edit::replace(0..old.len(), new))
            }
        };
        Ok(driver.observed_edits(context.answer)?.into_iter().map(propose).collect())
    }
}

/// The next offer of the user's proposer that passes, if one has come.
struct Proposed;

impl Pass for Proposed {
    fn propose(&self, context: &mut Context) -> Result<Vec<Proposal>> {
        let Some((driver, best)) = &mut context.driver else { return Ok(Vec::new()) };
        let old = context.answer;
        Ok(Vec::from_iter(driver.next_offer(best)?.map(|offer| {
            let label = Label::guess("proposer", "The program of --proposer offered it");
            Proposal {
                alphabet: Some(offer.alphabet),
                flips_newline: offer.keeps_newline != old.keeps_newline,
                ..Proposal::new(&label, Edit::replace(0..old.source.len(), offer.source))
            }
        })))
    }
}
