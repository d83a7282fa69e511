//! Keeps the search from fitting its few killers.
//!
//! While it runs, audits try its latest candidate on cases from ever new seeds. At the end the
//! judge runs the exhaustive suite under one more. A case that fails joins the killers.

use std::time::{Duration, Instant};

use anyhow::Result;
use caddie_golf::shorten::{Candidate, History};
use caddie_judge::challenge::Case;
use caddie_judge::judge::{Options, Report, Shrunk, shrink};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng as Random;

use super::filter::Filter;
use super::judging::Judging;
use super::task::{Event, Task};

/// An audit ends when the candidate has passed every case for this long.
const AUDIT_TIME: Duration = Duration::from_millis(300);
/// Between two audits, the search gets this many times as long.
const SEARCH_SHARE: u32 = 3;

/// A case on which the original takes longer than this is shrunk before it becomes a killer.
const QUICK_CASE: Duration = Duration::from_millis(10);
const SHRINK_TIME: Duration = Duration::from_millis(700);

pub struct Audit<'a> {
    task: &'a Task<'a>,
    random: Random,
    /// What is left of the current round of cases.
    cases: Vec<Case>,
    /// The candidate that was last audited, and how many whole rounds it has begun.
    audited: Option<(Candidate, usize)>,
    next_audit: Instant,
    /// How many candidates passed the killers and failed on other cases.
    pub thrown_out: usize,
    /// The judge's report on a case that the original turned out to fail.
    pub flaw: Option<Report>,
}

impl<'a> Audit<'a> {
    pub fn new(task: &'a Task<'a>) -> Self {
        Self {
            task,
            random: Random::seed_from_u64(!task.options.seed),
            cases: Vec::new(),
            audited: None,
            next_audit: Instant::now() + AUDIT_TIME,
            thrown_out: 0,
            flaw: None,
        }
    }

    fn fresh_seed(&mut self) -> u64 {
        self.random.random_range(0..1_000_000_000)
    }

    /// The default suite under a new seed, and a sample of what the exhaustive one adds.
    fn round(&mut self) -> Result<Vec<Case>> {
        let seed = self.fresh_seed();
        let usual = self.task.challenge.suite(seed, false)?.len();
        let suite = self.task.challenge.suite(seed, true)?;
        let extra = (usual / 4).min(suite.len().saturating_sub(usual));
        let mut indices: Vec<usize> = (0..usual).collect();
        indices.extend((0..extra).map(|_| self.random.random_range(usual..suite.len())));
        indices.shuffle(&mut self.random);
        indices.into_iter().map(|index| suite.case(index)).collect()
    }

    /// Spends its share of the time on the history's last candidate, which may then be another.
    pub fn audit_if_due(
        &mut self,
        history: &mut History,
        filter: &mut Filter,
        deadline: Instant,
    ) -> Result<()> {
        let mut start = Instant::now();
        if start < self.next_audit {
            return Ok(());
        }
        while start.elapsed() < AUDIT_TIME && history.steps() > 0 && self.flaw.is_none() {
            if self.task.is_interrupted() || Instant::now() > deadline {
                break;
            }
            let answer = &history.last().answer;
            let known = self.audited.take().filter(|(audited, _)| audited == answer);
            let rounds = &mut self.audited.insert(known.unwrap_or((answer.clone(), 0))).1;
            if self.cases.is_empty() {
                if *rounds > 0 {
                    break;
                }
                *rounds += 1;
                self.cases = self.round()?;
            }
            let Some(case) = self.cases.pop() else { break };
            if self.examine(&case, history, filter)? {
                start = Instant::now();
            }
        }
        self.next_audit = Instant::now() + start.elapsed().max(AUDIT_TIME) * SEARCH_SHARE;
        Ok(())
    }

    /// Runs the last candidate on a case, and says whether it had to be taken back.
    fn examine(&mut self, case: &Case, history: &mut History, filter: &mut Filter) -> Result<bool> {
        let answer = history.last().answer.clone();
        if filter.passes_case(&answer, case, QUICK_CASE)? {
            return Ok(false);
        }
        // The case may be a slow one for the original too.
        if let Some(time) = filter.time_original(case)?
            && filter.passes_case(&answer, case, time.max(QUICK_CASE))?
        {
            return Ok(false);
        }
        let killer = self.shrink(case.clone(), &answer, filter)?;
        Ok(self.enlist(killer, filter)? && self.repair(history, filter)?)
    }

    /// A case that the candidate still fails and that is quick to run, as far as time allows.
    fn shrink(&self, mut case: Case, answer: &Candidate, filter: &mut Filter) -> Result<Case> {
        if let Some(time) = filter.time_original(&case)?.filter(|&time| time > QUICK_CASE) {
            shrink(self.task.challenge, &mut case, SHRINK_TIME + time * 4, |smaller| {
                Ok(match kill_time(smaller, answer, filter)? {
                    None => Shrunk::Passes,
                    Some(time) if time > QUICK_CASE => Shrunk::Fails,
                    Some(_) => Shrunk::Enough,
                })
            })?;
        }
        Ok(case)
    }

    /// Makes a case a killer, unless the original fails it too. Then the judge says why.
    fn enlist(&mut self, case: Case, filter: &mut Filter) -> Result<bool> {
        if filter.enlist(case.clone())? {
            return Ok(true);
        }
        let options = Options { only: vec![case], ..self.task.options.clone() };
        self.flaw = Some(filter.report(&filter.original.clone(), &options)?)
            .filter(|report| !report.is_accepted() && !report.is_only_slow());
        Ok(false)
    }

    fn repair(&mut self, history: &mut History, filter: &mut Filter) -> Result<bool> {
        let is_repaired = history.repair(filter)?;
        self.thrown_out += usize::from(is_repaired);
        Ok(is_repaired)
    }

    /// Goes back along the history until the judge accepts its last candidate. There is no
    /// report if that is the original.
    pub fn conclude(
        &mut self,
        history: &mut History,
        filter: &mut Filter,
        judging: &mut Judging,
    ) -> Result<Option<Report>> {
        (self.task.progress)(Event::Concluding);
        history.settle();
        while self.repair(history, filter)? {
            history.settle();
        }
        let original = filter.original.clone();
        history.undo_idle_changes(filter, &original, judging.spare(0.1))?;
        // A failure here costs far less than one before the judge, who starts again each time.
        let until = judging.spare(0.3);
        for case in self.round()?.into_iter().take_while(|_| Instant::now() < until) {
            while self.has_saving(history) && self.examine(&case, history, filter)? {
                history.settle();
            }
        }
        let mut unexplained = 0;
        while self.has_saving(history) {
            let report = judging.report(&history.last().answer, self.fresh_seed(), filter)?;
            let cases = match report.counterexample {
                _ if report.is_accepted() => return Ok(Some(report)),
                Some(counterexample) => counterexample.calls,
                None => vec![self.task.challenge.suite(0, false)?.case(0)?],
            };
            for case in &cases {
                if self.flaw.is_none() {
                    self.enlist(case.clone(), filter)?;
                }
            }
            if self.flaw.is_none() && !self.repair(history, filter)? {
                // Only the judge sees this fault. If it is an unsteady one, no step can be
                // blamed for certain, so each time more are given up.
                let options =
                    Options { only: cases, skips_shrinking: true, ..self.task.options.clone() };
                history.cut(|answer| Ok(filter.report(answer, &options)?.is_accepted()))?;
                history.go_back(unexplained);
                unexplained = 2 * unexplained + 1;
                self.thrown_out += 1;
            }
            history.settle();
        }
        Ok(None)
    }

    fn has_saving(&self, history: &History) -> bool {
        self.flaw.is_none() && history.last().size < history.first().size
    }
}

/// The original's time on a case, if that case kills the candidate and not the original.
fn kill_time(case: &Case, answer: &Candidate, filter: &mut Filter) -> Result<Option<Duration>> {
    let Some(time) = filter.time_original(case)? else { return Ok(None) };
    Ok((!filter.passes_case(answer, case, time)?).then_some(time))
}
