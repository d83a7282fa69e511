//! The table of languages, and the other files of `languages/`.

mod call_table;
pub mod embedded;
mod language;
mod literals;
mod pattern;

pub use call_table::{CallTable, Strings};
pub use language::{Language, Languages, Manager, Stdin, user_file};
pub use literals::Literals;
pub use pattern::Pattern;
