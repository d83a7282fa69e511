//! Works out which values an expression may take, and looks in process for those that take them.
//!
//! It starts from the best filling so far. A *row* is the visits to the hole, on one case, at which
//! a few atoms (the *keys*) have certain values. It puts each small number in the expression's
//! place on one row at a time, and notes how near to right the output is.

use std::collections::BinaryHeap;
use std::ops::ControlFlow::Continue;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::Result;
use caddie_find::{Allowed, Listed, Scale, Search};
use itertools::Itertools;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng as Random;

use super::scope::{self, Scope};
use super::sketch::Filling;
use super::trials::{Trace, Trials};

const VALUES: RangeInclusive<i64> = -10..=21;
/// It stops measuring with so many rows that tell something, or after this time.
const ENOUGH_ROWS: usize = 40;
const MEASURING_TIME: Duration = Duration::from_millis(1200);

/// How many expressions are scored on the rows, and how many of the best are tried.
const SCORED: usize = 3_000_000;
const KEPT: usize = 150;
/// A row with a value that is not among its best costs as much as this many bits, or up to twice that.
const MISS: f32 = 2.0;

/// They stand for the keys in `find`, which takes no more variables than these.
const STAND_INS: [&str; 4] = ["W", "X", "Y", "Z"];
const FINDING_TIME: Duration = Duration::from_millis(400);

struct Row {
    /// The value of each atom, at one of its visits.
    inputs: Vec<i64>,
    /// What each of the [`VALUES`] costs. The best cost 0.
    costs: Vec<u16>,
}

pub struct Table<'a> {
    scope: &'a Scope,
    hole: usize,
    base: &'a Filling,
    /// Their places among the atoms.
    keys: Vec<usize>,
    rows: Vec<Row>,
}

impl Row {
    /// What holds at an end of the range is taken to hold beyond it.
    fn cost(&self, value: i64) -> usize {
        let value = value.clamp(*VALUES.start(), *VALUES.end());
        self.costs[(value - VALUES.start()) as usize].into()
    }

    fn best(&self) -> Allowed {
        Allowed::new(VALUES.filter(|&value| self.cost(value) == 0).map(|value| {
            let low = if value == *VALUES.start() { i64::MIN } else { value };
            (low, if value == *VALUES.end() { i64::MAX } else { value })
        }))
    }
}

impl<'a> Table<'a> {
    /// An empty one. Its keys are most often all the names, or none.
    pub fn new(scope: &'a Scope, hole: usize, base: &'a Filling, random: &mut Random) -> Self {
        let count = *[0, 1, 2, 4, 4].choose(random).unwrap_or(&0);
        let names = Vec::from_iter(0..scope.names);
        let mut keys = Vec::from_iter(names.choose_multiple(random, count).copied());
        let part = scope.names + (random.random::<f32>().powi(2) * 12.0) as usize;
        if keys.len() < count && part < scope.atoms.len() && random.random_ratio(1, 3) {
            keys.push(part);
        }
        Self { scope, hole, base, keys, rows: Vec::new() }
    }

    fn with(&self, text: String) -> Filling {
        let mut filling = self.base.clone();
        filling[self.hole] = text;
        filling
    }

    fn key(&self, inputs: &[i64]) -> Vec<i64> {
        self.keys.iter().map(|&key| inputs[key]).collect()
    }

    /// Measures rows on these cases, in order.
    pub fn measure(
        &mut self,
        cases: &[usize],
        trials: &mut dyn Trials,
        random: &mut Random,
    ) -> Result<()> {
        let (start, codes) = (Instant::now(), &scope::texts(&self.scope.atoms));
        let trace = Trace { hole: self.hole, codes, visits: 1 + 7 * self.keys.len().min(2) };
        for &case in cases {
            let mut visits = trials.trace(case, self.base, trace)?;
            visits.shuffle(random);
            let rows = visits.into_iter().map(scope::row).unique_by(|inputs| self.key(inputs));
            for inputs in rows.collect_vec() {
                let is_enough = self.rows.len() == ENOUGH_ROWS || start.elapsed() > MEASURING_TIME;
                if is_enough || trials.is_over() {
                    return Ok(());
                }
                let costs = self.costs(case, &inputs, trials)?;
                self.rows
                    .extend(costs.iter().any(|&cost| cost > 0).then_some(Row { inputs, costs }));
            }
        }
        Ok(())
    }

    fn costs(&self, case: usize, inputs: &[i64], trials: &mut dyn Trials) -> Result<Vec<u16>> {
        let test = |&key: &usize| format!("({}=={})", self.scope.atoms[key].text, inputs[key]);
        let (is_here, old) = (self.keys.iter().map(test).join("&"), &self.base[self.hole]);
        let changed = VALUES.map(|value| match self.keys.len() {
            0 => self.with(format!("({value})")),
            _ => self.with(format!("(({old})*(1-({is_here}))+({is_here})*{value})")),
        });
        let distances = trials.distances(case, &changed.collect_vec())?.unwrap_or_default();
        let shares = distances.iter().map(|distance| distance.share);
        let least = shares.clone().fold(f32::MAX, f32::min);
        let cost = |share: f32| match share - least {
            0.0 => 0,
            more => (MISS * (1.0 + more.min(1.0))).round() as u16,
        };
        Ok(shares.map(cost).collect())
    }

    /// Fillings like the base, with expressions that suit the rows and are shorter than `room`.
    pub fn fillings(&self, room: usize) -> Result<Vec<Filling>> {
        if self.rows.is_empty() {
            return Ok(Vec::new());
        }
        let found = self.find()?.into_iter().flat_map(|text| [format!("({text})"), text]);
        Ok(found.chain(self.rank(room)?).map(|text| self.with(text)).collect())
    }

    /// The likely expressions that miss the fewest rows. A row may be wrong, as the base is.
    fn rank(&self, room: usize) -> Result<Vec<String>> {
        let inputs = Vec::from_iter(self.rows.iter().map(|row| row.inputs.clone()));
        let mut best = BinaryHeap::<(usize, String)>::new();
        let mut visit = |listed: Listed| {
            let costs = self.rows.iter().zip(listed.values).map(|(row, &value)| row.cost(value));
            let cost = listed.weight + costs.sum::<usize>();
            let is_good = best.len() < KEPT || best.peek().is_some_and(|worst| cost < worst.0);
            if is_good && listed.length() < room {
                best.push((cost, listed.text()));
                if best.len() > KEPT {
                    best.pop();
                }
            }
            Continue(())
        };
        self.scope.place(&inputs).list(Scale::Bits, SCORED, &mut visit)?;
        Ok(best.into_sorted_vec().into_iter().map(|(_, text)| text).collect())
    }

    /// An expression over the keys that misses no row. It may be far longer than those that are listed.
    fn find(&self) -> Result<Option<String>> {
        if self.keys.is_empty() {
            return Ok(None);
        }
        let rows = self.rows.iter().unique_by(|row| self.key(&row.inputs)).enumerate();
        let rows = rows.map(|(line, row)| caddie_find::Row {
            line,
            inputs: self.key(&row.inputs),
            allowed: row.best(),
            class: None,
        });
        let stand_ins = &STAND_INS.map(String::from)[..self.keys.len()];
        let search = Search {
            memory: 256 << 20,
            ..Search::new(&self.scope.syntax, stand_ins, FINDING_TIME)
        };
        Ok(search.run(&rows.collect_vec())?.answer.map(|answer| self.write(&answer.expression)))
    }

    /// An expression of `find`, with the keys in it.
    fn write(&self, expression: &str) -> String {
        let (mut text, mut is_quoted) = (String::new(), false);
        for letter in expression.chars() {
            is_quoted ^= "\"'`".contains(letter);
            match self.keys.iter().zip(STAND_INS).find(|(_, name)| name.starts_with(letter)) {
                Some((&key, _)) if !is_quoted => {
                    let atom = &self.scope.atoms[key].text;
                    text += atom.strip_prefix(&self.scope.syntax.sigil).unwrap_or(atom);
                }
                _ => text.push(letter),
            }
        }
        text
    }
}
