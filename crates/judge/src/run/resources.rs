//! Tells a machine that lacks disk space or file descriptors from a source that fails.

use std::path::Path;

use anyhow::{Result, ensure};
use caddie_lang::files::MIB;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::protocol::{Ending, Outcome, WRITE_LIMIT};

/// The largest file that a run may write.
pub const FILE_SIZE_LIMIT: u64 = 256 * MIB;

/// With less room than this, any run may have lost what it wrote without saying so.
const LEAST_BYTES: u64 = 256 << 10;
const LEAST_FILES: u64 = 16;

/// With fewer descriptors, some runtimes cannot start. With more, a runtime that closes every
/// possible one for each new process gets slow.
const LEAST_DESCRIPTORS: u64 = 64;
const MOST_DESCRIPTORS: u64 = 1 << 16;

/// Raises the soft limit on open files, and gives the limit that then holds.
pub fn raise_descriptor_limit() -> Result<u64> {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let [soft, hard] = [current, maximum].map(|limit| limit.unwrap_or(u64::MAX));
    let wanted = hard.min(MOST_DESCRIPTORS).max(soft);
    let raised = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    let limit = raised.map_or(soft, |()| wanted);
    ensure!(
        limit >= LEAST_DESCRIPTORS,
        "only {limit} files may be open at once, and judging needs {LEAST_DESCRIPTORS}\n  raise `ulimit -n`"
    );
    Ok(limit)
}

/// How many more bytes a run can write in `folder`, if that is less than its limits promise.
pub fn scarce_room(folder: &Path) -> Option<u64> {
    // A file system with no fixed size gives zeros for its totals.
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0);
    let free = disk.map(|disk| match disk.f_files > 0 && disk.f_favail < LEAST_FILES {
        true => 0,
        false => disk.f_bavail.saturating_mul(disk.f_frsize),
    });
    let largest_file = getrlimit(Resource::Fsize).maximum.filter(|&most| most < FILE_SIZE_LIMIT);
    free.filter(|&free| free < WRITE_LIMIT).into_iter().chain(largest_file).min()
}

/// An error if a run in the working folder may have lacked room on the disk.
///
/// A compiler removes its files when it fails, so the disk need not be full afterwards. Its
/// complaint counts too, but only where room is scarce, since an entry can print anything.
pub fn require_room(run: &Outcome) -> Result<()> {
    let Some(room) = scarce_room(Path::new(".")) else { return Ok(()) };
    // A write through a mapping raises SIGBUS on a full disk.
    let complaint = regex::bytes::regex!(
        r"(?i-u)no space left|ENOSPC|disk (is )?full|bus error|file size limit|file too large"
    );
    let has_complained = matches!(run.ending, Ending::Signalled(libc::SIGBUS | libc::SIGXFSZ))
        || complaint.is_match(&run.stderr)
        || complaint.is_match(&run.stdout);
    ensure!(
        room >= LEAST_BYTES && !has_complained,
        "no space is left to run it: the temporary folder takes only {} KiB more\n  \
         free some space, or set TMPDIR to a folder that has more",
        room >> 10
    );
    Ok(())
}
