//! Holds the search against known scores, a naive player and the verifier.

use std::collections::HashSet;

use caddie_verifier::boards as verifier;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::chains::Chains;
use super::pieces::{PIECES, cells_in};
use super::*;

/// The nine pieces, drawn anew so that the naive player shares no table with the search.
const DRAWINGS: [&str; 9] =
    [".", "..", "...", "../.#", "....", "../..", ".../#.#", "..#/#..", ".../.##"];

/// A piece on a board of up to 128 cells: its cells, and those beside and diagonal to them.
#[derive(Clone, Copy, PartialEq)]
struct Move {
    piece: usize,
    cells: u128,
    beside: u128,
    diagonal: u128,
}

fn all_moves(board: &Board) -> Vec<Move> {
    let bit = |row: usize, column: usize| match board.is_free(row, column) {
        true => 1u128 << (row * board.width() + column),
        false => 0,
    };
    let mut moves = Vec::new();
    for (piece, drawing) in DRAWINGS.into_iter().enumerate() {
        let mut shape = Board::from_rows(drawing);
        for turn in 0..8 {
            shape = if turn % 2 == 0 { shape.transposed() } else { shape.upside_down() };
            for index in 0..board.height() * board.width() {
                let (top, left) = (index / board.width(), index % board.width());
                let moved = |steps: &[(isize, isize)]| {
                    let cells = shape.free_cells().flat_map(|(y, x)| {
                        steps.iter().map(move |&(down, across)| {
                            bit(
                                (top + y).wrapping_add_signed(down),
                                (left + x).wrapping_add_signed(across),
                            )
                        })
                    });
                    cells.fold(0, |all, cell| all | cell)
                };
                let cells = moved(&[(0, 0)]);
                let is_new = || moves.iter().all(|known: &Move| known.cells != cells);
                if cells.count_ones() as usize == shape.free_cells().count() && is_new() {
                    let beside = moved(&[(0, 1), (0, -1), (1, 0), (-1, 0)]);
                    let diagonal = moved(&[(1, 1), (1, -1), (-1, 1), (-1, -1)]);
                    moves.push(Move { piece, cells, beside, diagonal });
                }
            }
        }
    }
    moves
}

/// The most cells covered in any game that goes on from here. It tries every move, with no bound.
fn play_on(moves: &[Move], covered: u128, corners: u128, seen: &mut HashSet<u128>) -> u32 {
    let mut best = covered.count_ones();
    for played in moves.iter().filter(|placement| placement.cells & corners != 0) {
        if best < 29 && seen.insert(covered | played.cells) {
            let taken = played.cells | played.beside;
            let legal = moves
                .iter()
                .filter(|other| other.piece != played.piece && other.cells & taken == 0);
            let legal: Vec<Move> = legal.copied().collect();
            best =
                best.max(play_on(&legal, covered | played.cells, corners | played.diagonal, seen));
        }
    }
    best
}

fn naive(board: &Board) -> i32 {
    match play_on(&all_moves(board), 0, 1, &mut HashSet::new()) {
        29 => 50,
        covered => covered as i32 - 29,
    }
}

/// The best score, with the verifier's word that the placement earns it.
fn solved(board: &Board) -> i32 {
    let pieces = best_placement(board, &|_| ());
    let input = format!("1\n{board}");
    let rules = verifier::Board::parse_all(input.as_bytes()).unwrap();
    assert_eq!(rules[0].score_placement(&pieces), Ok(score(&pieces)), "{board}");
    score(&pieces)
}

fn random_board(rng: &mut ChaCha8Rng, height: usize, width: usize, free: usize) -> Board {
    let density = (free as f64 / (height * width) as f64).min(0.95);
    Board::from_fn(height, width, |row, column| row + column == 0 || rng.random_bool(density))
}

#[test]
fn empty_boards_have_their_known_scores() {
    let squares = (1..=8).map(|side| solved(&Board::open(side, side)));
    assert_eq!(squares.collect::<Vec<_>>(), [-28, -25, -23, -19, -13, -7, -1, 50]);
    for (height, width, expected) in [(2, 30, -4), (3, 15, -2), (1, 32, -25), (32, 32, 50)] {
        assert_eq!(solved(&Board::open(height, width)), expected);
        assert_eq!(solved(&Board::open(width, height)), expected);
    }
    assert_eq!(solved(&Board::open(9, 9).without((0, 0))), -29);
}

#[test]
#[ignore = "slow"]
fn small_boards_agree_with_the_naive_player() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..3000 {
        let height = rng.random_range(1..=12);
        let width = rng.random_range(1..=36 / height).min(12);
        let free = rng.random_range(8..=24);
        let board = random_board(&mut rng, height, width, free);
        assert_eq!(solved(&board), naive(&board), "{board}");
    }
}

#[test]
#[ignore = "slow"]
fn mazes_agree_with_the_naive_player_on_bitboards_of_every_size() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut scores = HashSet::new();
    for side in [7, 10, 15, 32].into_iter().cycle().take(300) {
        let (height, width) = (rng.random_range(6..=9), rng.random_range(6..=9));
        let board = random_board(&mut rng, height, width, height * width * 5 / 9);
        let padded = Board::from_fn(height.max(side), width.max(side), |y, x| {
            // A diagonal line of cells takes only the monomino, but is too near to be cropped.
            board.is_free(y, x) || y == x && y >= height.min(width)
        });
        let near = Board::from_fn(11, 11, |y, x| padded.is_free(y, x));
        let expected = naive(&near);
        assert_eq!(solved(&padded), expected, "{padded}");
        scores.insert(expected);
    }
    assert!(scores.len() > 20, "only these scores came up: {scores:?}");
}

#[test]
#[ignore = "slow"]
fn a_placement_of_all_pieces_is_found_again_among_other_free_cells() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut planted = 0;
    while planted < 300 {
        let (height, width) = (rng.random_range(4..=24), rng.random_range(4..=24));
        let source = random_board(&mut rng, height, width, height * width * 3 / 5);
        let cells = best_placement(&source, &|_| ()).concat();
        if cells.len() == 29 {
            let extra = rng.random_range(0.0..0.5);
            let board = Board::from_fn(height, width, |row, column| {
                cells.contains(&(row, column)) || rng.random_bool(extra)
            });
            assert_eq!(solved(&board), 50, "{board}");
            planted += 1;
        }
    }
}

#[test]
fn the_longest_chain_is_not_cropped() {
    let board = Board::from_rows(
        "....###################/\
         ####...################/\
         #####.#..##############/\
         ########..#############/\
         ##########...##########/\
         ############.##########/\
         #############..########/\
         #############..########/\
         ###############...#####/\
         ##################..###/\
         ###################.###/\
         ####################..#/\
         ######################.",
    );
    assert_eq!([solved(&board), solved(&board.transposed())], [50, 50]);
}

#[test]
fn the_table_of_pieces_matches_their_shapes() {
    let layout = Layout { stride: 6 };
    for (piece, shape) in shapes_in(FULL_HAND) {
        let cells = layout.place::<1>(shape, 0);
        assert_eq!(cells.len(), PIECES[piece].cells);
        assert_eq!(layout.room(cells) as usize, PIECES[piece].room);
    }
    assert_eq!(cells_in(FULL_HAND), ALL_CELLS);
}

#[test]
fn no_chain_passes_two_gaps_that_both_take_the_monomino() {
    let reaches_room = |rows: &str| {
        let (board, layout) = (Board::from_rows(rows), Layout { stride: 8 });
        let start = Position::<1>::start(
            layout,
            board.free_cells().map(|cell| layout.number(cell)).collect(),
        );
        let (domino, square) = (7, PIECES[1].shapes.start);
        let mut position = start.after(layout, domino, [0, 1].into_iter().collect()).unwrap();
        assert!(position.tighten(layout) && Chains::new(layout).narrow(&mut position, &mut 0));
        !position.fits[square].is_empty()
    };
    assert!(!reaches_room("..#####/##.####/###.###/####.../####..."));
    assert!(reaches_room("..#####/##.####/###..../###...#/###...#"));
}
