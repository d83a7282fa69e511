//! What is asked for: rows of inputs, each with a goal.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::need::{Need, PERIOD, Spans};

pub const MOST_VARIABLES: usize = 4;
pub const MOST_ROWS: usize = 256;

/// How many rows steer the search. The rest are looked at only when these are met.
pub const GUIDES: usize = 16;

/// A set of integers, as ranges with both ends included.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Allowed(Vec<(i64, i64)>);

#[derive(Clone, Debug)]
pub struct Row {
    /// Where the row was written, for messages.
    pub line: usize,
    pub inputs: Vec<i64>,
    pub allowed: Allowed,
    /// Rows of one class must give the same value, and rows of different classes must not.
    pub class: Option<usize>,
}

/// Rows with no two alike, those that say most first, and classes numbered in that order.
#[derive(Clone, Debug)]
pub struct Table {
    pub rows: Vec<Row>,
    pub classes: usize,
    /// The first guide row of each class.
    pub leaders: Vec<usize>,
    /// Up to 64 pairs of guide rows that must differ.
    pub pairs: Vec<(usize, usize)>,
}

impl Allowed {
    pub fn new(ranges: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|(low, high)| low <= high).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        Self(ranges)
    }

    pub fn any() -> Self {
        Self(vec![(i64::MIN, i64::MAX)])
    }

    pub fn only(value: i64) -> Self {
        Self(vec![(value, value)])
    }

    pub fn truth(is_true: bool) -> Self {
        if is_true { Self(vec![(i64::MIN, -1), (1, i64::MAX)]) } else { Self::only(0) }
    }

    #[inline(always)]
    pub fn contains(&self, value: i64) -> bool {
        self.0.iter().any(|&(low, high)| low <= value && value <= high)
    }

    pub fn single(&self) -> Option<i64> {
        match self.0[..] {
            [(low, high)] if low == high => Some(low),
            _ => None,
        }
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)));
        Self::new(pairs.map(|(a, b)| (a.0.max(b.0), a.1.min(b.1))))
    }

    pub fn meets(&self, least: i64, most: i64) -> bool {
        self.0.iter().any(|&(low, high)| low <= most && least <= high)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The members from the least that is not negative upwards, and then the others downwards.
    pub fn members(&self) -> impl Iterator<Item = i64> {
        let negative = self.0.iter().rev().flat_map(|&(low, high)| (low..=high.min(-1)).rev());
        self.0.iter().flat_map(|&(low, high)| low.max(0)..=high).chain(negative)
    }

    fn need(&self) -> Need {
        let spans = self.0.iter().fold(Spans::NONE, |spans, &(low, high)| spans.with(low, high));
        match spans.hull() {
            Some((low, high)) if self.0.len() > 3 && high.abs_diff(low) < PERIOD as u64 => {
                Need::from_window(
                    low,
                    self.members().fold(0, |bits, member| bits | 1 << (member - low)),
                )
            }
            _ => spans.into(),
        }
    }
}

impl Table {
    pub fn new(rows: &[Row]) -> Result<Self> {
        let Some(first) = rows.first() else { bail!("the table has no rows") };
        let width = first.inputs.len();
        ensure!(
            rows.len() <= MOST_ROWS,
            "the table has {} rows, and the limit is {MOST_ROWS}",
            rows.len()
        );
        ensure!(
            (1..=MOST_VARIABLES).contains(&width),
            "line {}: a row has from 1 to {MOST_VARIABLES} inputs, and this has {width}",
            first.line
        );
        let mut merged: Vec<Row> = Vec::new();
        for row in rows {
            let Row { line, inputs, allowed, class } = row;
            ensure!(
                inputs.len() == width,
                "line {line}: the number of inputs is {}, but on line {} it is {width}",
                inputs.len(),
                first.line
            );
            ensure!(!allowed.is_empty(), "line {line}: the goal allows no value");
            let Some(twin) = merged.iter_mut().find(|other| other.inputs == *inputs) else {
                merged.push(row.clone());
                continue;
            };
            twin.allowed = twin.allowed.intersection(allowed);
            twin.class = twin.class.or(*class);
            ensure!(
                !twin.allowed.is_empty() && class.is_none_or(|_| twin.class == *class),
                "lines {} and {line} contradict each other: they have the same inputs, and no \
                 value meets both goals",
                twin.line
            );
        }
        Ok(Self::arranged(merged))
    }

    /// Takes a row of each goal in turn, as rows with one goal tend to rule out the same things.
    fn arranged(mut rows: Vec<Row>) -> Self {
        // Large inputs spread the values of expressions widest.
        rows.sort_by_key(|row| {
            !row.inputs.iter().map(|input| input.unsigned_abs()).min().unwrap_or(0)
        });
        let mut counts = HashMap::new();
        let mut turns: Vec<_> = (rows.into_iter())
            .map(|row| {
                let turn = counts.entry((row.allowed.clone(), row.class)).or_insert(0);
                *turn += 1;
                let is_free = row.class.is_none() && row.allowed == Allowed::any();
                ((is_free, *turn), row)
            })
            .collect();
        turns.sort_by_key(|(turn, _)| *turn);
        let mut rows: Vec<Row> = turns.into_iter().map(|(_, row)| row).collect();
        let guides = rows.len().min(GUIDES);
        rows[..guides].sort_by_key(|row| row.allowed.single().is_none());

        let mut numbers = HashMap::new();
        for class in rows.iter_mut().filter_map(|row| row.class.as_mut()) {
            let next = numbers.len();
            *class = *numbers.entry(*class).or_insert(next);
        }
        let differ = |&(a, b): &(usize, usize)| {
            rows[a].class.zip(rows[b].class).is_some_and(|(a, b)| a != b)
                || rows[a].allowed.intersection(&rows[b].allowed).is_empty()
        };
        let pairs = (1..guides).flat_map(|apart| (apart..guides).map(move |b| (b - apart, b)));
        let leader = |class| rows[..guides].iter().position(|row| row.class == Some(class));
        let leaders = (0..numbers.len()).map_while(leader).collect();
        Self {
            pairs: pairs.filter(differ).take(64).collect(),
            classes: numbers.len(),
            leaders,
            rows,
        }
    }

    /// Each row's goal, with the least value that is still free chosen for each class.
    pub(super) fn pinned(&self) -> Option<Vec<Allowed>> {
        let mut chosen = Vec::new();
        for class in 0..self.classes {
            let members = self.rows.iter().filter(|row| row.class == Some(class));
            let allowed = members.fold(Allowed::any(), |all, row| all.intersection(&row.allowed));
            let value = allowed.members().find(|value| !chosen.contains(value))?;
            chosen.push(value);
        }
        let pinned =
            |row: &Row| row.class.map_or(row.allowed.clone(), |class| Allowed::only(chosen[class]));
        Some(self.rows.iter().map(pinned).collect())
    }

    /// What each guide row asks of the whole expression.
    pub(super) fn needs(&self) -> Vec<Need> {
        self.rows.iter().take(GUIDES).map(|row| row.allowed.need()).collect()
    }

    pub(super) fn guides(&self) -> usize {
        self.rows.len().min(GUIDES)
    }

    #[inline(always)]
    pub(super) fn merges_any(&self, values: &[i64]) -> bool {
        self.pairs.iter().any(|&(a, b)| values[a] == values[b])
    }

    /// One bit for each of `pairs` on which these values are equal.
    pub(super) fn merges(&self, values: &[i64]) -> u64 {
        let pairs = self.pairs.iter().rev();
        pairs.fold(0, |bits, &(a, b)| bits << 1 | u64::from(values[a] == values[b]))
    }

    /// Whether the values, which are asked for row by row, meet every goal. `seen` is scratch.
    #[inline(always)]
    pub(super) fn accepts(
        &self,
        seen: &mut Vec<i64>,
        value: impl Fn(usize) -> Option<i64>,
    ) -> bool {
        seen.clear();
        self.rows.iter().enumerate().all(|(index, row)| {
            let Some(value) = value(index).filter(|&given| row.allowed.contains(given)) else {
                return false;
            };
            match row.class.map(|class| seen.get(class)) {
                None => true,
                Some(Some(&fixed)) => fixed == value,
                Some(None) => {
                    let is_new = seen.iter().all(|&other| other != value);
                    seen.push(value);
                    is_new
                }
            }
        })
    }
}
