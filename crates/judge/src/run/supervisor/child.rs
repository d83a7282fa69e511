//! One child and its pipes, from its start to its reply or its end.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::fd::AsFd;

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, poll};

use super::disk;
use super::launcher::Launcher;
use super::meter::Meter;
use super::pipes::{InputPipe, OutputPipe};
use super::stdin::FileTime;
use super::tree::ProcessTree;
use crate::run::protocol::{Action, Ending, Limit, Limits, Outcome, Reply, Request};

pub struct Child {
    tree: ProcessTree,
    meter: Meter,
    requests: InputPipe,
    stdout: OutputPipe,
    stderr: OutputPipe,
    replies: OutputPipe,
    /// When a cold run was given its standard input.
    filled: Option<FileTime>,
    /// Up to this many bytes, standard error is kept whole.
    whole_errors: u64,
}

impl Child {
    /// Starts a cold run, or else a runner.
    pub fn start(launcher: &Launcher, command: &[OsString], request: &Request) -> Result<Self> {
        let filled = Some(launcher.stdin.fill(&request.stdin)?);
        let (stdout, stdout_end) =
            if request.terminal { OutputPipe::terminal() } else { OutputPipe::new() }?;
        let (stderr, stderr_end) = OutputPipe::new()?;
        let streams = [launcher.stdin.descriptor(), stdout_end.as_fd(), stderr_end.as_fd()];
        if matches!(request.action, Action::Run(_)) {
            let (requests, replies) = Default::default();
            let tree = launcher.spawn(command, request, &streams)?;
            return Ok(Self {
                tree,
                meter: Meter::new(),
                requests,
                stdout,
                stderr,
                replies,
                filled,
                whole_errors: if request.keeps_errors { request.limits.output } else { 0 },
            });
        }
        let ((requests, requests_end), (replies, replies_end)) =
            (InputPipe::new()?, OutputPipe::new()?);
        let control = [requests_end.as_fd(), replies_end.as_fd()];
        let tree = launcher.spawn(command, request, &[&streams[..], &control].concat())?;
        Ok(Self {
            tree,
            meter: Meter::new(),
            requests,
            stdout,
            stderr,
            replies,
            filled: None,
            whole_errors: 0,
        })
    }

    pub fn ask(&mut self, verb: &str, payload: &[u8]) {
        self.meter.restart();
        self.requests.start([format!("{verb} {}\n", payload.len()).as_bytes(), payload].concat());
    }

    /// Waits until the child replies, ends, or passes a limit. Only a reply leaves it alive.
    pub fn watch(&mut self, launcher: &Launcher, limits: &Limits) -> Result<Outcome> {
        let mut ending = loop {
            if let Some(ending) = self.step(launcher, limits)? {
                break ending;
            }
        };
        let broken = match ending {
            Ending::Replied(_) => self.meter.check_after_reply(limits),
            _ => self
                .tree
                .end()
                .broken_limit(limits)
                .or_else(|| disk::is_over_limit(&[]).then_some(Limit::Files)),
        };
        while self.stdout.bytes.len() as u64 <= limits.output && self.stdout.read() {}
        // A runner's leftover child could write for ever, so this takes one pipeful.
        self.stderr.read();
        self.stderr.keep_ends(self.whole_errors);
        let too_much = (self.stdout.bytes.len() as u64 > limits.output).then_some(Limit::Output);
        if let Some(limit) = too_much.or(broken).filter(|_| !matches!(ending, Ending::Over(_))) {
            ending = Ending::Over(limit);
        }
        self.stdout.bytes.truncate(limits.output as usize);
        let read_stdin = self.filled.map_or(Ok(false), |at| launcher.stdin.was_read_since(at))?;
        let [stdout, stderr] =
            [&mut self.stdout, &mut self.stderr].map(|pipe| std::mem::take(&mut pipe.bytes));
        Ok(Outcome { ending, stdout, stderr, read_stdin, cpu: self.meter.cpu })
    }

    fn step(&mut self, launcher: &Launcher, limits: &Limits) -> Result<Option<Ending>> {
        let [hung_up, child_signal, requests, stdout, stderr, replies] = self.poll(launcher)?;
        if hung_up {
            bail!("caddie has gone");
        }
        if requests {
            self.requests.write();
        }
        if stderr && self.stderr.read() {
            self.stderr.keep_ends(self.whole_errors);
        }
        if stdout {
            self.stdout.read();
        }
        if replies
            && self.replies.read()
            && let Some(reply) = parse_reply(&self.replies.bytes)
        {
            self.replies.bytes.clear();
            let too_long = matches!(&reply, Reply::Text(text) if text.len() as u64 > limits.output);
            return Ok(Some(if too_long {
                Ending::Over(Limit::Output)
            } else {
                Ending::Replied(reply)
            }));
        }
        let returned = self.replies.bytes.len().saturating_sub(REPLY_HEADER);
        if self.stdout.bytes.len().max(returned) as u64 > limits.output {
            return Ok(Some(Ending::Over(Limit::Output)));
        }
        if child_signal {
            let _ = (&launcher.child_signals).read(&mut [0; 512])?;
            if let Some(ending) = self.tree.leader_ending() {
                return Ok(Some(ending));
            }
        }
        Ok(self.meter.check_if_due(limits, self.tree.collected_cpu()).map(Ending::Over))
    }

    /// Sleeps until the next measurement at most, and says which descriptors are ready.
    fn poll(&self, launcher: &Launcher) -> io::Result<[bool; 6]> {
        let caddie = io::stdin();
        let watched = [
            (Some(caddie.as_fd()), PollFlags::IN),
            (Some(launcher.child_signals.as_fd()), PollFlags::IN),
            (self.requests.waiting(), PollFlags::OUT),
            (self.stdout.descriptor(), PollFlags::IN),
            (self.stderr.descriptor(), PollFlags::IN),
            (self.replies.descriptor(), PollFlags::IN),
        ];
        let open = watched
            .iter()
            .filter_map(|&(descriptor, flags)| Some(PollFd::from_borrowed_fd(descriptor?, flags)));
        let mut open: Vec<PollFd> = open.collect();
        let timeout = self.meter.time_to_next_check().try_into().map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut open, Some(&timeout)))?;
        let mut results = open.iter().map(|polled| !polled.revents().is_empty());
        Ok(watched.map(|(descriptor, _)| descriptor.is_some() && results.next() == Some(true)))
    }
}

/// The most bytes that `KIND LENGTH\n` takes.
const REPLY_HEADER: usize = 32;

/// A runner's reply, once it is all there. Anything garbled counts as "run this cold".
fn parse_reply(bytes: &[u8]) -> Option<Reply> {
    let Some(line_end) = memchr::memchr(b'\n', bytes) else {
        return (bytes.len() > REPLY_HEADER).then_some(Reply::Cold);
    };
    let header = str::from_utf8(&bytes[..line_end]).ok().and_then(|line| line.split_once(' '));
    let Some((kind, Ok(length))) = header.map(|(kind, length)| (kind, length.parse::<usize>()))
    else {
        return Some(Reply::Cold);
    };
    Some(Reply::new(kind, bytes[line_end + 1..].get(..length)?))
}
