//! Keeps symbolic links from bringing in a file that is not the entrant's to show.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use caddie_judge::folder::SECRET;
use caddie_lang::files;

/// Where a link may lead.
pub struct Bounds {
    /// The contest's folder, with no link in its path.
    root: PathBuf,
    /// The challenges' cases and programs.
    own_files: HashSet<PathBuf>,
}

impl Bounds {
    pub fn new(root: &Path) -> Result<Self> {
        Ok(Self { root: fs::canonicalize(root)?, own_files: HashSet::new() })
    }

    pub fn exclude(&mut self, own_files: &[PathBuf]) {
        self.own_files.extend(own_files.iter().flat_map(fs::canonicalize));
    }

    pub fn is_outside(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|target| !target.starts_with(&self.root))
    }

    /// Refuses a link that leads out of the contest, or to what the host keeps in it.
    pub fn check(&self, path: &Path) -> Result<()> {
        if !path.is_symlink() {
            return Ok(());
        }
        // A broken link gets the same words, so they do not tell which files exist.
        let is_allowed = fs::canonicalize(path).is_ok_and(|target| {
            let is_private = |part: &std::ffi::OsStr| {
                part.eq_ignore_ascii_case(SECRET) || part.as_encoded_bytes().starts_with(b".")
            };
            target.strip_prefix(&self.root).is_ok_and(|inside| !inside.iter().any(is_private))
                && !self.own_files.contains(&target)
        });
        if is_allowed { Ok(()) } else { Err(refusal(path)) }
    }
}

pub fn refusal(link: &Path) -> Error {
    anyhow!(
        "{}: refused: a link leads from here to outside the contest's entries\n  put a copy in its place",
        files::name(link)
    )
}
