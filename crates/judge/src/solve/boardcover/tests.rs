//! Holds the sweep against published counts, a naive counter and the verifier.

use std::collections::{BTreeMap, BTreeSet};

use caddie_verifier::boards as verifier;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::solve::board::Cell;

/// Height, width and tilings of empty boards, from The On-Line Encyclopedia of Integer Sequences
/// (<https://oeis.org>), under the number of each sequence.
#[rustfmt::skip]
const PUBLISHED: &[(usize, usize, u128)] = &[
    // A046984
    (4, 3, 4), (4, 6, 18), (4, 9, 88), (4, 12, 468), (4, 15, 2672), (4, 18, 16_072),
    // A084478
    (5, 3, 0), (5, 6, 72), (5, 9, 384), (5, 12, 8544), (5, 15, 76_800), (5, 18, 1_168_512),
    // A351323
    (6, 1, 0), (6, 2, 4), (6, 3, 8), (6, 4, 18), (6, 5, 72), (6, 6, 162), (6, 7, 520), (6, 8, 1514),
    (6, 9, 4312), (6, 10, 13_242), (6, 11, 39_088), (6, 12, 118_586), (6, 13, 361_712),
    (6, 14, 1_103_946), (6, 15, 3_403_624), (6, 16, 10_513_130), (6, 17, 32_614_696),
    (6, 18, 101_530_170), (6, 19, 316_770_752), (6, 20, 990_771_834),
    // A351322
    (8, 3, 16), (8, 6, 1514), (8, 9, 204_184), (8, 12, 29_986_082), (9, 3, 0), (9, 6, 4312),
    (9, 9, 1_193_600), (9, 12, 467_966_840),
    // A233807
    (12, 12, 2_033_502_499_954), (15, 15, 458_324_092_996_867_592_192),
];

fn counted(board: &Board) -> BigUint {
    count(board, &|_| ())
}

/// Covers the first free cell in each of the four ways, and remembers the remainders it has seen.
fn naive(free: &BTreeSet<Cell>, seen: &mut BTreeMap<BTreeSet<Cell>, u64>) -> u64 {
    let Some(&(row, column)) = free.first() else { return 1 };
    if let Some(&ways) = seen.get(free) {
        return ways;
    }
    let (right, below) = ((row, column + 1), (row + 1, column));
    let (below_left, below_right) = ((row + 1, column.wrapping_sub(1)), (row + 1, column + 1));
    let ways = [[right, below], [right, below_right], [below, below_right], [below, below_left]]
        .into_iter()
        .map(|[second, third]| BTreeSet::from([(row, column), second, third]))
        .filter(|piece| piece.is_subset(free))
        .map(|piece| naive(&(free - &piece), seen))
        .sum();
    seen.insert(free.clone(), ways);
    ways
}

fn assert_tiles(board: &Board, pieces: &[Piece]) {
    let input = format!("1\n{board}");
    let rules = verifier::Board::parse_all(input.as_bytes()).unwrap();
    assert_eq!(rules[0].check_tiling(pieces), Ok(()), "{board}");
}

/// Returns whether the board has a tiling.
fn agrees_with_naive(board: &Board) -> bool {
    let expected = naive(&board.free_cells().collect(), &mut BTreeMap::new());
    assert_eq!(counted(board), expected.into(), "{board}");
    let pieces = tiling(board, &|_| ()).inspect(|pieces| assert_tiles(board, pieces));
    assert_eq!(pieces.is_some(), expected > 0, "{board}");
    expected > 0
}

#[test]
fn published_counts_are_reproduced() {
    for &(height, width, tilings) in PUBLISHED {
        assert_eq!(counted(&Board::open(height, width)), tilings.into(), "{height}×{width}");
        assert_eq!(counted(&Board::open(width, height)), tilings.into(), "{width}×{height}");
    }
}

#[test]
fn every_4_by_4_board_agrees_with_the_naive_counter() {
    for bits in 0..1u32 << 16 {
        agrees_with_naive(&Board::from_fn(4, 4, |row, column| bits >> (row * 4 + column) & 1 == 1));
    }
}

#[test]
#[ignore = "slow"]
fn random_boards_agree_with_the_naive_counter() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut with_tiling = 0;
    for _ in 0..4000 {
        let height = rng.random_range(2..=MAX_SIDE);
        let width = rng.random_range(2..=(64 / height).min(9));
        let density = rng.random_range(0.8..1.0);
        let mut board = Board::from_fn(height, width, |_, _| rng.random_bool(density));
        while let cells = board.free_cells().collect::<Vec<_>>()
            && cells.len() % 3 != 0
        {
            board = board.without(cells[rng.random_range(0..cells.len())]);
        }
        with_tiling += usize::from(agrees_with_naive(&board));
    }
    assert!(with_tiling > 1000, "only {with_tiling} boards had a tiling");
}

#[test]
#[ignore = "slow"]
fn wide_boards_with_holes_count_the_same_from_every_side() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut with_tiling = 0;
    for _ in 0..10 {
        // The cells under some of the pieces of a tiling have a tiling too.
        let mut pieces = tiling(&Board::open(18, 10), &|_| ()).unwrap();
        pieces.retain(|_| rng.random_bool(0.8));
        let cells: Vec<Cell> =
            pieces.concat().into_iter().flat_map(|(y, x)| [(y, x), (y + 2, 19 - x)]).collect();
        let board = Board::from_cells(20, 20, &cells);
        let ways = counted(&board);
        assert_eq!(counted(&board.transposed()), ways, "{board}");
        assert_eq!(counted(&board.transposed().upside_down()), ways, "{board}");
        assert_tiles(&board, &tiling(&board, &|_| ()).unwrap());
        with_tiling += usize::from(ways > BigUint::from(u32::MAX));
    }
    assert!(with_tiling > 3, "only {with_tiling} boards had many tilings");
}

#[test]
fn counts_stay_exact_as_they_outgrow_each_integer_type() {
    // Three columns split into 2×3 blocks, each with two tilings.
    assert_eq!(counted(&Board::open(600, 3)), BigUint::from(1u8) << 300);
}

#[test]
#[ignore = "slow"]
fn the_largest_board_has_more_than_2_to_the_128_tilings() {
    let board = Board::open(20, 20).without((7, 10));
    let ways = counted(&board);
    assert!(ways > BigUint::from(u128::MAX));
    assert_eq!(counted(&board.transposed()), ways);
}
