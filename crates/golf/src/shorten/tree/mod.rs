//! Rewrites on real syntax trees, by rules that are written in the language itself.
//!
//! A source becomes an `outline`: its plain form, with each part of its tree marked out. A
//! `rule` finds a `pattern` there and fills in a `template`, with brackets where the `shape`
//! of the language needs them.

mod outline;
mod pattern;
mod rewriter;
mod rule;
mod shape;
mod template;
mod twins;

pub use outline::{Outline, Part, Phrase, Role};
pub use rewriter::Rewriter;
pub use rule::Purpose;

#[cfg(test)]
mod tests;
