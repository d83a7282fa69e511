//! The two challenges whose input is a list of boards, and whose output is a number for each.

mod blokus;
mod boardcover;
mod drawing;
mod game;
mod input;
mod smaller;
mod suites;

use std::iter;
use std::sync::Mutex;

use anyhow::{Context, Result};
use caddie_verifier::boards as verifier;
use rayon::prelude::*;

pub use blokus::Blokus;
pub use boardcover::Boardcover;

use super::alphabet::Alphabet;
use super::case::Case;
use super::interface::{Answers, Challenge, Progress, Smaller};
use super::lines::is_space;
use super::nearest::Nearest;
use super::picture::Picture;
use super::spec::Spec;
use super::suite::Suite;
use super::verdict::Rejection;
use crate::solve::board::Board;
use caddie_lang::files::{SavedText, without_bom};
use game::Game;

/// A [`Game`] as a challenge.
pub struct Boards<G>(pub G);

impl<G: Game> Boards<G> {
    fn boards(case: &Case) -> Result<Vec<Board>> {
        input::read(&SavedText::new("the case", case.input.clone())?, &G::FORMAT)
    }

    /// Runs `task` on all boards in parallel, and reports their mean progress.
    fn for_each_board<T: Send>(
        case: &Case,
        progress: Progress,
        task: fn(&Board, &verifier::Board, Progress) -> Result<T>,
    ) -> Result<Vec<T>> {
        let boards = Self::boards(case)?;
        let rules = verifier::Board::parse_all(&case.input)?;
        // Each board's share, and their sum.
        let done = Mutex::new((vec![0.0; boards.len()], 0.0));
        let run = |index: usize| {
            let report = |share: f64| {
                if let Ok((shares, sum)) = done.lock().as_deref_mut()
                    && share > shares[index]
                {
                    *sum += share - shares[index];
                    shares[index] = share;
                    progress(*sum / boards.len() as f64);
                }
            };
            let result = task(&boards[index], &rules[index], &report);
            report(1.0);
            result.with_context(|| format!("board {}: caddie's solver is at fault", index + 1))
        };
        match boards.len() {
            // Starting the threads would take longer than most boards do.
            1 => Ok(vec![run(0)?]),
            count => (0..count).into_par_iter().map(run).collect(),
        }
    }
}

impl<G: Game> Challenge for Boards<G> {
    fn spec(&self) -> &Spec {
        G::spec()
    }

    fn read_input(&self, file: &SavedText, _: &Alphabet) -> Result<Case> {
        Ok(input::write(&input::read(file, &G::FORMAT)?))
    }

    fn solve<'a>(&'a self, case: &'a Case, progress: Progress) -> Result<Answers<'a>> {
        let answers = Self::for_each_board(case, progress, G::answer)?;
        Ok(Box::new(iter::once((answers.join("\n") + "\n").into_bytes())))
    }

    fn pictures(&self, case: &Case, _all: bool, progress: Progress) -> Result<Vec<Picture>> {
        let mut pictures = Self::for_each_board(case, progress, G::picture)?;
        for (number, picture) in (1..).zip(&mut pictures) {
            picture.caption = picture.caption.take().map(|text| format!("board {number}: {text}"));
        }
        Ok(pictures)
    }

    fn check(&self, case: &Case, output: &[u8], _: &Alphabet) -> Result<Option<Rejection>> {
        let answers = Self::for_each_board(case, &|_| (), G::answer)?;
        Ok(verifier::check_answers(output, &answers).err().map(Rejection::from))
    }

    fn nearest(&self, case: &Case, output: &[u8], _: &Alphabet) -> Result<Nearest> {
        let answers = Self::for_each_board(case, &|_| (), G::answer)?;
        Ok(Nearest::new(in_spacing_of(without_bom(output), &answers)))
    }

    fn suite(&self, seed: u64, exhaustive: bool) -> Result<Suite<'_>> {
        Ok(G::suite(seed, exhaustive))
    }

    fn smaller(&self, case: &Case) -> Smaller<'_> {
        match Self::boards(case) {
            Ok(boards) => Box::new(smaller::inputs(boards).map(|boards| Ok(input::write(&boards)))),
            Err(error) => Box::new(iter::once(Err(error))),
        }
    }
}

/// The answers with the white space that `output` has around its words, so that a diff shows only
/// what is wrong.
fn in_spacing_of(output: &[u8], answers: &[String]) -> Vec<u8> {
    let mut answers = answers.iter().peekable();
    let mut text = Vec::new();
    let mut runs = output.chunk_by(|a, b| is_space(*a) == is_space(*b));
    while answers.peek().is_some()
        && let Some(run) = runs.next()
    {
        match answers.next_if(|_| !is_space(run[0])) {
            Some(answer) => text.extend(answer.bytes()),
            None => text.extend(run),
        }
    }
    if answers.peek().is_none() {
        text.extend(runs.next().unwrap_or_default());
    } else if text.last().is_some_and(|&byte| !is_space(byte)) {
        text.push(b'\n');
    }
    text.extend(answers.flat_map(|answer| answer.bytes().chain([b'\n'])));
    text
}

#[cfg(test)]
mod tests;
