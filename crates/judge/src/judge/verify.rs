//! Judges one output that is already there. No entry is run.

use std::path::Path;

use anyhow::Result;
use caddie_lang::files::SavedText;
use serde::Serialize;

use crate::challenge::verdict::Verdict;
use crate::challenge::{Alphabet, Case, Challenge, Nearest};

/// A challenge with one input.
pub struct Puzzle {
    pub challenge: Box<dyn Challenge>,
    pub alphabet: Alphabet,
    pub case: Case,
    file: SavedText,
}

#[derive(Default, Serialize)]
pub struct Verification {
    pub verdict: Verdict,
    pub reason: Option<String>,
    row: Option<usize>,
    column: Option<usize>,
    /// An alphabet in which a wrong output would be right.
    pub right_with_chars: Option<String>,
    /// Whether the answer itself is right, so that `--lenient` accepts it.
    #[serde(skip)]
    pub is_excusable: bool,
}

impl Puzzle {
    pub fn read(challenge: Box<dyn Challenge>, chars: Option<&str>, input: &Path) -> Result<Self> {
        let (alphabet, file) = (challenge.spec().alphabet(chars)?, SavedText::read(input)?);
        Ok(Self { case: challenge.read_input(&file, &alphabet)?, challenge, alphabet, file })
    }

    pub fn verify(&self, output: &[u8], lenient: bool) -> Result<Verification> {
        let verification =
            verify(&*self.challenge, &self.file, &self.case, &self.alphabet, output)?;
        Ok(if lenient && verification.is_excusable {
            Verification::default()
        } else {
            verification
        })
    }

    pub fn nearest(&self, output: &[u8]) -> Result<Nearest> {
        self.challenge.nearest(&self.case, output, &self.alphabet)
    }
}

/// Judges an output for the case that was read from `file`.
pub fn verify(
    challenge: &dyn Challenge,
    file: &SavedText,
    case: &Case,
    alphabet: &Alphabet,
    output: &[u8],
) -> Result<Verification> {
    let Some(rejection) = challenge.check(case, output, alphabet)? else {
        return Ok(Verification::default());
    };
    let verdict = rejection.verdict;
    let is_excusable = verdict == Verdict::PresentationError && !challenge.spec().has_checker;
    // The alphabet applies to the input file too, which must still mean the same.
    let reads_the_same =
        |other: &Alphabet| challenge.read_input(file, other).is_ok_and(|other| other == *case);
    let better =
        (verdict == Verdict::WrongAnswer).then(|| challenge.infer_alphabet(case, output, alphabet));
    let right_with_chars = better
        .flatten()
        .filter(reads_the_same)
        .map(|found| String::from_utf8_lossy(found.chars()).into());
    let (reason, row, column) = (Some(rejection.reason), rejection.row, rejection.column);
    Ok(Verification { verdict, reason, row, column, right_with_chars, is_excusable })
}
