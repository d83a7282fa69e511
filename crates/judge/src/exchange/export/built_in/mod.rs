//! What another judge needs beside the cases, for each built-in challenge.
//!
//! The Rust files in this folder are exported as text and compiled on the judge's host, by Rust
//! 1.85 or later in the 2021 edition. They are modules only so that rustfmt and clippy see them.

#[cfg(clippy)]
#[clippy::msrv = "1.85"]
#[expect(dead_code)]
mod accepted {
    mod blokus;
    mod boardcover;
    mod bricks;
}
#[cfg(clippy)]
#[clippy::msrv = "1.85"]
#[expect(dead_code)]
mod validators;

/// A module with the Kattis protocol and the functions that each [`BuiltIn`] names.
pub const VALIDATORS: &str = include_str!("validators.rs");

pub struct BuiltIn {
    pub title: &'static str,
    /// The rules for a judge that only runs programs on standard input, as Markdown.
    pub statement: &'static str,
    /// The function in [`VALIDATORS`] that checks an input.
    pub input_check: &'static str,
    /// The function in [`VALIDATORS`] that hands an output to the verifier.
    pub output_check: &'static str,
    /// A right submission, in Rust.
    pub accepted: &'static str,
}

/// What a built-in challenge needs, by its name.
pub fn of(name: &str) -> Option<BuiltIn> {
    Some(match name {
        "bricks" => BuiltIn {
            title: "Blocks, Slabs and Stairs",
            statement: include_str!("statements/bricks.md"),
            input_check: "bricks_input",
            output_check: "bricks_output",
            accepted: include_str!("accepted/bricks.rs"),
        },
        "boardcover" => BuiltIn {
            title: "Board Cover",
            statement: include_str!("statements/boardcover.md"),
            input_check: "boardcover_input",
            output_check: "boards_output",
            accepted: include_str!("accepted/boardcover.rs"),
        },
        "blokus" => BuiltIn {
            title: "Mini Blokus",
            statement: include_str!("statements/blokus.md"),
            input_check: "blokus_input",
            output_check: "boards_output",
            accepted: include_str!("accepted/blokus.rs"),
        },
        _ => return None,
    })
}
