//! A contest's folder as a server last read it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use caddie_judge::entry::Entry;
use caddie_lang::files;
use caddie_lang::table::Languages;

use super::store::Store;
use crate::contest::board::BoardEntry;
use crate::contest::folder::Contest;
use crate::contest::schedule::Moment;
use crate::contest::standing::Standing;

pub struct Snapshot {
    pub contest: Arc<Contest>,
    /// The entries in the folder, by their numbers in the store.
    pub entries: HashMap<i64, Entry>,
}

/// A contest whose challenges can all be read. Other folders in it are left out, with a warning.
pub fn open_contest(root: &Path, languages: &Languages, warn: &dyn Fn(&str)) -> Result<Contest> {
    let mut contest = Contest::open(root, languages)?;
    for problem in contest.problems.extract_if(.., |problem| problem.challenge.is_err()) {
        match problem.challenge {
            Err(error) if problem.is_defined => bail!(error),
            Err(error) => warn(&format!("{error:#}")),
            Ok(_) => {}
        }
    }
    ensure!(
        !contest.problems.is_empty(),
        "{} holds no challenge\n  add an empty folder named bricks, or one from `caddie new`",
        files::name(root)
    );
    Ok(contest)
}

impl Snapshot {
    /// Reads the folder, and makes the store's list of its entries match it.
    pub fn read(
        root: &Path,
        languages: &Languages,
        store: &Store,
        warn: &dyn Fn(&str),
    ) -> Result<Self> {
        let contest = open_contest(root, languages, warn)?;
        let change = store.connection.unchecked_transaction()?;
        // A write comes first, so that the transaction waits for the lock instead of failing later.
        change.execute("UPDATE contest SET url = url", [])?;
        let mut stored = store.select("file IS NOT NULL", [])?;
        let mut entries = HashMap::new();
        for problem in &contest.problems {
            problem.warnings.iter().for_each(|warning| warn(warning));
            for standing in contest.standings(problem, languages) {
                if let Some(Err(error)) = &standing.report {
                    warn(&format!("{error:#}"));
                    continue;
                }
                let mark = BoardEntry::of(&problem.title(), &standing);
                let file = String::from_utf8_lossy(&standing.label()).into_owned();
                let Standing { mut entry, language, .. } = standing;
                entry.settings.language = language;
                let old = stored.iter().position(|row| {
                    (&row.challenge, row.file.as_ref()) == (&mark.challenge, Some(&file))
                        && store.entry(row.id).is_ok_and(|old| is_same(&old, &entry))
                });
                let id = match old {
                    Some(index) => stored.swap_remove(index).id,
                    None => {
                        let saved = Moment::from(entry.path.metadata()?.modified()?);
                        store.add(&entry, &mark, Some(&file), saved.min(Moment::now()))?
                    }
                };
                entries.insert(id, entry);
            }
        }
        for gone in stored {
            change.execute("DELETE FROM submissions WHERE id = ?", [gone.id])?;
        }
        change.commit()?;
        Ok(Self { contest: contest.into(), entries })
    }
}

fn is_same(a: &Entry, b: &Entry) -> bool {
    a.source == b.source && toml::to_string(&a.settings) == toml::to_string(&b.settings)
}
