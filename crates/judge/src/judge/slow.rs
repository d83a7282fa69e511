//! Tells an entry that is slow on large cases from one that hangs.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::trial::Failure;
use crate::challenge::Case;

/// An input of this many bytes is large even if a few as large passed: an answer is often quick on
/// those that it can give up on early.
const LARGE_INPUT: usize = 1024;

/// Two measures of how much work a case asks for.
#[derive(Clone, Copy)]
struct Size {
    /// Its bytes, with each whole number as one.
    length: usize,
    largest_number: f64,
}

impl Size {
    fn of(case: &Case) -> Self {
        static NUMBER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u)-?\b[1-9][0-9]*\b").expect("a pattern"));
        let mut size = Self { length: 0, largest_number: 0.0 };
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

/// The cases that passed, and those that ran out of time, in one run of a suite.
#[derive(Default)]
pub struct Timeouts {
    passed_lengths: Vec<usize>,
    most: (usize, f64),
    /// With their positions in the suite.
    failures: Vec<(usize, Failure)>,
    slow: HashSet<Case>,
}

impl Timeouts {
    pub fn note_pass(&mut self, case: &Case) {
        let size = Size::of(case);
        self.passed_lengths.push(size.length);
        self.most = (self.most.0.max(size.length), self.most.1.max(size.largest_number));
    }

    /// Notes a trial that ran out of time. It is false if the case is already known to be small.
    pub fn note_timeout(&mut self, position: usize, failure: &Failure) -> bool {
        failure.earlier.first().inspect(|case| self.note_pass(case));
        self.slow.insert(failure.case.clone());
        self.failures.push((position, failure.clone()));
        let size = Size::of(&failure.case);
        self.passed_lengths.is_empty() || size.length >= LARGE_INPUT || self.is_large(size)
    }

    pub fn is_slow(&self, case: &Case) -> bool {
        self.slow.contains(case)
    }

    /// How many cases were skipped, or else the first that is too small to be.
    pub fn skipped(&self) -> Result<usize, Box<(usize, Failure)>> {
        let small = self.failures.iter().filter(|(_, it)| !self.is_large(Size::of(&it.case)));
        match small.min_by_key(|(position, _)| position) {
            Some(first) => Err(first.clone().into()),
            None => Ok(self.failures.iter().filter(|(_, it)| it.earlier.is_empty()).count()),
        }
    }

    fn is_large(&self, size: Size) -> bool {
        let as_long = self.passed_lengths.iter().filter(|&&it| it >= size.length).count();
        let is_among_the_longest =
            size.length >= LARGE_INPUT && as_long * 10 < self.passed_lengths.len();
        !self.passed_lengths.is_empty()
            && (size.length > self.most.0
                || size.largest_number > self.most.1
                || is_among_the_longest)
    }
}
