//! Puts the sources that pass the killers before the judge, and keeps those that it accepts.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use caddie_golf::fill::Filling;
use caddie_judge::entry::{Entry, Settings};
use caddie_judge::judge::{self, Convention, Extended, Options, Report};
use caddie_judge::run::Seconds;
use caddie_lang::sync::lock;

use super::Task;
use super::killers::Killers;
use super::sieve::Referee;
use crate::shorten::{Coverage, Event, Judging};

/// The time limit for a source that is likely to be wrong.
pub const GLANCE: f64 = 1.0;

/// A source that has passed the default suite.
pub struct Accepted {
    pub entry: Entry,
    pub filling: Filling,
    /// Of the source as it is run.
    size: usize,
    /// Is set aside for the exhaustive suite.
    reserve: Duration,
    usual: Duration,
}

pub struct Judged<'a, 'k> {
    task: &'k Task<'a>,
    killers: &'k Killers<'k>,
    /// The shortest is last.
    accepted: Mutex<Vec<Accepted>>,
    pub tried: AtomicUsize,
}

impl<'a, 'k> Judged<'a, 'k> {
    pub fn new(task: &'k Task<'a>, killers: &'k Killers<'k>) -> Self {
        Self { task, killers, accepted: Mutex::default(), tried: 0.into() }
    }

    fn accepted(&self) -> MutexGuard<'_, Vec<Accepted>> {
        lock(&self.accepted)
    }

    fn entry(&self, source: &[u8]) -> Result<Entry> {
        Ok(Entry { source: self.task.entry.stored_form(source)?, ..self.task.entry.clone() })
    }

    /// The judge's report, soon, on a source that is likely to be wrong.
    pub fn glance(&self, source: &[u8], seconds: f64) -> Result<Report> {
        let (Task { host, challenge, options, .. }, mut entry) = (self.task, self.entry(source)?);
        entry.settings.time_limit = entry
            .settings
            .time_limit
            .filter(|_| seconds >= GLANCE)
            .or(Seconds::try_from(seconds).ok());
        let options = Options { skips_shrinking: true, exhaustive: false, ..(*options).clone() };
        judge::judge(host, *challenge, &entry, &options, &|_| {})
    }

    /// The cases that it fails become killers.
    fn report(&self, entry: &Entry, options: &Options) -> Result<Report> {
        let Task { host, challenge, reference, .. } = *self.task;
        let extend = |reference| Extended::new(reference, &entry.source, options.exhaustive);
        let extended = reference.map(extend).transpose()?;
        let challenge = extended.as_ref().map_or(challenge, |wider| wider);
        let report = judge::judge(host, challenge, entry, options, &|_| {})?;
        for case in report.counterexample.iter().flat_map(|failed| &failed.calls) {
            self.killers.add(case.clone())?;
        }
        Ok(report)
    }

    fn judging(&self, usual: Duration) -> Result<Judging<'a>> {
        Judging::new(self.task.challenge, self.task.options, self.task.deadline, usual)
    }

    pub fn has_any(&self) -> bool {
        !self.accepted().is_empty()
    }

    /// Gives up the best source, with its report, if it also passes what `shorten` asks of a result.
    pub fn conclude(&self) -> Result<Option<(Accepted, Report, Coverage)>> {
        let Some(best) = self.accepted().pop() else { return Ok(None) };
        (self.task.progress)(Event::Concluding);
        let (mut judging, seed) =
            (self.judging(best.usual)?, !self.task.options.seed % 1_000_000_000);
        if self.task.is_interrupted() {
            judging.deadline = Instant::now();
        }
        let report = judging.report(seed, |options| self.report(&best.entry, options))?;
        Ok(report.is_accepted().then_some((best, report, judging.coverage)))
    }
}

impl Referee for Judged<'_, '_> {
    fn convention_of(&self, source: &[u8]) -> Result<Option<Convention>> {
        let report = self.glance(source, GLANCE)?;
        Ok(report.is_accepted().then_some(report.convention).flatten())
    }

    fn offer(&self, source: Vec<u8>, filling: &Filling, convention: &Convention) -> Result<()> {
        let (mut entry, alphabet) = (self.entry(&source)?, &convention.alphabet);
        let chars =
            (!alphabet.is_standard()).then(|| String::from_utf8_lossy(alphabet.chars()).into());
        entry.settings = Settings { chars, ..entry.settings };
        let start = Instant::now();
        let options = Options { skips_shrinking: true, ..self.task.options.clone() };
        if self.report(&entry, &options)?.is_accepted() {
            let (usual, filling, size) = (start.elapsed(), filling.clone(), source.len());
            let reserve = self.judging(usual)?.reserve();
            self.accepted().push(Accepted { entry, filling, size, reserve, usual });
        }
        Ok(())
    }

    fn best_size(&self) -> Option<usize> {
        self.accepted().last().map(|best| best.size)
    }

    fn best(&self) -> Option<Filling> {
        self.accepted().last().map(|best| best.filling.clone())
    }

    fn is_over(&self) -> bool {
        let reserve = self.accepted().last().map(|best| best.reserve).unwrap_or_default();
        self.task.is_interrupted() || Instant::now() + reserve >= self.task.deadline
    }

    fn count(&self, fillings: usize) {
        let tried = self.tried.fetch_add(fillings, Relaxed) + fillings;
        (self.task.progress)(Event::Searching { size: self.best_size(), tried });
    }
}
