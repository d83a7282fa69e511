//! Keeps the search from fitting its few killers.
//!
//! While it runs, audits try its latest answer on cases from ever new seeds. At the end the
//! judge runs the exhaustive suite under one more. A case that fails joins the killers.

use std::time::{Duration, Instant};

use anyhow::Result;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng as Random;

use super::sieve::{Sieve, allowance, timed};
use super::trail::Trail;
use super::{Answer, Event, Judgement, Task};
use crate::challenge::Case;
use crate::judge::{Finding, Options};

/// An audit ends when the answer has passed every case for this long.
const AUDIT_TIME: Duration = Duration::from_millis(300);
/// Between two audits, the search gets this many times as long.
const SEARCH_SHARE: u32 = 3;

/// A case on which the original takes longer than this is shrunk before it becomes a killer.
const QUICK_CASE: Duration = Duration::from_millis(10);
const SHRINK_TIME: Duration = Duration::from_millis(700);

pub struct Guard<'a> {
    task: &'a Task<'a>,
    random: Random,
    /// What is left of the current round of cases.
    cases: Vec<Case>,
    /// The answer that was last audited, and how many whole rounds it has begun.
    audited: Option<(Answer, usize)>,
    next_audit: Instant,
    /// How many answers passed the killers and failed on other cases.
    pub thrown_out: usize,
    /// The judge's report on a case that the original turned out to fail.
    pub flaw: Option<Judgement>,
}

impl<'a> Guard<'a> {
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

    /// Spends its share of the time on the trail's last answer, which may then be another.
    pub fn audit_if_due(
        &mut self,
        trail: &mut Trail,
        sieve: &mut Sieve,
        deadline: Instant,
    ) -> Result<()> {
        let mut start = Instant::now();
        if start < self.next_audit {
            return Ok(());
        }
        let mut is_loaded = false;
        while start.elapsed() < AUDIT_TIME && trail.steps() > 0 && self.flaw.is_none() {
            if self.task.is_interrupted() || Instant::now() > deadline {
                break;
            }
            let answer = &trail.last().answer;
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
            if self.examine(&case, trail, sieve, &mut is_loaded)? {
                start = Instant::now();
            }
        }
        self.next_audit = Instant::now() + start.elapsed().max(AUDIT_TIME) * SEARCH_SHARE;
        Ok(())
    }

    /// Runs the last answer on a case, and says whether it had to be taken back.
    fn examine(
        &mut self,
        case: &Case,
        trail: &mut Trail,
        sieve: &mut Sieve,
        is_loaded: &mut bool,
    ) -> Result<bool> {
        let answer = trail.last().answer.clone();
        if !std::mem::take(is_loaded) && !sieve.screen().load(&answer.source)? {
            return self.repair(trail, sieve);
        }
        let (time, failure) = timed(sieve.screen(), &answer, case, None)?;
        let is_slow = |original: Duration| time > allowance(original);
        if failure.is_none()
            && !(is_slow(QUICK_CASE) && sieve.time_original(case)?.is_some_and(is_slow))
        {
            *is_loaded = true;
            return Ok(false);
        }
        // On a busy machine a run can look slow and not be. Only CPU time decides.
        if failure.is_none() && !fails(case, &answer, sieve)? {
            return Ok(false);
        }
        let killer = self.shrink(case.clone(), &answer, sieve)?;
        Ok(self.enlist(killer, sieve)? && self.repair(trail, sieve)?)
    }

    /// A case that the answer still fails and that is quick to run, as far as time allows.
    fn shrink(&self, mut case: Case, answer: &Answer, sieve: &mut Sieve) -> Result<Case> {
        let start = Instant::now();
        'smaller: while let Some(time) = sieve.time_original(&case)?.filter(|&it| it > QUICK_CASE) {
            let smaller = self.task.challenge.smaller(&case.clone());
            for candidate in smaller.take_while(|_| start.elapsed() < SHRINK_TIME + time * 4) {
                let candidate = candidate?;
                if fails(&candidate, answer, sieve)? {
                    case = candidate;
                    continue 'smaller;
                }
            }
            break;
        }
        Ok(case)
    }

    /// Makes a case a killer, unless the original fails it too. Then the judge says why.
    fn enlist(&mut self, case: Case, sieve: &mut Sieve) -> Result<bool> {
        if sieve.enlist(case.clone())? {
            return Ok(true);
        }
        let options = Options { only: vec![case], ..self.task.options.clone() };
        self.flaw = Some(self.task.judge(&sieve.original, options)?).filter(|it| !it.is_accepted());
        Ok(false)
    }

    fn repair(&mut self, trail: &mut Trail, sieve: &mut Sieve) -> Result<bool> {
        let is_repaired = trail.repair(sieve, self.task)?;
        self.thrown_out += usize::from(is_repaired);
        Ok(is_repaired)
    }

    /// Goes back along the trail until the judge accepts its last answer. There is no
    /// judgement if that is the original.
    pub fn conclude(&mut self, trail: &mut Trail, sieve: &mut Sieve) -> Result<Option<Judgement>> {
        (self.task.progress)(Event::Concluding);
        trail.settle();
        trail.undo_idle_changes(sieve, self.task)?;
        // A failure here costs far less than one before the judge, who starts again each time.
        let mut is_loaded = false;
        for case in self.round()? {
            while self.has_saving(trail) && self.examine(&case, trail, sieve, &mut is_loaded)? {
                trail.settle();
            }
        }
        let mut unexplained = 0;
        while self.has_saving(trail) {
            let options =
                Options { seed: self.fresh_seed(), exhaustive: true, ..self.task.options.clone() };
            let judgement = self.task.judge(&trail.last().answer, options)?;
            let cases = match &judgement.report.finding {
                Finding::Accepted => return Ok(Some(judgement)),
                Finding::Failed(failure) => {
                    [&failure.earlier[..], std::slice::from_ref(&failure.case)].concat()
                }
                Finding::Unfit(..) => vec![self.task.challenge.suite(0, false)?.case(0)?],
            };
            for case in &cases {
                if self.flaw.is_none() {
                    self.enlist(case.clone(), sieve)?;
                }
            }
            if self.flaw.is_none() && !self.repair(trail, sieve)? {
                // Only the judge sees this fault. If it is an unsteady one, no step can be
                // blamed for certain, so each time more are given up.
                let options = Options { only: cases, ..self.task.options.clone() };
                trail.cut(|answer| Ok(self.task.judge(answer, options.clone())?.is_accepted()))?;
                trail.go_back(unexplained);
                unexplained = 2 * unexplained + 1;
                self.thrown_out += 1;
            }
            trail.settle();
        }
        Ok(None)
    }

    fn has_saving(&self, trail: &Trail) -> bool {
        self.flaw.is_none() && trail.last().bytes < trail.first().bytes
    }
}

/// Whether a case would kill an answer, and not the original.
fn fails(case: &Case, answer: &Answer, sieve: &mut Sieve) -> Result<bool> {
    let Some(time) = sieve.time_original(case)? else { return Ok(false) };
    Ok(!sieve.screen().load(&answer.source)?
        || timed(sieve.screen(), answer, case, Some(allowance(time)))?.1.is_some())
}
