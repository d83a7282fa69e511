//! Joins the verifier's source files into one program. DOMjudge drops a validator's subfolders.

use caddie_verifier::source::FILES;

use super::built_in::VALIDATORS;

/// A program whose `main` is `protocol(check)`. Both are functions in [`VALIDATORS`].
pub fn source(protocol: &str, check: &str) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let verifier = with_modules("lib.rs").unwrap_or_default();
    format!(
        "// Written by caddie {version}: the crate caddie-verifier (MIT licence), then a main.\n\
         #![allow(dead_code, unused_imports)]\n\n\
         {verifier}\n\
         extern crate self as caddie_verifier;\n\n\
         mod validators {{\n{VALIDATORS}}}\n\n\
         fn main() -> std::process::ExitCode {{\n    \
             validators::{protocol}(validators::{check})\n\
         }}\n"
    )
}

/// A file of the verifier, with each `mod name;` replaced by that module's text.
fn with_modules(path: &str) -> Option<String> {
    let (_, text) = FILES.iter().find(|(name, _)| *name == path)?;
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let expand = |line: &str| {
        let declaration = line.strip_suffix(';')?;
        let name = declaration.trim_start_matches("pub ").strip_prefix("mod ")?;
        let body = with_modules(&format!("{folder}{name}.rs"))
            .or_else(|| with_modules(&format!("{folder}{name}/mod.rs")))?;
        Some(format!("{declaration} {{\n{body}}}\n"))
    };
    Some(text.lines().map(|line| expand(line).unwrap_or_else(|| format!("{line}\n"))).collect())
}
