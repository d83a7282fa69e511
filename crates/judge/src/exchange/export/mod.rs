//! Turns a challenge into a problem package in the legacy Kattis format.

mod built_in;
mod folder;
mod latex;
mod package;
mod programs;
mod validator;

use std::ffi::OsStr;

use anyhow::{Context, Result};

pub use package::Package;

use crate::challenge::{Challenge, named};

/// The package of the challenge that a CHALLENGE argument names.
pub fn package(name: &OsStr, seed: u64) -> Result<Package> {
    match named(name) {
        Some(challenge) => of_built_in(&*challenge, seed),
        None => folder::package(&crate::folder::open(name)?, seed),
    }
}

fn of_built_in(challenge: &dyn Challenge, seed: u64) -> Result<Package> {
    let spec = challenge.spec();
    let parts =
        built_in::of(&spec.name).with_context(|| format!("{} cannot be exported", spec.name))?;
    let mut package = Package::default();
    package.add_description(spec, parts.title, parts.statement, true, &[]);
    package.add_cases(&package::solved_cases(challenge, seed)?);
    for (side, check) in [("input", parts.input_check), ("output", parts.output_check)] {
        let folder = format!("{side}_validators/caddie");
        let source = validator::source(&format!("validate_{side}"), check);
        package.add(format!("{folder}/validator.rs"), source);
        package.add(format!("{folder}/build"), include_str!("scripts/build.sh"));
    }
    package.add(format!("submissions/accepted/{}.rs", spec.name), parts.accepted);
    Ok(package)
}
