//! Caddie's end of one supervisor.

use std::io::BufReader;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, Result, anyhow};
use caddie_lang::table::Pattern;
use tempfile::TempDir;

use super::joined;
use super::protocol::{self, Ending, Outcome, Outcomes, Reply, Request, Setup};
use super::workspace::own_program;

const LOST: &str = "the process that watches the submission ended unexpectedly";

/// The most requests that are sent at once.
const BATCH: usize = 256;

/// Stands between a worker's requests and its supervisor.
pub(super) trait Adapter: Send {
    /// Whether it deals with a request. Any other goes straight to the supervisor.
    fn takes(&self, _: &Request) -> bool {
        true
    }

    fn run(&mut self, request: &Request, worker: &mut Worker) -> Result<Outcome>;
}

pub struct Worker {
    requests: ChildStdin,
    outcomes: BufReader<ChildStdout>,
    // Fields drop in order: the supervisor ends when its pipes close, and then its folder can go.
    _supervisor: Awaited,
    _scratch: Option<TempDir>,
    /// The working folder of every run.
    pub folder: PathBuf,
    /// Matches the lines of standard error that only tell how the runtime reached the source.
    noise: Option<Pattern>,
    pub(super) adapter: Option<Box<dyn Adapter>>,
    /// Whether a batch of requests goes to the runner as one `try` request.
    pub joins_requests: bool,
    /// Whether a runner is waiting for the next request.
    pub has_runner: bool,
}

struct Awaited(Child);

impl Drop for Awaited {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

impl Worker {
    pub(super) fn start(setup: Setup, noise: Option<Pattern>) -> Result<Self> {
        let mut command = own_program()?;
        command.arg("supervise").env_clear().stdin(Stdio::piped()).stdout(Stdio::piped());
        // Its own group keeps Ctrl-C from it. Its own session would too, but Linux would then
        // schedule it apart from caddie, and `nice` would have no effect.
        command.process_group(0);
        let mut child = command.spawn().context("cannot start a second caddie process")?;
        let (requests, outcomes) = child.stdin.take().zip(child.stdout.take()).context(LOST)?;
        let mut worker = Self {
            requests,
            outcomes: BufReader::new(outcomes),
            _supervisor: Awaited(child),
            _scratch: None,
            noise,
            adapter: None,
            joins_requests: false,
            has_runner: false,
            folder: setup.scratch.clone().into(),
        };
        protocol::send(&mut worker.requests, &setup).context(LOST)?;
        protocol::receive::<Result<(), String>>(&mut worker.outcomes)
            .context(LOST)?
            .map_err(|error| anyhow!(error))?;
        Ok(worker)
    }

    /// Makes the worker remove `scratch` when it is dropped.
    pub(super) fn owning(self, scratch: TempDir) -> Self {
        Self { _scratch: Some(scratch), ..self }
    }

    pub fn run(&mut self, request: Request) -> Result<Outcome> {
        self.run_each(&[request]).next().context(LOST)?
    }

    /// The outcome of each request, in order. Requests go in batches as outcomes are taken,
    /// so a few more may have been run than were asked for.
    pub fn run_each<'a>(
        &'a mut self,
        mut requests: &'a [Request],
    ) -> impl Iterator<Item = Result<Outcome>> + 'a {
        let mut ready = Vec::new().into_iter();
        std::iter::from_fn(move || {
            if ready.len() == 0 && !requests.is_empty() {
                match self.exchange(&requests[..requests.len().min(BATCH)]) {
                    Ok(outcomes) => ready = outcomes.into_iter(),
                    Err(error) => return Some(Err(error)),
                }
                requests = &requests[ready.len()..];
            }
            ready.next().map(|outcome| Ok(self.without_noise(outcome)))
        })
    }

    fn without_noise(&self, outcome: Outcome) -> Outcome {
        let Some(noise) = &self.noise else { return outcome };
        let lines = outcome.stderr.split_inclusive(|&byte| byte == b'\n');
        let stderr = lines.filter(|line| !noise.is_match(line)).flatten().copied().collect();
        Outcome { stderr, ..outcome }
    }

    fn exchange(&mut self, batch: &[Request]) -> Result<Vec<Outcome>> {
        if let Some(mut adapter) = self.adapter.take_if(|adapter| adapter.takes(&batch[0])) {
            let outcome = adapter.run(&batch[0], self);
            self.adapter = Some(adapter);
            return Ok(vec![outcome?]);
        }
        match self.joins_requests.then(|| joined::join(batch)).flatten() {
            Some(request) => {
                let outcome = self.supervise(&[request])?.pop().context(LOST)?;
                Ok(joined::split(outcome).into_iter().take(batch.len()).collect())
            }
            None => self.supervise(batch),
        }
    }

    fn supervise(&mut self, batch: &[Request]) -> Result<Vec<Outcome>> {
        protocol::send(&mut self.requests, batch).context(LOST)?;
        let outcomes = protocol::receive::<Outcomes>(&mut self.outcomes).context(LOST)?;
        let outcomes = outcomes.map_err(|error| anyhow!(error))?;
        let ending = outcomes.last().map(|outcome| &outcome.ending);
        self.has_runner = matches!(ending, Some(Ending::Replied(reply)) if *reply != Reply::Cold);
        Ok(outcomes)
    }
}
