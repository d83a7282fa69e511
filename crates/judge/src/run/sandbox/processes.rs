//! Keeps other processes out of sight, even for a runtime that reads `/proc`.
//!
//! Anyone may read `/proc/PID/cmdline`, and a rival's holds the case that it is running. So no rule
//! ever names `/proc` or another process's folder. A run may have its own folder, by a rule that it
//! adds as it starts, since only then does that folder exist.

use std::ffi::{CString, OsString};
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

const PROC: &str = "/proc";

/// What a language asks to read, in two parts.
#[derive(Default)]
pub struct Readable {
    /// The paths that belong to no process.
    pub shared: Vec<PathBuf>,
    /// The paths below `/proc/self`.
    pub own: Vec<CString>,
}

impl Readable {
    pub fn new(wanted: &[OsString]) -> Self {
        let mut readable = Self::default();
        for path in wanted.iter().flat_map(fs::canonicalize) {
            if path == Path::new(PROC) {
                let entries = fs::read_dir(path).into_iter().flatten().flatten();
                entries
                    .flat_map(|entry| entry.path().canonicalize())
                    .for_each(|path| readable.add(path));
            } else {
                readable.add(path);
            }
        }
        readable
    }

    /// `path` holds no link, so `/proc/self` has become this process's number in it.
    fn add(&mut self, path: PathBuf) {
        let mut below = path.strip_prefix(PROC).unwrap_or(Path::new("")).iter();
        match below.next().and_then(|name| name.to_str()?.parse::<u32>().ok()) {
            None => self.shared.push(path),
            Some(process) if process == std::process::id() => {
                let own = Path::new(PROC).join("self").join(below.as_path());
                self.own.extend(CString::new(own.into_os_string().into_vec()));
            }
            Some(_) => {}
        }
    }
}
