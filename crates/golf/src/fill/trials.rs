//! What the search needs from the program that runs it.

use anyhow::Result;
use serde::Deserialize;

use super::sketch::Filling;

/// How far a filling got.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub passed: usize,
    /// The number of the case that stopped it.
    pub failed: Option<usize>,
    /// Whether it only ran out of time there.
    pub is_slow: bool,
    /// How wrong its output was there, if that can be measured.
    pub share: f32,
}

/// How wrong an output is.
#[derive(Clone, Copy, Default)]
pub struct Distance {
    /// It is 0 for a right one, and about 1 for one that has nothing right.
    pub share: f32,
    /// The same for outputs that are the same.
    pub hash: u64,
}

impl Distance {
    /// The share of a run that gives nothing.
    pub const MOST: f32 = 3.0;
}

/// What some code gave when a run reached a hole.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reading {
    /// A value that is no integer.
    Whole,
    Error,
    #[serde(untagged)]
    Integer(i64),
}

/// A reading for each of a [`Trace`]'s codes.
pub type Visit = Vec<Reading>;

/// Asks what each of the `codes` gives at a hole, on up to so many of a run's `visits` there.
#[derive(Clone, Copy)]
pub struct Trace<'a> {
    pub hole: usize,
    pub codes: &'a [String],
    pub visits: usize,
}

/// Runs fillings on one thread. A *way* is a convention with an alphabet, and way 0 is the likeliest.
pub trait Trials: Send {
    /// Runs each filling up to the first case that it fails. Each step of `patience` allows more time.
    fn sift(&mut self, way: usize, fillings: &[Filling], patience: u32) -> Result<Vec<Mark>>;

    /// How wrong each filling is on one case, in way 0. There are none if that cannot be measured.
    fn distances(&mut self, case: usize, fillings: &[Filling]) -> Result<Option<Vec<Distance>>>;

    /// Some of a run's visits to a hole. There are none if the language cannot be traced.
    fn trace(&mut self, case: usize, filling: &Filling, trace: Trace) -> Result<Vec<Visit>>;

    /// How many cases there are so far. The first ones are the smallest.
    fn cases(&self) -> usize;

    /// Offers a filling that has passed every case in the last sifting. If it is taken, [`Self::room`] shrinks.
    fn offer(&mut self, way: usize, filling: &Filling) -> Result<()>;

    /// The last one that was taken.
    fn best(&self) -> Option<Filling>;

    /// A filling is wanted only if it adds fewer bytes than this, once one has been taken.
    fn room(&self) -> Option<usize>;

    /// Whether the search must end at once.
    fn is_over(&self) -> bool;
}
