//! Runs the kinds of search in turns, on each thread.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use caddie_lang::program::hash;
use caddie_lang::sync::lock;
use caddie_lang::syntax::Lexer;
use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng as Random;

use super::choices::Choices;
use super::evolution::Evolution;
use super::likely::Likely;
use super::schedule::{self, Method, Schedule};
use super::scope::Scope;
use super::sketch::{Filling, Kind, Sketch};
use super::sweep::Sweep;
use super::tables::Table;
use super::trials::{Mark, Trials};

/// The time that a batch of likely fillings should take, and its size.
const BATCH_SECONDS: f64 = 0.15;
const BATCH: Range<usize> = 2..5000;
/// Evolution is given the best one of so many.
const SEED_RATIO: usize = 50;
/// A batch ends when so many have been passed over as too long.
const MOST_SKIPPED: usize = 20_000;

/// In no more room than this, the sweep soon tries every expression.
const SWEPT_ROOM: usize = 6;

/// How often a slow filling is given more time, and how many wait for that.
const MOST_PATIENCE: u32 = 5;
const MOST_SLOW: usize = 10_000;

/// A filling that ran out of time. The one that had passed most cases is tried again first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Slow {
    passed: usize,
    patience: Reverse<u32>,
    cost: Reverse<usize>,
    way: usize,
    filling: Filling,
}

pub struct Search<'a> {
    sketch: &'a Sketch,
    choices: Vec<Choices>,
    seed: u64,
}

/// What the threads of one run share.
struct Shared<'a> {
    sweep: Sweep<'a>,
    likely: Likely<'a>,
    /// The hashes of the likely fillings that have been handed out, which the sweep passes over.
    tried: HashSet<u64>,
    slow: BinaryHeap<Slow>,
    has_failed: bool,
}

/// Offers those that have passed every case, the shortest first, while they fit.
pub(super) fn offer(
    sketch: &Sketch,
    way: usize,
    fillings: &[Filling],
    marks: &[Mark],
    trials: &mut dyn Trials,
) -> Result<()> {
    let passed = fillings.iter().zip(marks).filter(|(_, mark)| mark.failed.is_none());
    for (filling, _) in passed.sorted_by_key(|(filling, _)| sketch.cost(filling)) {
        if sketch.fits(filling, trials.room()) && !trials.is_over() {
            trials.offer(way, filling)?;
        }
    }
    Ok(())
}

impl<'a> Search<'a> {
    /// It traces what is in scope at each expression's hole.
    pub fn new(
        sketch: &'a Sketch,
        language: &str,
        lexer: &Lexer,
        seed: u64,
        trials: &mut dyn Trials,
    ) -> Result<Self> {
        let mut choices = Vec::new();
        let mut random = Random::seed_from_u64(seed);
        for (number, hole) in sketch.holes.iter().enumerate() {
            choices.push(match hole.kind {
                Kind::Number => Choices::Numbers,
                Kind::String => Choices::Strings,
                Kind::Expression => {
                    let scope = Scope::trace(sketch, number, language, lexer, trials, &mut random);
                    Choices::Expressions(scope?.into())
                }
            });
        }
        Ok(Self { sketch, choices, seed })
    }

    /// Searches until the trials say that it is over, with each way's share of the time. It is true
    /// if it ended sooner, because every shorter filling had been tried.
    pub fn run(&self, shares: &[f64], threads: &mut [impl Trials]) -> Result<bool> {
        let shared = &Mutex::new(Shared {
            sweep: Sweep::new(self.sketch, &self.choices, shares),
            likely: Likely::new(&self.choices),
            tried: HashSet::new(),
            slow: BinaryHeap::new(),
            has_failed: false,
        });
        std::thread::scope(|scope| {
            let started = Vec::from_iter((1..).zip(&mut *threads).map(|(number, trials)| {
                let random = Random::seed_from_u64(self.seed.wrapping_add(number));
                scope.spawn(move || {
                    self.work(shared, trials, random)
                        .inspect_err(|_| lock(shared).has_failed = true)
                })
            }));
            started.into_iter().try_for_each(|thread| {
                thread.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))
            })
        })?;
        Ok(self.is_exhausted(&lock(shared), threads[0].room()))
    }

    /// A slow filling that has passed no case is taken to hang.
    fn is_exhausted(&self, shared: &Shared, room: Option<usize>) -> bool {
        let may_pass = |slow: &Slow| slow.passed > 0 && self.sketch.fits(&slow.filling, room);
        shared.sweep.is_done(room) && !shared.slow.iter().any(may_pass)
    }

    fn work(
        &self,
        shared: &Mutex<Shared>,
        trials: &mut dyn Trials,
        mut random: Random,
    ) -> Result<()> {
        let mut evolution = Evolution::new(self.sketch, &self.choices);
        let mut schedule = Schedule::new(&self.choices);
        let (mut batch, mut room) = (BATCH.start, None);
        let is_done = |trials: &dyn Trials| {
            let shared = lock(shared);
            shared.has_failed || self.is_exhausted(&shared, trials.room())
        };
        while !trials.is_over() && !is_done(trials) {
            if std::mem::replace(&mut room, trials.room()) != room {
                evolution.admit(trials.best().into_iter().collect(), trials)?;
                // The table of a right filling is right, and may have a shorter expression.
                if room > Some(SWEPT_ROOM) {
                    schedule.hasten_tables();
                }
            }
            let mut has_worked = false;
            for method in schedule.order() {
                let start = Instant::now();
                has_worked = match method {
                    Method::Likely => self.likely(shared, &mut batch, &mut evolution, trials)?,
                    Method::Sweep => self.sweep(shared, trials)?,
                    Method::Retry => self.retry(shared, trials)?,
                    Method::Evolution => evolution.step(trials, &mut random)?,
                    Method::Tables => self.tables(&mut evolution, trials, &mut random)?,
                };
                if has_worked {
                    schedule.charge(method, start.elapsed(), room.is_some());
                    break;
                }
            }
            if !has_worked {
                // Another thread has the last batch.
                std::thread::sleep(Duration::from_millis(2));
            }
        }
        Ok(())
    }

    /// It sets `batch` to the size for the next time.
    fn likely(
        &self,
        shared: &Mutex<Shared>,
        batch: &mut usize,
        evolution: &mut Evolution,
        trials: &mut dyn Trials,
    ) -> Result<bool> {
        let (start, room) = (Instant::now(), trials.room());
        let (fillings, has_worked) = {
            let Shared { likely, tried, .. } = &mut *lock(shared);
            let mut next = likely.take(*batch + MOST_SKIPPED).peekable();
            let has_any = next.peek().is_some();
            let fitting = next.filter(|filling| self.sketch.fits(filling, room)).take(*batch);
            let fillings = fitting.collect_vec();
            tried.extend(fillings.iter().map(hash));
            (fillings, has_any)
        };
        let marks = trials.sift(0, &fillings, 0)?;
        let affordable = schedule::affordable(fillings.len(), start, BATCH_SECONDS);
        *batch = affordable.min(4 * fillings.len()).clamp(BATCH.start, BATCH.end);
        self.follow_up(shared, 0, 0, &fillings, &marks, trials)?;
        let rank = |(_, mark): &(Filling, Mark)| (Reverse(mark.passed), mark.share.to_bits());
        let seeds = fillings.into_iter().zip(marks).filter(|(_, mark)| !mark.is_slow);
        let seeds = seeds.k_smallest_by_key(1 + *batch / SEED_RATIO, rank);
        evolution.admit(seeds.map(|(filling, _)| filling).collect(), trials)?;
        Ok(has_worked)
    }

    fn sweep(&self, shared: &Mutex<Shared>, trials: &mut dyn Trials) -> Result<bool> {
        let Some(batch) = lock(shared).sweep.take(trials.room()) else { return Ok(false) };
        let (start, room) = (Instant::now(), trials.room());
        let mut fillings = batch.fillings(&self.choices);
        fillings.retain(|filling| self.sketch.fits(filling, room));
        if batch.way == 0 {
            let tried = &lock(shared).tried;
            fillings.retain(|filling| !tried.contains(&hash(filling)));
        }
        let marks = trials.sift(batch.way, &fillings, 0)?;
        let time = start.elapsed();
        self.follow_up(shared, batch.way, 0, &fillings, &marks, trials)?;
        if !trials.is_over() {
            lock(shared).sweep.record(&batch, &marks, time);
        }
        Ok(true)
    }

    /// It goes on at once while more time takes a filling further, as a right one may need that for
    /// case after case.
    fn retry(&self, shared: &Mutex<Shared>, trials: &mut dyn Trials) -> Result<bool> {
        let Some(Slow { mut passed, patience: Reverse(mut patience), way, filling, .. }) =
            lock(shared).slow.pop()
        else {
            return Ok(false);
        };
        let fillings = [filling];
        while self.sketch.fits(&fillings[0], trials.room()) {
            let marks = trials.sift(way, &fillings, patience)?;
            let is_further = marks[0].is_slow && marks[0].passed > passed;
            if !is_further || patience == MOST_PATIENCE {
                self.follow_up(shared, way, patience, &fillings, &marks, trials)?;
                break;
            }
            (passed, patience) = (marks[0].passed, patience + 1);
        }
        Ok(true)
    }

    fn follow_up(
        &self,
        shared: &Mutex<Shared>,
        way: usize,
        patience: u32,
        fillings: &[Filling],
        marks: &[Mark],
        trials: &mut dyn Trials,
    ) -> Result<()> {
        let slow = fillings.iter().zip(marks).filter(|(_, mark)| mark.is_slow);
        for (filling, &Mark { passed, .. }) in slow.filter(|_| patience < MOST_PATIENCE) {
            let (patience, cost) = (Reverse(patience + 1), Reverse(self.sketch.cost(filling)));
            let waiting = &mut lock(shared).slow;
            if waiting.len() < MOST_SLOW * (1 + passed) {
                waiting.push(Slow { passed, patience, cost, way, filling: filling.clone() });
            }
        }
        offer(self.sketch, way, fillings, marks, trials)
    }

    /// Each expression's hole, with its scope.
    fn scopes(&self) -> impl Iterator<Item = (usize, &Scope)> {
        self.choices.iter().enumerate().filter_map(|(hole, choices)| match choices {
            Choices::Expressions(scope) => Some((hole, &**scope)),
            _ => None,
        })
    }

    fn tables(
        &self,
        evolution: &mut Evolution,
        trials: &mut dyn Trials,
        random: &mut Random,
    ) -> Result<bool> {
        let chosen = self.scopes().collect_vec().choose(random).copied();
        let Some(((hole, scope), base)) = chosen.zip(evolution.best()) else {
            return Ok(false);
        };
        let mut others = Vec::from_iter(0..trials.cases());
        others.shuffle(random);
        let cases = evolution.cases.iter().copied().chain(others).unique().collect_vec();
        let mut table = Table::new(scope, hole, base, random);
        table.measure(&cases, trials, random)?;
        if trials.is_over() {
            return Ok(true);
        }
        let better = table.fillings(trials.room().unwrap_or(usize::MAX))?;
        evolution.admit(better, trials)
    }
}
