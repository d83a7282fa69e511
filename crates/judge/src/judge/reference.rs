//! An accepted entry as the source of more cases: it answers inputs that are made up.

use std::collections::HashMap;
use std::mem::discriminant;
use std::sync::{LazyLock, Mutex, MutexGuard};

use anyhow::{Result, ensure};
use caddie_lang::sync::lock;
use caddie_lang::value::{Base, Type, Value};
use regex::Regex;

use super::answerer::{Amount, Answerer, Examples};
use super::convention::Convention;
use super::options::{OnProgress, Options};
use super::report::Report;
use super::source::Judge;
use crate::challenge::{Case, Challenge, Clues, Inputs, Reach, json};
use crate::entry::Entry;
use crate::run::Host;

/// How many inputs are made up for each case that is wanted, as the reference may fail on most.
const TRIES: usize = 3;

/// After so many inputs unlike the stored ones have run out of time, the time goes to the others.
const MOST_HANGS: usize = 3;

pub struct Reference<'a> {
    pub name: String,
    pub(super) challenge: &'a dyn Challenge,
    pub inputs: Inputs,
    clues: Clues,
    examples: Examples,
    /// How far an input may lie from the stored ones.
    farthest: Reach,
    /// Whether an error shows an input to be illegal, even where the judge would overlook it.
    refuses_by_crashing: bool,
    seed: u64,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    answerer: Answerer<'a>,
    /// What came of each input so far.
    cases: HashMap<Vec<u8>, Option<Case>>,
}

impl<'a> Reference<'a> {
    /// An entry as the reference, or its report if the judge does not accept it.
    pub fn if_accepted(
        host: &'a Host,
        challenge: &'a dyn Challenge,
        entry: &'a Entry,
        options: &Options,
        progress: OnProgress<'a>,
    ) -> Result<Result<Self, Report>> {
        let spec = challenge.spec();
        ensure!(
            spec.stored_cases > 0,
            "{} stores no cases from which to make up more\n  leave out --reference",
            spec.name
        );
        ensure!(
            spec.has_one_answer(),
            "two right answers to {} may differ, so one cannot check another\n  leave out --reference",
            spec.name
        );
        let Options { seed, jobs, skip_slow, cold, .. } = *options;
        let whole = Options { seed, jobs, skip_slow, cold, ..Options::default() };
        let mut judge = Judge::new(host, challenge, entry, &whole, progress)?;
        let report = judge.report(&judge.code.clone(), &judge.alphabet.clone(), &whole)?;
        match report.convention.as_ref().filter(|_| report.is_accepted()) {
            Some(convention) => Self::new(&judge, convention, Reach::Beyond, &whole).map(Ok),
            None => Ok(Err(report)),
        }
    }

    /// The entry of a judge that has accepted it in this convention.
    pub fn new(
        judge: &Judge<'a>,
        convention: &Convention,
        farthest: Reach,
        options: &Options,
    ) -> Result<Self> {
        let (challenge, seed) = (judge.setup.challenge, options.seed);
        let clues = Clues::of(&judge.code);
        let examples = Examples::of(challenge, seed)?;
        let mut answerer = Answerer::new(judge, convention, &examples, options.cold)?;
        let inputs = Inputs::of(challenge, seed, &clues)?;
        let refuses_by_crashing = (inputs.is_table()
            || challenge.spec().customs.lines_are_arguments)
            && answerer.run(&examples.easiest)?.is_some_and(|run| !run.has_crashed());
        Ok(Self {
            name: judge.entry.name(),
            inputs,
            refuses_by_crashing,
            state: Mutex::new(State { answerer, cases: HashMap::new() }),
            challenge,
            clues,
            examples,
            farthest,
            seed,
        })
    }

    /// Cases like the stored ones, and around the reference's own constants.
    pub fn cases(&self, amount: Amount) -> Result<Vec<Case>> {
        self.around(&self.clues, self.seed, amount)
    }

    /// Cases around the constants in which a source differs from the reference.
    pub fn cases_against(&self, source: &[u8], amount: Amount) -> Result<Vec<Case>> {
        let differing = Clues::of(source).differing(&self.clues);
        differing.map_or(Ok(Vec::new()), |clues| self.around(&clues, !self.seed, amount))
    }

    /// Cases that are a small change away from these.
    pub fn cases_near(&self, cases: &[&Case], seed: u64, amount: Amount) -> Result<Vec<Case>> {
        let inputs = Vec::from_iter(cases.iter().map(|case| &case.input[..]));
        let near = self.inputs.near(&inputs, &self.clues, self.farthest, seed, amount.most * TRIES);
        self.answer_all(near.into_iter(), amount)
    }

    fn around(&self, clues: &Clues, seed: u64, amount: Amount) -> Result<Vec<Case>> {
        self.answer_all(
            self.inputs.generate(clues, self.farthest, seed, amount.most * TRIES),
            amount,
        )
    }

    fn answer_all(
        &self,
        mut inputs: impl Iterator<Item = Vec<u8>>,
        amount: Amount,
    ) -> Result<Vec<Case>> {
        self.state().answerer.begin();
        let (mut cases, mut hangs) = (Vec::new(), 0);
        while cases.len() < amount.most
            && !self.state().answerer.has_had(amount)
            && let Some(input) = inputs.next()
        {
            let is_unlike = self.inputs.reach(&input) == Some(Reach::Unlike);
            if !is_unlike || hangs < MOST_HANGS {
                let before = self.state().answerer.timeouts();
                cases.extend(self.case(input)?);
                hangs += usize::from(is_unlike && self.state().answerer.timeouts() > before);
            }
        }
        Ok(cases)
    }

    /// The case for an input, unless the validator or the reference shows it to be illegal.
    pub fn case(&self, input: Vec<u8>) -> Result<Option<Case>> {
        let mut state = self.state();
        if let Some(known) = state.cases.get(&input) {
            return Ok(known.clone());
        }
        let mut case = self.challenge.admit(input.clone())?;
        if let Some(case) = &mut case {
            let run = state.answerer.run(case)?;
            let run = run.filter(|run| !(self.refuses_by_crashing && run.has_crashed()));
            case.expected = run.and_then(|run| run.answer);
        }
        let case = case.filter(|case| self.is_plausible(case));
        state.cases.insert(input, case.clone());
        Ok(case)
    }

    /// Whether it has dealt with every input inside the stored ranges, once it has made its cases.
    pub fn has_tried_all(&self) -> bool {
        let state = self.state();
        let has_answered = || state.cases.values().any(Option::is_some);
        self.inputs.are_few() && (state.answerer.timeouts() == 0 || has_answered())
    }

    /// Whether a case is one of those that it has made up.
    pub fn has_made(&self, case: &Case) -> bool {
        self.state().cases.get(&case.input).is_some_and(|made| made.as_ref() == Some(case))
    }

    /// Many languages do not fail on an illegal input, but answer with their word for nothing.
    fn is_plausible(&self, case: &Case) -> bool {
        let Some(text) = &case.expected else { return false };
        let answer = match self.challenge.spec().has_json_values() {
            true => json::answer(text).unwrap_or_default(),
            false => String::from_utf8_lossy(text.strip_suffix(b"\n").unwrap_or(text)).into(),
        };
        let stored = &self.examples.answers;
        let is_new = |has: fn(&Value) -> bool| has(&answer) && !stored.iter().any(has);
        if !case.is_guess
            || self.inputs.reach(&case.input).is_none_or(|reach| reach == Reach::Inside)
        {
            return !(case.is_guess && is_new(has_nothing));
        }
        let is_wide = |answer: &Value| matches!(Type::of(answer).base, Base::Long | Base::Big);
        let is_strange = is_new(has_nothing)
            || self.inputs.is_table() && is_new(has_blank_line)
            || self.farthest < Reach::Unlike && is_new(is_wide);
        !is_strange && stored.iter().any(|stored| discriminant(stored) == discriminant(&answer))
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        lock(&self.state)
    }
}

fn has_nothing(answer: &Value) -> bool {
    static NOTHING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"undefined|NaN|Infinity|(\b|\\n)(nil|null|None|nan|inf)\b").expect("a pattern")
    });
    NOTHING.is_match(&answer.to_string())
}

fn has_blank_line(answer: &Value) -> bool {
    answer.as_str().is_some_and(|text| text.split('\n').any(|line| line.trim().is_empty()))
}
