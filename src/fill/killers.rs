//! The cases that fillings meet before the judge sees them, and how well each refutes.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use caddie_golf::fill::Distance;
use caddie_judge::challenge::{Case, Challenge};
use caddie_judge::judge::{Fate, Fates};
use caddie_lang::sync::lock;

use super::distance::Target;

/// The first killers are some examples, and a sample of the rest of the suite.
const EXAMPLES: usize = 8;
const SAMPLE: usize = 48;

/// A case goes first for a while if it has had fewer runs than this, and is not much larger than the best.
const TRIAL_RUNS: usize = 100;

/// Each step of patience allows this many times as long.
pub const PATIENCE_RATIO: u32 = 4;

/// A case gets more patience if so many runs are slow for each that ends, and more time helps. Up
/// to the blind patience, it is enough that no run has been refuted.
const SLOW_RATIO: usize = 3;
const BLIND_PATIENCE: u32 = 4;

pub struct Killer {
    /// It never changes.
    pub number: usize,
    pub case: Case,
    /// The challenge's symbols that every right output has.
    pub symbols: Vec<u8>,
    pub target: Option<Target>,
    record: Mutex<Record>,
}

#[derive(Clone, Copy, Default)]
struct Record {
    runs: usize,
    kills: usize,
    seconds: f64,
    /// The patience that a filling has needed to pass it, or that most need to end.
    patience: u32,
    /// The runs with that patience, and those with more.
    usual: Timing,
    patient: Timing,
}

#[derive(Clone, Copy, Default)]
struct Timing {
    ended: usize,
    slow: usize,
}

/// How some runs went.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub passed: usize,
    pub wrong: usize,
    /// Those that gave nothing.
    pub silent: usize,
    pub slow: usize,
}

pub struct Killers<'a> {
    challenge: &'a dyn Challenge,
    all: Mutex<Vec<Arc<Killer>>>,
}

impl Killer {
    /// The seconds that it is likely to spend for one kill.
    fn price(&self) -> f64 {
        let Record { runs, kills, seconds, .. } = *lock(&self.record);
        let guess = 1e-4 * self.case.input.len() as f64;
        (seconds + guess) / (runs + 1) as f64 * (runs + 2) as f64 / (kills + 1) as f64
    }

    /// How wrong each of the different fates is, if that can be measured.
    pub fn distances(&self, fates: &Fates) -> Option<Vec<Distance>> {
        let target = self.target.as_ref()?;
        let distance = |fate: &Fate| match fate {
            Fate::Right => Distance::default(),
            Fate::Wrong(output) => target.distance(output),
            Fate::Slow => target.distance(b""),
        };
        Some(fates.distinct.iter().map(distance).collect())
    }

    /// The time for a run, where a quick one gets `least`.
    pub fn time(&self, least: Duration, patience: u32) -> Duration {
        least * PATIENCE_RATIO.pow(patience.max(lock(&self.record).patience))
    }

    /// Takes note of some runs.
    pub fn note(&self, tally: Tally, time: Duration, patience: u32) {
        let record = &mut *lock(&self.record);
        record.runs += tally.passed + tally.wrong + tally.silent + tally.slow;
        record.kills += tally.wrong + tally.silent;
        record.seconds += time.as_secs_f64();
        let timing =
            if patience > record.patience { &mut record.patient } else { &mut record.usual };
        timing.ended += tally.passed + tally.wrong;
        timing.slow += tally.slow;
        let Record { usual, patient, .. } = *record;
        // A run that gives nothing may have crashed at once, and so tells nothing of the time.
        let is_source_slow = usual.slow > SLOW_RATIO * (usual.ended + 1)
            && (patient.ended > patient.slow
                || record.kills == 0 && record.patience < BLIND_PATIENCE);
        let needed = if tally.passed > 0 { patience } else { 0 };
        let needed = needed.max(record.patience + u32::from(is_source_slow));
        if needed > record.patience {
            (record.patience, record.usual, record.patient) =
                (needed, Timing::default(), Timing::default());
        }
    }
}

impl<'a> Killers<'a> {
    /// The smallest come first.
    pub fn new(challenge: &'a dyn Challenge, mut cases: Vec<Case>) -> Result<Self> {
        let killers = Self { challenge, all: Mutex::default() };
        cases.sort_by_key(|case| case.input.len());
        cases.into_iter().try_for_each(|case| killers.add(case))?;
        Ok(killers)
    }

    pub fn of_suite(challenge: &'a dyn Challenge, seed: u64) -> Result<Self> {
        let suite = challenge.suite(seed, false)?;
        let examples = suite.example_count().min(EXAMPLES);
        let later = (examples..suite.len()).step_by(suite.len().div_ceil(SAMPLE));
        let cases = (0..examples).chain(later).map(|index| suite.case(index));
        Self::new(challenge, cases.collect::<Result<_>>()?)
    }

    pub fn add(&self, case: Case) -> Result<()> {
        let spec = self.challenge.spec();
        let answers = || self.challenge.solve(&case, &|_| ());
        let (mut symbols, mut target) = (spec.symbols.clone(), None);
        if symbols.is_empty() {
            // A challenge with a checker may know of no answer.
            let answer = answers().ok().and_then(|mut answers| answers.next());
            target = answer.map(|answer| Target::new(&case.input, &answer));
        } else {
            let answers = Vec::from_iter(answers()?.take(2));
            symbols.retain(|symbol| matches!(&answers[..], [only] if only.contains(symbol)));
        }
        let mut all = lock(&self.all);
        if all.iter().all(|killer| killer.case != case) {
            let (number, record) = (all.len(), Mutex::default());
            all.push(Killer { number, case, symbols, target, record }.into());
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        lock(&self.all).len()
    }

    pub fn get(&self, number: usize) -> Option<Arc<Killer>> {
        lock(&self.all).get(number).cloned()
    }

    /// The cheapest kills first. A case that is seldom reached has no fair price, so a small one
    /// may lead if the fillings are few.
    pub fn in_order(&self, fillings: usize) -> Vec<Arc<Killer>> {
        let mut all = lock(&self.all).clone();
        all.sort_by_cached_key(|killer| killer.price().to_bits());
        let size = all.first().map_or(0, |best| best.case.input.len());
        let is_untried = |killer: &Arc<Killer>| {
            lock(&killer.record).runs < TRIAL_RUNS && killer.case.input.len() <= 2 * size + 16
        };
        let is_trial = (TRIAL_RUNS / 4..=TRIAL_RUNS * 100).contains(&fillings);
        if let Some(at) = all.iter().position(is_untried).filter(|_| is_trial) {
            all[..=at].rotate_right(1);
        }
        all
    }
}
