//! Pipes that never block the supervisor.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{Mode, OFlags};
use rustix::{pty, termios};

/// How much of each end of standard error is kept. A compiler says the most at the start, and an
/// interpreter at the end.
const KEPT: usize = 4096;
const GAP: &[u8] = "\n…\n".as_bytes();

/// A pipe that is written as fast as the child reads it.
#[derive(Default)]
pub struct InputPipe {
    pipe: Option<PipeWriter>,
    bytes: Vec<u8>,
    sent: usize,
}

impl InputPipe {
    pub fn new() -> io::Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        Ok((Self { pipe: Some(writer), ..Self::default() }, reader))
    }

    pub fn start(&mut self, bytes: Vec<u8>) {
        (self.bytes, self.sent) = (bytes, 0);
        self.write();
    }

    pub fn write(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        match pipe.write(&self.bytes[self.sent..]) {
            Ok(written) => self.sent += written,
            Err(error) if is_transient(&error) => {}
            Err(_) => self.pipe = None,
        }
    }

    pub fn waiting(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().filter(|_| self.sent < self.bytes.len()).map(AsFd::as_fd)
    }
}

/// A pipe that is read as fast as the child writes it.
#[derive(Default)]
pub struct OutputPipe {
    pipe: Option<OwnedFd>,
    pub bytes: Vec<u8>,
}

impl OutputPipe {
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        Ok((Self::reading(reader.into())?, writer.into()))
    }

    /// A pseudo-terminal that changes no byte, or a pipe on a system that has none.
    pub fn terminal() -> io::Result<(Self, OwnedFd)> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let Ok(reader) = rustix::fs::open("/dev/ptmx", flags, Mode::empty()) else {
            return Self::new();
        };
        pty::grantpt(&reader)?;
        pty::unlockpt(&reader)?;
        let writer = rustix::fs::open(pty::ptsname(&reader, Vec::new())?, flags, Mode::empty())?;
        let mut modes = termios::tcgetattr(&writer)?;
        modes.make_raw();
        termios::tcsetattr(&writer, termios::OptionalActions::Now, &modes)?;
        Ok((Self::reading(reader)?, writer))
    }

    fn reading(pipe: OwnedFd) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self { pipe: Some(pipe), bytes: Vec::new() })
    }

    /// Takes up to a pipeful, and says whether there was anything.
    pub fn read(&mut self) -> bool {
        let Some(pipe) = &self.pipe else { return false };
        let mut buffer = [std::mem::MaybeUninit::uninit(); 1 << 16];
        match rustix::io::read(pipe, &mut buffer) {
            Ok((bytes, _)) if !bytes.is_empty() => {
                self.bytes.extend_from_slice(bytes);
                return true;
            }
            Err(error) if is_transient(&error.into()) => {}
            _ => self.pipe = None,
        }
        false
    }

    /// Drops the middle, once there are more than `most` bytes and than both ends.
    pub fn keep_ends(&mut self, most: u64) {
        if self.bytes.len() > (2 * KEPT + GAP.len()).max(most as usize) {
            self.bytes.splice(KEPT..self.bytes.len() - KEPT, GAP.iter().copied());
        }
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
