//! Kattis problem packages, in the legacy, 2023-07 and 2025-09 formats.

mod flags;
mod package;
mod settings;

pub use flags::default_validator;
pub use package::{DOMJUDGE_FILE, FILE, read};
