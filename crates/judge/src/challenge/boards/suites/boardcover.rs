//! Inputs for boardcover. A random board almost never has a tiling, so most are built from
//! trominoes, and some of those are then spoilt.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng as Random;

use super::inputs::{Input, MAX_BOARDS, both_ways, cases, drawn, every_board, several};
use crate::challenge::suite::Suite;
use crate::solve::board::{Board, Cell};
use crate::solve::boardcover::MAX_SIDE;

/// The most white cells on a board.
pub(super) const MAX_WHITE: usize = 50;

pub fn suite(seed: u64, exhaustive: bool) -> Suite<'static> {
    let add_random = |suite: Suite<'static>, rounds: usize| {
        suite
            .then_seeded(6 * rounds, seed, several(MAX_BOARDS..=MAX_BOARDS, speckled))
            .then_seeded(24 * rounds, seed, several(2..=MAX_BOARDS, |rng| built(rng, 7, 9)))
            .then_seeded(
                24 * rounds,
                seed,
                several(2..=8, |rng| built(rng, MAX_SIDE, MAX_WHITE / 3)),
            )
    };
    let examples =
        [drawn(&[".../..."]), drawn(&["#.....#/#.....#/##...##", "#.....#/#.....#/##..###"])];
    let suite =
        add_random(Suite::examples(cases(&examples)).then(Suite::listed(cases(&edges()))), 1)
            .then(Suite::listed(cases(&[heavy()])));
    if !exhaustive {
        return suite;
    }
    let sizes = (1..=4).flat_map(|height| (1..=4).map(move |width| (height, width)));
    sizes.fold(add_random(suite, 10), |suite, (height, width)| {
        suite.then(every_board(height, width))
    })
}

fn edges() -> Vec<Input> {
    let last = MAX_SIDE - 1;
    let largest =
        |is_white: &dyn Fn(usize, usize) -> bool| Board::from_fn(MAX_SIDE, MAX_SIDE, is_white);
    vec![
        drawn(&["../.#", "../#.", ".#/..", "#./..", "../.."]),
        drawn(&["#", ".", "###/###", "...", "././."]),
        drawn(&["...#.../...#...", "..#../.###.", "..#./.##./###.", "..#./.#../##.#"]),
        // A tromino would fit if a row or the board wrapped around.
        drawn(&[".##/.#.", "##./..#", "#../.##", "##./.#.", ".#./##.", "../##/.#", ".#/##/.."]),
        [Board::open(1, MAX_SIDE), Board::open(1, 18), Board::open(2, 18)]
            .into_iter()
            .flat_map(both_ways)
            .collect(),
        vec![
            Board::open(6, 6),
            Board::open(2, 3),
            Board::open(3, 3),
            Board::open(4, 3),
            Board::open(2, 3),
        ],
        vec![
            largest(&|_, _| false),
            largest(&|row, column| row + column >= 2 * last - 1),
            largest(&|row, column| row.min(last - row) < 2 && column.min(last - column) < 3),
            largest(&|row, column| row % 5 < 2 && column % 16 < 3),
        ],
        vec![Board::from_fn(8, 10, |row, column| {
            (1..7).contains(&row) && (1..9).contains(&column)
        })],
        both_ways(Board::open(3, 16)),
        vec![Board::open(4, 12), largest(&|row, column| row >= 12 && column >= 14)],
        vec![Board::open(7, 7).without((3, 3)), Board::open(7, 7), Board::open(5, MAX_WHITE / 5)],
    ]
}

/// The time limit is for a whole input, so this one is full of blocks that have many tilings.
/// No two lie in the same place.
fn heavy() -> Input {
    let block = |index: usize| {
        let (height, width) = [(6, 8), (8, 6), (4, 12), (12, 4)][index % 4];
        let (top, left) = (index / 4, 8 - index / 4);
        Board::from_fn(MAX_SIDE, MAX_SIDE, |row, column| {
            (top..top + height).contains(&row) && (left..left + width).contains(&column)
        })
    };
    (0..MAX_BOARDS).map(block).collect()
}

fn speckled(rng: &mut Random) -> Board {
    let (height, width) = (rng.random_range(1..=5), rng.random_range(1..=5));
    Board::from_fn(height, width, |_, _| rng.random_bool(0.8))
}

/// A board of up to `max_side` cells a side, with up to `max_trominoes` laid on it and made white.
fn built(rng: &mut Random, max_side: usize, max_trominoes: usize) -> Board {
    let (height, width) = (rng.random_range(2..=max_side), rng.random_range(2..=max_side));
    let mut trominoes: Vec<Vec<Cell>> = Vec::new();
    for (row, column) in Board::open(height - 1, width - 1).free_cells() {
        let window = [(row, column), (row, column + 1), (row + 1, column), (row + 1, column + 1)];
        trominoes
            .extend(window.map(|gap| window.into_iter().filter(|&cell| cell != gap).collect()));
    }
    // Those nearest to a few centres go first, which makes clumps that can be tiled in many ways.
    let centres: Vec<Cell> = (0..rng.random_range(1..=3))
        .map(|_| (rng.random_range(0..height), rng.random_range(0..width)))
        .collect();
    let distance = |&(row, column): &Cell| {
        centres.iter().map(|centre| centre.0.abs_diff(row) + centre.1.abs_diff(column)).min()
    };
    trominoes.shuffle(rng);
    trominoes.sort_by_cached_key(|cells| cells.iter().filter_map(distance).sum::<usize>());

    let wanted = 3 * rng.random_range(max_trominoes / 3..=max_trominoes);
    let mut white: Vec<Cell> = Vec::new();
    for cells in trominoes {
        if white.len() < wanted && !cells.iter().any(|cell| white.contains(cell)) {
            white.extend(cells);
        }
    }
    if rng.random_bool(0.2) {
        white.swap_remove(rng.random_range(0..white.len()));
        let board = Board::open(height, width);
        let black: Vec<Cell> = board.free_cells().filter(|cell| !white.contains(cell)).collect();
        let added = rng.random_range(0..=2);
        white.extend(black.choose_multiple(rng, added));
    }
    Board::from_cells(height, width, &white)
}
