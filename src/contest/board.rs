//! The board that entrants see: each author's best, the totals, and how the records fell.

use std::collections::{BTreeMap, HashSet};

use caddie_judge::entry::Metric;
use serde::{Deserialize, Serialize};

use super::schedule::Moment;
use super::standing::Standing;

/// What a board shows of one entry. It holds none of the entry's code.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BoardEntry {
    pub challenge: String,
    /// The file's name stands in for an author who is not known.
    pub author: String,
    pub is_anonymous: bool,
    pub language: String,
    pub title: String,
    /// Only those that are free.
    pub flags: Option<String>,
    pub bytes: usize,
    pub chars: usize,
    /// A bonus or a penalty.
    pub adjustment: f64,
    pub votes: i64,
    pub remarks: Vec<String>,
    /// When it was submitted, and under which number. A folder that is only scored has neither.
    #[serde(skip)]
    pub submitted: Option<(Moment, i64)>,
}

impl BoardEntry {
    pub fn of(challenge: &str, standing: &Standing) -> Self {
        let Standing { entry, count, terms, .. } = standing;
        let author = entry.settings.author.clone();
        let encoding = count
            .as_ref()
            .map(|count| count.encoding)
            .filter(|encoding| *encoding != Default::default());
        let encoding = encoding.map(|encoding| format!("counted in {encoding}"));
        Self {
            challenge: challenge.into(),
            is_anonymous: author.is_none(),
            author: author.unwrap_or_else(|| String::from_utf8_lossy(&standing.label()).into()),
            language: standing.language.clone().unwrap_or_default(),
            title: standing.title.clone(),
            flags: entry.settings.flags_line().filter(|_| terms.counted_flags.is_empty()),
            bytes: count.as_ref().map_or(0, |count| count.bytes),
            chars: count.as_ref().map_or(0, |count| count.chars),
            adjustment: terms.adjustment,
            votes: entry.settings.votes.unwrap_or(0),
            remarks: (encoding.into_iter().chain(standing.remarks()))
                .chain(terms.lines_without_code())
                .collect(),
            submitted: None,
        }
    }

    pub fn score(&self, metric: Metric) -> f64 {
        let size = if metric == Metric::Bytes { self.bytes } else { self.chars };
        in_thousandths(size as f64 + self.adjustment) as f64 / 1000.0
    }
}

fn in_thousandths(score: f64) -> i64 {
    (score * 1000.0).round() as i64
}

pub struct Board {
    pub metric: Metric,
    pub challenges: Vec<String>,
    /// The accepted entries, the best first.
    marks: Vec<BoardEntry>,
}

/// One author's best entries in all the challenges.
pub struct Total<'a> {
    pub author: &'a str,
    /// One for each challenge.
    pub scores: Vec<Option<f64>>,
    pub solved: usize,
    pub sum: f64,
    latest: Option<(Moment, i64)>,
}

impl Board {
    pub fn new(metric: Metric, challenges: Vec<String>, mut marks: Vec<BoardEntry>) -> Self {
        marks.retain(|mark| challenges.contains(&mark.challenge));
        marks.sort_by_key(|mark| merit(mark, metric));
        Self { metric, challenges, marks }
    }

    fn of<'a>(
        &'a self,
        challenge: &str,
        language: Option<&str>,
    ) -> impl Iterator<Item = &'a BoardEntry> {
        let is_wanted = move |mark: &&BoardEntry| {
            mark.challenge == challenge && language.is_none_or(|wanted| wanted == mark.language)
        };
        self.marks.iter().filter(is_wanted)
    }

    /// Each author's best in a challenge, with its rank.
    pub fn ranking(&self, challenge: &str, language: Option<&str>) -> Vec<(usize, &BoardEntry)> {
        let mut seen = HashSet::new();
        let best = self.of(challenge, language).filter(|mark| seen.insert(&mark.author));
        ranked(best.collect(), |mark| merit(mark, self.metric))
    }

    /// The best in each language, the shortest first.
    pub fn best_per_language(&self, challenge: &str) -> Vec<&BoardEntry> {
        let mut seen = HashSet::new();
        self.of(challenge, None).filter(|mark| seen.insert(&mark.language)).collect()
    }

    /// The title of each language that is on the board, by its name.
    pub fn languages(&self) -> BTreeMap<&str, &str> {
        self.marks.iter().map(|mark| (&*mark.language, &*mark.title)).collect()
    }

    /// The entries that were the shortest when they were submitted, the earliest first.
    pub fn records(&self, challenge: &str, language: Option<&str>) -> Vec<&BoardEntry> {
        let mut marks = Vec::from_iter(self.of(challenge, language));
        marks.sort_by_key(|mark| mark.submitted);
        let mut record = f64::INFINITY;
        marks.retain(|mark| {
            let before = record;
            record = record.min(mark.score(self.metric));
            mark.submitted.is_some() && record < before
        });
        marks
    }

    /// More challenges solved rank first, then the smaller sum, then who got there earlier.
    pub fn totals(&self, language: Option<&str>) -> Vec<(usize, Total<'_>)> {
        let mut totals = BTreeMap::<&str, Total>::new();
        for (index, challenge) in self.challenges.iter().enumerate() {
            let ranking = self.ranking(challenge, language);
            for (_, mark) in ranking.into_iter().filter(|(_, mark)| !mark.is_anonymous) {
                let total = totals.entry(&mark.author).or_insert_with(|| Total {
                    author: &mark.author,
                    scores: vec![None; self.challenges.len()],
                    solved: 0,
                    sum: 0.0,
                    latest: None,
                });
                let score = mark.score(self.metric);
                total.scores[index] = Some(score);
                total.solved += 1;
                total.sum = in_thousandths(total.sum + score) as f64 / 1000.0;
                total.latest = total.latest.max(mark.submitted);
            }
        }
        let merit = |total: &Total| {
            (std::cmp::Reverse(total.solved), in_thousandths(total.sum), total.latest)
        };
        ranked(totals.into_values().collect(), merit)
    }
}

/// Less is better: the score, then more votes, then the earlier submission.
fn merit(mark: &BoardEntry, metric: Metric) -> impl Ord + use<> {
    (in_thousandths(mark.score(metric)), std::cmp::Reverse(mark.votes), mark.submitted)
}

/// Sorts, and numbers from 1. Equals share a rank, as in 1, 2, 2, 4.
fn ranked<T, Merit: Ord>(mut items: Vec<T>, merit: impl Fn(&T) -> Merit) -> Vec<(usize, T)> {
    items.sort_by_key(&merit);
    let merits = Vec::from_iter(items.iter().map(merit));
    merits.iter().map(|own| merits.partition_point(|other| other < own) + 1).zip(items).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board() -> Board {
        let entries = [
            ("a", "ann", "x", 30, 0),
            ("a", "bob", "x", 20, 0),
            ("a", "ann", "y", 20, 0),
            ("a", "cy", "y", 20, 1),
            ("b", "ann", "x", 90, 0),
            ("a", "bob", "x", 25, 0),
        ];
        let marks = entries.into_iter().zip(0..).map(|(entry, id)| {
            let (challenge, author, language, bytes, votes) = entry;
            let [challenge, author, language] = [challenge, author, language].map(Into::into);
            let submitted = Some((Moment(id), id));
            BoardEntry {
                challenge,
                author,
                language,
                bytes,
                votes,
                submitted,
                ..BoardEntry::default()
            }
        });
        Board::new(Metric::Bytes, vec!["a".into(), "b".into()], marks.collect())
    }

    #[test]
    fn ties_go_to_votes_and_then_to_the_earlier_submission() {
        let board = board();
        let rows = |language| {
            let ranking = board.ranking("a", language).into_iter();
            Vec::from_iter(ranking.map(|(rank, mark)| (rank, &*mark.author, mark.bytes)))
        };
        assert_eq!(rows(None), [(1, "cy", 20), (2, "bob", 20), (3, "ann", 20)]);
        assert_eq!(rows(Some("x")), [(1, "bob", 20), (2, "ann", 30)]);
    }

    #[test]
    fn solving_more_beats_a_smaller_sum() {
        let board = board();
        let totals = Vec::from_iter(
            board.totals(None).into_iter().map(|(_, total)| (total.author, total.sum)),
        );
        assert_eq!(totals, [("ann", 110.0), ("bob", 20.0), ("cy", 20.0)]);
    }

    #[test]
    fn equalling_a_record_sets_none() {
        let board = board();
        let records =
            Vec::from_iter(board.records("a", None).iter().map(|mark| (&*mark.author, mark.bytes)));
        assert_eq!(records, [("ann", 30), ("bob", 20)]);
    }
}
