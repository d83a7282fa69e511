//! Decides from the rules alone whether a puzzle's output is right.
//!
//! The crate uses only `std` and shares no code with caddie's solvers, so one
//! mistake cannot be in both.
//!
//! ```
//! use caddie_verifier::{Rule, bricks::{Alphabet, Grid}};
//!
//! let grid = Grid::parse(b"00\n00\n")?;
//! assert!(grid.check(b"11\n11\n", &Alphabet::STANDARD).is_ok());
//!
//! let rejection = grid.check(b"33\n22\n", &Alphabet::STANDARD).unwrap_err();
//! assert_eq!(rejection.rule, Rule::SharedCoarseCell);
//! # Ok::<(), caddie_verifier::InputError>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod boards;
pub mod bricks;
mod rejection;
#[cfg(feature = "source")]
#[doc(hidden)]
pub mod source;

pub use rejection::{InputError, Position, Rejection, Rule};
