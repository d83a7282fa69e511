//! The SQLite file that holds a contest's invitations and submissions.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use caddie_lang::files;
use rusqlite::{Connection, TransactionBehavior};

/// Hidden, so that it is taken for neither a challenge nor an entry.
const FOLDER: &str = ".caddie";
const FILE: &str = "contest.db";

/// Each takes the store from the version that is its index to the next.
const MIGRATIONS: [&str; 2] = [include_str!("schema-1.sql"), include_str!("schema-2.sql")];

pub struct Store {
    pub(super) connection: Connection,
    folder: PathBuf,
}

impl Store {
    /// The store of the contest in `root`, which is made if it is not there.
    pub fn create(root: &Path) -> Result<Self> {
        let folder = root.join(FOLDER);
        let open = || {
            DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
            let mut connection = Connection::open(folder.join(FILE))?;
            connection.busy_timeout(Duration::from_secs(10))?;
            // Readers do not wait for a writer, and a commit is on the disk when it returns.
            connection.pragma_update(None, "journal_mode", "wal")?;
            connection.pragma_update(None, "synchronous", "full")?;
            migrate(&mut connection)?;
            anyhow::Ok(connection)
        };
        let connection =
            open().with_context(|| format!("cannot open {}", files::name(&folder.join(FILE))))?;
        Ok(Self { connection, folder })
    }

    /// Like [`Self::create`], but an error if there is none yet.
    pub fn open(root: &Path) -> Result<Self> {
        ensure!(
            root.join(FOLDER).join(FILE).exists(),
            "{} has no invitations or submissions yet\n  start with `caddie serve` or `caddie invite`",
            files::name(root)
        );
        Self::create(root)
    }

    /// Keeps a second server from this store, until the file is closed or its process ends.
    pub(super) fn reserve(&self) -> Result<File> {
        let lock = File::create(self.folder.join("server.lock"))?;
        let root = files::name(self.folder.parent().unwrap_or(&self.folder));
        lock.try_lock().ok().with_context(|| format!("another caddie is serving {root}"))?;
        Ok(lock)
    }

    /// A number that changes when another connection has written.
    pub(super) fn data_version(&self) -> Result<i64> {
        Ok(self.connection.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Where the server last listened.
    pub fn url(&self) -> Result<Option<String>> {
        Ok(self.connection.query_row("SELECT url FROM contest", [], |row| row.get(0))?)
    }

    pub fn set_url(&self, url: &str) -> Result<()> {
        self.connection.execute("UPDATE contest SET url = ?", [url])?;
        Ok(())
    }

    /// Writes a whole and consistent copy, also while a server runs.
    pub fn back_up(&self, copy: &Path) -> Result<()> {
        let shown = files::name(copy);
        ensure!(
            copy.symlink_metadata().is_err(),
            "{shown} already exists\n  caddie does not overwrite: name a new file"
        );
        let copy = std::path::absolute(copy)?;
        let write = || {
            // Only its owner can read a temporary file, as is right for everyone's code.
            let draft = tempfile::NamedTempFile::new_in(copy.parent().unwrap_or(&copy))?;
            let path = draft.path().to_str().context("its path is not UTF-8")?;
            self.connection.execute("VACUUM INTO ?", [path])?;
            anyhow::Ok(draft.persist_noclobber(&copy)?.sync_all()?)
        };
        write().with_context(|| format!("cannot write {shown}"))
    }
}

fn migrate(connection: &mut Connection) -> Result<()> {
    let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version: u32 = change.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let pending = MIGRATIONS.get(version as usize..).with_context(|| {
        let known = MIGRATIONS.len();
        format!(
            "this caddie reads version {known}, not version {version}\n  a newer caddie may read it"
        )
    })?;
    for (migration, reached) in pending.iter().zip(version + 1..) {
        change.execute_batch(migration)?;
        change.pragma_update(None, "user_version", reached)?;
    }
    Ok(change.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_store_from_a_newer_caddie_is_refused() {
        let root = tempfile::tempdir().unwrap();
        let store = Store::create(root.path()).unwrap();
        store.connection.pragma_update(None, "user_version", 99).unwrap();
        let error = Store::open(root.path()).err().unwrap();
        assert!(format!("{error:#}").contains("not version 99"), "{error:#}");
    }
}
