//! What a folder says of its challenge, gathered from its files before anything is run.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use caddie_lang::files::SavedText;

use super::checker::Protocol;
use super::source::Source;
use super::stored;
use crate::challenge::compare::Comparison;
use crate::challenge::{Case, Spec};
use crate::run::Workspace;

/// The name of a folder whose cases are hidden.
pub const SECRET: &str = "secret";

#[derive(Default)]
pub struct Definition {
    pub spec: Spec,
    /// The author's own words.
    pub rules: Option<String>,
    pub cases: Vec<Case>,
    /// For a case that shares a file with others, by the case's name: that file, and the offset in it.
    pub places: HashMap<String, (Arc<SavedText>, usize)>,
    pub check: Checking,
    /// What a Kattis package passes to its output validator for every case.
    pub shared_flags: Vec<String>,
    pub reference: Option<Source>,
    pub generator: Option<Generator>,
    pub validator: Option<Source>,
    /// The temporary folders that some of its files are in.
    pub workspaces: Vec<Workspace>,
}

/// How an output is checked.
pub enum Checking {
    Compare(Comparison),
    /// Kattis's default output validator, which each case's flags set up.
    KattisDefault {
        /// Whether `0x1p0` is a number, as it was before the format 2025-09.
        reads_hex: bool,
    },
    /// An output must satisfy them all.
    Checkers(Vec<(Source, Protocol)>),
}

impl Default for Checking {
    fn default() -> Self {
        Self::Compare(Comparison::Lines)
    }
}

pub struct Generator {
    pub source: Source,
    pub cases: usize,
}

impl Definition {
    /// Adds a case that was read from these files in `folder`.
    pub fn add(&mut self, folder: &Path, (case, files): (Case, Vec<PathBuf>)) {
        let hidden = files.iter().any(|path| is_secret(folder, path));
        self.cases.push(Case { hidden, ..case });
        self.spec.own_files.extend(files);
    }

    /// Where the challenge's author finds a case. Finding its line takes a pass over the file, so
    /// this is only for an error.
    pub fn place(&self, case: &Case) -> String {
        match self.places.get(&case.name) {
            Some((file, offset)) => file.position(*offset),
            None if case.name.parse::<usize>().is_ok() => format!("case {}", case.name),
            None => case.name.clone(),
        }
    }

    /// The files of every program.
    pub fn files(&self) -> Vec<PathBuf> {
        let checkers = if let Checking::Checkers(all) = &self.check { &all[..] } else { &[] };
        let sources = (self.reference.iter().chain(&self.validator))
            .chain(self.generator.iter().map(|generator| &generator.source))
            .chain(checkers.iter().map(|(source, _)| source));
        sources.flat_map(Source::files).collect()
    }
}

/// Whether the way from `folder` to a file goes through a [`SECRET`] folder: as the path is
/// written, or behind any links.
pub fn is_secret(folder: &Path, file: &Path) -> bool {
    let passes_secret = |folder: &Path, file: &Path| {
        let shared = folder.iter().zip(file).take_while(|(ours, theirs)| ours == theirs).count();
        file.iter().skip(shared).any(|part| part.eq_ignore_ascii_case(SECRET))
    };
    let real = || fs::canonicalize(folder).ok().zip(fs::canonicalize(file).ok());
    passes_secret(folder, file)
        || real().is_some_and(|(folder, file)| passes_secret(&folder, &file))
}

/// Whether anything has this name. A broken link counts, so that reading it is an error.
pub fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// A text that is only shown.
pub fn read_prose(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&stored::clean(&SavedText::read(path)?)).into())
}
