//! A DEFLATE encoder (RFC 1951) for texts of a few hundred bytes, in one block.
//!
//! At that size the header is a quarter of the stream, so a Huffman code is not the best
//! code: one whose lengths are cheap to write down is. And the stream has to stand in a
//! string literal, where some bytes need an escape.
//!
//! ```text
//! text --matches--> parse --counts--> fit --lengths--> header --> write
//!                     ^                ^                 |
//!                     '---- prices ----'-----------------'
//! ```

mod fit;
mod header;
mod huffman;
mod matches;
mod parse;
mod symbols;
mod write;

pub use fit::Fitter;
pub use header::Code;
pub use matches::Matches;
pub use parse::{Counts, Parser, Prices};
pub use symbols::{BIT, END};
pub use write::{Escapes, Writer};

/// The size of a block after two turns of choosing the parse and the code, without escapes.
pub fn quick_bits(text: &[u8]) -> u32 {
    let (mut matches, mut parser, mut fitter) =
        (Matches::default(), Parser::default(), Fitter::default());
    matches.find(text);
    let mut turn = |code: &Code| {
        let counts = parser.parse(text, &matches, &Prices::open(code));
        let code = fitter.fit(&counts, &code.header_prices(), 0);
        (counts.bits(&code), code)
    };
    let (_, first) = turn(&Code::fixed());
    turn(&first).0
}
