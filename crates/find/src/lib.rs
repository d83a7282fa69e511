//! Finds the shortest expression that gives a table's goals. It starts no process and reads no
//! file. `docs/finding.md` says how it works.
//!
//! ```ignore
//! let finding = Search::new(&syntax, &["n".into()], Duration::from_millis(5)).run(&rows)?;
//! ```
//!
//! This crate is internal to caddie, and any release may change it.

#![forbid(unsafe_code)]

mod alphabet;
mod apart;
mod bank;
mod craft;
mod descent;
mod grammar;
mod hole;
mod invert;
mod level;
mod memo;
mod need;
mod operation;
mod plan;
mod problem;
mod search;
mod shape;
mod sieve;
mod simd;
mod syntax;
mod table;
#[cfg(test)]
mod tests;

pub use alphabet::{Alphabet, Symbol};
pub use grammar::Limits;
pub use search::{Answer, Finding, Progress, Search};
pub use syntax::Syntax;
pub use table::{Allowed, MOST_ROWS, Row};
