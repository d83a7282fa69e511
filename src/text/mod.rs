//! Text on its way in from users' files, and on its way out to a terminal.

mod display;
mod encoding;
pub mod markdown;
mod pages;
mod saved;

pub use display::{Unit, count, escape, escape_lines, quote_for_shell, units};
pub use encoding::{Encoding, is_utf16};
pub use saved::{Line, SavedText, without_bom};
