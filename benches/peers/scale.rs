//! What must not slow down as a challenge or a contest grows. Each is its own peer, at a tenth of
//! the size.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result};
use rusqlite::Connection;

use crate::measure::{CADDIE, Scorecard, best_seconds};
use crate::serve::Server;

/// How many verdicts are timed.
const SAMPLE: i64 = 500;

pub fn load(scorecard: &mut Scorecard) -> Result<()> {
    let seconds = |cases: usize| {
        let folder = tempfile::tempdir()?;
        let case = |n| format!("\n[[cases]]\ninput = '[{n}, 2, 3]'\nanswer = '{n}'\n");
        let cases: String = (0..cases).map(case).collect();
        fs::write(
            folder.path().join("challenge.toml"),
            format!("format = 1\nkind = 'value'\n{cases}"),
        )?;
        best_seconds(7, || {
            let mut show = Command::new(CADDIE);
            show.arg("show").arg(folder.path()).stdout(Stdio::null());
            Ok(show)
        })
    };
    let (small, large) = (seconds(1000)?, seconds(10_000)?);
    scorecard.note("ms to load 1,000 cases", small * 1000.0);
    scorecard.at_most("10,000 cases / 1,000; linear time gives 10", large / small, 13.0);
    Ok(())
}

pub fn rejudge(scorecard: &mut Scorecard) -> Result<()> {
    let (small, large) = (seconds_for_a_verdict(2000)?, seconds_for_a_verdict(20_000)?);
    scorecard.note("the server's CPU ms for a verdict, with 2,000 stored", small * 1000.0);
    scorecard.at_most("with 20,000 stored / with 2,000", large / small, 1.3);
    Ok(())
}

/// Makes a contest with this many accepted submissions, ten from each entrant, and rejudges it.
fn seconds_for_a_verdict(stored: i64) -> Result<f64> {
    let contest = tempfile::tempdir()?;
    let root = contest.path();
    fs::create_dir(root.join("twice"))?;
    for (name, text) in [("1.in", "4"), ("1.ans", "8"), ("a.pl", "print<>*2")] {
        fs::write(root.join("twice").join(name), text)?;
    }
    let mut serve = Command::new(CADDIE);
    serve.arg("serve").arg(root).args(["--listen", "127.0.0.1:0"]);
    let mut server = Server(serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    BufReader::new(server.0.stdout.as_mut().context("no output")?).read_line(&mut String::new())?;
    let store = Connection::open(root.join(".caddie/contest.db"))?;
    let waiting_falls_to = |most: i64| -> Result<(i64, f64)> {
        loop {
            let query = "SELECT count(*) FROM submissions WHERE waiting > 0";
            let waiting = store.query_row(query, [], |row| row.get(0))?;
            if waiting <= most {
                return Ok((waiting, own_cpu_seconds(server.0.id())?));
            }
            thread::sleep(Duration::from_millis(100));
        }
    };
    waiting_falls_to(0)?;
    store.execute(
        "WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)
         INSERT INTO submissions (challenge, author, time, waiting, verdict, mark, settings, source)
         SELECT challenge, n / 10, time, 0, verdict, mark, settings, source FROM submissions, copies",
        [stored],
    )?;
    Command::new(CADDIE).args(["host", "rejudge"]).arg(root).output()?;
    // The first verdicts include reading the store, which is done once.
    let (before, start) = waiting_falls_to(stored - 100)?;
    let (after, end) = waiting_falls_to(before - SAMPLE)?;
    Ok((end - start) / (before - after) as f64)
}

/// Without its children's, which is the entries' time.
fn own_cpu_seconds(process: u32) -> Result<f64> {
    let stat = fs::read_to_string(Path::new("/proc").join(process.to_string()).join("stat"))?;
    let (_, fields) = stat.rsplit_once(") ").context("no fields")?;
    let ticks =
        fields.split(' ').skip(11).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()?;
    Ok(ticks / rustix::param::clock_ticks_per_second() as f64)
}
