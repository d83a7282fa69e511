//! caddie: solve, verify, judge, score and shorten code-golf answers.
//!
//! `docs/architecture.md` says how the modules fit together.

#![deny(unsafe_code)]

mod challenge;
mod cli;
mod diff;
mod export;
mod files;
mod judge;
mod picture;
mod run;
mod score;
mod shorten;
mod solve;
mod text;
mod verdict;

fn main() -> std::process::ExitCode {
    cli::main()
}
