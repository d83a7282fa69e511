//! What is in scope at an expression's hole, and the expressions over it.

use std::collections::HashMap;

use anyhow::{Context, Result};
use caddie_find::{Atom, Place, Syntax};
use caddie_lang::syntax::Lexer;
use itertools::Itertools;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng as Random;

use super::lists::{by_length, by_likelihood};
use super::parts::{self, Part, Sorted};
use super::sketch::{Kind, Sketch};
use super::trials::{Reading, Trace, Trials, Visit};

/// The hole is traced on so many cases of all sizes, with one of these numbers in each hole, and on
/// more if they give too few visits. The first few tell what has a value there.
const TRACED_CASES: usize = 14;
const TRACED_NUMBERS: [&str; 4] = ["1", "0", "2", "-1"];
const FIRST_CASES: usize = 4;
const VISITS_A_CASE: usize = 6;

/// Golfed code binds no name for nothing, so one that the rest of it does not use is the likeliest.
const NAME_BITS: usize = 2;
const UNUSED_NAME_BITS: usize = 1;
/// All parts together are at most this likely, where a name is 1/4.
const PARTS_CHANCE: f32 = 0.3;

/// Where nothing can be traced, so many names are taken to be integers.
const GUESSED_NAMES: usize = 6;

/// Expressions are told apart on so many visits, and on a few that are mixed from those.
const ROWS: usize = 56;
const MIXED_ROWS: usize = 8;

pub struct Scope {
    pub syntax: Syntax,
    has_word_beside: [bool; 2],
    /// The integers, the likeliest first. The names lead.
    pub atoms: Vec<Part>,
    pub names: usize,
    /// The symbols of the operators with two operands.
    operators: Vec<String>,
    /// The expressions of each length from 1.
    pub levels: Vec<Vec<String>>,
    /// The expressions, the likeliest first.
    pub likely: Vec<Part>,
}

pub fn texts(parts: &[Part]) -> Vec<String> {
    parts.iter().map(|part| part.text.clone()).collect()
}

/// The integers of a visit. A part that has none there is taken to be guarded, and gives 0.
pub fn row(readings: impl IntoIterator<Item = Reading>) -> Vec<i64> {
    let value = |reading| if let Reading::Integer(value) = reading { value } else { 0 };
    readings.into_iter().map(value).collect()
}

impl Scope {
    pub fn trace(
        sketch: &Sketch,
        hole: usize,
        language: &str,
        lexer: &Lexer,
        trials: &mut dyn Trials,
        random: &mut Random,
    ) -> Result<Self> {
        let syntax = Syntax::of(language).context("__e has no grammar")?;
        let words = sketch.names(hole, lexer);
        let is_alone = sketch.holes.iter().filter(|own| own.kind == Kind::Expression).count() == 1;
        let name = |text: &String| {
            let is_unused = is_alone && sketch.uses(text) == 1 && text != "_";
            Part { text: text.clone(), bits: if is_unused { UNUSED_NAME_BITS } else { NAME_BITS } }
        };
        let mut read = |parts: &[Part], least_cases: usize, least_visits: usize| {
            let (codes, count, mut visits) = (&texts(parts), trials.cases(), Vec::new());
            for (turn, text) in (0..count.max(least_cases)).zip(TRACED_NUMBERS.iter().cycle()) {
                if turn >= least_cases && !(1..least_visits).contains(&visits.len()) {
                    break;
                }
                let trace = Trace { hole, codes, visits: VISITS_A_CASE };
                let case =
                    (turn % TRACED_CASES * count / TRACED_CASES + turn / TRACED_CASES) % count;
                visits.extend(trials.trace(case, &sketch.uniform(text), trace)?);
            }
            Ok(visits)
        };
        let names = words.iter().map(name).collect();
        let mut found = parts::discover(language, names, &mut |parts| read(parts, FIRST_CASES, 0))?;
        let mut visits = read(&found.integers, TRACED_CASES, ROWS)?;
        if visits.is_empty() {
            let names = words.iter().filter(|word| word.starts_with(&syntax.sigil));
            let names = names.map(|text| Part { text: text.clone(), bits: NAME_BITS });
            found.integers = names.take(GUESSED_NAMES).collect();
            let mut guess = |_| Reading::Integer(random.random_range(1..30));
            visits.extend((0..ROWS).map(|_| found.integers.iter().map(&mut guess).collect_vec()));
        }
        Self::new(syntax, sketch.has_word_beside(hole), found, &visits, &words, random)
    }

    fn new(
        syntax: Syntax,
        has_word_beside: [bool; 2],
        Sorted { integers, wholes }: Sorted,
        visits: &[Visit],
        words: &[String],
        random: &mut Random,
    ) -> Result<Self> {
        let column = |place: usize| row(visits.iter().map(|visit| visit[place]));
        let (names, parts): (Vec<_>, Vec<_>) =
            integers.into_iter().enumerate().partition(|(_, part)| words.contains(&part.text));
        // Of those with the same values, a later one is kept only if it is shorter.
        let mut shortest = HashMap::new();
        let parts = parts.into_iter().filter(|(place, part)| {
            let (values, length) = (column(*place), part.text.len());
            let is_new =
                !values.iter().all_equal() && shortest.get(&values).is_none_or(|&old| length < old);
            shortest.extend(is_new.then_some((values, length)));
            is_new
        });
        let parts = parts.collect_vec();
        let chance: f32 = parts.iter().map(|(_, part)| 0.5f32.powi(part.bits as i32)).sum();
        let excess = (chance / PARTS_CHANCE).log2().round() as usize;
        let rarer = |part: Part| Part { bits: part.bits + excess, ..part };
        let parts = parts.into_iter().map(|(place, part)| (place, rarer(part)));
        let symbols = syntax.operators.iter().filter_map(|operator| {
            let symbol = operator.text.strip_prefix('_')?.strip_suffix('_')?;
            (!symbol.contains(|letter: char| letter.is_alphabetic() || letter == '_'))
                .then(|| symbol.into())
        });
        let (count, operators) = (names.len(), symbols.collect());
        let (places, atoms): (Vec<_>, Vec<_>) = names.into_iter().chain(parts).unzip();
        let mut scope = Self {
            syntax,
            has_word_beside,
            atoms,
            names: count,
            operators,
            levels: Vec::new(),
            likely: Vec::new(),
        };
        let seen = visits.iter().map(|visit| row(places.iter().map(|&place| visit[place])));
        let rows = mixed(&seen.unique().collect_vec(), count, random);
        let bare = scope.atoms.iter().filter_map(|Part { text, bits }| {
            Some(Part { text: text.strip_prefix('(')?.strip_suffix(')')?.into(), bits: *bits })
        });
        let is_unused = |name: &&Part| name.bits == UNUSED_NAME_BITS;
        let unused =
            texts(&scope.atoms.iter().chain(&wholes).filter(is_unused).cloned().collect_vec());
        let alone = wholes.into_iter().map(rarer).chain(bare).collect_vec();
        let place = scope.place(&rows);
        let (levels, likely) =
            rayon::join(|| by_length(&place, &alone), || by_likelihood(&place, &alone, &unused));
        (scope.levels, scope.likely) = (levels?, likely?);
        Ok(scope)
    }

    /// The hole, with the atoms' values in these rows.
    pub fn place(&self, rows: &[Vec<i64>]) -> Place<'_> {
        let atoms = self.atoms.iter().enumerate().map(|(at, Part { text, bits })| Atom {
            text,
            bits: *bits,
            values: rows.iter().map(|row| row[at]).collect(),
        });
        let Self { syntax, has_word_beside, .. } = self;
        Place {
            syntax,
            atoms: atoms.collect(),
            rows: rows.len(),
            has_word_beside: *has_word_beside,
        }
    }

    pub fn operator(&self, random: &mut Random) -> &str {
        self.operators.choose(random).map_or("+", String::as_str)
    }

    /// A name or a part, or nothing where a number is due.
    pub fn leaf(&self, random: &mut Random) -> Option<String> {
        let among = match random.random_range(0..6) {
            0..=1 => &self.atoms[..self.names],
            2 => &self.atoms[self.names..],
            _ => return None,
        };
        let at = random.random::<f32>().powi(if among.len() > self.names { 4 } else { 1 });
        among.get((at * among.len() as f32) as usize).map(|part| part.text.clone())
    }
}

/// Some of the rows that were `seen`. A wrong filling may reach the hole with fewer values than a
/// right one, so in a few more the `names` have values from other rows, or new ones.
fn mixed(seen: &[Vec<i64>], names: usize, random: &mut Random) -> Vec<Vec<i64>> {
    let mut rows = Vec::from_iter(seen.choose_multiple(random, ROWS).cloned());
    for turn in 0..MIXED_ROWS {
        let mut row = seen[turn % seen.len()].clone();
        for (at, value) in row[..names].iter_mut().enumerate() {
            let is_fixed = seen.iter().map(|row| row[at]).unique().count() <= TRACED_NUMBERS.len();
            let shift = if is_fixed { random.random_range(0..4) } else { 0 };
            *value = seen[random.random_range(0..seen.len())][at].saturating_add(shift);
        }
        rows.push(row);
    }
    rows
}
