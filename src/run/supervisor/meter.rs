//! Measures a running family against its limits.
//!
//! CPU time is the real limit. The wall clock counts only while no member wants the CPU,
//! so a busy machine, or many jobs at once, cannot turn a right answer into a slow one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::process::getpid;

use super::family::{children_of, folder_of, stat_fields, threads_of};
use crate::run::protocol::{Limit, Limits, PROCESS_LIMIT, THREAD_LIMIT};

const PERIOD: Duration = Duration::from_millis(15);
const SLEEP_ALLOWANCE: Duration = Duration::from_secs(1);
/// However busy the machine, a run ends after this many times its allowed sleep.
const PATIENCE: u32 = 30;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
    processes: usize,
    threads: usize,
    wants_cpu: bool,
}

impl Usage {
    pub fn broken_limit(&self, limits: &Limits) -> Option<Limit> {
        if self.processes > PROCESS_LIMIT || self.threads > THREAD_LIMIT {
            Some(Limit::Processes)
        } else if self.memory > limits.memory {
            Some(Limit::Memory)
        } else {
            (self.cpu > limits.time).then_some(Limit::Cpu)
        }
    }

    /// What the living descendants of this process use. It is nothing where there is no /proc.
    fn now() -> Self {
        let (mut usage, mut ticks, mut highest_peak) = (Self::default(), 0, 0);
        let mut unvisited = children_of(getpid());
        while let Some(pid) = unvisited.pop().filter(|_| usage.processes <= PROCESS_LIMIT) {
            let (threads, children) = (threads_of(pid), children_of(pid));
            // Own and waited-for children's time, in user and kernel mode.
            let times = stat_fields(&folder_of(pid));
            ticks += times
                .iter()
                .skip(11)
                .take(4)
                .filter_map(|field| field.parse::<u64>().ok())
                .sum::<u64>();
            let state = |thread: &PathBuf| stat_fields(thread).into_iter().next();
            usage.wants_cpu = usage.wants_cpu
                || threads.iter().filter_map(state).any(|it| it == "R" || it == "D");
            // Any living thread can speak for the memory, but a first thread that has ended cannot.
            let [resident, peak] = threads
                .iter()
                .find_map(|thread| read_sizes(&thread.join("status"), ["VmRSS:", "VmHWM:"]))
                .unwrap_or_default();
            // Forks share pages, which must count once. Finding out which takes longer.
            let is_alone = usage.processes == 0 && unvisited.is_empty() && children.is_empty();
            let share = || {
                threads.iter().find_map(|thread| read_sizes(&thread.join("smaps_rollup"), ["Pss:"]))
            };
            usage.memory +=
                if is_alone { resident } else { share().map_or(resident, |[share]| share) };
            highest_peak = highest_peak.max(peak);
            usage.processes += 1;
            usage.threads += threads.len();
            unvisited.extend(children);
        }
        usage.memory = usage.memory.max(highest_peak);
        usage.cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        usage
    }
}

/// The bytes for each key of a /proc file whose lines read `Key: 12 kB`.
fn read_sizes<const N: usize>(file: &Path, keys: [&str; N]) -> Option<[u64; N]> {
    let text = fs::read(file).ok()?;
    let text = String::from_utf8_lossy(&text);
    let mut values = [0; N];
    for (value, key) in values.iter_mut().zip(keys) {
        let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
        *value = rest.split_whitespace().next()?.parse::<u64>().ok()? * 1024;
    }
    Some(values)
}

pub struct Meter {
    started: Instant,
    checked: Instant,
    slept: Duration,
    /// The CPU time that earlier requests used. A runner's is read at the first check of a
    /// request, so that the many requests that end before any check cost nothing.
    earlier_cpu: Option<Duration>,
    collected_cpu: Duration,
}

impl Meter {
    pub fn new() -> Self {
        let (now, zero) = (Instant::now(), Duration::ZERO);
        Self {
            started: now,
            checked: now,
            slept: zero,
            earlier_cpu: Some(zero),
            collected_cpu: zero,
        }
    }

    /// Starts to measure a runner's next request.
    pub fn restart(&mut self) {
        (self.started, self.slept, self.earlier_cpu) = (Instant::now(), Duration::ZERO, None);
    }

    pub fn time_to_next_check(&self) -> Duration {
        PERIOD.saturating_sub(self.checked.elapsed())
    }

    /// `collected_cpu` is the time of the members that have already gone.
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
            self.slept += self.checked.max(self.started).elapsed();
        }
        self.checked = Instant::now();
        let may_sleep = limits.time + SLEEP_ALLOWANCE;
        let is_late = self.slept > may_sleep || self.started.elapsed() > may_sleep * PATIENCE;
        usage.broken_limit(limits).or(is_late.then_some(Limit::Wall))
    }
}
