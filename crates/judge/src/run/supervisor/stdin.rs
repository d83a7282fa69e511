//! A child's standard input. It is a file, as after `< file`, so it can be mapped and rewound.

use std::fs::{File, FileTimes};
use std::io::{self, Seek};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::SystemTime;

pub struct StdinFile {
    content: File,
    /// The same file as a child has it: read-only, at the child's position.
    reader: File,
}

/// A time on the clock that files are stamped by, as seconds and nanoseconds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct FileTime(i64, i64);

impl StdinFile {
    pub fn new() -> io::Result<Self> {
        // A confined child may open this again as `/dev/stdin`.
        #[cfg(target_os = "linux")]
        let content =
            File::from(rustix::fs::memfd_create("stdin", rustix::fs::MemfdFlags::CLOEXEC)?);
        #[cfg(not(target_os = "linux"))]
        let content = tempfile::tempfile_in(".")?;
        content.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH))?;
        let reader = File::open(format!("/proc/self/fd/{}", content.as_raw_fd()));
        Ok(Self { reader: reader.or_else(|_| content.try_clone())?, content })
    }

    /// Makes `bytes` the whole file, and says when.
    pub fn fill(&self, bytes: &[u8]) -> io::Result<FileTime> {
        self.content.write_all_at(bytes, 0)?;
        self.content.set_len(bytes.len() as u64)?;
        (&self.reader).rewind()?;
        #[cfg(target_os = "linux")]
        let now = rustix::time::clock_gettime(rustix::time::ClockId::RealtimeCoarse);
        #[cfg(not(target_os = "linux"))]
        let now = rustix::time::clock_gettime(rustix::time::ClockId::Realtime);
        Ok(FileTime(now.tv_sec, now.tv_nsec))
    }

    /// Mapping the file or opening it again leaves the position alone, but marks it as accessed.
    /// So may the run before, if it read the file in the same tick of the clock.
    pub fn was_read_since(&self, filled: FileTime) -> io::Result<bool> {
        let file = self.content.metadata()?;
        let was_accessed = FileTime(file.atime(), file.atime_nsec()) >= filled;
        Ok(file.len() > 0 && (was_accessed || (&self.reader).stream_position()? > 0))
    }

    pub fn descriptor(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}
