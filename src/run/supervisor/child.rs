//! One child and its pipes, from its start to its reply or its end.

use std::ffi::OsString;
use std::io::{self, PipeReader, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::Resource;

use super::Nursery;
use super::family::Family;
use super::meter::Meter;
use super::pipes::{Feed, Tap};
use crate::files::MIB;
use crate::run::protocol::{Ending, Limit, Limits, Outcome, Reply, Request};
use crate::run::sys::{CStrings, Launch};

const FILE_SIZE_LIMIT: u64 = 256 * MIB;
/// Memory is measured, not capped, because runtimes reserve far more than they use. This
/// much above the limit, a cap protects the machine in case measuring falls behind.
const MEMORY_BACKSTOP: u64 = 4096 * MIB;

pub struct Child {
    family: Family,
    meter: Meter,
    /// Standard input, or a runner's requests.
    feed: Feed,
    stdout: Tap,
    stderr: Tap,
    replies: Tap,
    /// Our own reading end of a cold run's standard input, and how much was meant for it.
    stdin: Option<(PipeReader, usize)>,
}

impl Child {
    pub fn cold(nursery: &Nursery, command: &[OsString], request: &Request) -> Result<Self> {
        let (stdin, writer) = io::pipe()?;
        // Input that fits the pipe is all there before the first read, as with a file.
        let mut feed = Feed::new(writer, true)?;
        feed.start(request.stdin.clone());
        let mut child = Self::spawn(nursery, command, &request.limits, feed, stdin.as_fd(), &[])?;
        child.stdin = Some((stdin, request.stdin.len()));
        Ok(child)
    }

    pub fn runner(nursery: &Nursery, command: &[OsString], request: &Request) -> Result<Self> {
        let (requests, writer) = io::pipe()?;
        let (replies, replies_end) = Tap::new()?;
        let (stdin, control) =
            (nursery.runner_stdin.as_fd(), [requests.as_fd(), replies_end.as_fd()]);
        fill(nursery, &request.stdin)?;
        let child = Self::spawn(
            nursery,
            command,
            &request.limits,
            Feed::new(writer, false)?,
            stdin,
            &control,
        )?;
        Ok(Self { replies, ..child })
    }

    fn spawn(
        nursery: &Nursery,
        command: &[OsString],
        limits: &Limits,
        feed: Feed,
        stdin: BorrowedFd,
        control: &[BorrowedFd],
    ) -> Result<Self> {
        let ((stdout, stdout_end), (stderr, stderr_end)) = (Tap::new()?, Tap::new()?);
        let launch = Launch {
            command: &CStrings::new(command)?,
            environment: &nursery.environment,
            descriptors: &[&[stdin, stdout_end.as_fd(), stderr_end.as_fd()], control].concat(),
            resource_limits: &[
                (Resource::Core, 0),
                (Resource::Fsize, FILE_SIZE_LIMIT),
                (Resource::Data, limits.memory.saturating_add(MEMORY_BACKSTOP)),
            ],
            ruleset: nursery.ruleset.as_ref().map(AsFd::as_fd),
        };
        let name = || command.first().map(|path| path.display().to_string()).unwrap_or_default();
        let family =
            Family::new(launch.spawn().with_context(|| format!("cannot start {}", name()))?);
        Ok(Self {
            family,
            meter: Meter::new(),
            feed,
            stdout,
            stderr,
            replies: Tap::default(),
            stdin: None,
        })
    }

    pub fn ask(
        &mut self,
        nursery: &Nursery,
        verb: &str,
        payload: &[u8],
        stdin: &[u8],
    ) -> Result<()> {
        fill(nursery, stdin)?;
        self.meter.restart();
        self.feed.start([format!("{verb} {}\n", payload.len()).as_bytes(), payload].concat());
        Ok(())
    }

    /// Waits until the child replies, ends, or passes a limit. Only a reply leaves it alive.
    pub fn watch(&mut self, nursery: &Nursery, limits: &Limits) -> Result<Outcome> {
        let mut ending = loop {
            if let Some(ending) = self.step(nursery, limits)? {
                break ending;
            }
        };
        let broken = match ending {
            Ending::Replied(_) => self.meter.check_after_reply(limits),
            _ => self.family.end().broken_limit(limits),
        };
        while self.stdout.bytes.len() as u64 <= limits.output && self.stdout.read() {}
        // A runner's leftover child could write for ever, so this takes one pipeful.
        self.stderr.read();
        self.stderr.keep_tail();
        let too_much = (self.stdout.bytes.len() as u64 > limits.output).then_some(Limit::Output);
        if let Some(limit) = too_much.or(broken).filter(|_| !matches!(ending, Ending::Over(_))) {
            ending = Ending::Over(limit);
        }
        self.stdout.bytes.truncate(limits.output as usize);
        let read_stdin = self.stdin.as_ref().is_some_and(|(pipe, length)| {
            let in_pipe = rustix::io::ioctl_fionread(pipe).unwrap_or(0) as usize;
            in_pipe + self.feed.unsent() < *length
        });
        let [stdout, stderr] =
            [&mut self.stdout, &mut self.stderr].map(|tap| std::mem::take(&mut tap.bytes));
        Ok(Outcome { ending, stdout, stderr, read_stdin })
    }

    fn step(&mut self, nursery: &Nursery, limits: &Limits) -> Result<Option<Ending>> {
        let [hung_up, child_signal, feed, stdout, stderr, replies] = self.poll(nursery)?;
        if hung_up {
            bail!("caddie has gone");
        }
        if feed {
            self.feed.write();
        }
        if stderr && self.stderr.read() {
            self.stderr.keep_tail();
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
            let _ = (&nursery.child_signals).read(&mut [0; 512])?;
            if let Some(ending) = self.family.leader_ending() {
                return Ok(Some(ending));
            }
        }
        Ok(self.meter.check_if_due(limits, self.family.spent().cpu).map(Ending::Over))
    }

    /// Sleeps until the next measurement at most, and says which descriptors are ready.
    fn poll(&self, nursery: &Nursery) -> io::Result<[bool; 6]> {
        let caddie = io::stdin();
        let watched = [
            (Some(caddie.as_fd()), PollFlags::IN),
            (Some(nursery.child_signals.as_fd()), PollFlags::IN),
            (self.feed.waiting(), PollFlags::OUT),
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

/// Makes `bytes` the whole of a runner's standard input.
fn fill(nursery: &Nursery, bytes: &[u8]) -> io::Result<()> {
    let mut file = &nursery.runner_stdin;
    file.write_all_at(bytes, 0)?;
    file.set_len(bytes.len() as u64)?;
    file.rewind()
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
    let payload = bytes[line_end + 1..].get(..length)?;
    Some(match kind {
        "exit" => String::from_utf8_lossy(payload).parse().map_or(Reply::Cold, Reply::Exit),
        "text" => Reply::Text(payload.into()),
        "other" => Reply::Other(payload.into()),
        "threw" => Reply::Threw,
        _ => Reply::Cold,
    })
}
