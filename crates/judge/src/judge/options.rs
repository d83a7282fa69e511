//! How to judge, whatever the entry.

use std::num::NonZero;
use std::sync::Arc;

use caddie_lang::files::SavedText;

use super::plan::Shard;
use crate::challenge::Case;

#[derive(Clone, Default)]
pub struct Options {
    pub seed: u64,
    pub exhaustive: bool,
    pub jobs: usize,
    pub shard: Option<Shard>,
    /// Start a new process for every case.
    pub cold: bool,
    /// Skip a case that runs out of time, if it is larger than those that passed.
    pub skip_slow: bool,
    /// Report a failure as it was met, without the seconds that it takes to retry and shrink it.
    pub skips_shrinking: bool,
    /// Take the verdict of an earlier judging, if nothing that it depends on has changed.
    pub reuses_verdicts: bool,
    /// Judge these cases, and those in these files, in place of the suite. They are not shrunk.
    pub only: Vec<Case>,
    pub only_files: Vec<Arc<SavedText>>,
    /// Cases that are likely to fail, to run ahead of the suite's.
    pub first: Vec<Case>,
}

impl Options {
    /// The default suite. It gets a new seed, and a job for each core, unless these say otherwise.
    pub fn new(seed: Option<u64>, jobs: Option<u16>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);

        let seed = seed.unwrap_or_else(|| rand::random_range(0..1_000_000_000));
        Self { seed, jobs: jobs.map_or_else(cores, usize::from), ..Self::default() }
    }

    pub fn is_suite(&self) -> bool {
        self.only.is_empty() && self.only_files.is_empty()
    }
}

pub enum Progress {
    /// The entry with this name is next.
    Started(String),
    /// A convention is about to be tried on this many cases.
    Trying(usize),
    Passed(usize),
    Shrinking,
    Done,
}

pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);
