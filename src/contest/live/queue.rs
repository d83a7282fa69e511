//! Chooses what to judge next, so that no entrant can starve the others.
//!
//! An entrant has one judge at a time, and a free judge goes to whoever has had the least judging
//! time. The entries in the folder count as one entrant.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::Result;

use super::store::Store;
use super::submissions::NOT_JUDGED;
use crate::contest::schedule::Moment;

#[derive(Default)]
pub struct Queue {
    running: HashSet<String>,
    used: HashMap<String, Duration>,
}

pub struct Turn {
    pub id: i64,
    /// The submission's `waiting` when it was taken.
    pub asked: i64,
    /// Whether no other entrant is waiting or being judged.
    pub is_alone: bool,
    owner: String,
}

impl Queue {
    pub fn take(&mut self, store: &Store) -> Result<Option<Turn>> {
        let mut query = store.connection.prepare(
            "SELECT id, waiting, iif(file IS NULL, author, ''), verdict IS NOT NULL
             FROM submissions WHERE waiting > 0",
        )?;
        let rows = query.query_map([], |row| row.try_into())?;
        let waiting: Vec<(i64, i64, String, bool)> = rows.collect::<Result<_, _>>()?;
        let free = waiting.iter().filter(|(_, _, owner, _)| !self.running.contains(owner));
        // Someone is watching a new submission, so it goes before any that is judged again.
        let next = free.min_by_key(|(id, _, owner, is_old)| (is_old, self.used.get(owner), id));
        Ok(next.map(|(id, asked, owner, _)| {
            self.running.insert(owner.clone());
            let is_alone = waiting.iter().all(|other| other.2 == *owner);
            Turn { id: *id, asked: *asked, is_alone, owner: owner.clone() }
        }))
    }

    pub fn finish(&mut self, turn: Turn, took: Duration) {
        self.running.remove(&turn.owner);
        *self.used.entry(turn.owner).or_default() += took;
    }
}

/// How many submissions an entrant made in the last minute, how many of theirs have no verdict
/// yet, and how many of anyone's.
pub fn load(store: &Store, author: &str, now: Moment) -> Result<(u32, u32, u32)> {
    let query = "SELECT
        (SELECT count(*) FROM submissions WHERE author = ?1 AND file IS NULL AND time > ?2),
        count(*) FILTER (WHERE author = ?1),
        count(*)
        FROM submissions WHERE waiting > 0 AND verdict IS NULL AND file IS NULL";
    Ok(store.connection.query_row(query, (author, now.0 - 60_000), |row| row.try_into())?)
}

/// Queues what a new server should look at again: the folder's entries, and its own failures.
pub fn restart(store: &Store) -> Result<()> {
    let change = "UPDATE submissions SET waiting = 1 WHERE file IS NOT NULL OR verdict = ?";
    store.connection.execute(change, [NOT_JUDGED])?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contest::board::Mark;
    use caddie_judge::entry::Entry;

    #[test]
    fn an_entrant_has_one_judge_and_yields_to_those_who_used_less() {
        let root = tempfile::tempdir().unwrap();
        let (store, mut queue) = (Store::create(root.path()).unwrap(), Queue::default());
        let submit = |author: &str| {
            let mark = Mark { author: author.into(), ..Mark::default() };
            store.add(&Entry::default(), &mark, None, Moment(0)).unwrap()
        };
        let [slow, _] = ["slow", "slow"].map(submit);
        let first = queue.take(&store).unwrap().unwrap();
        assert!(first.id == slow && first.is_alone && queue.take(&store).unwrap().is_none());

        let quick = submit("quick");
        queue.finish(first, Duration::from_secs(9));
        assert_eq!(queue.take(&store).unwrap().unwrap().id, quick);
    }
}
