//! Smaller inputs to try in place of a failing one.
//!
//! Each has fewer boards, rows, columns or free cells and no more of any, so it keeps to every
//! limit that the first kept to, and shrinking comes to an end.

use std::iter;
use std::ops::Range;

use crate::solve::board::{Board, Cell};

/// The boldest cuts come first.
pub fn inputs(boards: Vec<Board>) -> impl Iterator<Item = Vec<Board>> {
    let alone = boards.iter().map(|board| vec![board.clone()]).filter(|_| boards.len() > 1);
    let fewer = cuts(boards.len()).map(|cut| [&boards[..cut.start], &boards[cut.end..]].concat());
    let fewer: Vec<_> = alone.chain(fewer).collect();
    let simpler = (0..boards.len()).flat_map(move |index| {
        let boards = boards.clone();
        simpler_boards(&boards[index]).into_iter().map(move |board| {
            let mut input = boards.clone();
            input[index] = board;
            input
        })
    });
    fewer.into_iter().chain(simpler)
}

/// Ranges to remove from `length` things, leaving some: halves, then quarters, down to single ones.
fn cuts(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = iter::successors(Some(length / 2), |size| Some(size / 2));
    sizes.take_while(|&size| size > 0).flat_map(move |size| {
        (0..length).step_by(size).rev().map(move |start| start..length.min(start + size))
    })
}

fn simpler_boards(board: &Board) -> Vec<Board> {
    let without_rows = |board: &Board| -> Vec<Board> {
        let remove = |cut: Range<usize>| {
            Board::from_fn(board.height() - cut.len(), board.width(), |row, column| {
                board.is_free(if row < cut.start { row } else { row + cut.len() }, column)
            })
        };
        cuts(board.height()).map(remove).collect()
    };
    let mut boards = without_rows(board);
    boards.extend(without_rows(&board.transposed()).iter().map(Board::transposed));

    // Blocking one cell of a board with tilings leaves none, so three are tried as well.
    let free: Vec<Cell> = board.free_cells().collect();
    for &(row, column) in &free {
        let (right, below) = ((row, column + 1), (row + 1, column));
        let (below_left, below_right) = ((row + 1, column.wrapping_sub(1)), (row + 1, column + 1));
        for pair in
            [[right, below], [right, below_right], [below, below_right], [below, below_left]]
        {
            if pair.iter().all(|cell| free.contains(cell)) {
                boards.push(board.without((row, column)).without(pair[0]).without(pair[1]));
            }
        }
    }
    boards.extend(free.iter().rev().map(|&cell| board.without(cell)));
    boards
}
