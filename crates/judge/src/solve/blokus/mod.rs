//! Finds the best Mini Blokus placement by branch and bound on bitboards.
//!
//! The search asks for one cell more than the best placement so far, until that proves impossible.
//! Three ideas keep the proof short.
//!
//! **Room.** Pieces share no edge, so each takes more than its cells. Give every point where grid
//! lines cross a room of 2. A piece takes 1 at its outer corners, where another may touch it, and
//! 2 at its other points:
//!
//! ```text
//!     1---2---2---1
//!     | T   T   T |       The T takes 14 and all nine pieces 108;
//!     1---2   2---1       the empty 6×6 board has only 94.
//!         | T |
//!         1---1
//! ```
//!
//! **Rarest piece first.** A piece with few places left is placed at once, even out of touch with
//! the rest, and joined later. Otherwise the search grows from one corner.
//!
//! **Chains.** Where that is slow, [`chains`] strikes out the placements that no chain of different
//! pieces can get to.
//!
//! Each first piece gets a budget, and goes to the back of the queue when that runs out, so a
//! hopeless opening cannot hold up an easy one. The worst case is exponential in the nine pieces,
//! and the memory is under a megabyte.

mod bits;
mod chains;
mod layout;
mod pieces;
mod position;
mod search;

use std::collections::VecDeque;

use self::bits::Bits;
use self::layout::Layout;
use self::pieces::{ALL_CELLS, FULL_HAND, shapes_in};
use self::position::Position;
use self::search::{Outcome, Search};
use super::board::{Board, Piece};

/// The longest side of a board.
pub const MAX_SIDE: usize = 32;

/// The score for placing all nine pieces.
const PERFECT_SCORE: i32 = 50;

/// The lengths of all pieces together: no placement spans more rows or columns.
const LONGEST_CHAIN: usize = 23;

/// The words in a bitboard of that many rows and columns.
const MOST_WORDS: usize = (LONGEST_CHAIN + 1).pow(2).div_ceil(64);

/// The score of a placement.
pub fn score(pieces: &[Piece]) -> i32 {
    match pieces.iter().map(Vec::len).sum::<usize>() as i32 - ALL_CELLS as i32 {
        0 => PERFECT_SCORE,
        lost => lost,
    }
}

/// A placement with the best score. `progress` is told the share of first pieces ruled out.
pub fn best_placement(board: &Board, progress: &dyn Fn(f64)) -> Vec<Piece> {
    let board = &crop(board);
    // Along the narrow side, the free cells near a corner are used up before the search moves on.
    if board.width() > board.height() {
        let mut pieces = best_placement(&board.transposed(), progress);
        for cell in pieces.iter_mut().flatten() {
            *cell = (cell.1, cell.0);
        }
        return pieces;
    }
    // One more row and column hold the points that `Layout::room` counts.
    match ((board.height() + 1) * (board.width() + 1)).div_ceil(64) {
        ..=1 => best_in_words::<1>(board, progress),
        2 => best_in_words::<2>(board, progress),
        3..=4 => best_in_words::<4>(board, progress),
        _ => best_in_words::<MOST_WORDS>(board, progress),
    }
}

/// Cuts off the rows and columns that no piece can get to, as smaller bitboards are faster.
fn crop(board: &Board) -> Board {
    let layout = Layout { stride: LONGEST_CHAIN + 1 };
    let near = board.free_cells().filter(|&(row, column)| row.max(column) < LONGEST_CHAIN);
    let free: Bits<MOST_WORDS> = near.map(|cell| layout.number(cell)).collect();
    let reached = layout.flood(Bits::only(0) & free, free, ALL_CELLS);
    let cells = reached.cells().map(|number| layout.cell(number));
    let (bottom, right) = cells.fold((0, 0), |most, cell| (most.0.max(cell.0), most.1.max(cell.1)));
    Board::from_fn(bottom + 1, right + 1, |row, column| board.is_free(row, column))
}

/// A first piece that has not been ruled out.
struct Opening<const N: usize> {
    piece: usize,
    cells: Bits<N>,
    /// How often it has run out of budget.
    round: u32,
}

fn best_in_words<const N: usize>(board: &Board, progress: &dyn Fn(f64)) -> Vec<Piece> {
    let layout = Layout { stride: board.width() + 1 };
    let free = board.free_cells().map(|cell| layout.number(cell));
    let mut start = Position::<N>::start(layout, free.collect());
    let mut queue = openings(layout, &start, *board == board.transposed());
    let total = queue.len();
    let mut search = Search::new(layout);
    let mut best = Bits::EMPTY;

    while best.len() < ALL_CELLS
        && let Some(opening) = queue.pop_front()
    {
        start.missing = best.len() + 1;
        let position = start.after(layout, opening.piece, opening.cells);
        match position.map_or(Outcome::Impossible, |next| search.attempt(next, opening.round)) {
            Outcome::Found(cells) => {
                best = cells;
                queue.push_front(opening);
            }
            Outcome::OutOfBudget => {
                queue.push_back(Opening { round: opening.round + 1, ..opening })
            }
            Outcome::Impossible => progress(1.0 - queue.len() as f64 / total as f64),
        }
    }
    split_into_pieces(layout, best)
}

/// The pieces that cover the top-left cell; on a symmetric board, one of each mirrored pair.
fn openings<const N: usize>(
    layout: Layout,
    start: &Position<N>,
    symmetric: bool,
) -> VecDeque<Opening<N>> {
    let mut queue: VecDeque<Opening<N>> = VecDeque::new();
    for (piece, shape) in shapes_in(FULL_HAND) {
        if start.fits[shape].first() != Some(0) {
            continue;
        }
        let cells = layout.place(shape, 0);
        let is_repeat = || {
            let mirrored = cells.cells().map(|number| layout.cell(number));
            let mirrored = mirrored.map(|(row, column)| layout.number((column, row))).collect();
            queue.iter().any(|opening| opening.cells == mirrored)
        };
        if cells.first() == Some(0) && !(symmetric && is_repeat()) {
            queue.push_back(Opening { piece, cells, round: 0 });
        }
    }
    queue
}

/// Pieces share no edge, so the covered cells alone tell them apart.
fn split_into_pieces<const N: usize>(layout: Layout, mut covered: Bits<N>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some(first) = covered.first() {
        let piece = (0..3).fold(Bits::only(first), |part, _| layout.halo(part) & covered);
        covered -= piece;
        pieces.push(piece.cells().map(|number| layout.cell(number)).collect());
    }
    pieces
}

#[cfg(test)]
mod tests;
