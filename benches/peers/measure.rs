//! Times whole processes, and holds ratios against their targets.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub const CADDIE: &str = env!("CARGO_BIN_EXE_caddie");

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The wall time of one run, which must succeed.
pub fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(start.elapsed().as_secs_f64())
}

/// The shortest of several runs, which is the one least disturbed by other work.
pub fn best_seconds(runs: usize, command: impl Fn() -> Result<Command>) -> Result<f64> {
    (0..runs).try_fold(f64::INFINITY, |best, _| Ok(best.min(seconds(&mut command()?)?)))
}

/// The most resident bytes that the command or any one child of it had, by GNU time.
pub fn peak_bytes(command: &Command) -> Result<f64> {
    let mut timed = Command::new("/usr/bin/time");
    timed
        .args(["-f", "%M"])
        .arg(command.get_program())
        .args(command.get_args())
        .stdout(Stdio::null());
    let output = timed.output().context("measuring memory needs GNU time")?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8(output.stderr)?.lines().last().context("no figure")?.parse::<f64>()?
        * 1024.0)
}

/// The CPU time of one run and its children, by GNU time, and what it printed. It may fail.
pub fn cpu_seconds(command: &Command) -> Result<(f64, String)> {
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["-f", "%U %S"]).arg(command.get_program()).args(command.get_args());
    timed.current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    let output = timed.output().context("measuring CPU time needs GNU time")?;
    let figures = String::from_utf8(output.stderr)?;
    let times = figures.lines().last().context("no figure")?.split(' ').map(str::parse::<f64>);
    Ok((times.sum::<Result<_, _>>()?, String::from_utf8(output.stdout)?))
}

#[derive(Default)]
pub struct Scorecard {
    pub has_miss: bool,
}

impl Scorecard {
    pub fn at_most(&mut self, what: &str, ratio: f64, target: f64) {
        self.record(what, ratio, &format!("at most {target}"), ratio <= target);
    }

    pub fn at_least(&mut self, what: &str, ratio: f64, target: f64) {
        self.record(what, ratio, &format!("at least {target}"), ratio >= target);
    }

    /// A ratio that has no target.
    pub fn note(&self, what: &str, ratio: f64) {
        println!("  {what:<72} {ratio:>9.2}");
    }

    fn record(&mut self, what: &str, ratio: f64, target: &str, is_met: bool) {
        println!("  {what:<72} {ratio:>9.2}  {target}: {}", if is_met { "met" } else { "MISSED" });
        self.has_miss |= !is_met;
    }
}
