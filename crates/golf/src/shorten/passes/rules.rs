//! The passes that apply rules, and the user's idioms.

use anyhow::Result;
use caddie_lang::rule::{Survey, Timing};
use rand::seq::IteratorRandom;

use super::{Context, Pass, Proposal};

/// A costly rule may also pay at once.
pub const EARLY: &dyn Pass = &Rules(&[Timing::Early, Timing::Costly]);
pub const OPENING: &dyn Pass = &Rules(&[Timing::Opening]);
pub const COSTLY: &dyn Pass = &Rules(&[Timing::Costly]);
pub const LATE: &dyn Pass = &Rules(&[Timing::Late]);
pub const CLOSING: &dyn Pass = &Rules(&[Timing::Closing]);
pub const IDIOMS: &dyn Pass = &Idioms { are_closing: false };
pub const CLOSING_IDIOMS: &dyn Pass = &Idioms { are_closing: true };
pub const REPHRASE: &dyn Pass = &Rephrase;

/// How many of each rule's edits `REPHRASE` takes.
const SAMPLE: usize = 5;

struct Rules(&'static [Timing]);

impl Pass for Rules {
    fn propose(&self, context: &mut Context) -> Result<Vec<Proposal>> {
        let (survey, mut proposals) = (Survey::new(context.program), Vec::new());
        for rule in context.setup.rulebook.rules.iter().filter(|rule| self.0.contains(&rule.timing))
        {
            let edits = rule.edits(&survey).into_iter();
            proposals.extend(edits.map(|edit| Proposal::new(&rule.label, edit)));
        }
        Ok(proposals)
    }
}

struct Idioms {
    are_closing: bool,
}

impl Pass for Idioms {
    fn propose(&self, context: &mut Context) -> Result<Vec<Proposal>> {
        let (idioms, mut proposals) = (context.setup.rulebook.idioms.iter(), Vec::new());
        for idiom in idioms.filter(|idiom| idiom.is_closing == self.are_closing) {
            let edits = idiom.edits(context.program).into_iter();
            proposals.extend(edits.map(|edit| Proposal::new(&idiom.label, edit)));
        }
        Ok(proposals)
    }
}

/// A few edits of each late rule and idiom, so that those which match everywhere do not drown
/// the rest.
struct Rephrase;

impl Pass for Rephrase {
    fn propose(&self, context: &mut Context) -> Result<Vec<Proposal>> {
        let mut all = LATE.propose(context)?;
        all.extend(IDIOMS.propose(context)?);
        let mut sample = Vec::new();
        while let Some(by) = all.last().map(|last| last.by.clone()) {
            let start =
                all.iter().rposition(|other| other.by.name != by.name).map_or(0, |at| at + 1);
            sample.extend(all.drain(start..).choose_multiple(context.random, SAMPLE));
        }
        Ok(sample)
    }
}
