//! A state of the search, and the cheap bounds that every state must pass.

use std::array;

use super::bits::Bits;
use super::layout::{Layout, Placements, inside, mark};
use super::pieces::{BY_SIZE, FULL_HAND, Hand, PIECES, SPOTS, cells_in, most_cells, pieces_in};

#[derive(Clone)]
pub struct Position<const N: usize> {
    /// The cells that a further piece may cover.
    pub free: Bits<N>,
    /// The first piece, and those joined to it by corners.
    pub joined: Bits<N>,
    /// Pieces placed ahead of their turn, which later ones must join to the rest.
    pub loose: Bits<N>,
    /// The pieces that may still be placed, and where.
    pub hand: Hand,
    pub fits: Placements<N>,
    /// How many more cells must be covered.
    pub missing: u32,
}

impl<const N: usize> Position<N> {
    pub fn start(layout: Layout, free: Bits<N>) -> Self {
        let by_spot = layout.anchors_by_spot(free);
        Self {
            free,
            joined: Bits::EMPTY,
            loose: Bits::EMPTY,
            hand: FULL_HAND,
            fits: array::from_fn(|shape| inside(shape, &by_spot)),
            missing: 0,
        }
    }

    pub fn is_won(&self) -> bool {
        self.missing == 0 && self.loose.is_empty()
    }

    /// The position with `piece` on `cells`, unless that plainly leaves too little room.
    pub fn after(&self, layout: Layout, piece: usize, cells: Bits<N>) -> Option<Self> {
        let free = self.free - layout.halo(cells);
        let hand = self.hand & !(1 << piece);
        let missing = self.missing.saturating_sub(PIECES[piece].cells);
        if most_cells(hand, layout.room(free)) < missing {
            return None;
        }
        let (mut joined, mut loose) = (self.joined, self.loose | cells);
        if joined.is_empty() || layout.diagonals(cells).meets(joined) {
            joined |= layout.flood(cells, loose, u32::MAX);
            loose -= joined;
        }
        let mut fits = self.fits;
        fits[PIECES[piece].shapes.clone()].fill(Bits::EMPTY);
        Some(Self { free, joined, loose, hand, fits, missing })
    }

    /// Drops the cells, placements and pieces that are of no more use; `false` if what is left
    /// cannot win.
    pub fn tighten(&mut self, layout: Layout) -> bool {
        let moves = cells_in(self.hand) + self.loose.len();
        let near = layout.flood(self.joined, self.free | self.joined | self.loose, moves);
        if !(self.loose - near).is_empty() {
            return false;
        }
        let by_spot = layout.anchors_by_spot(self.free & near);

        // Large pieces get no use of the nooks that only small ones fit, so the room is checked
        // for the tetrominoes alone, then with the trominoes, and so on.
        let mut coverable = [Bits::EMPTY; SPOTS.len()];
        let mut large = 0;
        for size in BY_SIZE {
            if self.hand & size == 0 {
                continue;
            }
            for piece in pieces_in(self.hand & size) {
                let mut anywhere = Bits::EMPTY;
                for shape in PIECES[piece].shapes.clone() {
                    self.fits[shape] &= inside(shape, &by_spot);
                    anywhere |= self.fits[shape];
                    mark(shape, self.fits[shape], &mut coverable);
                }
                if anywhere.is_empty() {
                    self.hand ^= 1 << piece;
                }
            }
            large |= size;
            self.free = layout.cells_under(&coverable);
            let most = most_cells(self.hand & large, layout.room(self.free));
            if most + cells_in(self.hand & !large) < self.missing {
                return false;
            }
        }
        self.hand != 0
    }
}
