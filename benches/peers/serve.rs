//! A live contest under load, on loopback. `CADDIE_ENTRANTS` sets a crowd other than 200.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use ureq::Agent;

use crate::measure::{CADDIE, Scorecard};

const SUBMISSIONS_EACH: usize = 10;
const CASES: usize = 10;

/// How often an entrant asks for a verdict, and the watcher for the board.
const VERDICT_PAUSE: Duration = Duration::from_secs(2);
const BOARD_PAUSE: Duration = Duration::from_millis(20);

/// Dropping it ends it.
pub struct Server(pub Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn client() -> Agent {
    Agent::config_builder().proxy(None).build().into()
}

pub fn run(scorecard: &mut Scorecard) -> Result<()> {
    let entrants: usize = env::var("CADDIE_ENTRANTS").map_or(Ok(200), |count| count.parse())?;
    let contest = tempfile::tempdir()?;
    for case in 0..CASES {
        let folder = contest.path().join(if case < 3 { "twice" } else { "twice/secret" });
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("{case}.in")), case.to_string())?;
        fs::write(folder.join(format!("{case}.ans")), (2 * case).to_string())?;
    }
    let invite = |number| {
        let mut command = Command::new(CADDIE);
        let output =
            command.arg("invite").arg(contest.path()).arg(format!("entrant-{number}")).output()?;
        Ok(String::from_utf8(output.stdout)?.lines().next().context("no token")?.to_owned())
    };
    let tokens: Vec<String> = (0..entrants).map(invite).collect::<Result<_>>()?;
    let mut command = Command::new(CADDIE);
    command.arg("serve").arg(contest.path()).args(["--listen", "127.0.0.1:0"]);
    let mut server = Server(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let printed = BufReader::new(server.0.stdout.as_mut().context("no output")?).lines().next();
    let url = printed.context("the server did not start")??;

    let (start, is_over) = (Instant::now(), AtomicBool::new(false));
    let (right, waits) = thread::scope(|scope| {
        let watchers = ["/api/board", "/board"].map(|path| {
            let (address, is_over) = (format!("{url}{path}"), &is_over);
            (path, scope.spawn(move || watch(&address, is_over)))
        });
        let crowd = Vec::from_iter(tokens.iter().map(|token| scope.spawn(|| enter(&url, token))));
        let results = Vec::from_iter(crowd.into_iter().map(|it| it.join().expect("an entrant")));
        is_over.store(true, Ordering::Relaxed);
        let right: Result<usize> = results.into_iter().sum();
        (right, watchers.map(|(path, it)| (path, it.join().expect("a watcher"))))
    });

    let submissions = entrants * SUBMISSIONS_EACH;
    let what = format!("of {submissions} submissions by {entrants} entrants, judged rightly");
    scorecard.at_least(&what, right? as f64, submissions as f64);
    scorecard.note("seconds until the last verdict", start.elapsed().as_secs_f64());
    for (path, waits) in waits {
        let mut waits = waits?;
        waits.sort_by(f64::total_cmp);
        scorecard.note(
            &format!("{path}: median of {} requests, in ms", waits.len()),
            waits[waits.len() / 2],
        );
        scorecard.at_most(
            &format!("{path}: 99th percentile, in ms"),
            waits[waits.len() * 99 / 100],
            100.0,
        );
    }
    Ok(())
}

/// Submits ever shorter answers with no pause, of which every fifth is wrong. It gives the number
/// that got the right verdict.
fn enter(url: &str, token: &str) -> Result<usize> {
    let (client, bearer, mut sent) = (client(), format!("Bearer {token}"), Vec::new());
    for left in (0..SUBMISSIONS_EACH).rev() {
        let (factor, verdict) = if left % 5 == 4 { (3, "wrong-answer") } else { (2, "accepted") };
        // No two sources are the same, so none can be answered from a cache.
        let source = format!("print<>*{factor}#{token}{}", "#".repeat(left));
        let body = json!({"challenge": "twice", "language": "perl", "source": source});
        let request =
            client.post(format!("{url}/api/submissions")).header("Authorization", &bearer);
        let receipt: Value =
            serde_json::from_reader(request.send(body.to_string())?.into_body().into_reader())?;
        sent.push((receipt["id"].clone(), verdict));
    }
    let mut right = 0;
    for (id, expected) in sent {
        let result = loop {
            let request =
                client.get(format!("{url}/api/submissions/{id}")).header("Authorization", &bearer);
            let result: Value = serde_json::from_reader(request.call()?.into_body().into_reader())?;
            if !result["verdict"].is_null() {
                break result;
            }
            thread::sleep(VERDICT_PAUSE);
        };
        right += usize::from(result["verdict"] == expected);
    }
    Ok(right)
}

/// The milliseconds that each whole reply took.
fn watch(address: &str, is_over: &AtomicBool) -> Result<Vec<f64>> {
    let (client, mut waits) = (client(), Vec::new());
    while waits.is_empty() || !is_over.load(Ordering::Relaxed) {
        let start = Instant::now();
        ensure!(!client.get(address).call()?.body_mut().read_to_vec()?.is_empty(), "no board");
        waits.push(start.elapsed().as_secs_f64() * 1000.0);
        thread::sleep(BOARD_PAUSE);
    }
    Ok(waits)
}
