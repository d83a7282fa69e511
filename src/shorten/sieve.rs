//! Throws most candidates out with one run, on the few cases that have killed the most.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Answer, Task};
use crate::challenge::{Case, Suite};
use crate::judge::{Failure, Form, Screen};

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

pub enum Fate {
    /// By the killer with this index, or by being unable to start.
    Killed(Option<usize>),
    /// As this answer, whose alphabet may be another than the candidate's.
    Survived(Answer),
}

pub struct Sieve<'a> {
    task: &'a Task<'a>,
    pub original: Answer,
    /// One for each job.
    screens: Vec<Screen<'a>>,
    /// Runs only the original.
    reference: Screen<'a>,
    killers: Vec<Killer>,
    /// How many candidates have been run.
    pub tried: usize,
}

/// The time that a candidate gets where the original takes `time`.
pub fn allowance(time: Duration) -> Duration {
    time * SLOWDOWN + SLACK
}

impl<'a> Sieve<'a> {
    pub fn new(task: &'a Task<'a>, form: &Form, suite: &Suite) -> Result<Self> {
        let Task { host, challenge, submission, options, .. } = *task;
        let example = suite.case(0)?;
        let screen = || Screen::new(host, challenge, submission, form, &example, options.cold);
        let mut sieve = Self {
            task,
            original: Answer {
                source: submission.source.clone(),
                alphabet: submission.alphabet.clone(),
                keeps_newline: form.keeps_newline,
            },
            screens: (0..options.jobs.max(1)).map(|_| screen()).collect::<Result<_>>()?,
            reference: screen()?,
            killers: Vec::new(),
            tried: 0,
        };
        sieve.reference.load(&submission.source)?;
        let start = Instant::now();
        let later = (suite.example_count()..suite.len()).step_by(suite.len().div_ceil(SAMPLE));
        for index in (0..suite.example_count()).chain(later) {
            if sieve.killers.is_empty() || start.elapsed() < SAMPLING_TIME {
                sieve.enlist(suite.case(index)?)?;
            }
        }
        // The examples stay, however slow: they show the most of what an answer must do.
        let examples = suite.example_count().max(1).min(sieve.killers.len());
        sieve.killers[examples..].sort_by_key(|killer| killer.time);
        let mut total = Duration::ZERO;
        let affordable = sieve.killers[examples..].iter().take_while(|killer| {
            total += killer.time;
            total < FIRST_KILLERS_TIME
        });
        sieve.killers.truncate(examples + affordable.count());
        Ok(sieve)
    }

    /// How long the original takes on a case, or `None` if it fails on the screen.
    pub fn time_original(&mut self, case: &Case) -> Result<Option<Duration>> {
        let (time, failure) = timed(&mut self.reference, &self.original, case, None)?;
        if failure.is_some() {
            self.reference.load(&self.original.source)?;
        }
        Ok(failure.is_none().then_some(time))
    }

    /// Makes a case a killer. It is false if the original fails it too.
    pub fn enlist(&mut self, case: Case) -> Result<bool> {
        let Some(time) = self.time_original(&case)? else { return Ok(false) };
        if self.killers.iter().all(|killer| killer.case != case) {
            self.killers.push(Killer { case, time, runs: 0, kills: 0 });
        }
        Ok(true)
    }

    /// A screen for cases other than the killers.
    pub fn screen(&mut self) -> &mut Screen<'a> {
        &mut self.screens[0]
    }

    /// The fates of the first candidates, up to and including one that survives.
    pub fn sift(&mut self, candidates: &[Answer]) -> Result<Vec<Fate>> {
        self.killers.sort_by(|a, b| a.price().total_cmp(&b.price()));
        let (task, killers) = (self.task, &self.killers[..]);
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(candidates.len()));
        let work = |screen: &mut Screen| -> Result<Vec<(usize, Fate)>> {
            let mut fates = Vec::new();
            loop {
                let at = next.fetch_add(1, Relaxed);
                if at >= end.load(Relaxed) {
                    return Ok(fates);
                }
                let fate = fate(task, screen, killers, &candidates[at], task.frees_alphabet)?;
                if matches!(fate, Fate::Survived(_)) || task.is_interrupted() {
                    end.fetch_min(at + 1, Relaxed);
                }
                fates.push((at, fate));
            }
        };
        let results: Result<Vec<_>> = std::thread::scope(|scope| {
            let screens = self.screens.iter_mut().take(candidates.len());
            let threads: Vec<_> = screens.map(|screen| scope.spawn(|| work(screen))).collect();
            let join = |thread: std::thread::ScopedJoinHandle<_>| {
                thread.join().unwrap_or_else(|it| std::panic::resume_unwind(it))
            };
            threads.into_iter().map(join).collect()
        });
        let mut fates: Vec<(usize, Fate)> = results?.into_iter().flatten().collect();
        fates.sort_by_key(|(at, _)| *at);
        fates.truncate(end.into_inner());
        self.tried += fates.len();
        for (_, fate) in &fates {
            if let Fate::Killed(Some(index)) = *fate {
                self.killers[..=index].iter_mut().for_each(|killer| killer.runs += 1);
                self.killers[index].kills += 1;
            }
        }
        Ok(fates.into_iter().map(|(_, fate)| fate).collect())
    }

    /// Whether an answer survives just as it is.
    pub fn passes(&mut self, answer: &Answer) -> Result<bool> {
        self.passes_first(self.killers.len(), answer)
    }

    /// The same, on only the killers that kill the most for their time.
    pub fn passes_the_best(&mut self, answer: &Answer) -> Result<bool> {
        self.passes_first(self.killers.len().min(BATCHES[0] + BATCHES[1]), answer)
    }

    fn passes_first(&mut self, count: usize, answer: &Answer) -> Result<bool> {
        let fate = fate(self.task, &mut self.screens[0], &self.killers[..count], answer, false)?;
        Ok(matches!(fate, Fate::Survived(_)))
    }
}

/// Runs the answer that a screen has loaded on one case.
pub fn timed(
    screen: &mut Screen,
    answer: &Answer,
    case: &Case,
    limit: Option<Duration>,
) -> Result<(Duration, Option<Failure>)> {
    let start = Instant::now();
    let cases = std::slice::from_ref(case);
    let failure = screen.run(&answer.alphabet, answer.keeps_newline, cases, limit)?;
    Ok((start.elapsed(), failure.map(|(_, failure)| failure)))
}

fn fate(
    task: &Task,
    screen: &mut Screen,
    killers: &[Killer],
    candidate: &Answer,
    infers: bool,
) -> Result<Fate> {
    if !screen.load(&candidate.source)? {
        return Ok(Fate::Killed(None));
    }
    let (mut answer, mut refuted) = (candidate.clone(), Vec::new());
    while let Some((index, failure)) = first_kill(screen, killers, &answer)? {
        let inferred =
            (infers && refuted.len() < INFERENCES && !failure.output.is_empty()).then(|| {
                task.challenge.infer_alphabet(&failure.case, &failure.output, &answer.alphabet)
            });
        refuted.push(answer.alphabet);
        match inferred.flatten().filter(|alphabet| !refuted.contains(alphabet)) {
            Some(alphabet) => answer.alphabet = alphabet,
            None => return Ok(Fate::Killed(Some(index))),
        }
    }
    Ok(Fate::Survived(answer))
}

fn first_kill(
    screen: &mut Screen,
    killers: &[Killer],
    answer: &Answer,
) -> Result<Option<(usize, Failure)>> {
    let mut done = 0;
    for size in BATCHES.into_iter().chain(std::iter::repeat(BATCHES[2])) {
        let batch = &killers[done..killers.len().min(done + size)];
        let Some(slowest) = batch.iter().map(|killer| killer.time).max() else { break };
        // The cases of a batch share one limit, so it ends before one that needs far more.
        let alike = batch.iter().take_while(|it| it.time <= allowance(batch[0].time));
        let cases: Vec<Case> = alike.map(|killer| killer.case.clone()).collect();
        let limit = Some(allowance(slowest.min(allowance(batch[0].time))));
        if let Some((at, failure)) =
            screen.run(&answer.alphabet, answer.keeps_newline, &cases, limit)?
        {
            return Ok(Some((done + at, failure)));
        }
        done += cases.len();
    }
    Ok(None)
}
