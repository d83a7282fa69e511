//! Measures a running process tree against its limits.
//!
//! CPU time is the real limit. The wall clock counts only while no process wants the CPU,
//! so a busy machine, or many jobs at once, cannot turn a right answer into a slow one.

use std::time::{Duration, Instant};

use super::tree::Usage;
use crate::run::protocol::{Limit, Limits};

const PERIOD: Duration = Duration::from_millis(15);
const SLEEP_ALLOWANCE: Duration = Duration::from_secs(1);
/// Waiting for a disk, which a busy machine can cause, counts this many times less than sleep.
const PATIENCE: u32 = 30;
/// If more than this lies between two checks, the supervisor itself was paused.
const LONGEST_GAP: Duration = Duration::from_millis(250);

pub struct Meter {
    started: Instant,
    checked: Instant,
    slept: Duration,
    /// The CPU time of this request, at the last check.
    pub cpu: Duration,
    /// The CPU time that earlier requests used. A runner's is read at the first check of a
    /// request, so that the many requests that end before any check cost nothing.
    earlier_cpu: Option<Duration>,
    collected_cpu: Duration,
}

impl Meter {
    pub fn new() -> Self {
        let started = Instant::now();
        let zero = Duration::ZERO;
        Self {
            started,
            checked: started,
            slept: zero,
            cpu: zero,
            earlier_cpu: Some(zero),
            collected_cpu: zero,
        }
    }

    /// Starts to measure a runner's next request.
    pub fn restart(&mut self) {
        (self.started, self.slept, self.earlier_cpu) = (Instant::now(), Duration::ZERO, None);
        self.cpu = Duration::ZERO;
    }

    pub fn time_to_next_check(&self) -> Duration {
        PERIOD.saturating_sub(self.checked.elapsed())
    }

    /// `collected_cpu` is the time of the processes that have already gone.
    pub fn check_if_due(&mut self, limits: &Limits, collected_cpu: Duration) -> Option<Limit> {
        self.collected_cpu = collected_cpu;
        self.time_to_next_check().is_zero().then(|| self.check(limits))?
    }

    /// A last look at a request that took long enough to have passed a limit unseen.
    pub fn check_after_reply(&mut self, limits: &Limits) -> Option<Limit> {
        (self.started.elapsed() > PERIOD / 4 || self.time_to_next_check().is_zero())
            .then(|| self.check(limits))?
    }

    fn check(&mut self, limits: &Limits) -> Option<Limit> {
        let mut usage = Usage::now();
        usage.cpu += self.collected_cpu;
        usage.cpu = usage.cpu.saturating_sub(*self.earlier_cpu.get_or_insert(usage.cpu));
        if !usage.wants_cpu {
            let gap = self.checked.max(self.started).elapsed().min(LONGEST_GAP);
            self.slept += if usage.is_blocked { gap / PATIENCE } else { gap };
        }
        (self.checked, self.cpu) = (Instant::now(), usage.cpu);
        let is_late = self.slept > limits.time + SLEEP_ALLOWANCE;
        usage.broken_limit(limits).or(is_late.then_some(Limit::Wall))
    }
}
