//! The nine pieces, their 28 orientations, and the room that they take.

use std::ops::Range;
use std::sync::LazyLock;

/// A set of pieces, one bit each, numbered as in [`PIECES`].
pub type Hand = usize;

pub const FULL_HAND: Hand = (1 << PIECES.len()) - 1;

/// The pieces of four cells, of three, of two and of one.
pub const BY_SIZE: [Hand; 4] = [0b1_1111, 0b11 << 5, 1 << 7, 1 << 8];

/// The cells of all pieces together.
pub const ALL_CELLS: u32 = 29;

/// The room that all pieces take together.
const ALL_ROOM: usize = 108;

/// The places, as row and column, that a piece can cover in the box around it:
///
/// ```text
///     0 1 2 3
///     4 5 6
///     7 8
///     9
/// ```
#[rustfmt::skip]
pub const SPOTS: [(usize, usize); 10] =
    [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (3, 0)];

/// Every orientation of every piece, as indices into [`SPOTS`]. A small piece repeats its last.
#[rustfmt::skip]
pub const SHAPES: [[usize; 4]; 28] = [
    [0, 1, 2, 3], [0, 4, 7, 9],
    [0, 1, 4, 5],
    [0, 1, 2, 5], [1, 4, 5, 6], [0, 4, 5, 7], [1, 4, 5, 8],
    [0, 1, 5, 6], [1, 2, 4, 5], [0, 4, 5, 8], [1, 4, 5, 7],
    [0, 1, 2, 4], [0, 1, 2, 6], [0, 4, 5, 6], [2, 4, 5, 6],
    [0, 1, 4, 7], [0, 1, 5, 8], [0, 4, 7, 8], [1, 5, 7, 8],
    [0, 1, 2, 2], [0, 4, 7, 7],
    [0, 1, 4, 4], [0, 1, 5, 5], [0, 4, 5, 5], [1, 4, 5, 5],
    [0, 1, 1, 1], [0, 4, 4, 4],
    [0, 0, 0, 0],
];

pub struct Polyomino {
    pub cells: u32,
    /// Its orientations in [`SHAPES`].
    pub shapes: Range<usize>,
    /// What [`super::layout::Layout::room`] gives for its own cells.
    pub room: usize,
}

/// Largest first: the tetrominoes I, O, T, S and L, the trominoes I and L, domino, monomino.
#[rustfmt::skip]
pub const PIECES: [Polyomino; 9] = [
    Polyomino { cells: 4, shapes: 0..2, room: 16 },
    Polyomino { cells: 4, shapes: 2..3, room: 14 },
    Polyomino { cells: 4, shapes: 3..7, room: 14 },
    Polyomino { cells: 4, shapes: 7..11, room: 14 },
    Polyomino { cells: 4, shapes: 11..19, room: 15 },
    Polyomino { cells: 3, shapes: 19..21, room: 12 },
    Polyomino { cells: 3, shapes: 21..25, room: 11 },
    Polyomino { cells: 2, shapes: 25..27, room: 8 },
    Polyomino { cells: 1, shapes: 27..28, room: 4 },
];

/// The pieces in a hand, largest first.
pub fn pieces_in(mut hand: Hand) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let piece = (hand != 0).then(|| hand.trailing_zeros() as usize)?;
        hand &= hand - 1;
        Some(piece)
    })
}

/// The orientations of the pieces in a hand, each after the number of its piece.
pub fn shapes_in(hand: Hand) -> impl Iterator<Item = (usize, usize)> {
    pieces_in(hand).flat_map(|piece| PIECES[piece].shapes.clone().map(move |shape| (piece, shape)))
}

/// The most cells that pieces of `hand` can cover if together they take at most `room`.
pub fn most_cells(hand: Hand, room: u32) -> u32 {
    static KNAPSACK: LazyLock<Vec<[u8; ALL_ROOM + 1]>> = LazyLock::new(|| {
        let mut table = vec![[0; ALL_ROOM + 1]; FULL_HAND + 1];
        for hand in 1..=FULL_HAND {
            let piece = &PIECES[hand.trailing_zeros() as usize];
            let without = table[hand & (hand - 1)];
            table[hand] = without;
            for (best, rest) in table[hand][piece.room..].iter_mut().zip(without) {
                *best = (rest + piece.cells as u8).max(*best);
            }
        }
        table
    });
    KNAPSACK[hand][ALL_ROOM.min(room as usize)].into()
}

/// The cells of all pieces in `hand`.
pub fn cells_in(hand: Hand) -> u32 {
    most_cells(hand, u32::MAX)
}
