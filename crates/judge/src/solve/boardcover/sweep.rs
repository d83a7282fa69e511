//! Moves the 2×2 window over a board, keeping the frontiers in a sorted list.
//!
//! A frontier is a number with one bit per cell, set if the cell is covered or blocked. Each row
//! has one more, blocked, column, so the window runs from one row into the next with no special
//! case. The window's cells are the lowest bits:
//!
//! ```text
//!     before a step    | cells left of c | cells right of b | b | a | c |
//!     after it     | c | cells left of c | cells right of b | b | d |
//! ```
//!
//! Frontiers that a step can merge differ only in those three bits, so they are neighbours in the
//! list. Those that end with `c` clear, followed by those that end with it set, are sorted again.
//! A step is therefore one pass through memory, with no hashing and no sorting.

use std::mem;

use num_bigint::BigUint;

use super::count::{Count, Tally};
use crate::solve::board::Board;

/// The free cells of a row, column 0 in the lowest bit.
pub fn free_bits(board: &Board, row: usize) -> u32 {
    (0..board.width()).map(|column| u32::from(board.is_free(row, column)) << column).sum()
}

/// Every frontier that can occur at one place of the window, and in how many ways.
pub struct Frontiers<'a, T> {
    board: &'a Board,
    /// How many steps the window has made.
    steps: usize,
    /// The frontiers with the highest bit clear, and those with it set.
    halves: [Vec<(u32, T)>; 2],
    /// The lists of the step before, kept for their memory.
    spare: [Vec<(u32, T)>; 2],
    nearly_full: bool,
}

impl<'a, T: Tally> Frontiers<'a, T> {
    pub fn new(board: &'a Board) -> Self {
        let row = !free_bits(board, 0) & ((1 << (board.width() + 1)) - 1);
        let frontier = row << 1 | u32::from(!board.is_free(1, 0));
        Self {
            board,
            steps: 0,
            halves: [Vec::new(), vec![(frontier, T::from(true))]],
            spare: Default::default(),
            nearly_full: false,
        }
    }

    /// Steps from the start of a row to the start of the next.
    pub fn finish_row(&mut self) {
        for _ in 0..self.stride() {
            self.step();
        }
    }

    /// At the start of a row: each set of its free cells that may be covered already, in order.
    pub fn covered(&self) -> impl Iterator<Item = (u32, &T)> {
        let free = free_bits(self.board, self.steps / self.stride());
        let entries = self.halves.iter().flatten();
        entries.map(move |(frontier, ways)| (frontier >> 1 & free, ways))
    }

    fn stride(&self) -> usize {
        self.board.width() + 1
    }

    fn step(&mut self) {
        let stride = self.stride();
        let d = self.steps + stride + 1;
        let d_is_free = self.board.is_free(d / stride, d % stride);
        let [mut clear, mut set] = mem::take(&mut self.spare);
        clear.clear();
        set.clear();
        let mut nearly_full = false;

        let groups = self.halves.iter();
        for group in groups.flat_map(|half| half.chunk_by(|x, y| x.0 >> 3 == y.0 >> 3)) {
            let mut ways: [T; 8] = Default::default();
            for (frontier, count) in group {
                ways[*frontier as usize & 7] = count.clone();
            }
            // Named after the cells that are covered. With b and c but not a, a is cut off.
            let [none, c, a, ac, b, _, ab, mut abc] = ways;
            let rest = group[0].0 >> 3 << 2;
            let mut keep = |list: &mut Vec<(u32, T)>, bits: u32, count: T| {
                if count != T::default() {
                    nearly_full |= count.is_nearly_full();
                    list.push((rest | bits, count));
                }
            };
            let (bit_d, bit_b, bit_c) = (1, 2, 1 << stride);
            abc += none.clone();
            if d_is_free {
                let mut all = a.clone();
                all += b;
                all += c;
                keep(&mut clear, 0, a);
                keep(&mut clear, bit_b, ab);
                keep(&mut clear, bit_b | bit_d, none.clone());
                keep(&mut set, bit_c, ac);
                keep(&mut set, bit_c | bit_d, none);
                keep(&mut set, bit_c | bit_b, abc);
                keep(&mut set, bit_c | bit_b | bit_d, all);
            } else {
                keep(&mut clear, bit_d, a);
                keep(&mut clear, bit_b | bit_d, ab);
                keep(&mut set, bit_c | bit_d, ac);
                keep(&mut set, bit_c | bit_b | bit_d, abc);
            }
        }
        self.spare = mem::replace(&mut self.halves, [clear, set]);
        self.nearly_full = nearly_full;
        self.steps += 1;
    }
}

impl<'a, T: Count> Frontiers<'a, T> {
    /// Sweeps to the start of `row`, and returns what [`Self::covered`] lists there.
    pub fn count_until(mut self, row: usize, row_done: &dyn Fn()) -> Vec<(u32, BigUint)> {
        while self.steps < row * self.stride() {
            if self.nearly_full {
                return self.widen().count_until(row, row_done);
            }
            self.step();
            if self.steps.is_multiple_of(self.stride()) {
                row_done();
            }
        }
        self.covered().map(|(cells, ways)| (cells, ways.clone().into())).collect()
    }

    fn widen(self) -> Frontiers<'a, T::Wider> {
        let widen = |(frontier, ways): (u32, T)| (frontier, T::Wider::from(ways));
        Frontiers {
            board: self.board,
            steps: self.steps,
            halves: self.halves.map(|half| half.into_iter().map(widen).collect()),
            spare: Default::default(),
            nearly_full: false,
        }
    }
}
