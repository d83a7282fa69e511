//! The process between caddie and a submission.
//!
//! It is small and has one thread, so it starts children cheaply and its own memory does
//! not show in theirs. It adopts every orphan, so nothing that a submission starts can
//! slip away. It never sees an expected answer. When caddie goes, for whatever reason,
//! the supervisor's standard input closes, and it ends its children and itself.

mod child;
mod disk;
mod launcher;
mod meter;
mod pipes;
mod stdin;
mod tree;

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::protocol::{self, Action, Ending, Outcome, Outcomes, Reply, Request, Setup};
use super::{resources, sys, workspace};
use child::Child;
use launcher::Launcher;

/// A batch is cut short past these, so that a failure early in it is seen soon.
const BATCH_TIME: Duration = Duration::from_millis(50);
const BATCH_BYTES: usize = 1 << 20;

struct Supervisor {
    launcher: Launcher,
    runner: Option<Child>,
}

/// Serves caddie on standard input and output until it hangs up.
pub fn supervise() -> Result<()> {
    sys::reserve_low_descriptors()?;
    let mut requests = BufReader::new(io::stdin());
    let mut answers = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let Ok(setup) = protocol::receive::<Setup>(&mut requests) else { return Ok(()) };
    let launcher = Launcher::new(setup).map_err(|error| format!("{error:#}"));
    let ready = protocol::send(&mut answers, &launcher.as_ref().map(|_| ()));
    let (Ok(launcher), Ok(())) = (launcher, ready) else { return Ok(()) };
    let mut supervisor = Supervisor { launcher, runner: None };
    while let Ok(batch) = protocol::receive::<Vec<Request>>(&mut requests) {
        let outcomes: Outcomes =
            supervisor.serve_batch(&batch).map_err(|error| format!("{error:#}"));
        if protocol::send(&mut answers, &outcomes).is_err() {
            break;
        }
    }
    Ok(())
}

impl Supervisor {
    fn serve_batch(&mut self, batch: &[Request]) -> Result<Vec<Outcome>> {
        let start = Instant::now();
        let mut bytes = 0;
        let mut outcomes = Vec::new();
        for request in batch {
            let outcome = self.serve(request)?;
            bytes += outcome.stdout.len() + outcome.stderr.len();
            if let Ending::Replied(Reply::Text(text)) = &outcome.ending {
                bytes += text.len();
            }
            outcomes.push(outcome);
            if start.elapsed() > BATCH_TIME || bytes > BATCH_BYTES {
                break;
            }
        }
        Ok(outcomes)
    }

    fn serve(&mut self, request: &Request) -> Result<Outcome> {
        let old_runner =
            self.runner.take().filter(|_| matches!(request.action, Action::Ask { .. }));
        if request.fresh {
            // What cannot be removed now goes with the workspace, and is no fault of the judge's.
            for entry in fs::read_dir(".")?.flatten() {
                workspace::remove(&entry.path());
            }
        }
        let mut child = match (&request.action, old_runner) {
            (Action::Run(command) | Action::Start(command), _) => {
                self.launcher.renew_sandbox()?;
                Child::start(&self.launcher, command, request)?
            }
            (Action::Ask { verb, payload }, Some(mut runner)) => {
                self.launcher.stdin.fill(&request.stdin)?;
                runner.ask(verb.into(), payload);
                runner
            }
            (Action::Ask { .. }, None) => return Ok(Outcome::silent(Ending::Replied(Reply::Cold))),
        };
        let outcome = child.watch(&self.launcher, &request.limits)?;
        resources::require_room(&outcome)?;
        if matches!(&outcome.ending, Ending::Replied(reply) if *reply != Reply::Cold) {
            self.runner = Some(child);
        }
        Ok(outcome)
    }
}
