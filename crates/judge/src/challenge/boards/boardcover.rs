//! The boardcover challenge: joins its solver and its verifier.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, ensure};
use caddie_verifier::boards as verifier;
use num_bigint::BigUint;

use super::game::Game;
use super::input::Format;
use super::{drawing, suites};
use crate::challenge::interface::Progress;
use crate::challenge::picture::Picture;
use crate::challenge::spec::Spec;
use crate::challenge::suite::Suite;
use crate::solve::board::{Board, Cell};
use crate::solve::boardcover::{MAX_SIDE, count, tiling};

pub struct Boardcover;

impl Game for Boardcover {
    const FORMAT: Format = Format { max_side: MAX_SIDE, any_obstacle: false };

    fn spec() -> &'static Spec {
        static SPEC: LazyLock<Spec> = LazyLock::new(|| Spec {
            summary: "Count the ways to cover a board with L-trominoes",
            rules: include_str!("../../../rules/boardcover.md").into(),
            time: Duration::from_secs(2),
            memory_mib: 64,
            output_limit: caddie_lang::files::MIB,
            ..Spec::new("boardcover")
        });
        &SPEC
    }

    fn suite(seed: u64, exhaustive: bool) -> Suite<'static> {
        suites::boardcover::suite(seed, exhaustive)
    }

    fn answer(board: &Board, _: &verifier::Board, progress: Progress) -> Result<String> {
        Ok(count(board, progress).to_string())
    }

    fn picture(board: &Board, rules: &verifier::Board, progress: Progress) -> Result<Picture> {
        let count = count(board, &|share| progress(share / 2.0));
        let tiling = tiling(board, &|share| progress(0.5 + share / 2.0));
        ensure!(tiling.is_none() == (count == BigUint::ZERO), "it is unsure if a tiling exists");
        let caption = match &tiling {
            None => "no tiling".into(),
            Some(pieces) => {
                rules.check_tiling(pieces)?;
                match count == BigUint::from(1u8) {
                    true => "the only tiling".into(),
                    false => format!("one of {count} tilings"),
                }
            }
        };
        drawing::draw(board, &tiling.unwrap_or_default(), caption, |_, piece| (turn(piece), b' '))
    }
}

/// Which way a tromino is turned, from 0 to 3.
fn turn(piece: &[Cell]) -> usize {
    // Along each axis the three coordinates add up to 1 or 2 more than a multiple of 3.
    let (rows, columns) = piece.iter().fold((0, 0), |sum, cell| (sum.0 + cell.0, sum.1 + cell.1));
    rows % 3 / 2 * 2 + columns % 3 / 2
}
