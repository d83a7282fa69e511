//! A challenge with more cases than it stores: made-up inputs, answered by an accepted entry.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use caddie_lang::files::SavedText;
use caddie_lang::value::{Value, depth};
use itertools::Itertools;

use super::convention::Convention;
use super::executor::Executor;
use super::options::{OnProgress, Options};
use super::report::Report;
use super::source::Judge;
use super::style::Given;
use super::{answer, delivery, verdict};
use crate::challenge::customs::Kind;
use crate::challenge::picture::Picture;
use crate::challenge::verdict::Rejection;
use crate::challenge::{
    Alphabet, Answers, Case, Challenge, Inputs, Nearest, Progress, Smaller, Spec, Suite, cuts, json,
};
use crate::entry::Entry;
use crate::run::{Ending, Host};

/// How many inputs are made up, usually and with `--exhaustive`.
const USUAL: usize = 120;
const EXHAUSTIVE: usize = 400;

/// The inputs are answered in this many rounds. Each has inputs of every size, so any may be the last.
const ROUNDS: usize = 6;

/// An input on which the reference takes longer than this is dropped. After a few of them, so are
/// all the larger ones.
const TIME: Duration = Duration::from_millis(250);
const MOST_TIMEOUTS: usize = 6;

pub struct Extended<'a> {
    base: &'a dyn Challenge,
    spec: Spec,
    inputs: Inputs,
    reference: Mutex<Reference<'a>>,
    /// The usual ones first.
    cases: Vec<Case>,
}

struct Reference<'a> {
    executor: Executor<'a>,
    convention: Convention,
    /// A stored answer, whose types guide the reading of new ones.
    like: Value,
    timeouts: usize,
}

impl<'a> Extended<'a> {
    /// The challenge with `entry` as its reference, or the report if the entry is not accepted.
    /// No further round of inputs is begun after `deadline`.
    pub fn new(
        host: &'a Host,
        base: &'a dyn Challenge,
        entry: &'a Entry,
        options: &Options,
        deadline: Option<Instant>,
        progress: OnProgress<'a>,
    ) -> Result<Result<Self, Report>> {
        let spec = base.spec();
        ensure!(
            spec.stored_cases > 0,
            "{} stores no cases from which to make up more\n  leave out --reference",
            spec.name
        );
        let whole = Options {
            skip_slow: options.skip_slow,
            cold: options.cold,
            ..Options::new(Some(options.seed), None)
        };
        let mut judge = Judge::new(
            host,
            base,
            entry,
            &Options { jobs: options.jobs, ..whole.clone() },
            progress,
        )?;
        let report = judge.report(&judge.code.clone(), &judge.alphabet.clone(), &whole)?;
        let Some(convention) = report.convention.clone().filter(|_| report.is_accepted()) else {
            return Ok(Err(report));
        };
        let suite = base.suite(options.seed, false)?;
        let stored: Vec<Case> =
            (0..spec.stored_cases).map(|index| suite.case(index)).try_collect()?;
        let mut like = Value::Null;
        for case in &stored {
            let answer = answer::expected(base, case)?;
            like = [like, answer]
                .into_iter()
                .max_by_key(|value| (depth(value), *value != Value::Array(Vec::new())))
                .unwrap_or_default();
        }
        let mut seen =
            stored.iter().filter(|case| !case.hidden).map(|case| case.input.clone()).collect_vec();
        if let Kind::Sequence(sequence) = &spec.kind {
            // Every later index is legal, so the range goes past the terms that are known.
            seen.push(
                format!("{}\n", sequence.first_index + 3 * sequence.terms.len() as i64).into(),
            );
        }
        let inputs =
            Inputs::like(&seen.iter().map(Vec::as_slice).collect_vec(), spec.has_json_values());
        let executor = judge.executors.swap_remove(0);
        let reference = Mutex::new(Reference { executor, convention, like, timeouts: 0 });
        let mut extended = Self { base, spec: spec.clone(), inputs, reference, cases: Vec::new() };
        extended.cases = extended
            .make_up(options.seed, if options.exhaustive { EXHAUSTIVE } else { USUAL }, deadline)
            .with_context(|| entry.name())?;
        extended.spec.reference = Some((entry.name(), extended.cases.len()));
        Ok(Ok(extended))
    }

    fn make_up(&self, seed: u64, count: usize, deadline: Option<Instant>) -> Result<Vec<Case>> {
        let mut inputs = self.inputs.generate(seed, count);
        inputs.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        let timeouts = || self.reference.lock().map_or(0, |reference| reference.timeouts);
        let mut cases = vec![None; inputs.len()];
        for round in 0..ROUNDS {
            for index in (round..inputs.len()).step_by(ROUNDS) {
                let before = timeouts();
                cases[index] = self.answered(inputs[index].clone())?;
                if timeouts() > before.max(MOST_TIMEOUTS - 1) {
                    inputs.truncate(index);
                    break;
                }
            }
            if deadline.is_some_and(|end| Instant::now() > end) {
                break;
            }
        }
        Ok(cases.into_iter().flatten().collect())
    }

    /// The case for an input, unless the validator or the reference cannot deal with it.
    fn answered(&self, input: Vec<u8>) -> Result<Option<Case>> {
        let Some(case) = self.base.admit(input)? else { return Ok(None) };
        let answer = self.reference.lock().unwrap_or_else(PoisonError::into_inner).answer(&case)?;
        Ok(answer.map(|answer| Case { expected: Some(answer), ..case }))
    }
}

impl Reference<'_> {
    fn answer(&mut self, case: &Case) -> Result<Option<Vec<u8>>> {
        let (setup, convention) = (self.executor.setup, &self.convention);
        if convention.is_endless() || convention.obstacle(&setup, case).is_some() {
            return Ok(None);
        }
        let outcome = self.executor.probe(convention, case, Some(TIME))?;
        self.timeouts += usize::from(matches!(outcome.ending, Ending::Over(_)));
        let answer = match &convention.style {
            None => {
                let output = convention
                    .alphabet
                    .decode(&verdict::output(&setup, convention, case, &outcome))
                    .ok();
                let quoted = |text: &[u8]| {
                    Value::from(String::from_utf8_lossy(text.trim_ascii_end())).to_string().into()
                };
                let is_bare = |text: &[u8]| {
                    setup.challenge.spec().has_json_values()
                        && self.like.is_string()
                        && json::require_answer(text).is_err()
                };
                output.map(|text| if is_bare(&text) { quoted(&text) } else { text })
            }
            Some(style) => delivery::take(&setup, style, case, &outcome).ok().and_then(|given| {
                if style.reading.is_decision() {
                    return style
                        .reading
                        .decision(&given, &setup.language.literals)
                        .map(|truth| truth.to_string().into());
                }
                let is_blank = matches!(&given, Given::Text(text) if text.trim().is_empty());
                let like = if is_blank && self.like.is_array() {
                    Value::Array(Vec::new())
                } else {
                    self.like.clone()
                };
                let guide = match setup.challenge.spec().has_json_values() {
                    true => answer::due(
                        &setup,
                        &style.reading,
                        &Case { expected: Some(like.to_string().into()), ..case.clone() },
                    )
                    .ok()?,
                    false => like,
                };
                answer::canonical(&setup, &style.reading, case, &given, &guide).ok()
            }),
        };
        let is_readable = |text: &Vec<u8>| {
            !setup.challenge.spec().has_json_values() || json::require_answer(text).is_ok()
        };
        let Some(answer) = answer.filter(is_readable) else { return Ok(None) };
        // The run must be one that the judge would accept, which a crash or a timeout is not.
        let answered = Case { expected: Some(answer.clone()), ..case.clone() };
        Ok(verdict::run(&setup, convention, &answered, &outcome)?.is_none().then_some(answer))
    }
}

impl Challenge for Extended<'_> {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn read_input(&self, file: &SavedText, alphabet: &Alphabet) -> Result<Case> {
        self.base.read_input(file, alphabet).or_else(|error| {
            let input = alphabet.decode(file.bytes()).unwrap_or(file.bytes().into());
            self.answered(input)?
                .ok_or(error)
                .context("the reference gives no answer to this input")
        })
    }

    fn solve<'b>(&'b self, case: &'b Case, progress: Progress) -> Result<Answers<'b>> {
        self.base.solve(case, progress)
    }

    fn pictures(&self, case: &Case, all: bool, progress: Progress) -> Result<Vec<Picture>> {
        self.base.pictures(case, all, progress)
    }

    fn check(&self, case: &Case, output: &[u8], alphabet: &Alphabet) -> Result<Option<Rejection>> {
        self.base.check(case, output, alphabet)
    }

    fn nearest(&self, case: &Case, output: &[u8], alphabet: &Alphabet) -> Result<Nearest> {
        self.base.nearest(case, output, alphabet)
    }

    fn suite(&self, seed: u64, exhaustive: bool) -> Result<Suite<'_>> {
        let made_up = Suite::generated(self.cases.len(), |index| Ok(self.cases[index].clone()));
        Ok(self.base.suite(seed, exhaustive)?.then(made_up))
    }

    fn smaller(&self, case: &Case) -> Smaller<'_> {
        if !case.name.is_empty() {
            return self.base.smaller(case);
        }
        let input = case.input.clone();
        let cuts = if self.spec.has_json_values() { cuts::of_json } else { cuts::of_text };
        let cuts =
            cuts(&input).filter(move |cut| cuts::is_smaller(cut, &input) && self.inputs.fits(cut));
        Box::new(cuts.filter_map(|cut| self.answered(cut).transpose()))
    }
}
