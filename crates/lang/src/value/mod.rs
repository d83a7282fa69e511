//! The arguments and answers of cases: their values, their types, and how they are written.

mod literal;
mod number;
mod types;

pub use literal::{Literal, closing_bracket, closing_quote};
pub use number::{are_equal, parse_number, with_exact_doubles};
/// A value is what JSON can hold. Its numbers keep all their digits.
pub use serde_json::{Number, Value};
pub use types::{Base, Type, depth};
