//! Tells an entry that is too slow or too deep for large cases from one that hangs.

use std::collections::HashSet;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::bytes::Regex;

use super::trial::{Exhaustion, Failure};
use crate::challenge::Case;
use crate::challenge::customs::Skipping;

/// An input of this many bytes is large even if a few as large passed: an answer is often quick on
/// those that it can give up on early.
const LARGE_INPUT: usize = 1024;

/// Two measures of how much work a case asks for.
#[derive(Clone, Copy, Default)]
struct Size {
    /// Its bytes, with each whole number as one.
    length: usize,
    largest_number: f64,
}

impl Size {
    fn of(case: &Case) -> Self {
        static NUMBER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u)-?\b[1-9][0-9]*\b").expect("a pattern"));
        let mut size = Self::default();
        for text in case.arguments.iter().chain([&case.input]) {
            size.length += text.len();
            for number in NUMBER.find_iter(text) {
                size.length -= number.len() - 1;
                let value = String::from_utf8_lossy(number.as_bytes()).parse().unwrap_or(0.0);
                size.largest_number = size.largest_number.max(value);
            }
        }
        size
    }
}

/// A key that sorts first the cases that ask for the least work.
pub fn effort(case: &Case) -> u64 {
    let size = Size::of(case);
    (size.length as u64).saturating_add(size.largest_number as u64)
}

/// The cases that passed, and those that ran out of time, stack or memory, in one run of a suite.
pub struct Skips {
    skipping: Skipping,
    /// How many cases the run has.
    cases: usize,
    passed_lengths: Vec<usize>,
    largest_passed: Size,
    /// With their positions in the suite.
    failures: Vec<(usize, Failure)>,
    skipped: HashSet<Case>,
}

impl Skips {
    pub fn new(skipping: Skipping, cases: usize) -> Self {
        let (passed_lengths, failures) = (Vec::new(), Vec::new());
        let (largest_passed, skipped) = Default::default();
        Self { skipping, cases, passed_lengths, largest_passed, failures, skipped }
    }

    pub fn note_pass(&mut self, case: &Case) {
        let (size, largest) = (Size::of(case), &mut self.largest_passed);
        self.passed_lengths.push(size.length);
        largest.length = largest.length.max(size.length);
        largest.largest_number = largest.largest_number.max(size.largest_number);
    }

    /// Notes a trial that ran out of something. It is false if the entry is already known to fail.
    pub fn note_exhaustion(&mut self, position: usize, failure: &Failure) -> bool {
        failure.earlier.first().inspect(|case| self.note_pass(case));
        self.skipped.insert(failure.case.clone());
        self.failures.push((position, failure.clone()));
        // The cases that are still to pass can make this one small, or this one among the longest.
        let size = Size::of(&failure.case);
        let may_be_large =
            self.passed_lengths.is_empty() || size.length >= LARGE_INPUT || self.is_large(size);
        may_be_large && self.objection(failure).is_none() && !self.are_too_many()
    }

    pub fn is_skipped(&self, case: &Case) -> bool {
        self.skipped.contains(case)
    }

    pub fn count(&self) -> usize {
        self.failures.iter().filter(|(_, failure)| failure.earlier.is_empty()).count()
    }

    /// A failure that cannot be skipped, with its position and the reason.
    pub fn refusal(&self) -> Option<(usize, Failure, &'static str)> {
        let in_order = || self.failures.iter().sorted_by_key(|(position, _)| position);
        let is_small = |failure: &Failure| !self.is_large(Size::of(&failure.case));
        let smallest = || in_order().min_by_key(|(_, failure)| effort(&failure.case));
        let objected = in_order().find_map(|each| Some((each, self.objection(&each.1)?)));
        let ((position, failure), why) = match objected {
            Some(objected) => objected,
            None if self.are_too_many() || self.passed_lengths.is_empty() => {
                (smallest()?, "an entry must pass at least half of the cases")
            }
            None => (
                in_order().find(|(_, failure)| is_small(failure))?,
                "it is no larger than cases that passed",
            ),
        };
        Some((*position, failure.clone(), why))
    }

    fn objection(&self, failure: &Failure) -> Option<&'static str> {
        if failure.exhaustion == Some(Exhaustion::Waiting) {
            Some("the run slept or waited")
        } else if failure.case.hidden && self.skipping != Skipping::All {
            Some("it is hidden, and the challenge does not set `skip-slow` itself")
        } else {
            None
        }
    }

    fn are_too_many(&self) -> bool {
        self.count() * 2 > self.cases
    }

    fn is_large(&self, size: Size) -> bool {
        let as_long = self.passed_lengths.iter().filter(|&&length| length >= size.length).count();
        size.length > self.largest_passed.length
            || size.largest_number > self.largest_passed.largest_number
            || size.length >= LARGE_INPUT && as_long * 10 < self.passed_lengths.len()
    }
}
