//! Hands out every filling once, the short ones first.
//!
//! The fillings with one way and one level for each hole are a *block*. A few levels are open at a
//! time, and a block gets the more time the more cases its fillings have passed. So `__n%__n` soon
//! leaves the blocks with a modulus that is too small.

use std::ops::Range;
use std::time::Duration;

use super::choices::Choices;
use super::sketch::{Filling, Sketch};
use super::trials::Mark;

/// How many levels beyond its first unfinished one the likeliest way has open.
const LEVELS_AHEAD: usize = 2;
/// A level gets this many times less time than the one before.
const LEVEL_RATIO: f64 = 3.0;
/// The least share of the most promising block's time that another gets.
const LEAST_PROMISE: f64 = 0.03;
const MOST_BLOCKS_A_LEVEL: usize = 2100;

/// A smaller block is tried in its own order, and a larger in one that is spread over all of it.
const ORDERED: u64 = 1000;
const BATCH_SECONDS: f64 = 0.15;
/// What a run is taken to cost before one has been timed.
const GUESSED_SECONDS: f64 = 0.005;
const BATCH: Range<u64> = 4..20_000;

struct Block {
    way: usize,
    levels: Vec<usize>,
    /// How many bytes longer than the shortest of all its fillings are, at least.
    extra: usize,
    size: u64,
    given: u64,
    done: u64,
    /// Those that were done, less those that were passed over.
    run: u64,
    seconds: f64,
    /// Grows fast with the number of cases that a filling passes.
    merit: f64,
}

struct Way {
    share: f64,
    /// The `extra` of the next blocks to open.
    next: usize,
    /// The first `extra` that has fillings which are never handed out.
    gap: Option<usize>,
}

pub struct Batch {
    block: usize,
    pub way: usize,
    levels: Vec<usize>,
    size: u64,
    turns: Range<u64>,
}

pub struct Sweep<'a> {
    sketch: &'a Sketch,
    choices: &'a [Choices],
    ways: Vec<Way>,
    blocks: Vec<Block>,
}

impl Block {
    fn promise(&self) -> f64 {
        (self.merit + 1.0) / (self.run as f64 + 20.0)
    }
}

impl Batch {
    pub fn fillings(&self, choices: &[Choices]) -> Vec<Filling> {
        let is_coprime = |&stride: &u64| {
            let (mut one, mut other) = (stride, self.size);
            while other > 0 {
                (one, other) = (other, one % other);
            }
            one == 1
        };
        let golden = if self.size <= ORDERED { 1 } else { (self.size as f64 * 0.618_034) as u64 };
        let stride = (golden..u64::MAX).find(is_coprime).unwrap_or(1);
        let filling = |turn: u64| {
            let mut index = (u128::from(turn) * u128::from(stride) % u128::from(self.size)) as u64;
            let text = |(choices, &level): (&Choices, &usize)| {
                let count = choices.count(level).unwrap_or(1);
                let text = choices.nth(level, index % count);
                index /= count;
                text
            };
            choices.iter().zip(&self.levels).map(text).collect()
        };
        self.turns.clone().map(filling).collect()
    }
}

impl<'a> Sweep<'a> {
    /// Each way gets its share of the time.
    pub fn new(sketch: &'a Sketch, choices: &'a [Choices], shares: &[f64]) -> Self {
        let ways = shares.iter().map(|&share| Way { share, next: 0, gap: None }).collect();
        Self { sketch, choices, ways, blocks: Vec::new() }
    }

    /// The first `extra` that leaves no room.
    fn bound(&self, room: Option<usize>) -> usize {
        let holes = self.sketch.holes.iter().zip(self.choices);
        let least: usize = holes.map(|(hole, choices)| hole.uses * choices.shortest()).sum();
        room.map_or(usize::MAX, |room| room.saturating_sub(least))
    }

    /// Whether every filling that fits in the room has been tried.
    pub fn is_done(&self, room: Option<usize>) -> bool {
        let bound = self.bound(room);
        self.ways.iter().all(|way| way.gap.unwrap_or(way.next) >= bound)
            && self.blocks.iter().all(|block| block.extra >= bound || block.done == block.size)
    }

    pub fn take(&mut self, room: Option<usize>) -> Option<Batch> {
        let bound = self.bound(room);
        self.open(bound);
        let is_open = |block: &Block| block.extra < bound && block.given < block.size;
        let open = || self.blocks.iter().enumerate().filter(|(_, block)| is_open(block));
        let floor = LEAST_PROMISE * open().map(|(_, block)| block.promise()).fold(0.0, f64::max);
        let turn = |block: &Block| {
            let weight = self.ways[block.way].share * block.promise().max(floor);
            (block.seconds + BATCH_SECONDS) * LEVEL_RATIO.powi(block.extra as i32) / weight
        };
        let (number, _) = open().min_by(|one, other| turn(one.1).total_cmp(&turn(other.1)))?;
        let block = &mut self.blocks[number];
        let affordable =
            ((block.run + 1) as f64 * BATCH_SECONDS / (block.seconds + GUESSED_SECONDS)) as u64;
        let count = affordable.min(8 * block.done).clamp(BATCH.start, BATCH.end);
        let turns = block.given..block.size.min(block.given + count);
        block.given = turns.end;
        let (way, levels, size) = (block.way, block.levels.clone(), block.size);
        Some(Batch { block: number, way, levels, size, turns })
    }

    pub fn record(&mut self, batch: &Batch, marks: &[Mark], time: Duration) {
        let block = &mut self.blocks[batch.block];
        block.done += batch.turns.end - batch.turns.start;
        block.run += marks.len() as u64;
        block.seconds += time.as_secs_f64();
        block.merit += marks.iter().map(|mark| mark.passed.min(10).pow(3) as f64).sum::<f64>();
    }

    fn open(&mut self, bound: usize) {
        let mut firsts = vec![None; self.ways.len()];
        for block in self.blocks.iter().rev().filter(|block| block.given < block.size) {
            firsts[block.way] = Some(block.extra);
        }
        for (way, mut first) in firsts.into_iter().enumerate() {
            let ahead = if way == 0 { LEVELS_AHEAD } else { 0 };
            loop {
                let Way { next: extra, gap, .. } = self.ways[way];
                let last = first.or(gap).map_or(usize::MAX, |first| first + ahead);
                if extra >= bound || extra > last {
                    break;
                }
                let mut all = Vec::new();
                let is_whole = self.split(extra, &mut Vec::new(), Some(1), &mut all);
                self.ways[way].next += 1;
                self.ways[way].gap = gap.or((!is_whole).then_some(extra));
                first = first.or((!all.is_empty()).then_some(extra));
                self.blocks.extend(all.into_iter().map(|(levels, size)| Block {
                    way,
                    levels,
                    extra,
                    size,
                    given: 0,
                    done: 0,
                    run: 0,
                    seconds: 0.0,
                    merit: 0.0,
                }));
            }
        }
    }

    /// Adds each way to share `extra` bytes among the holes after `levels`, with its number of
    /// fillings. It is false if some are left out.
    fn split(
        &self,
        extra: usize,
        levels: &mut Vec<usize>,
        size: Option<u64>,
        all: &mut Vec<(Vec<usize>, u64)>,
    ) -> bool {
        let at = levels.len();
        let Some(size) = size.filter(|_| all.len() < MOST_BLOCKS_A_LEVEL) else { return false };
        let Some(hole) = self.sketch.holes.get(at) else {
            all.extend((extra == 0 && size > 0).then(|| (levels.clone(), size)));
            return true;
        };
        let most = extra / hole.uses;
        let least = if at + 1 == self.choices.len() { most } else { 0 };
        let mut is_whole = true;
        for level in least..=most {
            levels.push(level);
            let size = self.choices[at].count(level).and_then(|count| count.checked_mul(size));
            is_whole &= self.split(extra - level * hole.uses, levels, size, all);
            levels.pop();
        }
        is_whole
    }
}
