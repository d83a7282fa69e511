//! Everything that one search is given.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::grammar::Grammar;
use super::level::Memory;
use super::simd::Instructions;
use super::table::Table;

pub struct Problem<'a> {
    pub grammar: &'a Grammar<'a>,
    pub table: &'a Table,
    pub instructions: Instructions,
    /// For the bank and its indexes.
    pub memory: Memory,
    /// For all the threads' memos together.
    pub memo_bytes: usize,
    pub deadline: Instant,
    pub interrupt: Option<&'a AtomicBool>,
}

impl Problem<'_> {
    pub fn must_stop(&self) -> bool {
        self.interrupt.is_some_and(|flag| flag.load(Relaxed)) || Instant::now() >= self.deadline
    }
}

/// An expression that meets every goal, and its value on each of the table's rows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Solution {
    pub text: String,
    pub values: Vec<i64>,
}
