//! A child with all its descendants: finding them, measuring them, and ending them.

use std::fs;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

use super::disk;
use crate::run::protocol::{Ending, Limit, Limits, PROCESS_LIMIT, THREAD_LIMIT};
use crate::run::sys::{Wait, reap};

/// A supervisor has one tree at a time, so every child of this process belongs to it.
pub struct ProcessTree {
    leader: Pid,
    leader_ending: Option<Ending>,
    spent: Usage,
    is_ended: bool,
}

/// Makes this process the parent of any descendant that loses its own.
pub fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(getpid()))?;
    Ok(())
}

impl ProcessTree {
    pub fn new(leader: Pid) -> Self {
        Self { leader, leader_ending: None, spent: Usage::default(), is_ended: false }
    }

    /// The CPU time of the members that have been collected.
    pub fn collected_cpu(&self) -> Duration {
        self.spent.cpu
    }

    /// How the first process ended, if it has.
    pub fn leader_ending(&mut self) -> Option<Ending> {
        self.collect();
        self.leader_ending.clone()
    }

    /// Kills every member, and waits until the last has gone.
    pub fn end(&mut self) -> Usage {
        if !std::mem::replace(&mut self.is_ended, true) {
            if self.leader_ending.is_none() {
                kill_with_group(self.leader, self.leader);
            } else if cfg!(not(target_os = "linux")) {
                // Without /proc, the leader's group is all that can be found.
                let _ = kill_process_group(self.leader, Signal::KILL);
            }
            // Each death hands that process's children to us, so this reaches them all.
            while self.collect() {
                children_of(getpid()).into_iter().for_each(|pid| kill_with_group(pid, self.leader));
                std::thread::sleep(Duration::from_micros(100));
            }
        }
        self.spent
    }

    /// Collects the members that have ended, and says whether any is left.
    fn collect(&mut self) -> bool {
        loop {
            let member = match reap() {
                Wait::Reaped(member) => member,
                Wait::StillRunning => return true,
                Wait::NoChildren => return false,
            };
            self.spent.cpu += member.cpu;
            self.spent.memory = self.spent.memory.max(member.peak_memory);
            if member.pid == self.leader && self.leader_ending.is_none() {
                let status = member.status;
                self.leader_ending =
                    status.code().map(Ending::Exited).or(status.signal().map(Ending::Signalled));
            }
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.end();
    }
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    memory: u64,
    processes: usize,
    threads: usize,
    wrote_too_much: bool,
    /// Whether a thread is running or ready to, and whether one waits for a disk or the like.
    pub wants_cpu: bool,
    pub is_blocked: bool,
}

impl Usage {
    pub fn broken_limit(&self, limits: &Limits) -> Option<Limit> {
        if self.processes > PROCESS_LIMIT || self.threads > THREAD_LIMIT {
            Some(Limit::Processes)
        } else if self.wrote_too_much {
            Some(Limit::Files)
        } else if self.memory > limits.memory {
            Some(Limit::Memory)
        } else {
            (self.cpu > limits.time).then_some(Limit::Cpu)
        }
    }

    /// What the living descendants of this process use. It is nothing where there is no /proc.
    pub fn now() -> Self {
        let (mut usage, mut ticks, mut highest_peak) = (Self::default(), 0, 0);
        let mut unvisited = children_of(getpid());
        let mut visited = Vec::new();
        while let Some(pid) = unvisited.pop().filter(|_| usage.processes <= PROCESS_LIMIT) {
            let threads = threads_of(pid);
            let children = children_of(pid);
            // Own and waited-for children's time, in user and kernel mode.
            let times = stat_fields(&folder_of(pid));
            ticks += times
                .iter()
                .skip(11)
                .take(4)
                .filter_map(|field| field.parse::<u64>().ok())
                .sum::<u64>();
            let state = |thread: &PathBuf| stat_fields(thread).into_iter().next();
            for state in threads.iter().filter_map(state) {
                usage.wants_cpu |= state == "R";
                usage.is_blocked |= state == "D";
            }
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
            visited.push(folder_of(pid));
        }
        usage.wrote_too_much = disk::is_over_limit(&visited);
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

/// Kills a child that has not been collected, so the number cannot be another's.
fn kill_with_group(pid: Pid, leader: Pid) {
    // Killing a whole group at once stops members that fork as fast as they are found.
    // A member may have joined a stranger's group, though, but only within our session.
    let (its, ours) = (stat_fields(&folder_of(pid)), stat_fields(&folder_of(getpid())));
    let group = its.get(2).and_then(|field| Pid::from_raw(field.parse().ok()?));
    let group = group.filter(|&group| group == leader || its.get(3) != ours.get(3));
    let _ = kill_process_group(group.unwrap_or(pid), Signal::KILL);
    let _ = kill_process(pid, Signal::KILL);
}

fn folder_of(pid: Pid) -> PathBuf {
    format!("/proc/{}", pid.as_raw_nonzero()).into()
}

/// The `/proc` folder of each thread of a process.
fn threads_of(pid: Pid) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder_of(pid).join("task")).into_iter().flatten();
    entries.flatten().map(|entry| entry.path()).collect()
}

fn children_of(parent: Pid) -> Vec<Pid> {
    let parse = |word: &str| Pid::from_raw(word.parse().ok()?);
    let mut children = Vec::new();
    if fs::exists("/proc/thread-self/children").unwrap_or(false) {
        for thread in threads_of(parent) {
            let list = fs::read_to_string(thread.join("children")).unwrap_or_default();
            children.extend(list.split_whitespace().filter_map(parse));
        }
        return children;
    }
    // A kernel built without that file: ask every process for its parent.
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Some(pid) = entry.file_name().to_str().and_then(parse) else { continue };
        if stat_fields(&entry.path()).get(1).and_then(|field| parse(field)) == Some(parent) {
            children.push(pid);
        }
    }
    children
}

/// The fields of a `stat` file from the third, the state, on. See proc_pid_stat(5).
fn stat_fields(folder: &Path) -> Vec<String> {
    let bytes = fs::read(folder.join("stat")).unwrap_or_default();
    let after_name = bytes.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    String::from_utf8_lossy(after_name).split_whitespace().map(String::from).collect()
}
