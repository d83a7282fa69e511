//! Runs a small suite again, until an entry that guesses cannot hope to have passed it.

use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::convention::Convention;
use super::executor::Executor;
use super::plan::Plan;
use super::pool::first_stop;
use super::slow::effort;
use super::trial::Failure;
use crate::challenge::Case;

/// A coin comes up right this often in a row once in 16 million times.
const LEAST_RUNS: usize = 24;

/// Where no answer can be guessed, further runs only look for an entry that is unsteady, and stop
/// after this long.
const STEADINESS_TIME: Duration = Duration::from_millis(100);

/// The first failure in further runs of the cases that passed.
pub fn repeat(
    executors: &mut [Executor],
    convention: &Convention,
    plan: &Plan,
    is_skipped: impl Fn(&Case) -> bool,
) -> Result<Option<Failure>> {
    if plan.len() >= LEAST_RUNS {
        return Ok(None);
    }
    let mut cases: Vec<Case> = plan.cases().try_collect()?;
    cases.retain(|case| !is_skipped(case));
    cases.sort_by_key(effort);
    let challenge = executors[0].setup.challenge;
    let answer = |case| challenge.solve(case, &|_| ()).map(|mut answers| answers.next());
    let answers: Vec<_> = cases.iter().map(answer).try_collect()?;
    // `true` and `"no"` are such words, and so is a digit.
    let is_word = |answer: &Vec<u8>| match answer.trim_ascii() {
        [_] => true,
        word => {
            word.len() <= 10 && word.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'"')
        }
    };
    let can_be_guessed = !answers.iter().all_unique() || answers.iter().flatten().all(is_word);

    let (start, passed) = (Instant::now(), cases.len());
    let cheapest = &cases[..passed.min(2).max(passed / 2)];
    let stop = first_stop(executors, passed..LEAST_RUNS, 1, |executor, runs| {
        if !can_be_guessed && start.elapsed() > STEADINESS_TIME {
            return Ok(None);
        }
        let case = cheapest[runs.start % cheapest.len()].clone();
        let trial = plan.repetition(case, runs.start, convention);
        let failure = executor.first_failure(convention, &[trial])?;
        Ok(failure.map(|(_, failure)| (runs.start, Failure { is_unsteady: true, ..failure })))
    })?;
    Ok(stop.map(|(_, failure)| failure))
}
