//! Geometry on bitboards. Cells are numbered in reading order, with one blocked column after each
//! row so that nothing wraps around.

use super::bits::Bits;
use super::pieces::{SHAPES, SPOTS};
use crate::solve::board::Cell;

/// One set of cells for each of [`SPOTS`].
pub type BySpot<const N: usize> = [Bits<N>; SPOTS.len()];

/// For each of [`SHAPES`], a set of anchors: the top-left cells of the box around the shape.
pub type Placements<const N: usize> = [Bits<N>; SHAPES.len()];

#[derive(Clone, Copy)]
pub struct Layout {
    /// The width of the board, plus one.
    pub stride: usize,
}

impl Layout {
    pub fn number(self, (row, column): Cell) -> usize {
        row * self.stride + column
    }

    pub fn cell(self, number: usize) -> Cell {
        (number / self.stride, number % self.stride)
    }

    /// The cells of `shape` when its box starts at `anchor`.
    pub fn place<const N: usize>(self, shape: usize, anchor: usize) -> Bits<N> {
        let spots = SHAPES[shape].iter();
        spots.map(|&spot| anchor + self.number(SPOTS[spot])).collect()
    }

    /// `cells`, and those that share an edge with them.
    pub fn halo<const N: usize>(self, cells: Bits<N>) -> Bits<N> {
        cells | cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride
    }

    /// The diagonal neighbours of `cells`.
    pub fn diagonals<const N: usize>(self, cells: Bits<N>) -> Bits<N> {
        let (falling, rising) = (self.stride + 1, self.stride - 1);
        cells << falling | cells >> falling | cells << rising | cells >> rising
    }

    /// The cells of `within` that a king gets to from `seeds` in at most `moves` moves.
    pub fn flood<const N: usize>(self, seeds: Bits<N>, within: Bits<N>, moves: u32) -> Bits<N> {
        let mut reached = seeds;
        for _ in 0..moves {
            let column = reached | reached << self.stride | reached >> self.stride;
            let next = (column | column << 1 | column >> 1) & within;
            if next == reached {
                break;
            }
            reached = next;
        }
        reached
    }

    /// Splits placed pieces into the groups that hold together by their corners.
    pub fn groups<const N: usize>(self, mut cells: Bits<N>) -> impl Iterator<Item = Bits<N>> {
        std::iter::from_fn(move || {
            let group = self.flood(Bits::only(cells.first()?), cells, u32::MAX);
            cells -= group;
            Some(group)
        })
    }

    /// Adds up, over the points where grid lines cross, how many of `cells` lie around the point,
    /// counting at most 2.
    ///
    /// Two pieces meet at a point only with one cell each, so the room of the pieces on some
    /// cells adds up to no more than the room of those cells.
    pub fn room<const N: usize>(self, cells: Bits<N>) -> u32 {
        let (one, two) = (cells | cells << 1, cells & cells << 1);
        let (one_above, two_above) = (one << self.stride, two << self.stride);
        (one | one_above).len() + (two | two_above | one & one_above).len()
    }

    /// For each spot, the anchors that put it on one of `cells`.
    pub fn anchors_by_spot<const N: usize>(self, cells: Bits<N>) -> BySpot<N> {
        let second = cells >> self.stride;
        let third = second >> self.stride;
        let fourth = third >> self.stride;
        #[rustfmt::skip]
        let by_spot = [
            cells, cells >> 1, cells >> 2, cells >> 3,
            second, second >> 1, second >> 2,
            third, third >> 1,
            fourth,
        ];
        by_spot
    }

    /// The reverse of [`Self::anchors_by_spot`]: the cells on which these anchors put their spots.
    pub fn cells_under<const N: usize>(self, anchors: &BySpot<N>) -> Bits<N> {
        let third = anchors[7] | anchors[8] << 1 | anchors[9] << self.stride;
        let second = anchors[4] | anchors[5] << 1 | anchors[6] << 2 | third << self.stride;
        anchors[0] | anchors[1] << 1 | anchors[2] << 2 | anchors[3] << 3 | second << self.stride
    }
}

/// The anchors that put every cell of `shape` on the set that `by_spot` was made from.
pub fn inside<const N: usize>(shape: usize, by_spot: &BySpot<N>) -> Bits<N> {
    let [a, b, c, d] = SHAPES[shape];
    by_spot[a] & by_spot[b] & by_spot[c] & by_spot[d]
}

/// The anchors that put some cell of `shape` on the set that `by_spot` was made from.
pub fn touching<const N: usize>(shape: usize, by_spot: &BySpot<N>) -> Bits<N> {
    let [a, b, c, d] = SHAPES[shape];
    by_spot[a] | by_spot[b] | by_spot[c] | by_spot[d]
}

/// Notes in `by_spot` that `shape` may lie at `anchors`, for [`Layout::cells_under`].
pub fn mark<const N: usize>(shape: usize, anchors: Bits<N>, by_spot: &mut BySpot<N>) {
    for spot in SHAPES[shape] {
        by_spot[spot] |= anchors;
    }
}
