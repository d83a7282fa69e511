//! One thread's search: descents with more and more effort, on the cases that have refuted others.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use anyhow::{Result, ensure};
use caddie_find::Shard;
use caddie_lang::sync::lock;
use caddie_lang::value::Value;
use itertools::Itertools;

use super::descent::{Counts, Descent, MOST_GUIDES};
use super::evaluate::Evaluator;
use super::need::{Hole, Lists, Need};
use super::recipes::Names;
use super::scope::Scope;
use super::search::{Example, Frame, Ruling, Search};
use super::term::{Stop, Term};
use super::value::{Id, Items, Store};

const FIRST_EFFORT: u64 = 300_000;
const GROWTH: f64 = 3.0;

/// A long term fits a few guides by chance, so the room grows with the effort.
const FIRST_ROOM: usize = 36;
const MORE_ROOM: usize = 6;

/// After so many refuted terms, the effort grows anyway.
const MOST_REFUTED: usize = 10;

/// For a function that calls itself, and has been given no name.
const FUNCTION: &str = "f";

/// What the judge has accepted from any thread.
#[derive(Default)]
pub struct Record {
    pub sources: Vec<String>,
    pub term: Option<Term>,
}

pub struct Rounds<'a> {
    search: &'a Search<'a>,
    record: &'a Mutex<Record>,
    descent: Descent<'a>,
    /// A sample for each example.
    scope: Scope,
    guides: Vec<usize>,
}

impl<'a> Rounds<'a> {
    pub fn new(
        search: &'a Search<'a>,
        examples: &[Example],
        shard: Shard,
        deadline: Instant,
        banned_form: Option<usize>,
        record: &'a Mutex<Record>,
    ) -> Result<Self> {
        let descent = Descent {
            evaluator: Evaluator {
                language: search.language,
                store: Store::new(search.booleans_pass),
            },
            free_names: search.free_names,
            shard,
            deadline,
            interrupt: search.interrupt,
            memory: search.memory / search.jobs,
            floor: 0,
            banned_form,
            banned_texts: Default::default(),
            fruitful: Default::default(),
            tables: Default::default(),
            counts: Counts::default(),
            was_cut: false,
            is_stopped: false,
            next_look: 0,
        };
        let mut rounds = Self {
            search,
            record,
            descent,
            scope: Scope::new(search.variables),
            guides: Vec::new(),
        };
        // The judge looks after those that cannot be read.
        let mut shared = HashMap::new();
        let read = examples.iter().filter_map(|example| rounds.add(example, &mut shared)).count();
        ensure!(
            read > 0,
            "no case is made only of small integers, booleans, ASCII strings and lists of those"
        );
        rounds.guides = rounds.scope.guides(&rounds.descent.evaluator.store);
        Ok(rounds)
    }

    /// The example's sample, which may be an old one. `read` has the values that examples share.
    fn add(
        &mut self,
        example: &Example,
        read: &mut HashMap<*const Value, Option<Id>>,
    ) -> Option<usize> {
        let evaluator = &mut self.descent.evaluator;
        let inputs = example.inputs.iter().map(|input| {
            *read.entry(Arc::as_ptr(input)).or_insert_with(|| evaluator.store.read(input))
        });
        let inputs = inputs
            .collect::<Option<Items>>()
            .filter(|inputs| inputs.len() == self.search.variables.len())?;
        let goal = evaluator.store.read(&example.goal)?;
        let need = if self.search.is_condition {
            Need::Truth(evaluator.is_true(goal))
        } else {
            Need::Is(goal)
        };
        // Only a refuting example is looked for, as there may be very many others.
        let mut known = (0..self.scope.len()).filter(|_| !self.guides.is_empty());
        known.find(|&index| self.scope.sample(index) == &inputs[..]).or_else(|| {
            self.scope.push(&inputs, &[], need);
            Some(self.scope.len() - 1)
        })
    }

    pub fn run(mut self) -> Result<Counts> {
        let names = match self.search.frame {
            Frame::Function { name } => self.search.variables.first().map(|first| Names {
                function: name.unwrap_or(FUNCTION),
                is_named: name.is_some(),
                parameter: &first.text,
            }),
            Frame::Nothing => None,
        };
        let plans = names.iter().flat_map(|names| self.descent.plans(&self.scope, names));
        let owned =
            (0..).map(|number| number % self.descent.shard.count == self.descent.shard.number);
        let mut plans =
            Vec::from_iter(plans.zip(owned).filter_map(|(plan, is_own)| is_own.then_some(plan)));
        let (mut effort, mut room) = (FIRST_EFFORT, FIRST_ROOM);
        while !self.descent.must_stop() {
            let start = Instant::now();
            self.descent.was_cut = self.room(&self.source("?")) > room;
            let mut refuted = 0;
            while refuted < MOST_REFUTED && self.descend(effort, room)? {
                refuted += 1;
            }
            for place in (0..plans.len()).rev() {
                let (room, share) = (self.room("?"), 2 * effort / plans.len() as u64);
                let source = names
                    .as_ref()
                    .and_then(|names| self.descent.follow(&plans[place], names, room, share));
                if let Some(source) = source
                    && !matches!(self.submit(source, None)?, Ruling::Accepted)
                {
                    plans.remove(place);
                }
            }
            if !self.descent.was_cut && refuted < MOST_REFUTED {
                break;
            }
            // A round that is cut short misses its unlikelier moves, so the last one fits the time.
            let left = self.descent.deadline.saturating_duration_since(Instant::now());
            let rounds_left = left.div_duration_f64(start.elapsed() / (refuted as u32 + 1));
            let growth = if rounds_left < GROWTH + GROWTH * GROWTH / 2.0 {
                rounds_left.max(1.5)
            } else {
                GROWTH
            };
            effort = (effort as f64 * growth).min(1e15) as u64;
            room += MORE_ROOM;
            self.descent.next_look = 0;
        }
        Ok(self.descent.counts)
    }

    fn record(&self) -> MutexGuard<'a, Record> {
        lock(self.record)
    }

    /// The most characters for what stands in place of one character of a source.
    fn room(&self, around: &str) -> usize {
        let longest =
            self.record().sources.last().map_or(self.search.max_length, |best| best.len() - 1);
        (longest + 1).saturating_sub(around.len())
    }

    fn source(&self, body: &str) -> String {
        let Frame::Function { name } = self.search.frame else { return body.into() };
        let (terms, variables) = (&self.search.language.terms, self.search.variables);
        let function =
            terms.function[usize::from(variables.len() != 1)].write(&terms.spacing, |letter| {
                match letter {
                    b'P' => variables.iter().map(|variable| &variable.text).join(","),
                    _ => body.into(),
                }
            });
        terms.name(function, name)
    }

    /// It is true if the term that was found is wrong, and another descent is due.
    fn descend(&mut self, effort: u64, room: usize) -> Result<bool> {
        let room = room.min(self.room(&self.source("?")));
        let is_shared = self.descent.shard != Shard::WHOLE;
        let hole = Hole { lists: Lists::VALUES, precedence: 1, room, effort, is_shared };
        let Some(term) = self.descent.attempt(&self.scope, &self.guides, &hole) else {
            return Ok(false);
        };
        let refuting = match self.descent.refuting(&self.scope, &term, hole.lists) {
            Some((sample, Stop::Refused)) => Some(sample),
            _ => match self.submit(self.source(&term.text_at(hole.precedence)), Some(&term))? {
                Ruling::Accepted => return Ok(false),
                Ruling::Refuted(example) => self.add(&example, &mut HashMap::new()),
                Ruling::Rejected => None,
            },
        };
        match refuting.filter(|sample| !self.guides.contains(sample)) {
            Some(sample) => {
                self.guides.truncate(MOST_GUIDES - 1);
                self.guides.insert(0, sample);
            }
            None => _ = self.descent.banned_texts.insert(term.text),
        }
        Ok(!self.descent.must_stop())
    }

    fn submit(&self, source: String, term: Option<&Term>) -> Result<Ruling> {
        let mut record = self.record();
        // Another thread has done as well in the meantime.
        if record.sources.last().is_some_and(|best| best.len() <= source.len()) {
            return Ok(Ruling::Accepted);
        }
        let ruling = (self.search.judge)(&source)?;
        if let Ruling::Accepted = ruling {
            record.sources.push(source);
            record.term = term.cloned();
        }
        Ok(ruling)
    }
}
