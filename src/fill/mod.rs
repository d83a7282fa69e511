//! `fill` from end to end: it joins the search of `caddie_golf::fill` to the judge.
//!
//! ```text
//! search --fillings--> sieve --survivors--> referee --the best--> the exhaustive suite
//!                        ^                     |
//!                        '------ killers ------'  cases that a survivor fails
//! ```

mod distance;
mod killers;
mod referee;
mod sieve;
mod ways;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use caddie_golf::fill::{Search, Sketch};
use caddie_judge::challenge::Challenge;
use caddie_judge::challenge::verdict::Verdict;
use caddie_judge::entry::Entry;
use caddie_judge::judge::{
    Convention, Fate, Judge, Looper, Options, QuickJudge, Reference, Report, Sources,
};
use caddie_judge::run::Host;
use caddie_lang::syntax::Lexer;
use serde::Serialize;

use crate::shorten::{Coverage, Event};
use distance::plain;
pub use killers::Killers;
use referee::{GLANCE, Judged};
pub use sieve::{Referee, Runner, Shared, Sieve};
use ways::Freedom;
pub use ways::Way;

/// Each is put in every hole, until the source runs to its end.
const PROBES: [&str; 6] = ["1", "2", "0", "-1", "3", "9"];
/// The time for those runs. If none ends, the first two get more.
const PROBE_SECONDS: f64 = 0.1;
const PROBE_TIME: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub host: &'a Host,
    pub challenge: &'a dyn Challenge,
    /// Its source has the holes.
    pub entry: &'a Entry,
    pub lexer: &'a Lexer,
    pub options: &'a Options,
    pub reference: Option<&'a Reference<'a>>,
    pub deadline: Instant,
    pub interrupt: &'a AtomicBool,
    pub frees_alphabet: bool,
    pub progress: &'a (dyn Fn(Event) + Sync),
}

/// The fields that are not skipped are the JSON.
#[derive(Serialize)]
pub struct Filled {
    #[serde(flatten)]
    pub best: Option<Best>,
    pub found: bool,
    /// Whether every shorter filling was tried.
    pub exhausted: bool,
    /// The name of the answer that it is held to.
    pub reference: Option<String>,
    pub candidates: usize,
    /// The time of the search, without the judging before and after it.
    pub seconds: f64,
}

#[derive(Serialize)]
pub struct Best {
    /// The judge's acceptance.
    #[serde(flatten)]
    pub report: Report,
    pub suite: Coverage,
    pub source: caddie_judge::judge::Bytes,
    pub holes: Vec<FilledHole>,
    pub chars: Option<String>,
    pub out: String,
    #[serde(skip)]
    pub entry: Entry,
}

#[derive(Serialize)]
pub struct FilledHole {
    pub hole: String,
    pub text: String,
}

impl Task<'_> {
    fn is_interrupted(&self) -> bool {
        self.interrupt.load(Relaxed)
    }
}

/// The symbols that a challenge's inputs have.
pub fn input_symbols(challenge: &dyn Challenge) -> Result<Vec<u8>> {
    let example = challenge.suite(0, false)?.case(0)?.input;
    Ok(challenge.spec().symbols.iter().copied().filter(|symbol| example.contains(symbol)).collect())
}

/// `out` is the name of the file that the result will go to.
pub fn fill(task: &Task, out: String) -> Result<Filled> {
    let Task { host, challenge, entry, lexer, options, .. } = *task;
    let judge = Judge::new(host, challenge, entry, options, &|_| {})?;
    let sketch = Sketch::new(&judge.code).with_context(|| entry.name())?;
    let killers = Killers::of_suite(challenge, options.seed)?;
    let referee = Judged::new(task, &killers);
    let (probe, conventions) = probe(&sketch, &referee).with_context(|| entry.name())?;
    let (spec, symbols) = (challenge.spec(), input_symbols(challenge)?);
    let freedom = Freedom {
        newline: spec.newline_is_optional && entry.settings.newline.is_none(),
        convention: spec.has_styles()
            && !spec.customs.loads_once
            && entry.settings.convention.is_none(),
        symbols: if task.frees_alphabet { &symbols } else { &[] },
    };
    let ways = ways::ways(&conventions, &freedom, &judge.code);
    let shared = Shared {
        challenge,
        sketch: &sketch,
        lexer,
        ways: &ways,
        killers: &killers,
        input_symbols: task.frees_alphabet.then_some(&symbols),
        referee: &referee,
        turn: ().into(),
    };
    let suite = challenge.suite(options.seed, false)?;
    let mut single =
        QuickJudge::for_unproven(judge.setup, &suite, &probe, &conventions[0], options.cold)?;
    let loops =
        !options.cold && loops_faithfully(&judge, &mut single, &probe, &conventions[0], &killers)?;
    let thread = |_| {
        let looper =
            loops.then(|| Looper::new(judge.setup, &conventions[0])).transpose()?.flatten();
        let other = || Runner::Single(single.for_another_thread(options.cold).into());
        Ok(Sieve::new(&shared, looper.map_or_else(other, |looper| Runner::Looper(looper.into()))))
    };
    let mut threads = (0..options.jobs).map(thread).collect::<Result<Vec<_>>>()?;
    let language = &judge.setup.language.name;
    let search = Search::new(&sketch, language, lexer, options.seed, &mut threads[0]);
    let search = search.with_context(|| entry.name())?;

    let (shares, mut seconds) = (Vec::from_iter(ways.iter().map(|way| way.share)), 0.0);
    let (exhausted, concluded) = loop {
        let start = Instant::now();
        // Ctrl-C also reaches a helper process that is just starting, and that is no error.
        let exhausted = (search.run(&shares, &mut threads))
            .or_else(|error| if task.is_interrupted() { Ok(false) } else { Err(error) })?;
        seconds += start.elapsed().as_secs_f64();
        let has_any = referee.has_any();
        match referee.conclude()? {
            None if has_any => {}
            concluded => break (exhausted, concluded),
        }
    };
    let best = concluded.map(|(best, report, suite)| {
        let holes = sketch.holes.iter().zip(best.filling);
        Best {
            report,
            suite,
            source: caddie_judge::judge::Bytes(best.entry.source.clone()),
            holes: holes.map(|(hole, text)| FilledHole { hole: hole.name.clone(), text }).collect(),
            chars: best.entry.settings.chars.clone(),
            out,
            entry: best.entry,
        }
    });
    Ok(Filled {
        found: best.is_some(),
        best,
        exhausted,
        reference: task.reference.map(|reference| reference.name.clone()),
        candidates: referee.tried.load(Relaxed),
        seconds,
    })
}

/// A source that runs as far as any, and the conventions that such sources seem to have.
fn probe(sketch: &Sketch, referee: &Judged) -> Result<(Vec<u8>, Vec<Convention>)> {
    let mut reports = Vec::new();
    let has_ended = |report: &Report| {
        matches!(
            report.verdict,
            Verdict::Accepted | Verdict::WrongAnswer | Verdict::PresentationError
        ) && report.convention.is_some()
    };
    let again = PROBES[..2].iter().map(|&text| (text, GLANCE));
    for (text, seconds) in PROBES.map(|text| (text, PROBE_SECONDS)).into_iter().chain(again) {
        let source = sketch.write(&sketch.uniform(text));
        reports.push((referee.glance(&source, seconds)?, source));
        if reports.iter().any(|(report, _)| has_ended(report)) || referee.is_over() {
            break;
        }
    }
    reports.sort_by_key(|(report, _)| !has_ended(report));
    let mut conventions = Vec::new();
    for convention in reports.iter().filter_map(|(report, _)| report.convention.clone()) {
        conventions.extend((!conventions.contains(&convention)).then_some(convention));
    }
    if conventions.is_empty() {
        let Report { reason, message, .. } = &reports[0].0;
        let message = message.iter().map(|text| format!("\n{}", String::from_utf8_lossy(&text.0)));
        let (reason, message) = (reason.clone().unwrap_or_default(), String::from_iter(message));
        bail!("with {} in each hole, {reason}{}", PROBES[0], message.trim_end());
    }
    let runs = reports.iter().position(|(report, _)| report.convention.is_some()).unwrap_or(0);
    Ok((reports.swap_remove(runs).1, conventions))
}

/// Whether a looper does with a source what the runner does, as it may not with unusual input or output.
fn loops_faithfully(
    judge: &Judge,
    single: &mut QuickJudge,
    source: &[u8],
    convention: &Convention,
    killers: &Killers,
) -> Result<bool> {
    let (Some(mut looper), Ok(text)) =
        (Looper::new(judge.setup, convention)?, str::from_utf8(source))
    else {
        return Ok(false);
    };
    for killer in (0..3).filter_map(|number| killers.get(number)) {
        let (sources, case) = (Sources::Whole { sources: &[text.into()] }, &killer.case);
        let looped = looper.run(sources, convention, case, PROBE_TIME, &|| false)?;
        let alone = single.fate(source, convention, case, PROBE_TIME)?;
        match (&alone, &looped.distinct[looped.places[0]]) {
            (Fate::Slow, _) => break,
            (Fate::Right, Fate::Right) => {}
            // The looper cuts a long reply, of which the output is a part.
            (Fate::Wrong(own), Fate::Wrong(_)) if 2 * own.len() > Looper::longest(case) => {}
            (Fate::Wrong(own), Fate::Wrong(looped)) if plain(own) == plain(looped) => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}
