//! Reads and writes the store's submissions.

use anyhow::{Context, Result, ensure};
use caddie_judge::entry::Entry;
use rusqlite::{OptionalExtension, Params};
use serde::Serialize;

use super::store::Store;
use crate::contest::board::BoardEntry;
use crate::contest::feedback::Feedback;
use crate::contest::schedule::Moment;

const ACCEPTED: &str = "accepted";
/// Stands for the verdict where caddie itself failed.
pub const NOT_JUDGED: &str = "not-judged";

/// All that is stored of a submission, but for its code and its feedback.
#[derive(Serialize)]
pub struct Submission {
    pub id: i64,
    pub challenge: String,
    pub author: String,
    pub file: Option<String>,
    pub language: String,
    pub bytes: usize,
    pub chars: usize,
    pub time: Moment,
    /// While a submission waits to be judged again, it keeps the verdict that it had.
    pub verdict: Option<String>,
    pub reason: Option<String>,
    pub waiting: bool,
    pub disqualified: bool,
    #[serde(skip)]
    pub mark: BoardEntry,
}

impl Submission {
    pub fn is_ranked(&self) -> bool {
        self.verdict.as_deref() == Some(ACCEPTED) && !self.disqualified
    }

    /// Its verdict in words, or what stands in for one.
    pub fn state(&self) -> String {
        match &self.verdict {
            _ if self.disqualified => "disqualified".into(),
            Some(verdict) => verdict.replace('-', " "),
            None => "waiting".into(),
        }
    }
}

/// What came of judging a submission.
pub struct Judgement {
    pub verdict: &'static str,
    pub reason: Option<String>,
    pub mark: BoardEntry,
    pub feedback: Feedback,
}

fn missing(id: i64) -> String {
    format!("there is no submission {id}\n  `caddie host list` shows them")
}

impl Store {
    /// Stores an entry, waiting to be judged, and gives its number.
    pub(super) fn add(
        &self,
        entry: &Entry,
        mark: &BoardEntry,
        file: Option<&str>,
        time: Moment,
    ) -> Result<i64> {
        let author = if mark.is_anonymous { "" } else { &mark.author };
        let json = serde_json::to_string(mark)?;
        let settings = toml::to_string(&entry.settings)?;
        self.connection.execute(
            "INSERT INTO submissions (challenge, author, file, time, mark, settings, source)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
            (&mark.challenge, author, file, time.0, json, settings, &entry.source),
        )?;
        Ok(self.connection.last_insert_rowid())
    }

    /// `asked` is what `waiting` was when the judging began. If it has grown, another is due.
    pub(super) fn record(&self, id: i64, asked: i64, judgement: &Judgement) -> Result<()> {
        let Judgement { verdict, reason, mark, feedback } = judgement;
        let mark = serde_json::to_string(mark)?;
        let feedback = postcard::to_stdvec(feedback)?;
        self.connection.execute(
            "UPDATE submissions SET waiting = waiting - ?, verdict = ?, reason = ?, mark = ?,
             feedback = ? WHERE id = ?",
            (asked, verdict, reason, mark, feedback, id),
        )?;
        Ok(())
    }

    /// `condition` is always a literal of this module's: users' text goes in `values`.
    pub(super) fn select(
        &self,
        condition: &'static str,
        values: impl Params,
    ) -> Result<Vec<Submission>> {
        let mut query = self.connection.prepare(&format!(
            "SELECT id, author, file, time, verdict, reason, waiting, disqualified, mark
             FROM submissions WHERE {condition}"
        ))?;
        let rows = query.query_and_then(values, |row| {
            let id = row.get(0)?;
            let time = Moment(row.get(3)?);
            let mark = serde_json::from_str(row.get_ref(8)?.as_str()?)?;
            let mark = BoardEntry { submitted: Some((time, id)), ..mark };
            Ok(Submission {
                id,
                challenge: mark.challenge.clone(),
                author: row.get(1)?,
                file: row.get(2)?,
                language: mark.language.clone(),
                bytes: mark.bytes,
                chars: mark.chars,
                time,
                verdict: row.get(4)?,
                reason: row.get(5)?,
                waiting: row.get(6)?,
                disqualified: row.get(7)?,
                mark,
            })
        })?;
        rows.collect()
    }

    pub fn all(&self) -> Result<Vec<Submission>> {
        self.select("TRUE ORDER BY id", [])
    }

    pub fn submission(&self, id: i64) -> Result<Option<Submission>> {
        Ok(self.select("id = ?", [id])?.pop())
    }

    /// An author's latest submissions, the newest first.
    pub fn history(
        &self,
        author: &str,
        challenge: Option<&str>,
        most: u32,
    ) -> Result<Vec<Submission>> {
        let condition =
            "author = ? AND challenge = coalesce(?, challenge) ORDER BY id DESC LIMIT ?";
        self.select(condition, (author, challenge, most))
    }

    /// The accepted entries that are not disqualified.
    pub(super) fn marks(&self) -> Result<Vec<BoardEntry>> {
        let ranked = self.select("verdict = ? AND NOT disqualified", [ACCEPTED])?;
        Ok(ranked.into_iter().map(|submission| submission.mark).collect())
    }

    pub fn entry(&self, id: i64) -> Result<Entry> {
        let query = "SELECT source, settings FROM submissions WHERE id = ?";
        let row = self.connection.query_row(query, [id], |row| row.try_into()).optional()?;
        let (source, settings): (_, String) = row.with_context(|| missing(id))?;
        let path = format!("submission {id}").into();
        let settings = toml::from_str(&settings)?;
        Ok(Entry { path, source, settings, ..Entry::default() })
    }

    /// There is none before a verdict, or if another version of caddie wrote it.
    pub fn feedback(&self, id: i64) -> Result<Option<Feedback>> {
        let query = "SELECT feedback FROM submissions WHERE id = ? AND feedback IS NOT NULL";
        let stored: Option<Vec<u8>> =
            self.connection.query_row(query, [id], |row| row.get(0)).optional()?;
        Ok(stored.and_then(|bytes| postcard::from_bytes(&bytes).ok()))
    }

    pub fn set_disqualified(&self, id: i64, is_disqualified: bool) -> Result<()> {
        let change = "UPDATE submissions SET disqualified = ? WHERE id = ?";
        let changed = self.connection.execute(change, (is_disqualified, id))?;
        ensure!(changed > 0, missing(id));
        Ok(())
    }

    /// Queues the submissions to one challenge or to all, and gives their number.
    pub fn rejudge(&mut self, challenge: Option<&str>) -> Result<usize> {
        let change = self.connection.transaction()?;
        change.execute("UPDATE contest SET rejudgings = rejudgings + 1", [])?;
        let queue = "UPDATE submissions SET waiting = waiting + 1
                     WHERE challenge = coalesce(?, challenge)";
        let queued = change.execute(queue, [challenge])?;
        change.commit()?;
        Ok(queued)
    }

    /// A number that changes whenever [`Self::marks`] does.
    pub(super) fn board_changes(&self) -> Result<i64> {
        Ok(self.connection.query_row("SELECT board_changes FROM contest", [], |row| row.get(0))?)
    }

    pub(super) fn rejudgings(&self) -> Result<i64> {
        Ok(self.connection.query_row("SELECT rejudgings FROM contest", [], |row| row.get(0))?)
    }
}
