//! Ways to put boards together into inputs.

use std::ops::RangeInclusive;

use rand::Rng;
use rand_chacha::ChaCha8Rng as Random;

use crate::challenge::boards::input;
use crate::challenge::case::Case;
use crate::challenge::suite::Suite;
use crate::solve::board::Board;

/// The most boards in an input.
pub const MAX_BOARDS: usize = 30;

/// The boards of one input.
pub type Input = Vec<Board>;

pub fn drawn(boards: &[&str]) -> Input {
    boards.iter().copied().map(Board::from_rows).collect()
}

pub fn both_ways(board: Board) -> Input {
    vec![board.transposed(), board]
}

pub fn cases(inputs: &[Input]) -> Vec<Case> {
    inputs.iter().map(|boards| input::write(boards)).collect()
}

/// Makes inputs with a number of boards in `count`, each from `board`.
pub fn several(
    count: RangeInclusive<usize>,
    board: fn(&mut Random) -> Board,
) -> impl Fn(usize, &mut Random) -> Case {
    move |_, random| {
        let count = random.random_range(count.clone());
        input::write(&(0..count).map(|_| board(random)).collect::<Input>())
    }
}

/// Every board of one size, in full inputs.
pub fn every_board(height: usize, width: usize) -> Suite<'static> {
    let total: usize = 1 << (height * width);
    Suite::generated(total.div_ceil(MAX_BOARDS), move |index| {
        let boards = (index * MAX_BOARDS..total).take(MAX_BOARDS).map(|bits| {
            Board::from_fn(height, width, |row, column| bits >> (row * width + column) & 1 == 1)
        });
        Ok(input::write(&boards.collect::<Input>()))
    })
}
