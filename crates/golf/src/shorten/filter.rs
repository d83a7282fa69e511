//! Throws most candidates out with one run, on the few cases that have killed the most.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use caddie_judge::challenge::{Case, Suite};
use caddie_judge::judge::{
    Candidate, Convention, Executor, FirstFailure, Judge, Options, Report, first_stop,
};

use super::task::Task;

/// A candidate may take this many times as long as the original on a case, and the slack.
const SLOWDOWN: u32 = 3;
const SLACK: Duration = Duration::from_millis(20);

/// The first killers are the quickest of a sample of the suite, as many as run in this time.
const SAMPLE: usize = 48;
const SAMPLING_TIME: Duration = Duration::from_secs(1);
const FIRST_KILLERS_TIME: Duration = Duration::from_millis(40);

/// How many killers are sent to a runner at once: first the best alone, then ever more.
const BATCHES: [usize; 3] = [1, 3, 12];

/// How often one candidate may have its alphabet read off its output.
const INFERENCES: usize = 8;

struct Killer {
    case: Case,
    /// How long the original takes on it.
    time: Duration,
    runs: usize,
    kills: usize,
}

impl Killer {
    /// The seconds that it is likely to spend for one kill.
    fn price(&self) -> f64 {
        self.time.as_secs_f64() * (self.runs + 2) as f64 / (self.kills + 1) as f64
    }
}

pub enum Tried {
    /// By the killer with this index, or by being unable to start.
    Killed(Option<usize>),
    /// As this candidate, whose alphabet may be another than the candidate's.
    Survived(Candidate),
}

pub struct Filter<'a> {
    task: &'a Task<'a>,
    pub original: Candidate,
    judge: Judge<'a>,
    /// The original's convention, and an executor that runs nothing else.
    convention: Convention,
    reference: Executor<'a>,
    killers: Vec<Killer>,
    /// How many candidates have been run.
    pub tried: usize,
}

/// The time that a candidate gets where the original takes `time`.
pub fn allowance(time: Duration) -> Duration {
    time * SLOWDOWN + SLACK
}

impl<'a> Filter<'a> {
    pub fn new(
        task: &'a Task<'a>,
        mut judge: Judge<'a>,
        convention: Convention,
        suite: &Suite,
    ) -> Result<Self> {
        let (source, alphabet) = (judge.code.clone(), judge.alphabet.clone());
        let original = Candidate { source, alphabet, keeps_newline: convention.keeps_newline };
        let mut reference = Executor::new(judge.setup, task.options.cold);
        if !reference.load(&original.source)?
            || reference.run_quickly(&convention, &[suite.case(0)?], None)?.is_some()
        {
            judge.executors.iter_mut().chain([&mut reference]).for_each(|it| it.is_cold = true);
        }
        reference.load(&original.source)?;
        let (killers, tried) = Default::default();
        let mut filter = Self { task, original, judge, convention, reference, killers, tried };
        let start = Instant::now();
        let later = (suite.example_count()..suite.len()).step_by(suite.len().div_ceil(SAMPLE));
        for index in (0..suite.example_count()).chain(later) {
            if filter.killers.is_empty() || start.elapsed() < SAMPLING_TIME {
                filter.enlist(suite.case(index)?)?;
            }
        }
        // The examples stay, however slow: they show the most of what a candidate must do.
        let examples = suite.example_count().max(1).min(filter.killers.len());
        filter.killers[examples..].sort_by_key(|killer| killer.time);
        let mut total = Duration::ZERO;
        let affordable = filter.killers[examples..].iter().take_while(|killer| {
            total += killer.time;
            total < FIRST_KILLERS_TIME
        });
        filter.killers.truncate(examples + affordable.count());
        Ok(filter)
    }

    /// How long the original takes on a case, or `None` if it fails.
    pub fn time_original(&mut self, case: &Case) -> Result<Option<Duration>> {
        let time = timed(&mut self.reference, &self.convention, case, None)?;
        if time.is_none() {
            self.reference.load(&self.original.source)?;
        }
        Ok(time)
    }

    /// Makes a case a killer. It is false if the original fails it too.
    pub fn enlist(&mut self, case: Case) -> Result<bool> {
        let Some(time) = self.time_original(&case)? else { return Ok(false) };
        if self.killers.iter().all(|killer| killer.case != case) {
            self.killers.push(Killer { case, time, runs: 0, kills: 0 });
        }
        Ok(true)
    }

    /// The cases that candidates meet first, in the order of [`Tried::Killed`].
    pub fn killers(&self) -> impl Iterator<Item = &Case> {
        self.killers.iter().map(|killer| &killer.case)
    }

    /// The convention of a candidate, but for its function's name, and each killer as it gets it.
    pub fn inputs(&self, candidate: &Candidate) -> (Convention, Vec<Vec<u8>>) {
        let (alphabet, keeps_newline) = (candidate.alphabet.clone(), candidate.keeps_newline);
        let convention = Convention { alphabet, keeps_newline, ..self.convention.clone() };
        let inputs = self.killers().map(|it| convention.present(&self.judge.setup, it)).collect();
        (convention, inputs)
    }

    /// Allows for a right candidate that is slower than the original.
    pub fn make_time_for(&mut self, candidate: &Candidate) -> Result<()> {
        let Some(loaded) = self.load(candidate)? else { return Ok(()) };
        let mut times = Vec::new();
        for killer in &self.killers {
            let left = self.task.deadline.saturating_duration_since(Instant::now());
            let executor = &mut self.judge.executors[0];
            let Some(time) = timed(executor, &loaded, &killer.case, Some(left / 4))? else {
                return Ok(());
            };
            times.push(time);
        }
        self.killers.iter_mut().zip(times).for_each(|(it, time)| it.time = it.time.max(time));
        Ok(())
    }

    /// Loads a candidate for [`Self::time`], unless it is plainly broken.
    pub fn load(&mut self, candidate: &Candidate) -> Result<Option<Convention>> {
        self.judge.executors[0].prepare(candidate, &self.convention)
    }

    /// How long the loaded candidate takes on a case, or `None` if it fails.
    pub fn time(
        &mut self,
        loaded: &Convention,
        case: &Case,
        limit: Option<Duration>,
    ) -> Result<Option<Duration>> {
        timed(&mut self.judge.executors[0], loaded, case, limit)
    }

    /// The judge's full report on a candidate.
    pub fn report(&mut self, candidate: &Candidate, options: &Options) -> Result<Report> {
        self.judge.report(&candidate.source, &candidate.alphabet, options)
    }

    /// The results of the first candidates, up to and including one that survives.
    pub fn sift(&mut self, candidates: &[Candidate]) -> Result<Vec<Tried>> {
        self.killers.sort_by(|a, b| a.price().total_cmp(&b.price()));
        let (task, killers) = (self.task, &self.killers[..]);
        let (results, like) = (Mutex::new(Vec::new()), &self.convention);
        let stop =
            first_stop(&mut self.judge.executors, 0..candidates.len(), 1, |executor, next| {
                let (at, infers) = (next.start, task.frees_alphabet);
                let tried = try_on(killers, executor, &candidates[at], like, infers)?;
                let is_last = matches!(tried, Tried::Survived(_)) || task.is_interrupted();
                results.lock().unwrap_or_else(PoisonError::into_inner).push((at, tried));
                Ok(is_last.then_some((at, ())))
            })?;
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_by_key(|(at, _)| *at);
        results.truncate(stop.map_or(candidates.len(), |(at, ())| at + 1));
        self.tried += results.len();
        for (_, tried) in &results {
            if let Tried::Killed(Some(index)) = *tried {
                self.killers[..=index].iter_mut().for_each(|killer| killer.runs += 1);
                self.killers[index].kills += 1;
            }
        }
        Ok(results.into_iter().map(|(_, tried)| tried).collect())
    }

    /// Whether a candidate survives just as it is.
    pub fn passes(&mut self, answer: &Candidate) -> Result<bool> {
        self.passes_first(self.killers.len(), answer)
    }

    /// The same, on only the killers that kill the most for their time.
    pub fn passes_the_best(&mut self, answer: &Candidate) -> Result<bool> {
        self.passes_first(self.killers.len().min(BATCHES[0] + BATCHES[1]), answer)
    }

    fn passes_first(&mut self, count: usize, answer: &Candidate) -> Result<bool> {
        let tried = try_on(
            &self.killers[..count],
            &mut self.judge.executors[0],
            answer,
            &self.convention,
            false,
        )?;
        Ok(matches!(tried, Tried::Survived(_)))
    }
}

fn timed(
    executor: &mut Executor,
    convention: &Convention,
    case: &Case,
    limit: Option<Duration>,
) -> Result<Option<Duration>> {
    let start = Instant::now();
    let failure = executor.run_quickly(convention, std::slice::from_ref(case), limit)?;
    Ok(failure.is_none().then(|| start.elapsed()))
}

fn try_on(
    killers: &[Killer],
    executor: &mut Executor,
    candidate: &Candidate,
    like: &Convention,
    infers: bool,
) -> Result<Tried> {
    let Some(mut own) = executor.prepare(candidate, like)? else { return Ok(Tried::Killed(None)) };
    let (challenge, mut refuted) = (executor.setup.challenge, Vec::new());
    while let Some((index, failure)) = first_kill(executor, killers, &own)? {
        let inferred = (infers && refuted.len() < INFERENCES && !failure.output.is_empty())
            .then(|| challenge.infer_alphabet(&failure.case, &failure.output, &own.alphabet));
        refuted.push(own.alphabet);
        match inferred.flatten().filter(|alphabet| !refuted.contains(alphabet)) {
            Some(alphabet) => own.alphabet = alphabet,
            None => return Ok(Tried::Killed(Some(index))),
        }
    }
    Ok(Tried::Survived(Candidate { alphabet: own.alphabet, ..candidate.clone() }))
}

fn first_kill(
    executor: &mut Executor,
    killers: &[Killer],
    convention: &Convention,
) -> Result<FirstFailure> {
    let mut done = 0;
    for size in BATCHES.into_iter().chain(std::iter::repeat(BATCHES[2])) {
        let batch = &killers[done..killers.len().min(done + size)];
        let Some(slowest) = batch.iter().map(|killer| killer.time).max() else { break };
        // The cases of a batch share one limit, so it ends before one that needs far more.
        let alike = batch.iter().take_while(|it| it.time <= allowance(batch[0].time));
        let cases: Vec<Case> = alike.map(|killer| killer.case.clone()).collect();
        let limit = Some(allowance(slowest.min(allowance(batch[0].time))));
        if let Some((at, failure)) = executor.run_quickly(convention, &cases, limit)? {
            return Ok(Some((done + at, failure)));
        }
        done += cases.len();
    }
    Ok(None)
}
