//! Finds one tiling: sweeps down, noting what can be covered at the start of each row, then walks
//! back up, laying in each pair of rows trominoes that leave one of the noted sets.

use super::count::Exists;
use super::sweep::{Frontiers, free_bits};
use crate::solve::board::{Board, Piece};

/// The cells that a tromino takes from the upper and the lower row of its window.
const TURNS: [[u32; 2]; 4] = [[0b11, 0b01], [0b11, 0b10], [0b01, 0b11], [0b10, 0b11]];

pub fn trace(board: &Board, row_done: &dyn Fn()) -> Option<Vec<Piece>> {
    let last = board.height() - 1;
    let mut frontiers = Frontiers::<Exists>::new(board);
    let mut possible: Vec<Vec<u32>> = Vec::new();
    for _ in 0..last {
        possible.push(frontiers.covered().map(|(cells, _)| cells).collect());
        frontiers.finish_row();
        row_done();
    }
    let mut left = free_bits(board, last);
    frontiers.covered().find(|(cells, _)| *cells == left)?;

    let mut pieces = Vec::new();
    for (row, possible) in possible.iter().enumerate().rev() {
        let uncovered = [free_bits(board, row), left];
        left = lay(row, uncovered, possible, &mut pieces)?;
    }
    Some(pieces)
}

/// Covers all of `lower` with trominoes that reach into `upper`, which is in `row`, so that what
/// is left of `upper` is in `possible`. Returns what is left.
fn lay(
    row: usize,
    [upper, lower]: [u32; 2],
    possible: &[u32],
    pieces: &mut Vec<Piece>,
) -> Option<u32> {
    if lower == 0 {
        return possible.binary_search(&upper).is_ok().then_some(upper);
    }
    TURNS.iter().find_map(|turn| {
        let column = lower.trailing_zeros().checked_sub(turn[1].trailing_zeros())?;
        let [above, below] = turn.map(|bits| bits << column);
        if above & !upper != 0 || below & !lower != 0 {
            return None;
        }
        let left = lay(row, [upper ^ above, lower ^ below], possible, pieces)?;
        let window = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter();
        let cells = window.filter(|&(down, across)| turn[down] >> across & 1 == 1);
        let column = column as usize;
        pieces.push(cells.map(|cell| (row + cell.0, column + cell.1)).collect());
        Some(left)
    })
}
