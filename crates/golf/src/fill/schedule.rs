//! Decides which kind of search a thread does next. Each has a clock, which runs the slower the
//! greater its share of the time is, and the one that is furthest behind goes first.

use std::time::{Duration, Instant};

use super::choices::Choices;

/// With so many holes, only evolution is likely to get far.
const MANY_HOLES: usize = 6;
/// How far tables are put ahead when a long filling is found.
const TABLES_LEAD: f64 = 0.5;

#[derive(Clone, Copy)]
pub enum Method {
    Likely,
    Sweep,
    Retry,
    Evolution,
    Tables,
}

pub struct Schedule {
    /// In the order of the methods. One that starts above 0 waits for its first turn.
    clocks: [(Method, f64); 5],
    has_many: bool,
    /// Whether there are far too many fillings to try all that are as short as a right one.
    is_vast: bool,
}

/// How many fillings fit in so many `seconds`, if `count` have taken the time since `start`.
pub fn affordable(count: usize, start: Instant, seconds: f64) -> usize {
    (count as f64 * seconds / start.elapsed().as_secs_f64()) as usize
}

impl Schedule {
    pub fn new(choices: &[Choices]) -> Self {
        use Method::*;
        let has_many = choices.len() >= MANY_HOLES;
        let is_vast = has_many || choices.iter().any(|own| matches!(own, Choices::Expressions(_)));
        let clocks = [(Likely, 0.0), (Sweep, 0.3), (Retry, 0.0), (Evolution, 0.4), (Tables, 1.5)];
        Self { clocks, has_many, is_vast }
    }

    pub fn order(&self) -> [Method; 5] {
        let mut clocks = self.clocks;
        clocks.sort_by(|one, other| one.1.total_cmp(&other.1));
        clocks.map(|(method, _)| method)
    }

    /// `has_found` says whether some filling is right.
    pub fn charge(&mut self, method: Method, time: Duration, has_found: bool) {
        let share = match method {
            Method::Likely if self.is_vast => 1.5,
            Method::Likely => 0.4,
            Method::Sweep if self.is_vast && !has_found => 0.3,
            Method::Evolution if self.has_many => 5.0,
            Method::Sweep | Method::Evolution => 1.0,
            Method::Retry => 0.2,
            Method::Tables => 0.6,
        };
        self.clocks[method as usize].1 += time.as_secs_f64() / share;
    }

    pub fn hasten_tables(&mut self) {
        let due = self.clocks[Method::Evolution as usize].1 - TABLES_LEAD;
        let (_, clock) = &mut self.clocks[Method::Tables as usize];
        *clock = clock.min(due);
    }
}
