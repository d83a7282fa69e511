//! Runs thousands of sources on one case inside one process. `docs/filling.md` has the requests.
//!
//! A looper does far less than a runner to keep sources apart, so it gives no verdict.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result};
use caddie_lang::files::MIB;
use caddie_lang::table::embedded;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::convention::{Channel, Convention};
use super::setup::Setup;
use super::verdict;
use super::warm::Mode;
use crate::challenge::Case;
use crate::run::{Action, Build, Ending, Limits, Outcome, Program, Reply, Verb, Worker};

/// A looper replies after a quarter of a second, and stops a slow source itself. One that it
/// cannot stop costs this much more.
const BACKSTOP: Duration = Duration::from_millis(500);

/// An output that is this many times as long as the stored answer is cut, within these bounds.
const SLACK: usize = 8;
const LONGEST: RangeInclusive<usize> = 4096..=1 << 20;

/// What a looper is to run.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Sources<'a> {
    Whole {
        sources: &'a [String],
    },
    /// One source, with each list of numbers in its [`Looper::variable`]s.
    Numbered {
        source: &'a str,
        numbers: &'a [&'a [String]],
    },
}

/// What a looper is to record where a source has [`Looper::TRACED`].
#[derive(Clone, Copy, Default, Serialize)]
pub struct Tracing<'a> {
    /// The variables that the `codes` may use.
    pub names: &'a [String],
    pub codes: &'a [String],
    /// The most visits to tell of.
    pub visits: usize,
}

/// How a run went.
#[derive(Clone, PartialEq, Eq)]
pub enum Fate {
    Right,
    /// With what it gave.
    Wrong(Vec<u8>),
    Slow,
}

/// The fates of some runs. Runs that did the same share one.
#[derive(Default)]
pub struct Fates {
    pub distinct: Vec<Fate>,
    /// For each run, the place of its fate.
    pub places: Vec<usize>,
}

#[derive(Serialize)]
struct Request<'a> {
    verb: &'static str,
    function: &'a str,
    input: &'a str,
    seconds: f64,
    longest: usize,
    /// Whether each line is written at once.
    careful: bool,
    #[serde(flatten)]
    tracing: Tracing<'a>,
    #[serde(flatten)]
    sources: Sources<'a>,
}

pub struct Looper<'a> {
    setup: Setup<'a>,
    program: Box<Program>,
    worker: Worker,
    /// Whether a run has ever ended the process.
    has_died: bool,
}

impl Sources<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Whole { sources } => sources.len(),
            Self::Numbered { numbers, .. } => numbers.len(),
        }
    }

    fn after(self, done: usize) -> Self {
        match self {
            Self::Whole { sources } => Self::Whole { sources: &sources[done..] },
            Self::Numbered { source, numbers } => {
                Self::Numbered { source, numbers: &numbers[done..] }
            }
        }
    }
}

impl Fates {
    pub fn push(&mut self, fate: Fate) {
        self.places.push(self.distinct.len());
        self.distinct.push(fate);
    }
}

impl<'a> Looper<'a> {
    /// In a traced source, this stands before an expression to record what is in scope there.
    pub const TRACED: &'static str = "_caddieVisit";

    /// `None` unless the language has a looper, and that can run sources in this convention.
    pub fn new(setup: Setup<'a>, convention: &Convention) -> Result<Option<Self>> {
        let (spec, settings) = (setup.challenge.spec(), setup.settings);
        let is_plain = convention.can_be_warm()
            && !(spec.has_own_arguments || spec.is_quine || spec.checker_sees_source)
            && settings.wrap(b"").is_empty();
        let name = setup.language.looper.as_ref().filter(|_| is_plain);
        let Some((_, source)) =
            name.and_then(|name| embedded::matching(&format!("*/{name}")).next())
        else {
            return Ok(None);
        };
        let mut language = setup.language.clone();
        language.runner = language.run.clone();
        let Build::Ready(program) = Program::build(setup.host, &language, source, setup.flags())?
        else {
            return Ok(None);
        };
        Ok(Some(Self { setup, worker: program.worker()?, program, has_died: false }))
    }

    pub fn variable(number: usize) -> String {
        format!("_caddie{number}")
    }

    /// What a run gives on a case is cut to this length.
    pub fn longest(case: &Case) -> usize {
        let enough = case.expected.as_ref().map_or(usize::MAX, |right| SLACK * right.len());
        enough.clamp(*LONGEST.start(), *LONGEST.end())
    }

    /// Each source gets `time` on the case. If `is_over`, the rest count as slow.
    pub fn run(
        &mut self,
        sources: Sources,
        convention: &Convention,
        case: &Case,
        time: Duration,
        is_over: &dyn Fn() -> bool,
    ) -> Result<Fates> {
        let mut fates = Fates::default();
        while fates.places.len() < sources.len() && !is_over() {
            let (done, first) = (fates.places.len(), fates.distinct.len());
            // Beside compiling a source, writing its line at once costs little.
            let careful = self.has_died || matches!(sources, Sources::Whole { .. });
            let outcome =
                self.ask(sources.after(done), convention, case, time, careful, Tracing::default())?;
            for line in outcome.stdout.split(|&byte| byte == b'\n') {
                // A number says that the run did the same as that one of the different runs.
                let twin =
                    str::from_utf8(line).ok().and_then(|digits| digits.parse::<usize>().ok());
                if let Some(twin) = twin.filter(|&twin| twin < fates.distinct.len() - first) {
                    fates.places.push(first + twin);
                } else if let Ok((word, payload, printed)) = serde_json::from_slice(line) {
                    fates.push(self.fate(convention, case, word, payload, printed)?);
                }
            }
            let was_stopped = !self.worker.has_runner || fates.places.len() == done;
            if was_stopped && (careful || sources.len() == done + 1) {
                fates.push(Fate::Slow);
            }
            self.has_died |= was_stopped;
        }
        fates.places.resize(sources.len(), fates.distinct.len());
        fates.distinct.push(Fate::Slow);
        Ok(fates)
    }

    /// What a source with [`Self::TRACED`] in it gave for the codes, on some of its visits there.
    pub fn trace<Visit: DeserializeOwned>(
        &mut self,
        source: String,
        tracing: Tracing,
        convention: &Convention,
        case: &Case,
        time: Duration,
    ) -> Result<Vec<Visit>> {
        let sources = Sources::Whole { sources: &[source] };
        let outcome = self.ask(sources, convention, case, time, false, tracing)?;
        let Ending::Replied(Reply::Text(visits)) = outcome.ending else { return Ok(Vec::new()) };
        Ok(serde_json::from_slice(&visits).unwrap_or_default())
    }

    fn fate(
        &self,
        convention: &Convention,
        case: &Case,
        word: String,
        payload: String,
        printed: String,
    ) -> Result<Fate> {
        if word == "slow" {
            return Ok(Fate::Slow);
        }
        let ending = Ending::Replied(Reply::new(&word, payload.as_bytes()));
        let outcome = Outcome { stdout: printed.into(), ..Outcome::silent(ending) };
        if let Some(output) = verdict::plainly_wrong(&self.setup, convention, case, &outcome) {
            return Ok(Fate::Wrong(output));
        }
        Ok(match verdict::run(&self.setup, convention, case, &outcome)? {
            Some(_) => Fate::Wrong(verdict::output(&self.setup, convention, case, &outcome)),
            None => Fate::Right,
        })
    }

    fn ask(
        &mut self,
        sources: Sources,
        convention: &Convention,
        case: &Case,
        time: Duration,
        careful: bool,
        tracing: Tracing,
    ) -> Result<Outcome> {
        let usual = self.setup.limits();
        if !self.worker.has_runner {
            self.worker.run(self.program.start_runner(&usual))?;
        }
        let plain = convention.request(&self.setup, &self.program, case, Mode::Warm, &usual);
        let Action::Ask { verb, payload } = plain.action else { unreachable!("it is a warm run") };
        let request = Request {
            verb: verb.into(),
            function: if let Channel::Function(name) = &convention.channel { name } else { "" },
            input: &String::from_utf8_lossy(if verb == Verb::Stdin {
                &plain.stdin
            } else {
                &payload
            }),
            seconds: time.as_secs_f64(),
            longest: Self::longest(case),
            careful,
            tracing,
            sources,
        };
        let limits = Limits { time: 2 * time + BACKSTOP, output: 64 * MIB, ..usual };
        let request =
            self.program.ask(Verb::Try, serde_json::to_vec(&request)?, Vec::new(), &limits);
        self.worker.run(request).context("cannot run the fillings")
    }
}
