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
mod arithmetic;
mod bank;
mod cases;
mod cleared;
mod craft;
mod deepen;
mod descent;
mod filter;
mod grammar;
mod hole;
mod invert;
mod layout;
mod level;
mod listing;
mod lookup;
mod memo;
mod need;
mod number;
mod operation;
mod plan;
mod problem;
mod program;
mod reading;
mod search;
mod shape;
mod shard;
mod sieve;
mod signature;
mod simd;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod wide;

pub use alphabet::{Alphabet, Symbol};
pub use cases::{Case, Datum, Goal};
pub use grammar::Limits;
pub use listing::{Atom, Listed, Place, Scale};
pub use number::Number;
pub use operation::{Comparison, Operation};
pub use program::Kind;
pub use search::{Answer, Finding, Progress, Search};
pub use shard::Shard;
pub use syntax::Syntax;
pub use table::{Allowed, MOST_ROWS, Row};
