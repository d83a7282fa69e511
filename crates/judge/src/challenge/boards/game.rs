//! What sets the two board challenges apart.

use anyhow::Result;
use caddie_verifier::boards as verifier;

use super::input::Format;
use crate::challenge::interface::Progress;
use crate::challenge::picture::Picture;
use crate::challenge::spec::Spec;
use crate::challenge::suite::Suite;
use crate::solve::board::Board;

/// What one of the two challenges does with a single board.
pub trait Game: Send + Sync {
    const FORMAT: Format;

    fn spec() -> &'static Spec;

    fn suite(seed: u64, exhaustive: bool) -> Suite<'static>;

    /// The number to print. `rules` is the same board, as the verifier read it.
    fn answer(board: &Board, rules: &verifier::Board, progress: Progress) -> Result<String>;

    /// Pieces that bear out the answer, checked by the verifier, with the answer as their caption.
    fn picture(board: &Board, rules: &verifier::Board, progress: Progress) -> Result<Picture>;
}
