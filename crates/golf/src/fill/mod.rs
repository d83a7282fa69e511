//! Searches for the shortest filling of a source's holes that some [`Trials`] pass. It starts no
//! process.
//!
//! Four searches share the time. The `sweep` tries every filling, the short ones first, and `likely`
//! the usual ones first. `evolution` follows those whose output is nearly right. `tables` finds out
//! which values an expression may take, and looks for one that takes them.

mod choices;
mod evolution;
mod hazards;
mod likely;
mod lists;
mod parts;
mod schedule;
mod scope;
mod search;
mod sketch;
mod sweep;
mod tables;
mod trials;

pub use search::Search;
pub use sketch::{Filling, Sketch};
pub use trials::{Distance, Mark, Reading, Trace, Trials, Visit};

#[cfg(test)]
mod tests;
