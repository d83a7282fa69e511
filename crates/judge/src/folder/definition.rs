//! What a folder says of its challenge, gathered from its files before anything is run.

use std::path::{Path, PathBuf};

use anyhow::Result;
use caddie_lang::files::SavedText;

use super::checker::Protocol;
use super::source::Source;
use super::stored;
use crate::challenge::compare::Comparison;
use crate::challenge::{Case, Spec};
use crate::run::Workspace;

#[derive(Default)]
pub struct Definition {
    pub spec: Spec,
    /// The author's own words.
    pub rules: Option<String>,
    pub cases: Vec<Case>,
    pub check: Check,
    /// What a Kattis package passes to its output validator for every case.
    pub shared_flags: Vec<String>,
    pub reference: Option<Source>,
    pub generator: Option<Generator>,
    pub validator: Option<Source>,
    /// The temporary folders that some of its files are in.
    pub workspaces: Vec<Workspace>,
}

/// How an output is checked.
#[derive(Default)]
pub enum Check {
    Compare(Comparison),
    /// Kattis's default output validator, which each case's flags set up.
    #[default]
    KattisDefault,
    /// An output must satisfy them all.
    Checkers(Vec<(Source, Protocol)>),
}

pub struct Generator {
    pub source: Source,
    pub cases: usize,
}

impl Definition {
    /// Adds a case that was read from these files in `folder`. A folder named `secret` hides it.
    pub fn add(&mut self, folder: &Path, (case, files): (Case, Vec<PathBuf>)) {
        let mut folders = files[0].strip_prefix(folder).unwrap_or(&files[0]).iter();
        self.cases
            .push(Case { hidden: folders.any(|it| it.eq_ignore_ascii_case("secret")), ..case });
        self.spec.own_files.extend(files);
    }

    /// The files of every program.
    pub fn files(&self) -> Vec<PathBuf> {
        let checkers = if let Check::Checkers(all) = &self.check { &all[..] } else { &[] };
        let sources = (self.reference.iter().chain(&self.validator))
            .chain(self.generator.iter().map(|generator| &generator.source))
            .chain(checkers.iter().map(|(source, _)| source));
        sources.flat_map(Source::files).collect()
    }
}

/// Whether anything has this name. A broken link counts, so that reading it is an error.
pub fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// A text that is only shown.
pub fn read_prose(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&stored::clean(&SavedText::read(path)?)).into())
}
