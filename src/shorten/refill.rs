//! Blanks a source's long numbers, and has `fill` look for shorter ones that work together.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use caddie_golf::fill::{Filling, Search, Sketch};
use caddie_golf::shorten::Candidate;
use caddie_judge::judge::{Convention, Looper};
use caddie_lang::program::Edit;
use caddie_lang::sync::lock;
use caddie_lang::syntax::Kind;

use super::filter::Filter;
use super::task::Task;
use crate::fill::{self, Killers, Referee, Runner, Shared, Sieve, Way};

/// A source is refilled if it has a number of this many digits. Other passes see to the rest.
const MAGIC_DIGITS: usize = 3;
/// Only its longest numbers are blanked.
const MOST_HOLES: usize = 3;

/// The share of the time left that one search gets, and the most that it can use.
const SHARE: f64 = 0.1;
const LONGEST: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Refill {
    /// The numbers that have been blanked together.
    tried: HashSet<Vec<Vec<u8>>>,
}

/// Takes whatever passes the killers, as the search of `shorten` goes on to test it.
struct Collector<'a> {
    task: &'a Task<'a>,
    end: Instant,
    /// The original, and then ever shorter ones.
    sources: Mutex<Vec<(Vec<u8>, Filling)>>,
}

impl Referee for Collector<'_> {
    fn convention_of(&self, _: &[u8]) -> Result<Option<Convention>> {
        Ok(None)
    }

    fn offer(&self, source: Vec<u8>, filling: &Filling, _: &Convention) -> Result<()> {
        lock(&self.sources).push((source, filling.clone()));
        Ok(())
    }

    fn best_size(&self) -> Option<usize> {
        lock(&self.sources).last().map(|(source, _)| source.len())
    }

    fn best(&self) -> Option<Filling> {
        lock(&self.sources).last().map(|(_, filling)| filling.clone())
    }

    fn is_over(&self) -> bool {
        self.task.is_interrupted() || Instant::now() >= self.end
    }

    fn count(&self, _: usize) {}
}

impl Refill {
    /// There are none in a language with no looper.
    pub fn edits(
        &mut self,
        task: &Task,
        candidate: &Candidate,
        filter: &Filter,
        end: Instant,
    ) -> Result<Vec<Edit>> {
        let (source, lexer) = (&candidate.source, &task.rulebook.syntax.lexer);
        let tokens = lexer.cut(source).into_iter();
        let mut numbers = Vec::from_iter(
            tokens
                .filter(|(kind, span)| *kind == Kind::Number && span.len() > 1)
                .map(|token| token.1),
        );
        numbers.sort_by_key(|span| std::cmp::Reverse(span.len()));
        numbers.truncate(MOST_HOLES);
        if numbers.first().is_none_or(|longest| longest.len() < MAGIC_DIGITS)
            || str::from_utf8(source).is_err()
            || Sketch::new(source).is_ok()
            || !self.tried.insert(numbers.iter().map(|span| source[span.clone()].into()).collect())
        {
            return Ok(Vec::new());
        }
        numbers.sort_by_key(|span| span.start);
        let own = numbers.iter().map(|span| String::from_utf8_lossy(&source[span.clone()]).into());
        let sources = vec![(source.clone(), own.collect())].into();
        let holes = Edit::new(numbers.into_iter().map(|span| (span, b"__n ".into())));
        let sketch = Sketch::new(&holes.apply(source))?;
        let (convention, _) = filter.inputs(candidate);
        let loopers = (0..task.options.jobs).map(|_| filter.looper(&convention));
        let Some(loopers) = loopers.collect::<Result<Option<Vec<Looper>>>>()? else {
            return Ok(Vec::new());
        };
        let time = end.saturating_duration_since(Instant::now()).mul_f64(SHARE).min(LONGEST);
        let collector = Collector { task, end: Instant::now() + time, sources };
        let symbols = fill::input_symbols(task.challenge)?;
        let shared = Shared {
            challenge: task.challenge,
            sketch: &sketch,
            lexer,
            ways: &[Way { convention: Some(convention), share: 1.0 }],
            killers: &Killers::new(task.challenge, filter.killers().cloned().collect())?,
            input_symbols: task.frees_alphabet.then_some(&symbols),
            referee: &collector,
            turn: ().into(),
        };
        let sieve = |looper| Sieve::new(&shared, Runner::Looper(Box::new(looper)));
        let mut threads = Vec::from_iter(loopers.into_iter().map(sieve));
        Search::new(&sketch, &task.language.name, lexer, task.options.seed, &mut threads[0])?
            .run(&[1.0], &mut threads)?;
        let sources = lock(&collector.sources);
        Ok(sources[1..].iter().map(|(shorter, _)| Edit::between(source, shorter)).collect())
    }
}
