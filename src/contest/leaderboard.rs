//! One challenge's entries, judged and ranked. Whatever goes wrong with one, the rest go on.

use std::ffi::OsString;

use caddie_judge::entry::{Encoding, Metric, Size};
use caddie_judge::judge::{OnProgress, Options, Report};
use caddie_judge::run::Host;
use serde::Serialize;

use super::folder::Contest;
use super::problem::Problem;
use super::standing::{Standing, rank};
use super::terms::Terms;

pub struct Leaderboard {
    pub name: OsString,
    /// What names the challenge on a command line.
    pub argument: OsString,
    /// In the order of their ranks.
    pub standings: Vec<Standing>,
    pub metric: Metric,
    pub sandboxed: bool,
    seed: u64,
}

/// One entry of a leaderboard as JSON.
#[derive(Serialize)]
pub struct Row<'a> {
    #[serde(flatten)]
    result: Judged<'a>,
    challenge: String,
    rank: Option<usize>,
    flags: &'a [String],
    author: &'a Option<String>,
    votes: Option<i64>,
    chars: Option<usize>,
    /// What it ranks by.
    score: Option<Size>,
    /// The part of `bytes` that is flags.
    flag_bytes: usize,
    #[serde(flatten)]
    terms: &'a Terms,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Judged<'a> {
    Yes(&'a Report),
    /// The fields of a report, as far as they are known.
    No {
        file: String,
        line: Option<usize>,
        language: &'a Option<String>,
        bytes: Option<usize>,
        encoding: Option<Encoding>,
        verdict: (),
        reason: String,
        cases: usize,
        seed: u64,
        sandboxed: bool,
        counterexample: (),
    },
}

impl Leaderboard {
    pub fn new(
        contest: &Contest,
        problem: &Problem,
        host: &Host,
        options: &Options,
        progress: OnProgress,
    ) -> Self {
        let mut standings = contest.standings(problem, &host.languages);
        for standing in &mut standings {
            standing.judge(problem, &contest.rules, host, options, progress);
        }
        rank(&mut standings);
        let (name, argument) = (problem.name.clone(), problem.argument.clone());
        let metric = contest.rules.count;
        let sandboxed = host.is_sandboxed();
        Self { name, argument, standings, metric, sandboxed, seed: options.seed }
    }

    /// The heading of the scores.
    pub fn unit(&self) -> &'static str {
        if self.metric == Metric::Bytes { "bytes" } else { "chars" }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.standings.iter().map(|standing| Row {
            result: standing.judged().map_or_else(
                |reason| Judged::No {
                    file: standing.entry.path.to_string_lossy().into(),
                    line: standing.entry.line,
                    language: &standing.language,
                    bytes: standing.count.as_ref().map(|count| count.bytes),
                    encoding: standing.count.as_ref().map(|count| count.encoding),
                    verdict: (),
                    reason,
                    cases: 0,
                    seed: self.seed,
                    sandboxed: self.sandboxed,
                    counterexample: (),
                },
                Judged::Yes,
            ),
            challenge: self.name.to_string_lossy().into(),
            rank: standing.rank,
            flags: standing.entry.settings.flags.as_deref().unwrap_or_default(),
            author: &standing.entry.settings.author,
            votes: standing.entry.settings.votes,
            chars: standing.count.as_ref().map(|count| count.chars),
            score: standing.score(),
            flag_bytes: standing.terms.counted_flags.len(),
            terms: &standing.terms,
        })
    }
}
