//! Cases a second in `caddie judge --exhaustive`, against `oj test` and a bare spawn loop.
//!
//! Every side runs the same linear-time answer on grids up to 4×4, with a worker for each
//! core. `oj` would need most of an hour for them all, so it gets an even sample. It is
//! given the real interpreter, not a shim, and compares text, which is its fastest way.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::Value;

use crate::measure::{CADDIE, Scorecard, repository, seconds};

const OJ_CASES: usize = 300;
const SPAWN_CASES: usize = 15_000;

/// The language, the answer, the same as a program for `oj`, and the ratio to reach.
const ROWS: [(&str, &str, &str, f64); 8] = [
    ("python3", "function.py", "program.py", 100.0),
    ("python3", "program.py", "program.py", 100.0),
    ("javascript", "function.js", "program.js", 100.0),
    ("javascript", "program.js", "program.js", 100.0),
    ("ruby", "function.rb", "program.rb", 30.0),
    ("ruby", "program.rb", "program.rb", 30.0),
    ("perl", "function.pl", "program.pl", 30.0),
    ("perl", "program.pl", "program.pl", 30.0),
];

/// A line that makes the runner fork, or compile, for each case of that answer.
const SLOW_PATHS: [(&str, &str); 2] = [("program.rb", "END {}"), ("program.pl", "END {}")];

pub fn run(scorecard: &mut Scorecard) -> Result<()> {
    let answers = repository("tests/fixtures/bricks/right");
    let mut oj = ("", 0.0);
    for (language, answer, program, target) in ROWS {
        if oj.0 != program {
            oj = (program, oj_rate(&runtime(language)?, &answers.join(program))?);
        }
        let ours = judge(&answers.join(answer), &["--exhaustive"])?.rate;
        scorecard.at_least(
            &format!("{answer}: {ours:.0} cases/s / oj's {:.1}", oj.1),
            ours / oj.1,
            target,
        );
        if let Some((.., line)) = SLOW_PATHS.iter().find(|it| it.0 == answer) {
            let ours = rate_with_line(&answers.join(answer), line)?;
            scorecard.note(&format!("{answer} with `{line}`: {ours:.0} cases/s"), ours / oj.1);
        }
    }

    let source = answers.join("program.c");
    let (bare, ours) = (spawn_rate(&source)?, judge(&source, &["--exhaustive"])?);
    scorecard.at_least(
        &format!("program.c: {:.0} cases/s / a bare spawn loop's {bare:.0}", ours.rate),
        ours.rate / bare,
        0.7,
    );
    let tenth = judge(&source, &["--exhaustive", "--shard", "1/10"])?;
    let what = format!(
        "the judge's own memory: {} KiB / {} KiB for a tenth of the cases",
        ours.peak, tenth.peak
    );
    scorecard.at_most(&what, ours.peak as f64 / tenth.peak as f64, 1.2);
    Ok(())
}

/// The rate of an answer that has one more line, on a part of the suite.
fn rate_with_line(answer: &Path, line: &str) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let source = folder.path().join(answer.file_name().context("no file name")?);
    fs::write(&source, fs::read_to_string(answer)? + line)?;
    Ok(judge(&source, &["--exhaustive", "--shard", "1/3"])?.rate)
}

struct Judged {
    /// Cases a second, start-up and the cold sample included.
    rate: f64,
    /// The peak resident KiB of the process that holds the suite.
    peak: u64,
}

fn judge(source: &Path, options: &[&str]) -> Result<Judged> {
    let start = Instant::now();
    let mut command = Command::new(CADDIE);
    command.args(["judge", "bricks", "--json", "--seed", "1"]).arg(source).args(options);
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut peak = 0;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let figure = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        peak = figure.unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(20));
    }
    let elapsed = start.elapsed().as_secs_f64();
    let report: Value = serde_json::from_slice(&child.wait_with_output()?.stdout)?;
    ensure!(report["verdict"] == "accepted" && report["sandboxed"] == true, "{report}");
    Ok(Judged { rate: report["cases"].as_f64().context("no count")? / elapsed, peak })
}

fn runtime(language: &str) -> Result<String> {
    let table =
        String::from_utf8(Command::new(CADDIE).args(["languages", "--json"]).output()?.stdout)?;
    let mut entries = table.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let entry = entries.find(|entry| entry["language"] == language);
    entry
        .and_then(|entry| entry["runtime"].as_str().map(Into::into))
        .with_context(|| format!("{language} is not installed"))
}

/// `count` grids, evenly spread over all those up to 4×4.
fn sample(count: usize) -> Vec<String> {
    let sizes = (1..=4).flat_map(|height| (1..=4).map(move |width| (height, width)));
    let all: Vec<(usize, usize, usize)> =
        sizes.flat_map(|(h, w)| (1..1 << (h * w)).map(move |bits| (h, w, bits))).collect();
    let print = |(height, width, bits): (usize, usize, usize)| {
        let row = |row: usize| {
            (0..width)
                .map(move |column| ['.', '0'][bits >> (row * width + column) & 1])
                .chain(['\n'])
        };
        (0..height).flat_map(row).collect()
    };
    (0..count).map(|index| print(all[index * all.len() / count])).collect()
}

fn output_of(command: &mut Command, input: &str) -> Result<Vec<u8>> {
    let mut child = command.env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().context("no pipe")?.write_all(input.as_bytes())?;
    Ok(child.wait_with_output()?.stdout)
}

fn oj_rate(runtime: &str, program: &Path) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    sample(OJ_CASES).par_iter().enumerate().try_for_each(|(index, grid)| -> Result<()> {
        fs::write(folder.path().join(format!("{index}.in")), grid)?;
        let answer = output_of(Command::new(runtime).arg(program), grid)?;
        Ok(fs::write(folder.path().join(format!("{index}.out")), answer)?)
    })?;
    let oj = |arguments: &[&str]| -> Result<f64> {
        let mut command =
            Command::new(which::which("oj").context("this needs oj, from online-judge-tools")?);
        // A short environment, as caddie gives, and a recent look for updates, so it makes none.
        command
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("HOME", folder.path());
        seconds(command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()))
    };
    let cache = folder.path().join(".cache/online-judge-tools");
    let checked = serde_json::json!({ "time": std::time::UNIX_EPOCH.elapsed()?.as_secs(), "version": "0.0.0" });
    fs::create_dir_all(&cache)?;
    fs::write(
        cache.join("pypi.json"),
        serde_json::json!({ "online-judge-tools": checked, "online-judge-api-client": checked })
            .to_string(),
    )?;

    let command = shlex::try_join([runtime, &program.to_string_lossy()])?;
    let (jobs, cases) = (rayon::current_num_threads().to_string(), folder.path().to_string_lossy());
    // Over a short run oj's own start-up would count against it, so it is taken off.
    let start_up = oj(&["--help"])?;
    Ok(OJ_CASES as f64 / (oj(&["test", "-c", &command, "-d", &cases, "-j", &jobs])? - start_up))
}

/// Starts the program for each case and collects its output, with no limit and no check.
fn spawn_rate(source: &Path) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let binary = folder.path().join("answer");
    seconds(Command::new("gcc").arg(source).arg("-o").arg(&binary).arg("-lm"))?;
    let (grids, start) = (sample(SPAWN_CASES), Instant::now());
    grids.par_iter().try_for_each(|grid| output_of(&mut Command::new(&binary), grid).map(drop))?;
    Ok(SPAWN_CASES as f64 / start.elapsed().as_secs_f64())
}
