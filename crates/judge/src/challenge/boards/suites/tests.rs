//! The suites and the smaller inputs keep to the limits, and the suites hold the edges.

use super::boardcover::MAX_WHITE;
use super::inputs::*;
use crate::challenge::boards::{Blokus, Boardcover, Boards, Game, input, smaller};
use crate::solve::board::Board;

/// Reading a case back checks the size of its boards.
fn inputs<G: Game>(seed: u64, exhaustive: bool) -> Vec<Input> {
    let suite = G::suite(seed, exhaustive);
    (0..suite.len())
        .map(|index| Boards::<G>::boards(&suite.case(index).unwrap()).unwrap())
        .collect()
}

fn free(board: &Board) -> usize {
    board.free_cells().count()
}

#[test]
#[ignore = "slow"]
fn suites_keep_to_the_limits() {
    for seed in 0..6 {
        let exhaustive = seed == 0;
        let (boardcover, blokus) =
            (inputs::<Boardcover>(seed, exhaustive), inputs::<Blokus>(seed, exhaustive));
        assert!(boardcover.iter().flatten().all(|board| free(board) <= MAX_WHITE));
        assert!(boardcover.iter().chain(&blokus).all(|input| input.len() <= MAX_BOARDS));
    }
}

#[test]
fn default_suites_hold_the_edges() {
    for (inputs, side) in [(inputs::<Boardcover>(1, false), 20), (inputs::<Blokus>(1, false), 32)] {
        let has = |wanted: &dyn Fn(&Board) -> bool| inputs.iter().flatten().any(wanted);
        assert!(has(&|board| (board.height(), board.width()) == (1, side)));
        assert!(has(&|board| (board.height(), board.width()) == (side, 1)));
        assert!(has(&|board| (board.height(), board.width()) == (side, side) && free(board) > 0));
        assert!(has(&|board| free(board) == 0));
        assert!(has(&|board| free(board) > 0 && !board.is_free(0, 0)));
        assert!(inputs.iter().any(|input| input.len() == MAX_BOARDS));
    }
}

#[test]
fn boardcover_has_a_full_input_of_full_boards() {
    let is_heavy = |input: &Input| {
        input.len() == MAX_BOARDS && input.iter().all(|board| free(board) == MAX_WHITE / 3 * 3)
    };
    assert!(inputs::<Boardcover>(1, false).iter().any(is_heavy));
}

#[test]
#[ignore = "slow"]
fn the_seed_picks_the_random_cases_and_exhaustive_only_adds_more() {
    let default = inputs::<Blokus>(1, false);
    assert!(inputs::<Blokus>(1, true).starts_with(&default));
    assert_ne!(inputs::<Blokus>(2, false), default);
    let default = inputs::<Boardcover>(1, false);
    assert!(inputs::<Boardcover>(1, true).starts_with(&default));
    assert_ne!(inputs::<Boardcover>(2, false), default);
}

#[test]
#[ignore = "slow"]
fn every_smaller_input_is_legal_and_smaller() {
    let size = |input: &Input| {
        let total = |measure: fn(&Board) -> usize| input.iter().map(measure).sum::<usize>();
        [input.len(), total(Board::height), total(Board::width), total(free)]
    };
    for input in inputs::<Boardcover>(1, false).into_iter().step_by(5) {
        let before = size(&input);
        for candidate in smaller::inputs(input) {
            let after = size(&candidate);
            assert!(after != before && after.iter().zip(before).all(|(&new, old)| new <= old));
            assert_eq!(Boards::<Boardcover>::boards(&input::write(&candidate)).unwrap(), candidate);
        }
    }
}
