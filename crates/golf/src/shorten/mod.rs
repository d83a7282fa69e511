//! Searches for a shorter source that an [`Evaluator`] still passes. It starts no process.
//!
//! The `search` tries `moves` in `stages`, and keeps those that pass in a `history`. `idioms`,
//! `syntax` and `layout` hold what is known of a language's tokens, and `tree` what is known of
//! its grammar.

pub mod changes;
mod edit;
mod evaluator;
mod history;
mod idioms;
mod layout;
mod moves;
mod search;
mod stages;
mod syntax;
mod tree;

pub use edit::{Edit, hash};
pub use evaluator::{Candidate, Driver, Evaluation, Evaluator};
pub use history::{History, Step};
pub use idioms::Idioms;
pub use moves::Mover;
pub use search::{Limits, Search};
pub use tree::Rewriter;

#[cfg(test)]
mod tests;
