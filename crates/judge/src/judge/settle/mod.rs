//! Finds an entry's convention, where the customs allow many.
//!
//! Each way of passing the input is run on a few small cases, and every way of reading the answer
//! is tried on those same runs. Only a convention that passes them all is given the suite. A case
//! that it then fails joins the few, so that the next convention does not repeat the mistake.

mod group;
mod likeliest;
mod samples;

use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::iproduct;

pub use group::no_convention;

use super::answer;
use super::attempt::{Attempt, attempt};
use super::convention::{Channel, Convention};
use super::discover::GLANCE;
use super::executor::Executor;
use super::plan::Plan;
use super::style::Sample;
use super::trial::Failure;
use crate::challenge::Suite;
use crate::challenge::verdict::Verdict;
use group::{Group, groups, is_timeout};
use likeliest::likeliest;
use samples::samples;

/// How many passings that ran out of time at a glance get the full limit.
const MOST_PATIENT: usize = 4;
/// How many conventions may be given the whole suite.
const MOST_ATTEMPTS: usize = 12;
/// After this long no further passing is begun.
const SEARCH_TIME: Duration = Duration::from_secs(120);

/// The attempt that passed, or else the one in the convention that the entry most likely meant.
pub fn best_attempt(
    executors: &mut [Executor],
    channels: &[Channel],
    own: &Suite,
    plan: &Plan,
    skip_slow: bool,
) -> Result<Attempt> {
    let (setup, start) = (executors[0].setup, Instant::now());
    let mut samples = samples(&setup, own)?;
    let mut groups = groups(&setup, channels, &samples)?;
    if let [Group { conventions, .. }] = &groups[..]
        && let [only] = &conventions[..]
        && only.style.as_ref().is_some_and(|it| !it.reading.is_decision())
    {
        return attempt(executors, only, plan, skip_slow)?.decided();
    }
    let calls = iproduct!(&groups, &samples);
    executors[0].expect(calls.map(|(group, sample)| (&group.conventions[0], &sample.case)));
    let mut failed: Vec<Attempt> = Vec::new();
    for time in [Some(GLANCE), None] {
        let is_due = |it: &&mut Group| time.is_some() || it.runs.last().is_some_and(is_timeout);
        for group in
            groups.iter_mut().filter(is_due).take(time.map_or(MOST_PATIENT, |_| usize::MAX))
        {
            group.runs.pop_if(|run| is_timeout(run));
            while failed.len() < MOST_ATTEMPTS && start.elapsed() < SEARCH_TIME {
                let survivors = group.survivors(&mut executors[0], &samples, time, skip_slow)?;
                let is_new = |it: &Convention| failed.iter().all(|old| old.convention != *it);
                let Some(convention) = survivors.into_iter().find(is_new) else { break };
                let attempt = attempt(executors, &convention, plan, skip_slow)?;
                if attempt.is_passed() {
                    return Ok(attempt);
                }
                // Another reading cannot mend a crash, or what shows only on a second call.
                let is_of_reading = |it: &&_| is_misread(it) && !convention.is_endless();
                let killer =
                    attempt.failure.as_ref().filter(is_of_reading).map(|it| it.case.clone());
                failed.push(attempt);
                let Some(case) = killer else { break };
                samples.push(Sample { answer: answer::expected(setup.challenge, &case)?, case });
            }
        }
    }
    match failed.into_iter().rev().max_by_key(Attempt::rank) {
        Some(furthest) => furthest.decided(),
        None => {
            let likeliest = likeliest(&mut executors[0], groups, &samples)?;
            attempt(executors, &likeliest, plan, skip_slow)?.decided()
        }
    }
}

fn is_misread(failure: &Failure) -> bool {
    failure.earlier.is_empty()
        && matches!(failure.rejection.verdict, Verdict::WrongAnswer | Verdict::PresentationError)
}
