//! Inputs for blokus. A short program tries every game, so the default boards have few free cells,
//! arranged to tell the rules from their likely misreadings.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng as Random;

use super::inputs::{Input, MAX_BOARDS, both_ways, cases, drawn, every_board, several};
use crate::challenge::boards::input;
use crate::challenge::case::Case;
use crate::challenge::suite::Suite;
use crate::solve::blokus::{MAX_SIDE, best_placement};
use crate::solve::board::{Board, Cell};

pub fn suite(seed: u64, exhaustive: bool) -> Suite<'static> {
    let examples = [drawn(&["../.."]), drawn(&["#..", "..#../....#/#...."])];
    let pairs: Vec<Input> = every_second_piece().chunks(MAX_BOARDS).map(<[_]>::to_vec).collect();
    let suite = Suite::examples(cases(&examples))
        .then(Suite::listed(cases(&[pairs, edges()].concat())))
        .then_seeded(4, seed, several(MAX_BOARDS..=MAX_BOARDS, |rng| scattered(rng, 4, 9)))
        .then_seeded(16, seed, several(4..=10, |rng| scattered(rng, 7, 15)))
        .then_seeded(16, seed, several(5..=12, |rng| placement(rng, 8, 8..=15)))
        .then_seeded(4, seed, several(2..=3, largest))
        .then_seeded(4, seed, all_pieces_and_one_short);
    if !exhaustive {
        return suite;
    }
    let sizes = (1..=3).flat_map(|height| (1..=4).map(move |width| (height, width)));
    let open = [(4, 5), (2, 10), (3, 7)].map(|(height, width)| vec![Board::open(height, width)]);
    sizes
        .fold(suite, |suite, (height, width)| suite.then(every_board(height, width)))
        .then_seeded(100, seed, several(2..=4, |rng| placement(rng, 12, 16..=25)))
        .then_seeded(100, seed, several(1..=2, |rng| scattered(rng, 8, 20)))
        .then_seeded(20, seed, all_pieces_and_one_short)
        .then(Suite::listed(cases(&open)))
}

fn edges() -> Vec<Input> {
    let last = MAX_SIDE - 1;
    let largest = |cells: &[Cell]| Board::from_cells(MAX_SIDE, MAX_SIDE, cells);
    vec![
        drawn(&[".", "#", "..", "./.", "#./..", "#../.../...", "##/##", ".#/#."]),
        vec![Board::open(3, 3), Board::open(2, 3), Board::open(1, 5), Board::open(4, 2)],
        vec![Board::open(4, 4), Board::open(1, 1)],
        both_ways(Board::open(3, 5)),
        both_ways(Board::open(1, MAX_SIDE)),
        both_ways(Board::open(2, 8)),
        // The same piece twice, also turned or flipped.
        drawn(&[".##/#.#/##.", "..#/##./##.", "..####/#..#../###..#", "...###/.##.../#####."]),
        // A piece that lies above or to the left of the one it touches.
        drawn(&[".##../.#.##/#.#../#.###", "..#/##./#.#/..#/.##", ".#../.#../#.##"]),
        drawn(&[".#.#/.#.#/.##./.#../#.##"]),
        // Two pieces that both hang on the first.
        drawn(&["..##/#.##/.#..", "..#/.#./#.#/#.#"]),
        // Pieces would touch if a row or the board wrapped around.
        drawn(&[
            ".##./###.",
            "./#/#/./.",
            ".###/####/##..",
            "...#/####/.###/.###",
            "..../####/####",
        ]),
        vec![
            largest(&[]),
            largest(&[(0, 0), (0, last), (1, last), (last, 0), (last, 1), (last, last)]),
            Board::from_fn(MAX_SIDE, MAX_SIDE, |row, column| row == column && row < 12),
        ],
        // Only the monomino, at the far end, is left out on the second board.
        vec![Board::from_rows(LONGEST), Board::from_rows(LONGEST).without((11, 22))],
        vec![Board::from_rows(LONGEST).transposed()],
    ]
}

/// All nine pieces end to end, which reach as far as any placement can.
const LONGEST: &str = "\
    ....###################/\
    ####...################/\
    #####.#..##############/\
    ########..#############/\
    ##########...##########/\
    ##########.##..########/\
    #############..########/\
    ###############...#####/\
    ##################..###/\
    ###################.###/\
    ####################..#/\
    ######################.";

/// The monomino in the corner and one more piece, in every orientation and place that touches it.
fn every_second_piece() -> Vec<Board> {
    let mut pieces: Vec<BTreeSet<Cell>> = vec![BTreeSet::from([(1, 1)])];
    let mut grown = 0;
    while pieces[grown].len() < 4 {
        for (y, x) in pieces[grown].clone() {
            for cell in [(y + 1, x), (y, x + 1), (y.saturating_sub(1), x), (y, x.saturating_sub(1))]
            {
                let piece = &pieces[grown] | &BTreeSet::from([cell]);
                if cell.0 + cell.1 > 1 && !pieces.contains(&piece) {
                    pieces.push(piece);
                }
            }
        }
        grown += 1;
    }
    let board = |piece: &BTreeSet<Cell>| {
        let (bottom, right) =
            piece.iter().fold((0, 0), |most, cell| (cell.0.max(most.0), cell.1.max(most.1)));
        Board::from_fn(bottom + 1, right + 1, |y, x| y + x == 0 || piece.contains(&(y, x)))
    };
    pieces.iter().map(board).collect()
}

/// A board of up to `max_side` cells a side, with up to `max_free` free cells that each touch an
/// earlier one, at an edge or a corner.
fn scattered(rng: &mut Random, max_side: usize, max_free: usize) -> Board {
    let (height, width) = (rng.random_range(2..=max_side), rng.random_range(2..=max_side));
    let mut free = vec![(0, 0)];
    for _ in 1..rng.random_range(max_free * 2 / 3..=max_free) {
        let touches = |a: &Cell, b: &Cell| a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) == 1;
        let next: Vec<Cell> = Board::open(height, width)
            .free_cells()
            .filter(|cell| !free.contains(cell) && free.iter().any(|old| touches(cell, old)))
            .collect();
        free.extend(next.choose(rng));
    }
    Board::from_cells(height, width, &free)
}

/// A board of the largest size, with a few free cells in its corner and fewer far from it.
fn largest(rng: &mut Random) -> Board {
    let corner = scattered(rng, 6, 11);
    Board::from_fn(MAX_SIDE, MAX_SIDE, |y, x| corner.is_free(y, x) || rng.random_bool(0.004))
}

/// A board whose free cells are those under a best placement on a random board, so that every one
/// of them matters.
fn placement(rng: &mut Random, max_side: usize, free: RangeInclusive<usize>) -> Board {
    loop {
        let (height, width) = (rng.random_range(3..=max_side), rng.random_range(3..=max_side));
        let source = Board::from_fn(height, width, |y, x| y + x == 0 || rng.random_bool(0.6));
        let cells = best_placement(&source, &|_| ()).concat();
        if free.contains(&cells.len()) {
            return Board::from_cells(height, width, &cells);
        }
    }
}

/// A board that just holds all nine pieces, and the same with one cell fewer.
fn all_pieces_and_one_short(_: usize, rng: &mut Random) -> Case {
    let board = placement(rng, 14, 29..=29);
    let free: Vec<Cell> = board.free_cells().collect();
    let short = board.without(free[rng.random_range(1..free.len())]);
    input::write(&[board, short])
}
