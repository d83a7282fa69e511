//! The temporary folder for builds and scratch space, which goes even if caddie is killed.

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

pub struct Workspace {
    pub root: PathBuf,
    /// Runs [`tidy`].
    cleaner: Child,
}

impl Workspace {
    pub fn new() -> Result<Self> {
        let private = fs::Permissions::from_mode(0o700);
        let root = tempfile::Builder::new().prefix("caddie-").permissions(private).tempdir();
        let root =
            root.context("cannot make a temporary folder; set TMPDIR to one that can be written")?;
        let mut cleaner = own_program()?;
        cleaner
            .arg("tidy")
            .arg(root.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .process_group(0);
        let cleaner = cleaner.spawn().context("cannot start a second caddie process")?;
        Ok(Self { root: fs::canonicalize(root.keep())?, cleaner })
    }

    /// A new folder, which is removed when it is dropped.
    pub fn folder(&self) -> Result<TempDir> {
        tempfile::Builder::new()
            .prefix("")
            .tempdir_in(&self.root)
            .context("cannot make a temporary folder")
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // Waiting closes the cleaner's standard input.
        let _ = self.cleaner.wait();
    }
}

/// A command that runs this same program, even if its file has been replaced since.
pub fn own_program() -> io::Result<Command> {
    let running = Path::new("/proc/self/exe");
    let mut command =
        Command::new(if running.exists() { running.into() } else { std::env::current_exe()? });
    command.arg0("caddie").arg("--internal").stderr(Stdio::null());
    Ok(command)
}

/// Waits for standard input to close, which means that caddie has gone, and removes `root`.
pub fn tidy(root: &Path) -> Result<()> {
    let is_workspace =
        root.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"caddie-"));
    anyhow::ensure!(
        is_workspace && root.starts_with(std::path::absolute(std::env::temp_dir())?),
        "not a workspace"
    );
    io::copy(&mut io::stdin(), &mut io::sink())?;
    // After Ctrl-C, submissions may write for a moment more.
    for _ in 0..50 {
        if remove(root) {
            break;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

/// Removes a file or a folder, whatever modes a submission left, and says whether it is gone.
pub fn remove(path: &Path) -> bool {
    if fs::remove_file(path).is_ok() || fs::remove_dir_all(path).is_ok() {
        return true;
    }
    let mut folders = vec![path.to_owned()];
    while let Some(folder) = folders.pop() {
        if folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            let _ = fs::set_permissions(&folder, fs::Permissions::from_mode(0o700));
            folders.extend(
                fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path()),
            );
        }
    }
    fs::remove_dir_all(path).is_ok() || path.symlink_metadata().is_err()
}
