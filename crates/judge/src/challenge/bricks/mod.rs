//! The bricks challenge: joins its solver and its verifier.

mod cases;
mod drawing;
mod input;
mod nearest;
mod renaming;
mod shape;
mod shrink;

use std::sync::LazyLock;

use anyhow::Result;
use caddie_verifier::bricks as verifier;

use super::alphabet::Alphabet;
use super::case::Case;
use super::interface::{Answers, Challenge, Progress, Smaller};
use super::nearest::Nearest;
use super::picture::Picture;
use super::spec::Spec;
use super::suite::Suite;
use super::verdict::Rejection;
use crate::solve::bricks::coverings;
use caddie_lang::files::SavedText;
use shape::SYMBOLS;

pub struct Bricks;

impl Challenge for Bricks {
    fn spec(&self) -> &Spec {
        static SPEC: LazyLock<Spec> = LazyLock::new(|| Spec {
            summary: "Cover a shape with blocks, slabs and stairs",
            rules: include_str!("../../../rules/bricks.md").into(),
            symbols: SYMBOLS.into(),
            argv: true,
            function: true,
            newline_is_optional: true,
            may_crash: true,
            ..Spec::new("bricks")
        });
        &SPEC
    }

    fn read_input(&self, file: &SavedText, alphabet: &Alphabet) -> Result<Case> {
        input::read(file, alphabet).map(Case::new)
    }

    fn solve<'a>(&'a self, case: &'a Case, _: Progress) -> Result<Answers<'a>> {
        Ok(Box::new(coverings(&case.input).map(|covering| covering.text)))
    }

    fn pictures(&self, case: &Case, all: bool, _: Progress) -> Result<Vec<Picture>> {
        let wanted = if all { usize::MAX } else { 1 };
        coverings(&case.input).take(wanted).map(|covering| drawing::draw(&covering)).collect()
    }

    fn check(&self, case: &Case, output: &[u8], alphabet: &Alphabet) -> Result<Option<Rejection>> {
        let alphabet = verifier::Alphabet::new(alphabet.chars())?;
        Ok(verifier::Grid::parse(&case.input)?.check(output, &alphabet).err().map(Rejection::from))
    }

    fn nearest(&self, case: &Case, output: &[u8], alphabet: &Alphabet) -> Result<Nearest> {
        Ok(nearest::find(&case.input, output, alphabet))
    }

    fn suite(&self, seed: u64, exhaustive: bool) -> Result<Suite<'_>> {
        Ok(cases::suite(seed, exhaustive))
    }

    fn smaller(&self, case: &Case) -> Smaller<'_> {
        Box::new(shrink::smaller(shape::Shape::of(&case.input)).map(|shape| Ok(shape.case())))
    }

    fn infer_alphabet(&self, case: &Case, output: &[u8], tried: &Alphabet) -> Option<Alphabet> {
        renaming::candidates(&case.input, output, tried)
            .find(|alphabet| matches!(self.check(case, output, alphabet), Ok(None)))
    }
}

#[cfg(test)]
mod tests;
