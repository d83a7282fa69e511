//! A source that a search proposes in an entry's place, and a quick way to try it.
//!
//! A quick run stays warm and confirms nothing. It may fail a right source or pass a wrong one, so
//! it gives no verdict.

use std::time::Duration;

use anyhow::Result;

use super::convention::{Channel, Convention};
use super::executor::Executor;
use super::trial::{FirstFailure, Trial};
use crate::challenge::{Alphabet, Case};

/// A source, with what it assumes of its input and output.
#[derive(Clone, PartialEq, Eq)]
pub struct Candidate {
    pub source: Vec<u8>,
    pub alphabet: Alphabet,
    pub keeps_newline: bool,
}

impl Executor<'_> {
    /// Loads a candidate that takes its input as an entry of convention `like` does. It gives the
    /// candidate's own convention, unless the candidate is plainly broken.
    pub fn prepare(
        &mut self,
        candidate: &Candidate,
        like: &Convention,
    ) -> Result<Option<Convention>> {
        let channel = match self.load(&candidate.source)? {
            true if like.is_function() => self.function()?.map(Channel::Function),
            is_loaded => is_loaded.then(|| like.channel.clone()),
        };
        let (alphabet, keeps_newline) = (candidate.alphabet.clone(), candidate.keeps_newline);
        Ok(channel.map(|channel| Convention {
            channel,
            keeps_newline,
            alphabet,
            style: like.style.clone(),
        }))
    }

    /// The first of `cases` that the loaded source fails. A function is loaded once for them all.
    pub fn run_quickly(
        &mut self,
        convention: &Convention,
        cases: &[Case],
        time: Option<Duration>,
    ) -> Result<FirstFailure> {
        let trials = cases.chunks(if convention.is_function() { cases.len().max(1) } else { 1 });
        let trials = Vec::from_iter(trials.map(|calls| Trial {
            calls: calls.into(),
            must_be_cold: false,
            hash_seed: self.hash_seed,
        }));
        let failure = self.run(convention, &trials, self.mode(convention), time)?;
        Ok(failure.map(|(at, failure)| (at + failure.earlier.len(), failure)))
    }
}
