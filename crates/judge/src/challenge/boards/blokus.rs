//! The blokus challenge: joins its solver and its verifier.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, ensure};
use caddie_lang::text;
use caddie_verifier::boards as verifier;

use super::game::Game;
use super::input::Format;
use super::{drawing, suites};
use crate::challenge::interface::Progress;
use crate::challenge::picture::Picture;
use crate::challenge::spec::Spec;
use crate::challenge::suite::Suite;
use crate::solve::blokus::{MAX_SIDE, best_placement, score};
use crate::solve::board::{Board, Piece};

pub struct Blokus;

impl Game for Blokus {
    const FORMAT: Format = Format { max_side: MAX_SIDE, any_obstacle: true };

    fn spec() -> &'static Spec {
        static SPEC: LazyLock<Spec> = LazyLock::new(|| Spec {
            summary: "Place nine Mini Blokus pieces corner to corner for the best score",
            rules: include_str!("../../../rules/blokus.md").into(),
            time: Duration::from_secs(5),
            memory_mib: 256,
            output_limit: caddie_lang::files::MIB,
            ..Spec::new("blokus")
        });
        &SPEC
    }

    fn suite(seed: u64, exhaustive: bool) -> Suite<'static> {
        suites::blokus::suite(seed, exhaustive)
    }

    fn answer(board: &Board, rules: &verifier::Board, progress: Progress) -> Result<String> {
        Ok(score(&checked_placement(board, rules, progress)?).to_string())
    }

    fn picture(board: &Board, rules: &verifier::Board, progress: Progress) -> Result<Picture> {
        let pieces = checked_placement(board, rules, progress)?;
        let caption = format!("score {}, {}", score(&pieces), text::count(pieces.len(), "piece"));
        drawing::draw(board, &pieces, caption, |index, piece| (index, b'0' + piece.len() as u8))
    }
}

fn checked_placement(
    board: &Board,
    rules: &verifier::Board,
    progress: Progress,
) -> Result<Vec<Piece>> {
    let pieces = best_placement(board, progress);
    let earned = rules.score_placement(&pieces)?;
    ensure!(earned == score(&pieces), "its placement scores {earned}, not {}", score(&pieces));
    Ok(pieces)
}
