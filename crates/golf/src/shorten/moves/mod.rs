//! The changes that the search can try. None has to keep a program's meaning.

mod alphabet;
mod blind;
mod inline;
mod names;
mod prune;
mod rules;
mod step;

use std::cell::OnceCell;

use rand_chacha::ChaCha8Rng as Random;

pub use step::{Move, Mover};

use super::edit::hash;
use super::syntax::Code;
use super::tree::{Outline, Purpose, Rewriter};
use crate::shorten::evaluator::Candidate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub enum Family {
    Layout,
    Rename,
    Inline,
    Idiom,
    /// The idioms that hide code from the other moves.
    Closing,
    Unwrap,
    Swap,
    Delete,
    Alias,
    Constant,
    Alphabet,
    Trim,
    /// A random sample of the idioms that cost bytes.
    Rephrase,
    /// A random sample of changes to tokens.
    Substitute,
    /// A random sample of changes to characters.
    Scramble,
    /// These work on a syntax tree: the rules of each [`Purpose`], and the moves of `prune`.
    Rewrite,
    Open,
    Venture,
    Letters,
    Prune,
    Simplify,
    Graft,
    /// Code that had the same values in a run. The `Observer` lists these.
    Observed,
}

impl Family {
    fn needs_tree(self) -> bool {
        use Family::{Graft, Letters, Open, Prune, Rewrite, Simplify, Venture};
        matches!(self, Rewrite | Open | Venture | Letters | Prune | Simplify | Graft)
    }

    /// Whether its edits are to the source as it stands, and not to the plain form.
    fn is_raw(self) -> bool {
        matches!(self, Self::Trim | Self::Scramble | Self::Observed)
    }
}

/// An answer, ready to have its moves listed.
pub struct Position<'a> {
    pub answer: Candidate,
    raw: Code,
    plain: Code,
    rewriter: Option<&'a Rewriter>,
    outline: OnceCell<Option<Outline>>,
}

impl Position<'_> {
    /// `None` unless the language has a parser, and the source parses.
    pub fn outline(&self) -> Option<&Outline> {
        self.outline.get_or_init(|| self.rewriter?.outline(&self.answer.source)).as_ref()
    }

    /// The text that a family's edits are to.
    fn text(&self, family: Family) -> &[u8] {
        let outline = family.needs_tree().then(|| self.outline()).flatten();
        outline.map_or(&self.code(family).text, |it| &it.text)
    }

    fn code(&self, family: Family) -> &Code {
        if family.is_raw() { &self.raw } else { &self.plain }
    }

    /// Tells a move from others, and knows it again after changes elsewhere.
    pub fn key(&self, family: Family, step: &Move) -> u64 {
        let chars = step.alphabet.as_ref().map(|alphabet| alphabet.chars().to_vec());
        hash((step.edit.key(self.text(family)), chars, step.flips_newline))
    }
}

impl<'a> Mover<'a> {
    pub fn position(&self, answer: Candidate) -> Position<'a> {
        let syntax = &self.idioms.syntax;
        let plain =
            if self.lays_out { syntax.expand(&answer.source) } else { answer.source.clone() };
        Position {
            raw: Code::new(answer.source.clone(), syntax),
            plain: Code::new(plain, syntax),
            answer,
            rewriter: self.rewriter.filter(|_| self.lays_out),
            outline: OnceCell::new(),
        }
    }

    pub fn moves(&self, family: Family, position: &Position, random: &mut Random) -> Vec<Move> {
        let (code, alphabet) = (position.code(family), &position.answer.alphabet);
        let outline = || position.outline();
        let rules = |purpose| Some(self.rewriter?.edits(purpose, outline()?, &code.free_names()));
        let edits = match family {
            // A venture may also pay at once.
            Family::Rewrite => {
                [Purpose::Saving, Purpose::Venture].into_iter().flat_map(rules).flatten().collect()
            }
            Family::Open => rules(Purpose::Opening).unwrap_or_default(),
            Family::Venture => rules(Purpose::Venture).unwrap_or_default(),
            Family::Letters => Vec::from_iter(outline().map(prune::rename)),
            Family::Prune => outline().map(prune::prune).unwrap_or_default(),
            Family::Simplify => outline().map(prune::simplify).unwrap_or_default(),
            Family::Graft => outline().map(|it| prune::graft(it, random)).unwrap_or_default(),
            Family::Observed => Vec::new(),
            Family::Layout => blind::strip_comments(code),
            Family::Rename => names::rename(code),
            Family::Inline => inline::all(code, self.idioms),
            Family::Idiom | Family::Closing => {
                rules::all(code, self.idioms, family == Family::Closing)
            }
            Family::Unwrap => blind::unwrap(code),
            Family::Swap => blind::swap_tokens(code, &self.idioms.swaps),
            Family::Delete => blind::delete_runs(code),
            Family::Alias => names::alias(code, self.idioms),
            Family::Constant => blind::change_constants(code),
            Family::Trim => blind::delete_characters(code),
            Family::Alphabet => return alphabet::all(self, code, alphabet),
            Family::Rephrase => rules::sample(code, self.idioms, random),
            Family::Substitute => blind::substitute(code, random),
            Family::Scramble => blind::scramble(code, &self.characters, random),
        };
        let moves = edits.into_iter().map(Move::from);
        match family {
            Family::Substitute | Family::Scramble => {
                moves.map(|step| alphabet::vary(self, code, alphabet, step, random)).collect()
            }
            _ => moves.collect(),
        }
    }

    pub fn make(&self, family: Family, position: &Position, step: &Move) -> Candidate {
        let text = step.edit.apply(position.text(family));
        let syntax = &self.idioms.syntax;
        Candidate {
            source: match family {
                Family::Observed if self.lays_out => syntax.minify(&syntax.expand(&text)),
                _ if self.lays_out && !family.is_raw() => syntax.minify(&text),
                _ => text,
            },
            alphabet: step.alphabet.as_ref().unwrap_or(&position.answer.alphabet).clone(),
            keeps_newline: position.answer.keeps_newline != step.flips_newline,
        }
    }
}
