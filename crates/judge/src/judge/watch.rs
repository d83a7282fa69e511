//! Judges files again each time that they are saved.
//!
//! The files are looked at by name, many times a second. That sees an editor that saves by
//! renaming, a link that is pointed elsewhere and a mounted folder, which file events miss.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use caddie_lang::files;
use serde::Serialize;

use super::report::Report;
use crate::challenge::Case;
use crate::entry::{self, Entry, SOURCE_LIMIT, Settings, sidecar};

/// The time between two looks. A file that is the same at both has been saved whole.
const INTERVAL: Duration = Duration::from_millis(100);
const MOST_REMEMBERED: usize = 8;

/// What is kept of an entry from one save to the next.
#[derive(Default)]
struct Memory {
    /// The latest first.
    failed: Vec<Case>,
    accepted_bytes: Option<usize>,
}

/// What changes when a source or its sidecar is saved.
type Stamp = [Option<(u64, u64, i64, i64)>; 2];

fn stamp(path: &Path) -> Stamp {
    [path, &sidecar(path)].map(|path| {
        path.metadata().ok().map(|file| (file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
    })
}

/// The report on one saved version.
#[derive(Serialize)]
pub struct Version {
    #[serde(flatten)]
    pub report: Report,
    /// The bytes gained since the last version that was accepted.
    pub change: Option<isize>,
}

pub struct Watch<'a> {
    paths: &'a [PathBuf],
    judged: HashMap<&'a PathBuf, Stamp>,
    memories: HashMap<(&'a PathBuf, usize), Memory>,
}

impl<'a> Watch<'a> {
    pub fn new(paths: &'a [PathBuf]) -> Result<Self> {
        for path in paths {
            let name = files::name(path);
            ensure!(!files::is_stdin(path), "--watch needs a file, not standard input");
            let file = path.metadata().with_context(|| format!("cannot read {name}"))?;
            ensure!(file.is_file(), "--watch needs a file, and {name} is not one");
        }
        Ok(Self { paths, judged: HashMap::new(), memories: HashMap::new() })
    }

    /// Waits a moment, and judges what has been saved. `judge` gets the cases to run first.
    pub fn poll(
        &mut self,
        given: &Settings,
        judge: impl Fn(&Entry, Vec<Case>) -> Result<Report>,
    ) -> Vec<Result<Version>> {
        let before: Vec<Stamp> = self.paths.iter().map(|path| stamp(path)).collect();
        std::thread::sleep(INTERVAL);
        let mut versions = Vec::new();
        for (path, before) in self.paths.iter().zip(before) {
            if stamp(path) != before || self.judged.insert(path, before) == Some(before) {
                continue;
            }
            match entry::read(path, given, SOURCE_LIMIT) {
                Ok(entries) => versions.extend(entries.iter().enumerate().map(|(index, entry)| {
                    let memory = self.memories.entry((path, index)).or_default();
                    judge(entry, memory.failed.clone()).map(|report| memory.note(report))
                })),
                Err(error) => versions.push(Err(error)),
            }
        }
        versions
    }
}

impl Memory {
    fn note(&mut self, report: Report) -> Version {
        let change = self.accepted_bytes.map(|last| report.bytes as isize - last as isize);
        if let Some(counterexample) = &report.counterexample {
            self.failed.retain(|case| case != counterexample.case());
            self.failed.insert(0, counterexample.case().clone());
            self.failed.truncate(MOST_REMEMBERED);
        } else if report.is_accepted() {
            self.accepted_bytes = Some(report.bytes);
        }
        Version { report, change }
    }
}
