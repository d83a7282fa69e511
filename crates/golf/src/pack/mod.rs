//! Packs a source into one that unpacks and runs itself, and reads such sources back.
//!
//! For a score in bytes the source is compressed: `anneal` searches for its `spelling` and
//! its `deflate` code together. For a score in characters, `chars` puts two or three
//! characters into each one. The wrappers are data, which `packers` reads.

mod anneal;
mod chars;
mod deflate;
mod layout;
mod literal;
mod obstacles;
mod packers;
mod spelling;
mod unpack;

pub use anneal::Effort;
pub use obstacles::Usage;
pub use packers::{Packers, unpack};

#[cfg(test)]
mod tests;
