//! One search: length by length, with crafted answers in between.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::bank::Bank;
use super::craft::craft;
use super::descent::{self, Memos, Sweep};
use super::grammar::{Grammar, Limits};
use super::level::Memory;
use super::problem::{Problem, Solution};
use super::simd::Instructions;
use super::syntax::Syntax;
use super::table::{Row, Table};

const DEFAULT_MEMORY: usize = 2 << 30;

/// Crafted answers do not get past this length.
const LONGEST_ANSWER: usize = 1 << 20;

/// The length after which the first answers are crafted. Shorter ones take next to no time.
const FIRST_CRAFT: usize = 7;

/// The first length that has holes enough to earn back the cost of slices.
const FIRST_SLICE: usize = 9;

#[derive(Clone)]
pub struct Search<'a> {
    pub syntax: &'a Syntax,
    /// One name for each input, without any sigil.
    pub variables: &'a [String],
    pub limits: Limits,
    /// Whether the result is wanted for its truth, not as a number.
    pub is_condition: bool,
    pub max_length: Option<usize>,
    pub budget: Duration,
    pub jobs: usize,
    /// In bytes.
    pub memory: usize,
    pub instructions: Instructions,
    pub interrupt: Option<&'a AtomicBool>,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// The search of this length has begun.
    Length(usize),
    /// This is shorter than any answer before it.
    Answer(&'a str),
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub expression: String,
    /// The expression's value on each row, in the order given.
    pub values: Vec<i64>,
    /// The value chosen for each symbol, if there are any.
    pub symbols: Vec<i64>,
}

#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub answer: Option<Answer>,
    /// The grammar has no answer of this length or less.
    pub ruled_out: usize,
}

impl Finding {
    pub fn is_shortest(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.expression.len() <= self.ruled_out + 1)
    }
}

impl<'a> Search<'a> {
    /// A search on one thread, with no limit but the budget.
    pub fn new(syntax: &'a Syntax, variables: &'a [String], budget: Duration) -> Self {
        Self {
            syntax,
            variables,
            limits: Limits::default(),
            is_condition: false,
            max_length: None,
            budget,
            jobs: 1,
            memory: DEFAULT_MEMORY,
            instructions: Instructions::best(),
            interrupt: None,
            progress: &|_| {},
        }
    }

    pub fn run(&self, rows: &[Row]) -> Result<Finding> {
        let deadline = Instant::now() + self.budget;
        let (table, grammar) = (self.table(rows)?, self.grammar()?);
        let mut best = Best::new(self.max_length, self.progress);
        self.on_threads(|| {
            deepen(&self.problem(&grammar, &table, deadline), &mut best, descent::LONGEST, true)
        })?;
        let answer = best.solution.map(|solution| answer(solution, &table, rows));
        Ok(Finding { answer, ruled_out: best.ruled_out })
    }

    /// Says what is wrong with the limits, as `run` would.
    pub fn check_limits(&self) -> Result<()> {
        self.grammar().map(drop)
    }

    pub(super) fn is_over(&self, deadline: Instant) -> bool {
        self.interrupt.is_some_and(|flag| flag.load(Relaxed)) || Instant::now() >= deadline
    }

    pub(super) fn grammar(&self) -> Result<Grammar<'a>> {
        Grammar::new(self.syntax, self.variables, &self.limits, self.is_condition)
    }

    pub(super) fn table(&self, rows: &[Row]) -> Result<Table> {
        let table = Table::new(rows)?;
        let (inputs, names) = (table.rows[0].inputs.len(), self.variables.len());
        ensure!(inputs == names, "the number of inputs is {inputs}, but of variables {names}");
        let most = self.syntax.integers.greatest();
        for Row { line, inputs, allowed, .. } in rows {
            ensure!(
                inputs.iter().all(|input| (-most..=most).contains(input))
                    && allowed.meets(-most, most),
                "line {line}: in this language, inputs and goals must be from -{most} to {most}"
            );
        }
        Ok(table)
    }

    pub(super) fn problem<'b>(
        &'b self,
        grammar: &'b Grammar,
        table: &'b Table,
        deadline: Instant,
    ) -> Problem<'b> {
        let Self { instructions, interrupt, .. } = *self;
        let memo_bytes = self.memory / 8;
        // The rest is for what is not counted: the program, its stacks and the crafted answers.
        let memory = Memory::new(self.memory - memo_bytes - (self.memory / 4).min(64 << 20));
        Problem { grammar, table, instructions, memory, memo_bytes, deadline, interrupt }
    }

    pub(super) fn on_threads<T: Send>(&self, job: impl FnOnce() -> T + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).build();
        Ok(pool.context("cannot start the search's threads")?.install(job))
    }
}

/// The solution, with its values in the order of `rows`, from which `table` was made.
pub(super) fn answer(Solution { text, values }: Solution, table: &Table, rows: &[Row]) -> Answer {
    let place = |row: &Row| table.rows.iter().position(|other| other.inputs == row.inputs);
    let values = rows.iter().filter_map(place).map(|at| values[at]).collect();
    Answer { expression: text, values, symbols: Vec::new() }
}

/// How far a search has come.
pub(super) struct Best<'a> {
    pub solution: Option<Solution>,
    pub ruled_out: usize,
    /// The greatest length that is still of use.
    pub room: usize,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Best<'a> {
    pub fn new(max_length: Option<usize>, progress: &'a (dyn Fn(Progress) + Sync)) -> Self {
        let room = max_length.unwrap_or(LONGEST_ANSWER).min(LONGEST_ANSWER);
        Self { solution: None, ruled_out: 0, room, progress }
    }

    fn take(&mut self, solution: Option<Solution>) {
        if let Some(solution) = solution {
            (self.progress)(Progress::Answer(&solution.text));
            self.room = solution.text.len() - 1;
            self.solution = Some(solution);
        }
    }
}

/// Searches each length up to `longest`.
pub(super) fn deepen(problem: &Problem, best: &mut Best, longest: usize, crafts: bool) {
    let (mut bank, memos) = (Bank::new(problem), Memos::default());
    let (mut can_grow, mut has_crafted) = (true, !crafts);
    for length in 1..=longest {
        if length > best.room || problem.must_stop() {
            break;
        }
        (best.progress)(Progress::Length(length));
        // The search finds a literal or a variable only in the bank.
        let tokens = problem.grammar.longest_token().min(length);
        while can_grow && bank.length() < stored_length(length).max(tokens) {
            can_grow = bank.grow(problem);
        }
        if bank.length() == 0 {
            break;
        }
        if length >= FIRST_SLICE {
            bank.slice_up_to(problem, length - 2);
        }
        match descent::sweep(problem, &bank, &memos, length) {
            Sweep::Found(solution) => best.take(Some(solution)),
            Sweep::RuledOut if best.ruled_out + 1 == length && bank.length() >= tokens => {
                best.ruled_out = length;
            }
            Sweep::RuledOut | Sweep::Unfinished => {}
        }
        if crafts && length >= FIRST_CRAFT && !problem.must_stop() {
            best.take(craft(problem, &bank, best.room, effort(problem, length)));
            has_crafted = true;
        }
    }
    if !has_crafted {
        best.take(craft(problem, &bank, best.room, effort(problem, FIRST_CRAFT)));
    }
}

/// How long the stored expressions should be for the search of a length.
fn stored_length(length: usize) -> usize {
    // At these lengths slices do the work of a longer bank, for less than it would cost.
    (length + 2 - usize::from((FIRST_SLICE..14).contains(&length))) / 2
}

/// The effort for crafting after a length, which keeps it to a small share of the time.
fn effort(problem: &Problem, length: usize) -> usize {
    // With no large literals there is little to craft that the search will not reach.
    1 << ((2 * length).min(32) - if problem.grammar.has_large_literals() { 0 } else { 5 })
}
