//! Rewrites from the values that a source's expressions take on the cases.
//!
//! A language's `observer/` is a program in that language, and runs in the sandbox. It records the
//! values, and enumerates short code that gives the same. Where a few integers decide a value, it
//! leaves that table to `find`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use caddie_find::{Allowed, Row, Search, Syntax};
use caddie_golf::shorten::Candidate;
use caddie_judge::judge::Channel;
use caddie_judge::run::{Build, Limits, Program, Worker};
use caddie_lang::files::MIB;
use caddie_lang::program::Edit;
use caddie_lang::table::embedded;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::filter::Filter;
use super::task::Task;

/// The share of the search that observing may take, after a first look, and its longest turn.
const SHARE: f64 = 0.3;
const FIRST_LOOK: Duration = Duration::from_millis(400);
const LONGEST_TURN: Duration = Duration::from_millis(1500);
const TABLE_TIME: Duration = Duration::from_millis(25);

/// Names for a table's inputs that no operator has in it.
const VARIABLES: &str = "WXYZ";

#[derive(Serialize)]
struct Request<'a> {
    source: &'a str,
    form: &'a str,
    function: &'a str,
    is_curried: bool,
    inputs: &'a [String],
    /// The keys of the places that need no search.
    known: Vec<&'a String>,
    /// The CPU time that it gets, so that a busy machine finds the same, and the most time in all.
    seconds: f64,
    wall_seconds: f64,
    /// This process searches the `.0`th of every `.1` places.
    share: (usize, usize),
}

#[derive(Default, Deserialize)]
struct Reply {
    places: Vec<Place>,
    found: BTreeMap<String, Found>,
    /// Whole sources that hold the same data in another form.
    sources: Vec<String>,
}

/// Code that `head` and an expression can replace. It keeps its `key` when other code changes.
#[derive(Clone, Deserialize)]
struct Place {
    key: String,
    span: (usize, usize),
    head: String,
}

#[derive(Deserialize)]
struct Found {
    texts: Vec<String>,
    tables: Vec<Table>,
}

/// An expression in `inputs` of at most `room` characters is wanted, between `before` and `after`.
#[derive(Deserialize)]
struct Table {
    inputs: Vec<String>,
    /// The inputs, and then the value.
    rows: Vec<Vec<i64>>,
    is_condition: bool,
    room: usize,
    before: String,
    after: String,
}

pub struct Observer {
    workers: Vec<Worker>,
    program: Box<Program>,
    syntax: Syntax,
    has_values: bool,
    /// The expressions that may stand at each place, by its key.
    texts: HashMap<String, Vec<String>>,
    /// The source that was last observed, and its places.
    last: (Vec<u8>, Vec<Place>),
    /// That source with its data in other forms.
    recast: Vec<Edit>,
    start: Instant,
    spent: Duration,
}

impl Observer {
    /// `None` for a language that has no observer.
    pub fn new(task: &Task) -> Result<Option<Self>> {
        let Task { host, language, .. } = *task;
        let folder = format!("{}/observer/", language.name);
        let (main, others): (Vec<_>, Vec<_>) = embedded::matching(&format!("{folder}*"))
            .map(|(path, text)| (PathBuf::from(&path[folder.len()..]), text.to_vec()))
            .partition(|(path, _)| path.file_stem().is_some_and(|stem| stem == "main"));
        let Some((_, main)) = main.first() else { return Ok(None) };
        let Build::Ready(program) = Program::build_beside(host, language, main, &[], &others)?
        else {
            return Ok(None);
        };
        Ok(Some(Self {
            workers: (0..task.options.jobs).map(|_| program.worker()).collect::<Result<_>>()?,
            program,
            syntax: Syntax::of(&language.name)?,
            has_values: task.challenge.spec().has_json_values(),
            texts: HashMap::new(),
            last: Default::default(),
            recast: Vec::new(),
            start: Instant::now(),
            spent: Duration::ZERO,
        }))
    }

    /// Edits to the candidate's source. Places that are new are searched as far as time allows.
    pub fn edits(
        &mut self,
        candidate: &Candidate,
        filter: &Filter,
        end: Instant,
    ) -> Result<Vec<Edit>> {
        let now = Instant::now();
        let due = (FIRST_LOOK + self.start.elapsed().mul_f64(SHARE)).saturating_sub(self.spent);
        let wall_time = end.saturating_duration_since(now) / 2;
        let time = due.min(LONGEST_TURN).min(wall_time);
        let is_known = |place: &Place| self.texts.contains_key(&place.key);
        if self.last.0 != candidate.source || !self.last.1.iter().all(is_known) {
            if time < FIRST_LOOK / 2 {
                return Ok(Vec::new());
            }
            self.observe(candidate, filter, time, wall_time)?;
            self.spent += now.elapsed();
        }
        let edits = self.last.1.iter().flat_map(|Place { key, span: (start, end), head }| {
            let texts = self.texts.get(key).into_iter().flatten();
            let texts =
                texts.flat_map(move |text| [format!("{head}{text}"), format!("{head}({text})")]);
            // A space keeps new code apart from a keyword, and goes where it is not needed.
            let pad = if head.is_empty() { " " } else { "" };
            texts.map(move |text| Edit::replace(*start..*end, format!("{pad}{text}{pad}")))
        });
        Ok(edits.chain(self.recast.iter().cloned()).collect())
    }

    fn observe(
        &mut self,
        candidate: &Candidate,
        filter: &Filter,
        time: Duration,
        wall_time: Duration,
    ) -> Result<()> {
        let (convention, inputs) = filter.inputs(candidate);
        let inputs = Vec::from_iter(inputs.into_iter().flat_map(String::from_utf8));
        let (form, function) = match &convention.channel {
            Channel::Function(name) if self.has_values || convention.style.is_some() => {
                ("values", &name[..])
            }
            Channel::Function(name) => ("text", &name[..]),
            Channel::Stdin => ("stdin", ""),
            Channel::Argv | Channel::Arguments => ("argv", ""),
        };
        let limits = Limits { time: time * 3, memory: 1024 * MIB, output: 16 * MIB };
        let (count, program, texts, syntax) =
            (self.workers.len(), &self.program, &self.texts, &self.syntax);
        let ask = |(number, worker): (usize, &mut Worker)| -> Result<_> {
            let request = Request {
                source: str::from_utf8(&candidate.source).unwrap_or_default(),
                form,
                function,
                is_curried: convention.fits(Some("curried")),
                inputs: &inputs,
                known: texts.keys().collect(),
                seconds: time.as_secs_f64(),
                wall_seconds: wall_time.as_secs_f64(),
                share: (number, count),
            };
            let start = Instant::now();
            let run = worker.run(program.cold_run(&[], serde_json::to_vec(&request)?, &limits));
            let run = run.context("cannot observe the source")?;
            // `find` goes by the clock, so it gets more time on a machine that is busy.
            let load = start.elapsed().div_duration_f64(run.cpu.max(TABLE_TIME)).max(1.0);
            let table_time = TABLE_TIME.mul_f64(load).min(wall_time / 8);
            // A source can break or outlast its observer. Then nothing is learnt from it.
            let Reply { places, found, sources } =
                serde_json::from_slice(&run.stdout).unwrap_or_default();
            let complete = |(key, Found { mut texts, tables })| {
                texts.extend(tables.iter().filter_map(|table| table.solve(syntax, table_time)));
                (key, texts)
            };
            Ok((places, Vec::from_iter(found.into_iter().map(complete)), sources))
        };
        let replies: Vec<_> =
            self.workers.par_iter_mut().enumerate().map(ask).collect::<Result<_>>()?;
        self.last = (candidate.source.clone(), Vec::new());
        self.recast.clear();
        for (places, found, sources) in replies {
            self.recast.extend(
                sources.iter().map(|source| Edit::between(&candidate.source, source.as_bytes())),
            );
            self.texts.extend(found);
            if !places.is_empty() {
                self.last.1 = places;
            }
        }
        self.last.1.retain(|place| candidate.source.get(place.span.0..place.span.1).is_some());
        Ok(())
    }
}

impl Table {
    fn solve(&self, syntax: &Syntax, time: Duration) -> Option<String> {
        let names = Vec::from_iter(VARIABLES.chars().take(self.inputs.len()).map(String::from));
        let row = |(line, row): (usize, &Vec<i64>)| {
            let (&value, inputs) = row.split_last()?;
            let allowed =
                if self.is_condition { Allowed::truth(value != 0) } else { Allowed::only(value) };
            Some(Row { line, inputs: inputs.into(), allowed, class: None })
        };
        let rows = Vec::from_iter(self.rows.iter().enumerate().filter_map(row));
        let search = Search {
            is_condition: self.is_condition,
            max_length: Some(self.room),
            ..Search::new(syntax, &names, time)
        };
        let expression = search.run(&rows).ok()?.answer?.expression;
        let input = |letter: char| self.inputs.get(VARIABLES.find(letter)?).cloned();
        let middle: String =
            expression.chars().map(|letter| input(letter).unwrap_or(letter.into())).collect();
        Some(format!("{}{middle}{}", self.before, self.after))
    }
}
