//! Measures what a run has written.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::run::protocol::{FILE_COUNT_LIMIT, WRITE_LIMIT};

/// Whether there is too much in the working folder, together with the deleted files that the
/// processes with these `/proc` folders still hold open.
pub fn is_over_limit(processes: &[PathBuf]) -> bool {
    let (mut count, mut bytes) = (0, 0u64);
    let mut is_over_with = |file: &Metadata| {
        (count, bytes) = (count + 1, bytes.saturating_add(file.len().max(file.blocks() * 512)));
        count > FILE_COUNT_LIMIT || bytes > WRITE_LIMIT
    };
    let mut folders = vec![PathBuf::from(".")];
    while let Some(folder) = folders.pop() {
        let entries = match fs::read_dir(folder) {
            // A path this long could hide any amount.
            Err(error) if error.kind() == ErrorKind::InvalidFilename => return true,
            entries => entries.into_iter().flatten().flatten(),
        };
        for entry in entries {
            let Ok(file) = entry.metadata() else { continue };
            if is_over_with(&file) {
                return true;
            }
            folders.extend(file.is_dir().then(|| entry.path()));
        }
    }
    let open = processes.iter().flat_map(|process| fs::read_dir(process.join("fd"))).flatten();
    let open = open.flatten().flat_map(|link| fs::metadata(link.path()));
    let mut deleted: Vec<_> = open.filter(|file| file.is_file() && file.nlink() == 0).collect();
    // Standard input is such a file too, but it is not on this disk.
    let disk = fs::metadata(".").map(|folder| folder.dev()).ok();
    deleted.retain(|file| Some(file.dev()) == disk);
    deleted.sort_by_key(Metadata::ino);
    deleted.dedup_by_key(|file| file.ino());
    deleted.iter().any(is_over_with)
}
