//! Any bytes as text that is safe to show, in a terminal or in Markdown.

mod display;
pub mod markdown;

pub use display::{Unit, count, escape, escape_lines, quote_for_shell, size, units};
