//! Makes a failure as easy to understand as it can be: steady or not, and small.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::convention::Convention;
use super::executor::Executor;
use super::trial::{Failure, Trial};
use super::verdict;
use super::warm::Mode;
use crate::challenge::verdict::Verdict;
use crate::challenge::{Case, Challenge};

/// A failure is run again this often, or for this long, to see whether it ever passes.
const RETRIES: u32 = 16;
const RETRY_TIME: Duration = Duration::from_secs(3);
const SHRINK_TIME: Duration = Duration::from_secs(10);

/// Retries and shrinks a failure in place, and gives a note if it had to stop early.
pub fn refine(
    executor: &mut Executor,
    convention: &Convention,
    failure: &mut Failure,
    may_shrink: bool,
) -> Result<Option<String>> {
    failure.is_unsteady = failure.is_unsteady || ever_passes(executor, convention, failure)?;
    if !failure.is_unsteady {
        drop_idle_calls(executor, convention, failure)?;
    }
    let (mut note, mut case) = (None, failure.case.clone());
    let (challenge, may_shrink) = (executor.setup.challenge, may_shrink && !failure.is_unsteady);
    let fails_alike = |case: &Case| {
        let trial = in_place_of(failure, case);
        Ok(match executor.first_failure(convention, &[trial])? {
            Some((_, smaller))
                if smaller.rejection.verdict == failure.rejection.verdict
                    && smaller.case == *case =>
            {
                *failure = smaller;
                if failure.is_unsteady { Shrunk::Enough } else { Shrunk::Fails }
            }
            _ => Shrunk::Passes,
        })
    };
    if may_shrink && !shrink(challenge, &mut case, SHRINK_TIME, fails_alike)? {
        note = Some(format!(
            "shrinking stopped after {} s, so a smaller input may fail too",
            SHRINK_TIME.as_secs()
        ));
    }
    if failure.is_unsteady {
        failure.rejection.reason += " (unsteady: the same input passes on other runs)";
    } else if !failure.earlier.is_empty() {
        failure.rejection.reason +=
            " (not on its first call: a function must work when called again)";
    }
    Ok(note)
}

/// Keeps none or one of a function's earlier calls, if that is enough to make it fail.
fn drop_idle_calls(
    executor: &mut Executor,
    convention: &Convention,
    failure: &mut Failure,
) -> Result<()> {
    let start = Instant::now();
    let earlier = if failure.earlier.len() > 1 { failure.earlier.clone() } else { Vec::new() };
    let choices =
        (!earlier.is_empty()).then_some(None).into_iter().chain(earlier.into_iter().map(Some));
    for call in choices.take_while(|_| start.elapsed() < RETRY_TIME) {
        let calls = call.into_iter().chain([failure.case.clone()]).collect();
        let trials = [Trial { calls, ..failure.trial() }];
        if let Some((_, shorter)) = executor.run(convention, &trials, Mode::Cold, None)? {
            *failure = shorter;
            break;
        }
    }
    Ok(())
}

fn ever_passes(
    executor: &mut Executor,
    convention: &Convention,
    failure: &Failure,
) -> Result<bool> {
    // Timing is never exact, so a run that sometimes makes it is slow, not unsteady.
    if failure.rejection.verdict == Verdict::TimeLimit {
        return Ok(false);
    }
    // A new process for each retry would cost more than all the rest, where a runtime starts slowly.
    let setup = executor.setup;
    let shares_process = setup.language.extra_seconds > 0
        && setup.language.call.is_some()
        && convention.is_function()
        && failure.earlier.is_empty();
    let start = Instant::now();
    for retry in (1..=RETRIES).take_while(|_| start.elapsed() < RETRY_TIME) {
        let hash_seed = failure.hash_seed.wrapping_add(retry).max(1);
        let trials = [Trial { hash_seed, ..failure.trial() }];
        let has_passed = if shares_process {
            let outcome = executor.probe(convention, &failure.case, None)?;
            verdict::run(&setup, convention, &failure.case, &outcome)?.is_none()
        } else {
            executor.run(convention, &trials, Mode::Cold, None)?.is_none()
        };
        if has_passed {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Replaces `case` by the first smaller one that fails, until none does. False if time ran out.
pub fn shrink(
    challenge: &dyn Challenge,
    case: &mut Case,
    time: Duration,
    mut still_fails: impl FnMut(&Case) -> Result<Shrunk>,
) -> Result<bool> {
    let (start, hasher, mut tried) = (Instant::now(), RandomState::new(), HashSet::new());
    'smaller: loop {
        for smaller in challenge.smaller(&case.clone()) {
            if start.elapsed() > time {
                return Ok(false);
            }
            let smaller = smaller?;
            if tried.insert(hasher.hash_one(&smaller.input))
                && let step @ (Shrunk::Fails | Shrunk::Enough) = still_fails(&smaller)?
            {
                *case = smaller;
                if step == Shrunk::Enough {
                    return Ok(true);
                }
                continue 'smaller;
            }
        }
        return Ok(true);
    }
}

/// What came of trying a smaller case.
#[derive(PartialEq, Eq)]
pub enum Shrunk {
    Passes,
    Fails,
    /// It fails, and no smaller one is wanted.
    Enough,
}

/// The failing trial with another case. Earlier calls on the same case change with it.
fn in_place_of(failure: &Failure, smaller: &Case) -> Trial {
    let earlier =
        failure.earlier.iter().map(|call| if *call == failure.case { smaller } else { call });
    Trial {
        calls: earlier.chain([smaller]).cloned().collect(),
        must_be_cold: false,
        hash_seed: failure.hash_seed,
    }
}
