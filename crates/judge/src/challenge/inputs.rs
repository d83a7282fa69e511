//! More inputs like those of a challenge's stored cases. Nothing says that they are legal.

use std::cmp::Ordering;

use caddie_lang::value::Value;
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng as Random;

use super::domain::{Domain, length};
use super::json;
use super::lines::lines;

/// How many inputs are made up for each one that is wanted, at most.
const TRIES: usize = 50;

#[derive(Clone, Copy)]
enum InputFormat {
    /// A JSON argument on each line.
    Json,
    /// Lines of whole numbers, or of any text. All the lines are one argument.
    Numbers,
    Text,
}

pub struct Inputs {
    format: InputFormat,
    stored: Vec<Vec<Value>>,
    /// One for each argument.
    domains: Vec<Domain>,
    /// Pairs of arguments, and how their sizes compared in the stored cases.
    relations: Vec<(usize, usize, Vec<Option<Ordering>>)>,
}

impl Inputs {
    pub fn like(stored: &[&[u8]], are_json: bool) -> Self {
        let are_numbers = stored.iter().all(|input| InputFormat::Numbers.read(input).is_some());
        let format = if are_json {
            InputFormat::Json
        } else if are_numbers {
            InputFormat::Numbers
        } else {
            InputFormat::Text
        };
        let mut stored = stored.iter().filter_map(|input| format.read(input)).collect_vec();
        let count = stored.first().map_or(0, Vec::len);
        stored.retain(|arguments| arguments.len() == count);
        let domains = (0..count)
            .map(|at| {
                Domain::of(&stored.iter().map(|arguments| arguments[at].clone()).collect_vec())
            })
            .collect();
        let relation = |[a, b]: [usize; 2]| {
            (a, b, stored.iter().map(|arguments| compare(arguments, a, b)).unique().collect())
        };
        let relations = (0..count).array_combinations().map(relation).collect();
        Self { format, stored, domains, relations }
    }

    /// Whether an input has all that the stored ones have in common.
    pub fn fits(&self, input: &[u8]) -> bool {
        self.format.read(input).is_some_and(|arguments| {
            arguments.len() == self.domains.len()
                && self
                    .domains
                    .iter()
                    .zip(&arguments)
                    .all(|(domain, argument)| domain.fits(argument))
                && self
                    .relations
                    .iter()
                    .all(|(a, b, seen)| seen.contains(&compare(&arguments, *a, *b)))
        })
    }

    /// Up to `count` inputs that differ from each other and from the stored ones.
    pub fn generate(&self, seed: u64, count: usize) -> Vec<Vec<u8>> {
        let mut random = Random::seed_from_u64(seed);
        let make = |_| {
            let Some(mut arguments) =
                self.stored.choose(&mut random).filter(|arguments| !arguments.is_empty()).cloned()
            else {
                return Vec::new();
            };
            if random.random() {
                arguments =
                    self.domains.iter().map(|domain| domain.generate(&mut random)).collect();
            } else {
                let at = random.random_range(0..arguments.len());
                arguments[at] = self.domains[at].mutate(&arguments[at], &mut random);
            }
            self.format.write(&arguments)
        };
        let known =
            self.stored.iter().map(|arguments| self.format.write(arguments)).unique().collect_vec();
        let new = (0..count * TRIES).map(make).filter(|input| self.fits(input));
        known.iter().cloned().chain(new).unique().skip(known.len()).take(count).collect()
    }
}

/// How two arguments compare, with a list or a string standing for its length.
fn compare(arguments: &[Value], a: usize, b: usize) -> Option<Ordering> {
    let size = |value: &Value| value.as_f64().or(length(value).map(|length| length as f64));
    size(&arguments[a])?.partial_cmp(&size(&arguments[b])?)
}

impl InputFormat {
    fn read(self, input: &[u8]) -> Option<Vec<Value>> {
        let number = |word: &str| {
            word.parse::<i64>().ok().filter(|number| number.to_string() == word).map(Value::from)
        };
        let line = |line| match self {
            Self::Numbers => str::from_utf8(line).ok()?.split(' ').map(number).collect(),
            _ => str::from_utf8(line).ok().map(Value::from),
        };
        match self {
            Self::Json => json::arguments(input).ok(),
            _ => Some(vec![lines(input).map(line).collect::<Option<_>>()?]),
        }
    }

    fn write(self, arguments: &[Value]) -> Vec<u8> {
        let line = |value: &Value| match (self, value) {
            (Self::Text, Value::String(text)) => format!("{text}\n"),
            (Self::Numbers, Value::Array(numbers)) => format!("{}\n", numbers.iter().join(" ")),
            _ => format!("{value}\n"),
        };
        let lines = match (self, arguments) {
            (Self::Numbers | Self::Text, [Value::Array(lines)]) => lines,
            _ => arguments,
        };
        String::from_iter(lines.iter().map(line)).into()
    }
}
