//! Runs a suite under one convention after another, until one passes it all.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};

use super::convention::Convention;
use super::endless;
use super::executor::Executor;
use super::options::Progress;
use super::plan::Plan;
use super::pool::first_stop;
use super::slow::Timeouts;
use super::trial::{Failure, Trial};
use super::warm::Mode;
use crate::challenge::customs::Kind;
use crate::challenge::verdict::Verdict;

/// The most cases that a thread takes at a time.
const LARGEST_CHUNK: usize = 256;

/// On how many of the first cases a function is at last called in turn, in one process.
const LONGEST_SERIES: usize = 64;

/// Why a suite did not run to its end.
enum Stop {
    Failed(Box<Failure>),
    /// The case cannot be handed over in this convention, which is no fault of the entry.
    Obstacle(String),
}

/// How the suite went under one convention.
pub struct Attempt {
    pub convention: Convention,
    /// How many cases ran, up to and including one that failed, and how many of them were skipped.
    pub cases: usize,
    pub skipped: usize,
    pub failure: Option<Failure>,
    obstacle: Option<String>,
    /// How many cases passed on their first call.
    reach: usize,
}

impl Attempt {
    /// An error if the suite stopped for no fault of the entry.
    pub fn decided(self) -> Result<Self> {
        match self.obstacle {
            Some(obstacle) => bail!(obstacle),
            None => Ok(self),
        }
    }

    pub fn is_passed(&self) -> bool {
        self.failure.is_none() && self.obstacle.is_none()
    }

    /// Of two attempts that fail on one case, one that is nearly right got further.
    pub fn rank(&self) -> (usize, bool) {
        let verdict = self.failure.as_ref().map(|it| it.rejection.verdict);
        (self.reach, verdict == Some(Verdict::PresentationError))
    }
}

/// The attempt that passed, or else the first of those that got furthest.
pub fn best_attempt(
    executors: &mut [Executor],
    conventions: Vec<Convention>,
    plan: &Plan,
    skip_slow: bool,
) -> Result<Attempt> {
    let (mut furthest, mut has_chosen) = (None::<Attempt>, false);
    for convention in conventions {
        // Shards must agree on one convention: the first that passes the examples. If a shard
        // fails under it, the others say nothing of a later one, so that one runs whole.
        let mut plan = plan.clone();
        if plan.is_shard() {
            let passes_examples =
                attempt(executors, &convention, &plan.examples(), skip_slow)?.is_passed();
            if has_chosen || !passes_examples {
                plan = plan.whole();
            }
            has_chosen |= passes_examples;
        }
        let attempt = attempt(executors, &convention, &plan, skip_slow)?;
        if attempt.is_passed() {
            return Ok(attempt);
        }
        if furthest.as_ref().is_none_or(|best| attempt.rank() > best.rank()) {
            furthest = Some(attempt);
        }
    }
    furthest.context("the challenge allows no such form of submission")?.decided()
}

pub fn attempt(
    executors: &mut [Executor],
    convention: &Convention,
    plan: &Plan,
    skip_slow: bool,
) -> Result<Attempt> {
    let setup = executors[0].setup;
    (setup.progress)(Progress::Trying(plan.len()));
    if convention.is_endless()
        || convention.is_function() && setup.challenge.spec().customs.loads_once
    {
        return on_one_thread(&mut executors[0], convention, plan);
    }
    let run = Run { convention, plan, timeouts: skip_slow.then(Mutex::default) };
    // A wrong convention fails at once, so the first case runs before any thread is started.
    let mut stop = match run.cases(&mut executors[0], 0..plan.len().min(1))? {
        None => {
            first_stop(executors, 1..plan.len(), LARGEST_CHUNK, |it, next| run.cases(it, next))?
        }
        stop => stop,
    };
    let mut skipped = 0;
    match run.with_timeouts(|it| it.skipped()).filter(|_| stop.is_none()) {
        Some(Err(small)) => stop = Some((small.0, Stop::Failed(small.1.into()))),
        Some(Ok(count)) => skipped = count,
        None => {}
    }
    let reach = stop.as_ref().map_or(plan.len(), |(at, _)| *at);
    if stop.is_none() && convention.is_function() {
        let series = [run.without_slow(plan.series(LONGEST_SERIES)?, 0)];
        let failure = executors[0].first_failure(convention, &series)?;
        stop = failure.map(|(_, it)| (it.earlier.len(), Stop::Failed(it.into())));
    }
    let cases = stop.as_ref().map_or(plan.len(), |(at, _)| at + 1);
    let (failure, obstacle) = match stop {
        Some((_, Stop::Failed(failure))) => (Some(*failure), None),
        Some((_, Stop::Obstacle(obstacle))) => (None, Some(obstacle)),
        None => (None, None),
    };
    Ok(Attempt { convention: convention.clone(), cases, skipped, failure, obstacle, reach })
}

/// An attempt that needs no pool: one series of calls on every case, or the runs of an endless entry.
fn on_one_thread(executor: &mut Executor, convention: &Convention, plan: &Plan) -> Result<Attempt> {
    let series = plan.series(if convention.is_endless() { 0 } else { plan.whole().len() })?;
    let (all, trials) = match &executor.setup.challenge.spec().kind {
        Kind::Sequence(sequence) if convention.is_endless() => {
            let alone = |case| Trial { calls: vec![case], ..series.clone() };
            (sequence.terms.len(), endless::cases(convention).into_iter().map(alone).collect())
        }
        _ => (series.calls.len(), vec![series]),
    };
    let failure = executor.run(convention, &trials, Mode::Cold, None)?.map(|(_, failure)| failure);
    let cases = failure.as_ref().map_or(all, |it| it.earlier.len() + 1);
    // An endless entry that fails here has already shown right terms.
    let reach = if convention.is_endless() { all } else { cases - usize::from(failure.is_some()) };
    Ok(Attempt {
        convention: convention.clone(),
        cases,
        skipped: 0,
        failure,
        obstacle: None,
        reach,
    })
}

/// What the threads of one attempt share.
struct Run<'a> {
    convention: &'a Convention,
    plan: &'a Plan<'a>,
    /// Kept only where slow cases are skipped.
    timeouts: Option<Mutex<Timeouts>>,
}

impl Run<'_> {
    /// The first of these positions at which the suite stops.
    fn cases(
        &self,
        executor: &mut Executor,
        positions: Range<usize>,
    ) -> Result<Option<(usize, Stop)>> {
        let (mut trials, mut obstacle) = (Vec::new(), None);
        for at in positions.clone() {
            let trial = self.plan.trial(at, self.convention.is_function())?;
            if let Some(cause) = self.convention.obstacle(&executor.setup, &trial.calls[0]) {
                obstacle = Some((at, Stop::Obstacle(cause)));
                break;
            }
            trials.push(self.without_slow(trial, 1));
        }
        let mut done = 0;
        while done < trials.len() {
            let failure = executor.first_failure(self.convention, &trials[done..])?;
            let end = failure.as_ref().map_or(trials.len(), |(at, _)| done + at);
            self.with_timeouts(|it| {
                trials[done..end].iter().for_each(|trial| it.note_pass(&trial.calls[0]))
            });
            if let Some((_, failure)) = failure {
                let at = positions.start + end;
                let is_slow = failure.rejection.verdict == Verdict::TimeLimit;
                if !(is_slow
                    && self.with_timeouts(|it| it.note_timeout(at, &failure)) == Some(true))
                {
                    return Ok(Some((at, Stop::Failed(failure.into()))));
                }
            }
            done = end + 1;
        }
        (executor.setup.progress)(Progress::Passed(positions.len()));
        Ok(obstacle)
    }

    /// A trial without the calls, after the first `kept`, that are known to run out of time.
    fn without_slow(&self, mut trial: Trial, kept: usize) -> Trial {
        let mut index = 0..;
        self.with_timeouts(|it| {
            trial.calls.retain(|case| index.next() < Some(kept) || !it.is_slow(case))
        });
        trial
    }

    fn with_timeouts<T>(&self, task: impl FnOnce(&mut Timeouts) -> T) -> Option<T> {
        self.timeouts
            .as_ref()
            .map(|it| task(&mut it.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}
