//! `solve` for boardcover and blokus, against the published program for each.
//!
//! `BOARDCOVER_BASELINE` and `BLOKUS_BASELINE` hold the commands that run those programs.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rand::{Rng, SeedableRng};
use tempfile::NamedTempFile;

use crate::measure::{CADDIE, Scorecard, best_seconds, peak_bytes, repository};

/// How long [`hardest_blokus`] works on each board.
const SEARCH_TIME: Duration = Duration::from_secs(30);

pub fn boardcover(scorecard: &mut Scorecard) -> Result<()> {
    let small = Input::new("boardcover", &open(8, 9))?;
    let Some(baseline) = small.baseline_seconds("BOARDCOVER_BASELINE")? else { return Ok(()) };
    let ours = small.seconds(50)?;
    scorecard.at_least(
        &versus("empty 8×9: baseline", baseline, "caddie", ours),
        baseline / ours,
        1000.0,
    );

    for (place, row, column) in [("a corner", 0, 0), ("the middle", 10, 10)] {
        let mut rows = open(20, 20);
        rows[row][column] = b'#';
        let large = Input::new("boardcover", &rows)?;
        let (name, ours) = (format!("20×20 less {place}"), large.seconds(3)?);
        scorecard.at_most(&versus(&name, ours, "baseline's 8×9", baseline), ours / baseline, 1.0);
        let mib = peak_bytes(&large.solve())? / f64::from(1 << 20);
        scorecard.at_most(&format!("{name}: MiB of memory"), mib, 1024.0);
    }
    Ok(())
}

pub fn blokus(scorecard: &mut Scorecard) -> Result<()> {
    let small = Input::new("blokus", &open(6, 6))?;
    let Some(baseline) = small.baseline_seconds("BLOKUS_BASELINE")? else { return Ok(()) };
    let ours = small.seconds(50)?;
    scorecard.at_least(
        &versus("empty 6×6: baseline", baseline, "caddie", ours),
        baseline / ours,
        100.0,
    );

    let ours = Input::new("blokus", &open(7, 7))?.seconds(10)?;
    scorecard.at_most(
        &versus("empty 7×7", ours, "baseline's 6×6", baseline),
        ours / baseline,
        0.25,
    );
    for (number, rows) in (1..).zip(hard_boards()?) {
        let (name, ours) =
            (format!("hard board {number}"), Input::new("blokus", &rows)?.seconds(3)?);
        scorecard.at_most(&versus(&name, ours, "baseline's 6×6", baseline), ours / baseline, 1.0);
    }
    Ok(())
}

/// Looks for boards slower than the known hard ones: flips a cell or two, and keeps the change
/// unless the solve got faster. It prints what it ends on, and has no target.
pub fn hardest_blokus(_: &mut Scorecard) -> Result<()> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for mut rows in hard_boards()? {
        let mut slowest = Input::new("blokus", &rows)?.seconds(3)?;
        let start = Instant::now();
        while start.elapsed() < SEARCH_TIME {
            let mut changed = rows.clone();
            for _ in 0..random.random_range(1..=2) {
                let row = &mut changed[random.random_range(0..rows.len())];
                row[random.random_range(0..rows[0].len())] ^= b'.' ^ b'#';
            }
            let input = Input::new("blokus", &changed)?;
            if input.seconds(1)? > 0.97 * slowest
                && let seconds = input.seconds(2)?
                && seconds > 0.97 * slowest
            {
                (rows, slowest) = (changed, seconds);
            }
        }
        println!("  {:.0} ms\n{}", slowest * 1e3, String::from_utf8(rows.join(&b'\n'))?);
    }
    Ok(())
}

type Rows = Vec<Vec<u8>>;

fn open(height: usize, width: usize) -> Rows {
    vec![vec![b'.'; width]; height]
}

fn hard_boards() -> Result<Vec<Rows>> {
    let text = fs::read_to_string(repository("examples/hard-blokus.txt"))?;
    let lines: Vec<Vec<u8>> = text.lines().map(Vec::from).collect();
    let boards = lines.split(|line| line.first().is_none_or(u8::is_ascii_digit));
    Ok(boards.filter(|rows| !rows.is_empty()).map(<[_]>::to_vec).collect())
}

fn versus(first: &str, seconds: f64, second: &str, other: f64) -> String {
    format!("{first} {:.1} ms / {second} {:.1} ms", seconds * 1e3, other * 1e3)
}

/// A file with one board.
struct Input {
    challenge: &'static str,
    file: NamedTempFile,
}

impl Input {
    fn new(challenge: &'static str, rows: &Rows) -> Result<Self> {
        let mut file = NamedTempFile::new()?;
        writeln!(file, "1\n{} {}", rows.len(), rows[0].len())?;
        file.write_all(&[rows.join(&b'\n'), vec![b'\n']].concat())?;
        Ok(Self { challenge, file })
    }

    fn solve(&self) -> Command {
        let mut command = Command::new(CADDIE);
        command.args(["solve", self.challenge]).arg(self.file.path());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    fn seconds(&self, runs: usize) -> Result<f64> {
        best_seconds(runs, || Ok(self.solve()))
    }

    /// The time of the command in `variable`, which must agree with caddie; none if it is not set.
    fn baseline_seconds(&self, variable: &str) -> Result<Option<f64>> {
        let Ok(line) = std::env::var(variable) else {
            println!("  skipped: set {variable} to the command that runs the published program");
            return Ok(None);
        };
        let words = shlex::split(&line).unwrap_or_default();
        let (program, arguments) =
            words.split_first().context(format!("{variable} is no command"))?;
        let output = NamedTempFile::new()?;
        let seconds = best_seconds(3, || {
            let mut command = Command::new(program);
            command.args(arguments).stdin(File::open(&self.file)?).stdout(File::create(&output)?);
            Ok(command)
        })?;
        let mut verify = Command::new(CADDIE);
        let verdict = verify
            .args(["verify", self.challenge])
            .args([self.file.path(), output.path()])
            .output()?;
        ensure!(
            verdict.status.success(),
            "{variable}: {}",
            String::from_utf8_lossy(&verdict.stdout)
        );
        Ok(Some(seconds))
    }
}
