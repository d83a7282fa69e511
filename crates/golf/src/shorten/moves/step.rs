//! One step of the search: the answer that it starts from, the move, and what may be moved.

use caddie_lang::alphabet::Alphabet;

use crate::shorten::edit::Edit;
use crate::shorten::idioms::Idioms;
use crate::shorten::tree::Rewriter;

#[derive(Clone, Default)]
pub struct Move {
    pub edit: Edit,
    pub alphabet: Option<Alphabet>,
    /// Whether the input gains or loses its final newline.
    pub flips_newline: bool,
}

impl From<Edit> for Move {
    fn from(edit: Edit) -> Self {
        Self { edit, ..Self::default() }
    }
}

/// What stays the same throughout a search.
pub struct Mover<'a> {
    pub idioms: &'a Idioms,
    pub rewriter: Option<&'a Rewriter>,
    /// False if the source does not survive the loss of its layout.
    pub lays_out: bool,
    /// The challenge's symbols, and the places among them of those that occur in inputs.
    /// There are no places if the alphabet is fixed.
    pub symbols: &'a [u8],
    pub input_symbols: Vec<usize>,
    pub newline_is_optional: bool,
    /// The characters that cost one byte.
    pub characters: Vec<char>,
}
