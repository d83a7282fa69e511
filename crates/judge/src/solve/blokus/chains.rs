//! The costly bound: which placements can a chain of different pieces still get to?
//!
//! ```text
//!     A A # # # # #      The room at the bottom is near, and not walled off. But both gaps
//!     # # . # # # #      on the way take the monomino, and there is only one, so no placement
//!     # # # . # # #      in that room is of any use.
//!     # # # # . . .
//!     # # # # . . .
//! ```
//!
//! For each subset of the hand, smallest first, this finds where a chain of those pieces can end.
//! Neighbours in a chain meet corner to corner; beyond that a chain may run into itself, so the
//! answer errs on the generous side.

use std::array;

use super::bits::Bits;
use super::layout::{Layout, Placements};
use super::pieces::{PIECES, SHAPES, pieces_in};
use super::position::Position;

/// Cells with a corner that points up-left, up-right, down-left and down-right.
type Tips<const N: usize> = [Bits<N>; 4];

pub struct Chains {
    layout: Layout,
    /// For each shape and direction, how far its first and last tip are from its anchor. No shape
    /// has more than two.
    offsets: [[[usize; 2]; 4]; SHAPES.len()],
}

impl Chains {
    pub fn new(layout: Layout) -> Self {
        let small = Layout { stride: 5 };
        let offsets = array::from_fn(|shape| {
            tips(small, small.place::<1>(shape, 0)).map(|cells| {
                let ends = [cells.first(), cells.cells().last()];
                ends.map(|cell| cell.map_or(0, |number| layout.number(small.cell(number))))
            })
        });
        Self { layout, offsets }
    }

    /// Drops the placements that no chain gets to; `false` if none gets to some loose piece.
    /// Adds the subsets that it had to extend to `effort`.
    pub fn narrow<const N: usize>(&self, position: &mut Position<N>, effort: &mut u64) -> bool {
        let layout = self.layout;
        let pieces: Vec<usize> = pieces_in(position.hand).collect();
        let all = (1 << pieces.len()) - 1;
        let loose: Vec<_> =
            layout.groups(position.loose).map(|cells| tips(layout, cells)).collect();
        let mut lost = (1 << loose.len()) - 1;
        let mut unseen = position.fits;
        // Where the next piece can have a tip, for each subset of `pieces` that the chain may use.
        let mut ends = vec![[Bits::EMPTY; 4]; all + 1];
        ends[0] = facing(layout, tips(layout, position.joined));

        for size in 0..=pieces.len() as u32 {
            let effort_before = *effort;
            for used in (0..=all).filter(|used| used.count_ones() == size) {
                let known = pieces_in(used).map(|index| ends[used ^ 1 << index]);
                let known = known.fold([Bits::EMPTY; 4], union);
                lost &= !self.cross_loose(&mut ends[used], &loose);
                let new: Tips<N> = array::from_fn(|way| ends[used][way] - known[way]);
                ends[used] = union(known, new);
                if new == [Bits::EMPTY; 4] {
                    continue;
                }
                *effort += 1;
                for index in pieces_in(all & !used) {
                    let further = self.extend(&new, pieces[index], &position.fits, &mut unseen);
                    ends[used | 1 << index] = union(ends[used | 1 << index], further);
                }
            }
            let all_seen = lost == 0 && unseen.iter().all(|anchors| anchors.is_empty());
            if all_seen || *effort == effort_before {
                break;
            }
        }
        for (anchors, unseen) in position.fits.iter_mut().zip(unseen) {
            *anchors -= unseen;
        }
        lost == 0
    }

    /// Lets chains go on from the loose groups that they meet. Returns those, one bit each.
    fn cross_loose<const N: usize>(&self, ends: &mut Tips<N>, loose: &[Tips<N>]) -> u32 {
        let mut met = 0;
        while let Some(group) = (0..loose.len()).find(|&group| {
            met >> group & 1 == 0 && (0..4).any(|way| ends[way].meets(loose[group][way]))
        }) {
            met |= 1 << group;
            *ends = union(*ends, facing(self.layout, loose[group]));
        }
        met
    }

    /// Lays `piece` at `ends` in every way, strikes those from `unseen`, and returns the new ends.
    fn extend<const N: usize>(
        &self,
        ends: &Tips<N>,
        piece: usize,
        fits: &Placements<N>,
        unseen: &mut Placements<N>,
    ) -> Tips<N> {
        let mut laid = [Bits::EMPTY; 4];
        for shape in PIECES[piece].shapes.clone() {
            let mut anchors = Bits::EMPTY;
            for (&cells, [first, last]) in ends.iter().zip(self.offsets[shape]) {
                anchors |= cells >> first | cells >> last;
            }
            anchors &= fits[shape];
            if anchors.is_empty() {
                continue;
            }
            unseen[shape] -= anchors;
            for (cells, [first, last]) in laid.iter_mut().zip(self.offsets[shape]) {
                *cells |= anchors << first | anchors << last;
            }
        }
        facing(self.layout, laid)
    }
}

fn tips<const N: usize>(layout: Layout, cells: Bits<N>) -> Tips<N> {
    let (left, right) = (cells - (cells << 1), cells - (cells >> 1));
    let (has_above, has_below) = (cells << layout.stride, cells >> layout.stride);
    [left - has_above, right - has_above, left - has_below, right - has_below]
}

/// The tips that would touch these.
fn facing<const N: usize>(layout: Layout, tips: Tips<N>) -> Tips<N> {
    let (falling, rising) = (layout.stride + 1, layout.stride - 1);
    [tips[3] << falling, tips[2] << rising, tips[1] >> rising, tips[0] >> falling]
}

fn union<const N: usize>(a: Tips<N>, b: Tips<N>) -> Tips<N> {
    array::from_fn(|way| a[way] | b[way])
}
