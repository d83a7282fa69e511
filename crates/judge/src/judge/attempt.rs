//! Runs a suite under one convention, or under one after another until one passes it all.

use std::ops::Range;
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use caddie_lang::sync::lock;

use super::convention::{Channel, Convention};
use super::executor::Executor;
use super::options::Progress;
use super::plan::Plan;
use super::pool::first_stop;
use super::setup::Setup;
use super::slow::{Skips, effort};
use super::trial::{Failure, Trial};
use super::warm::Mode;
use super::{endless, evidence, luck, random, verdict};
use crate::challenge::Case;
use crate::challenge::customs::{Kind, Skipping};
use crate::challenge::verdict::{Rejection, Verdict};
use crate::run::Outcome;

/// The most cases that a thread takes at a time.
const LARGEST_CHUNK: usize = 256;

/// On how many of the first cases a function is at last called in turn, in one process.
const LONGEST_SERIES: usize = 64;

/// Once a source has hung in one convention, it gets this share of its time in the next.
const SHARE_AFTER_HANG: u32 = 10;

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
    /// Whether every case passed, but only thanks to the convention.
    pub is_doubted: bool,
    pub notes: Vec<String>,
    obstacle: Option<String>,
    /// How many cases passed on their first call.
    reach: usize,
}

impl Attempt {
    fn new(convention: &Convention, cases: usize, reach: usize, failure: Option<Failure>) -> Self {
        let (convention, notes) = (convention.clone(), Vec::new());
        let (skipped, is_doubted, obstacle) = (0, false, None);
        Self { convention, cases, skipped, failure, is_doubted, notes, obstacle, reach }
    }

    /// An attempt that a first run has already decided, by using all of its time.
    pub fn hung(setup: &Setup, convention: &Convention, case: &Case, run: &Outcome) -> Self {
        let rejection = verdict::abnormal_end(setup, run, convention.subject());
        Self::new(convention, 1, 0, Some(verdict::failure(setup, convention, case, run, rejection)))
    }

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

    pub fn verdict(&self) -> Option<Verdict> {
        self.failure.as_ref().map(|failure| failure.rejection.verdict)
    }

    /// Of two attempts that fail on one case, one that is nearly right got further.
    pub fn rank(&self) -> (usize, bool) {
        (self.reach, self.verdict() == Some(Verdict::PresentationError))
    }
}

/// The attempt that passed, or else the first of those that got furthest. `hang` is a run on
/// standard input that used all its time and read nothing.
pub fn best_attempt(
    executors: &mut [Executor],
    conventions: Vec<Convention>,
    plan: &Plan,
    hang: Option<Outcome>,
) -> Result<Attempt> {
    let (setup, first) = (executors[0].setup, plan.trial(0, false)?.calls.remove(0));
    let on_stdin = conventions.iter().find(|convention| convention.channel == Channel::Stdin);
    let mut furthest =
        hang.zip(on_stdin).map(|(run, convention)| Attempt::hung(&setup, convention, &first, &run));
    let (mut has_hung, mut has_chosen) = (furthest.is_some(), false);
    for convention in conventions {
        let short = Some(setup.limits().time / SHARE_AFTER_HANG);
        if has_hung && executors[0].probe(&convention, &first, short)?.is_timeout() {
            continue;
        }
        // Shards must agree on one convention: the first that passes the examples. If a shard
        // fails under it, the others say nothing of a later one, so that one runs whole.
        let mut plan = plan.clone();
        if plan.is_shard() {
            let passes_examples = attempt(executors, &convention, &plan.examples())?.is_passed();
            if has_chosen || !passes_examples {
                plan = plan.whole();
            }
            has_chosen |= passes_examples;
        }
        let attempt = attempt(executors, &convention, &plan)?;
        if attempt.is_passed() {
            return Ok(attempt);
        }
        has_hung |= attempt.reach == 0 && attempt.verdict() == Some(Verdict::TimeLimit);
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
) -> Result<Attempt> {
    let setup = executors[0].setup;
    (setup.progress)(Progress::Trying(plan.len()));
    if convention.is_endless()
        || convention.is_function() && setup.challenge.spec().customs.loads_once
    {
        return on_one_thread(&mut executors[0], convention, plan);
    }
    let skips = (plan.skipping != Skipping::Never).then(|| Skips::new(plan.skipping, plan.len()));
    let run = Run { convention, plan, skips: skips.map(Mutex::new) };
    let mut attempt = run.all_cases(executors)?;
    if attempt.is_passed() && convention.is_function() {
        let series = [run.without_skipped(plan.series(LONGEST_SERIES)?, 0)];
        if let Some((_, failure)) = executors[0].first_failure(convention, &series)? {
            (attempt.cases, attempt.failure) = (failure.earlier.len() + 1, Some(failure));
        }
    }
    if attempt.is_passed() {
        let is_skipped = |case: &Case| run.is_skipped(case);
        let passed = || plan.own_cases().filter_ok(|case| !is_skipped(case));
        if let Some(why) = evidence::doubt(&setup, convention, passed)? {
            let reason = format!("it passes only in a convention that shows nothing: {why}");
            let case = plan.trial(0, false)?.calls.remove(0);
            attempt.failure =
                Some(Failure::new(Rejection::new(Verdict::WrongAnswer, reason), case));
            attempt.is_doubted = true;
        } else if plan.is_suite {
            attempt.failure = match setup.challenge.spec().randomness {
                Some(randomness) => random::test(&mut executors[0], convention, plan, randomness)?,
                None => luck::repeat(executors, convention, &plan.whole(), is_skipped)?,
            };
        }
    }
    Ok(attempt)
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
    let cases = failure.as_ref().map_or(all, |failure| failure.earlier.len() + 1);
    // An endless entry that fails here has already shown right terms.
    let reach = if convention.is_endless() { all } else { cases - usize::from(failure.is_some()) };
    Ok(Attempt::new(convention, cases, reach, failure))
}

/// What the threads of one attempt share.
struct Run<'a> {
    convention: &'a Convention,
    plan: &'a Plan<'a>,
    /// Kept only where slow cases are skipped.
    skips: Option<Mutex<Skips>>,
}

impl Run<'_> {
    fn all_cases(&self, executors: &mut [Executor]) -> Result<Attempt> {
        let count = self.plan.len();
        // A wrong convention fails at once, so the first case runs before any thread is started.
        let mut stop = self.cases(&mut executors[0], 0..count.min(1))?;
        if stop.is_none() && self.with_skips(|skips| skips.count()) == Some(1) {
            stop = self.hang(&mut executors[0])?;
        }
        if stop.is_none() {
            let work = |executor: &mut Executor, positions| self.cases(executor, positions);
            stop = first_stop(executors, 1..count, LARGEST_CHUNK, work)?;
        }
        let stopped = |at: usize, failure| Attempt::new(self.convention, at + 1, at, failure);
        Ok(match (stop, self.with_skips(|skips| skips.refusal()).flatten()) {
            (Some((at, Stop::Obstacle(cause))), _) => {
                Attempt { obstacle: Some(cause), ..stopped(at, None) }
            }
            (Some((at, Stop::Failed(failure))), refusal)
                if failure.exhaustion.is_none() || refusal.is_none() =>
            {
                stopped(at, Some(*failure))
            }
            (_, Some((at, failure, why))) => Attempt {
                notes: vec![format!("this case is not skipped: {why}")],
                ..stopped(at, Some(failure))
            },
            _ => Attempt {
                skipped: self.with_skips(|skips| skips.count()).unwrap_or(0),
                ..Attempt::new(self.convention, count, count, None)
            },
        })
    }

    /// After the first case was too much for an entry: a stop if the smallest is too much as well.
    fn hang(&self, executor: &mut Executor) -> Result<Option<(usize, Stop)>> {
        let cases: Vec<Case> = self.plan.cases().take(LONGEST_SERIES).try_collect()?;
        let at = cases.iter().map(effort).position_min().unwrap_or(0);
        let failure = match self.with_skips(|skips| skips.refusal()).flatten() {
            Some((_, failure, _)) if at == 0 => Some(failure),
            _ if self.convention.obstacle(&executor.setup, &cases[at]).is_some() => None,
            _ => (executor.first_failure(self.convention, &[self.plan.trial(at, false)?])?)
                .map(|(_, failure)| failure),
        };
        Ok(failure.map(|failure| (at, Stop::Failed(failure.into()))))
    }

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
            trials.push(self.without_skipped(trial, 1));
        }
        let mut done = 0;
        while done < trials.len() {
            let failure = executor.first_failure(self.convention, &trials[done..])?;
            let end = failure.as_ref().map_or(trials.len(), |(at, _)| done + at);
            self.with_skips(|skips| {
                trials[done..end].iter().for_each(|trial| skips.note_pass(&trial.calls[0]))
            });
            if let Some((_, failure)) = failure {
                let at = positions.start + end;
                let may_be_skipped = failure.exhaustion.is_some()
                    && self.with_skips(|skips| skips.note_exhaustion(at, &failure)) == Some(true);
                if !may_be_skipped {
                    return Ok(Some((at, Stop::Failed(failure.into()))));
                }
            }
            done = end + 1;
        }
        (executor.setup.progress)(Progress::Passed(positions.len()));
        Ok(obstacle)
    }

    /// A trial without the calls, after the first `kept`, that are known to be too much.
    fn without_skipped(&self, mut trial: Trial, kept: usize) -> Trial {
        let mut index = 0..;
        trial.calls.retain(|case| index.next() < Some(kept) || !self.is_skipped(case));
        trial
    }

    fn is_skipped(&self, case: &Case) -> bool {
        self.with_skips(|skips| skips.is_skipped(case)) == Some(true)
    }

    fn with_skips<T>(&self, task: impl FnOnce(&mut Skips) -> T) -> Option<T> {
        let skips = self.skips.as_ref()?;
        Some(task(&mut lock(skips)))
    }
}
