//! The search's [`Evaluator`]. It throws most candidates out with one run, on the few cases that
//! have killed the most.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use caddie_golf::shorten::{Candidate, Evaluation, Evaluator, Origin, Step};
use caddie_judge::challenge::{Case, Reach, Suite};
use caddie_judge::judge::{
    Convention, Judge, Looper, Miss, Options, QuickJudge, Report, first_stop,
};

use caddie_lang::sync::lock;

use super::refusals::{Refusal, Refusals};
use super::task::Task;
use super::variety::Variety;

/// A candidate may take this many times as long as the original on a case.
const SLOWDOWN: u32 = 3;
/// One that has passed before, or that no blind search made, gets this much more. It is likely to
/// be right, and no hiccup should lose it.
const GRACE: Duration = Duration::from_millis(20);

/// A case is taken to be this quick until the original has been timed on it.
pub const QUICK_CASE: Duration = Duration::from_millis(10);

/// The first killers are the quickest of a sample of the suite, as many as run in this time.
const SAMPLE: usize = 48;
const SAMPLING_TIME: Duration = Duration::from_secs(1);
const FIRST_KILLERS_TIME: Duration = Duration::from_millis(40);

/// A time below this may be mostly a first run's cost or a wait for the CPU, so it is the least of three runs.
const NOISY_TIME: Duration = Duration::from_millis(30);

/// How many killers count as the best.
const BEST: usize = 4;

/// How often one candidate may have its alphabet read off its output.
const INFERENCES: usize = 8;

struct Killer {
    case: Case,
    /// How long the original takes on it.
    time: Duration,
    /// Only a made-up case has one.
    reach: Option<Reach>,
    runs: usize,
    kills: usize,
}

impl Killer {
    /// The seconds that it is likely to spend for one kill.
    fn price(&self) -> f64 {
        self.time.as_secs_f64() * (self.runs + 2) as f64 / (self.kills + 1) as f64
    }
}

pub struct Filter<'a> {
    task: &'a Task<'a>,
    pub original: Candidate,
    judge: Judge<'a>,
    /// The original's convention, and a judge that runs nothing else.
    convention: Convention,
    reference: QuickJudge<'a>,
    /// One for each job.
    threads: Vec<QuickJudge<'a>>,
    killers: Vec<Killer>,
    tried: usize,
    refusals: Refusals,
    variety: Option<Variety>,
}

impl<'a> Filter<'a> {
    pub fn new(
        task: &'a Task<'a>,
        judge: Judge<'a>,
        convention: Convention,
        suite: &'a Suite<'a>,
    ) -> Result<Self> {
        let original = Candidate {
            source: judge.code.clone(),
            alphabet: judge.alphabet.clone(),
            keeps_newline: convention.keeps_newline,
        };
        let Options { cold, jobs, .. } = *task.options;
        let reference = QuickJudge::new(judge.setup, suite, &original.source, &convention, cold)?;
        let threads = (0..jobs).map(|_| reference.for_another_thread(cold)).collect();
        let (killers, tried, refusals, variety) = Default::default();
        let mut filter = Self {
            task,
            original,
            judge,
            convention,
            reference,
            threads,
            killers,
            tried,
            refusals,
            variety,
        };
        let start = Instant::now();
        let later = (suite.example_count()..suite.len()).step_by(suite.len().div_ceil(SAMPLE));
        for index in (0..suite.example_count()).chain(later) {
            if filter.killers.len() < BEST || start.elapsed() < SAMPLING_TIME {
                filter.enlist(suite.case(index)?, None)?;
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
        let randomness = task.challenge.spec().randomness;
        if let Some(variety) = randomness.and_then(|wanted| Variety::new(wanted, filter.killers()))
        {
            // A source that is seeded by the clock shows none in a glance.
            let Self { reference, original, convention, .. } = &mut filter;
            let is_shown = variety.is_in(reference, &original.source, convention, Duration::MAX)?;
            filter.variety = is_shown.then_some(variety);
        }
        Ok(filter)
    }

    /// How long the original takes on a case, or `None` if it fails.
    pub fn time_original(&mut self, case: &Case) -> Result<Option<Duration>> {
        timed(&mut self.reference, &self.original, &self.convention, case, Duration::MAX)
    }

    /// Makes a case a killer. It is false if the original fails it too.
    pub fn enlist(&mut self, case: Case, reach: Option<Reach>) -> Result<bool> {
        let Some(time) = self.time_original(&case)? else { return Ok(false) };
        if self.killers.iter().all(|killer| killer.case != case) {
            self.killers.push(Killer { case, time, reach, runs: 0, kills: 0 });
        }
        Ok(true)
    }

    /// The cases that candidates meet first, in the order of [`Evaluation::Failed`].
    pub fn killers(&self) -> impl Iterator<Item = &Case> {
        self.killers.iter().map(|killer| &killer.case)
    }

    /// The convention of a candidate, but for its function's name, and each killer as it gets it.
    pub fn inputs(&self, candidate: &Candidate) -> (Convention, Vec<Vec<u8>>) {
        let convention = convention_of(candidate, &self.convention);
        let inputs = self.killers().map(|case| convention.present(&self.judge.setup, case));
        let inputs = inputs.collect();
        (convention, inputs)
    }

    pub fn looper(&self, convention: &Convention) -> Result<Option<Looper<'a>>> {
        Looper::new(self.judge.setup, convention)
    }

    /// Allows for a right candidate that is slower than the original.
    pub fn make_time_for(&mut self, candidate: &Candidate) -> Result<()> {
        let convention = convention_of(candidate, &self.convention);
        let mut times = Vec::new();
        for (index, killer) in self.killers.iter().enumerate() {
            let limit = self.task.deadline.saturating_duration_since(Instant::now()) / 4;
            // The threads take turns, so that each imports what the candidate needs.
            let turn = index % self.threads.len();
            let time = timed(&mut self.threads[turn], candidate, &convention, &killer.case, limit)?;
            let Some(time) = time else { return Ok(()) };
            times.push(time);
        }
        for (killer, time) in self.killers.iter_mut().zip(times) {
            killer.time = killer.time.max(time);
        }
        Ok(())
    }

    /// Whether a candidate passes a case on which the original takes `time`.
    pub fn passes_case(
        &mut self,
        candidate: &Candidate,
        case: &Case,
        time: Duration,
    ) -> Result<bool> {
        let cases = [(case, time * SLOWDOWN + GRACE)];
        Ok(first_miss(&mut self.threads[0], candidate, &self.convention, &cases)?.is_none())
    }

    /// The first of these cases that a candidate fails, or takes long over.
    pub fn first_doubt(&mut self, candidate: &Candidate, cases: &[Case]) -> Result<Option<usize>> {
        // The quickest killer shows what it takes to start a run.
        let start = self.killers.iter().map(|killer| killer.time).min().unwrap_or_default();
        let limit = (start + QUICK_CASE) * SLOWDOWN + GRACE;
        let cases = Vec::from_iter(cases.iter().map(|case| (case, limit)));
        let miss = first_miss(&mut self.threads[0], candidate, &self.convention, &cases)?;
        let index = miss.map(|miss| if let Miss::Case { index, .. } = miss { index } else { 0 });
        Ok(index.filter(|_| !cases.is_empty()))
    }

    /// Whether a candidate passes these cases one after another, with all the time that is allowed.
    pub fn passes_in_turn(&mut self, candidate: &Candidate, cases: &[Case]) -> Result<bool> {
        let cases = Vec::from_iter(cases.iter().map(|case| (case, Duration::MAX)));
        Ok(first_miss(&mut self.threads[0], candidate, &self.convention, &cases)?.is_none())
    }

    /// Takes note of an edit that has failed, in case it did so only on a made-up input.
    pub fn note_refusal(&mut self, from: &Step, candidate: &Candidate) -> Result<()> {
        let origin = Origin { step: from, is_blind: false };
        self.tried -= self.evaluate(origin, std::slice::from_ref(candidate))?.len();
        Ok(())
    }

    pub fn take_refusals(&mut self) -> Vec<Refusal> {
        self.refusals.take()
    }

    /// The judge's full report on a candidate.
    pub fn report(&mut self, candidate: &Candidate, options: &Options) -> Result<Report> {
        self.judge.report(&candidate.source, &candidate.alphabet, options)
    }

    /// Whether a candidate passes the first killers, and the last if that is a made-up one.
    fn passes_first(&mut self, count: usize, candidate: &Candidate) -> Result<bool> {
        let (first, rest) = self.killers.split_at(count.min(self.killers.len()));
        let last = rest.last().filter(|killer| killer.reach.is_some());
        let cases = with_limits(first.iter().chain(last), GRACE);
        self.threads[0].forget_function();
        Ok(first_miss(&mut self.threads[0], candidate, &self.convention, &cases)?.is_none())
    }
}

impl Evaluator for Filter<'_> {
    fn size(&self, source: &[u8]) -> Option<usize> {
        self.task.size(source)
    }

    fn evaluate(&mut self, origin: Origin, candidates: &[Candidate]) -> Result<Vec<Evaluation>> {
        // The case that a candidate fails is then the one likeliest to be legal.
        self.killers.sort_by(|a, b| a.reach.cmp(&b.reach).then(a.price().total_cmp(&b.price())));
        let (task, convention) = (self.task, &self.convention);
        let grace = if origin.is_blind { Duration::ZERO } else { GRACE };
        let cases = with_limits(&self.killers, grace);
        let slowest = cases.iter().map(|(_, time)| *time + GRACE).max().unwrap_or_default();
        let results = Mutex::new(Vec::new());
        let stop = first_stop(&mut self.threads, 0..candidates.len(), 1, |judge, next| {
            let at = next.start;
            let mut evaluation = evaluate(task, judge, &candidates[at], convention, &cases)?;
            if let (Evaluation::Passed(passed), Some(variety)) = (&evaluation, &self.variety)
                && !variety.is_in(
                    judge,
                    &passed.source,
                    &convention_of(passed, convention),
                    slowest,
                )?
            {
                evaluation = Evaluation::Failed(None);
            }
            let is_last = matches!(evaluation, Evaluation::Passed(_)) || task.is_interrupted();
            lock(&results).push((at, evaluation));
            Ok(is_last.then_some((at, ())))
        })?;
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_by_key(|(at, _)| *at);
        results.truncate(stop.map_or(candidates.len(), |(at, ())| at + 1));
        self.tried += results.len();
        for (at, evaluation) in &results {
            if let Evaluation::Failed(Some(index)) = *evaluation {
                self.killers[..=index].iter_mut().for_each(|killer| killer.runs += 1);
                let (killer, candidate) = (&mut self.killers[index], &candidates[*at]);
                killer.kills += 1;
                if let Some(reach) = killer.reach
                    && let Some(size) = task.size(&candidate.source)
                {
                    self.refusals.note(origin.step, candidate, size, &killer.case, reach);
                }
            }
        }
        Ok(results.into_iter().map(|(_, evaluation)| evaluation).collect())
    }

    fn tried(&self) -> usize {
        self.tried
    }

    fn passes(&mut self, candidate: &Candidate) -> Result<bool> {
        self.passes_first(usize::MAX, candidate)
    }

    fn passes_the_best(&mut self, candidate: &Candidate) -> Result<bool> {
        self.passes_first(BEST, candidate)
    }
}

fn convention_of(candidate: &Candidate, original: &Convention) -> Convention {
    let alphabet = candidate.alphabet.clone();
    Convention { alphabet, keeps_newline: candidate.keeps_newline, ..original.clone() }
}

fn first_miss(
    judge: &mut QuickJudge,
    candidate: &Candidate,
    original: &Convention,
    cases: &[(&Case, Duration)],
) -> Result<Option<Miss>> {
    judge.first_miss(&candidate.source, &convention_of(candidate, original), cases)
}

fn with_limits<'k>(
    killers: impl IntoIterator<Item = &'k Killer>,
    grace: Duration,
) -> Vec<(&'k Case, Duration)> {
    killers.into_iter().map(|killer| (&killer.case, killer.time * SLOWDOWN + grace)).collect()
}

/// How long a candidate takes on a case, or `None` if it fails.
fn timed(
    judge: &mut QuickJudge,
    candidate: &Candidate,
    convention: &Convention,
    case: &Case,
    limit: Duration,
) -> Result<Option<Duration>> {
    // Starting a runner or building the candidate is no part of its time.
    judge.first_miss(&candidate.source, convention, &[])?;
    let mut least = Duration::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        if judge.first_miss(&candidate.source, convention, &[(case, limit)])?.is_some() {
            return Ok(None);
        }
        least = least.min(judge.cpu.unwrap_or(start.elapsed()));
        if least > NOISY_TIME {
            break;
        }
    }
    Ok(Some(least))
}

/// A candidate that prints the wrong characters is run again, with an alphabet that has them.
fn evaluate(
    task: &Task,
    judge: &mut QuickJudge,
    candidate: &Candidate,
    original: &Convention,
    cases: &[(&Case, Duration)],
) -> Result<Evaluation> {
    let mut own = convention_of(candidate, original);
    let mut refuted = Vec::new();
    while let Some(miss) = judge.first_miss(&candidate.source, &own, cases)? {
        let Miss::Case { index, output, .. } = miss else { return Ok(Evaluation::Failed(None)) };
        let inferred = (task.frees_alphabet && refuted.len() < INFERENCES && !output.is_empty())
            .then(|| task.challenge.infer_alphabet(cases[index].0, &output, &own.alphabet));
        refuted.push(own.alphabet);
        match inferred.flatten().filter(|alphabet| !refuted.contains(alphabet)) {
            Some(alphabet) => own.alphabet = alphabet,
            None => return Ok(Evaluation::Failed(Some(index))),
        }
    }
    Ok(Evaluation::Passed(Candidate { alphabet: own.alphabet, ..candidate.clone() }))
}
