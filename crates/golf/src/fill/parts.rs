//! The code that has a value at a hole: the names in scope, and parts of theirs such as `len(g[0])`.

use std::collections::BTreeMap;

use anyhow::Result;
use caddie_find::Scale;
use caddie_lang::table::embedded;
use itertools::Itertools;
use serde::Deserialize;

use super::trials::{Reading, Visit};

/// The heaviest part, and the heaviest that has parts of its own.
const MOST_BITS: usize = 15;
const MOST_WHOLE_BITS: usize = 11;
/// How often parts are taken of parts, and the most that are tried each time.
const DEPTH: usize = 2;
const MOST_TRIED: usize = 1200;
const MOST_INTEGERS: usize = 600;

/// A language's `parts.toml`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Templates {
    languages: Vec<String>,
    bits: BTreeMap<String, usize>,
}

#[derive(Clone)]
pub struct Part {
    pub text: String,
    /// Its weight on the [`Scale::Bits`].
    pub bits: usize,
}

/// Parts, by what they nearly always are at the hole.
#[derive(Default)]
pub struct Sorted {
    pub integers: Vec<Part>,
    pub wholes: Vec<Part>,
}

impl Sorted {
    /// `visits` have a reading for each of the parts.
    fn new(parts: Vec<Part>, visits: &[Visit]) -> Self {
        let mut sorted = Self::default();
        for (place, part) in parts.into_iter().enumerate() {
            let is_usually = |test: fn(Reading) -> bool| {
                let count = visits.iter().filter(|visit| test(visit[place])).count();
                count > 0 && 10 * count >= 8 * visits.len()
            };
            if is_usually(|reading| matches!(reading, Reading::Integer(_))) {
                sorted.integers.push(part);
            } else if is_usually(|reading| reading != Reading::Error) {
                sorted.wholes.push(part);
            }
        }
        sorted
    }
}

impl Templates {
    fn of(language: &str) -> Result<Self> {
        for (_, text) in embedded::matching("*/parts.toml") {
            let templates: Self = toml::from_slice(text)?;
            if templates.languages.iter().any(|own| own == language) {
                return Ok(templates);
            }
        }
        Ok(Self::default())
    }

    /// The parts of `wholes`, the likeliest first.
    fn expand(&self, wholes: &[Part], numbers: &[Part], others: &[Part]) -> Vec<Part> {
        let fill = |parts: Vec<Part>, key: &str, choices: &[Part]| {
            let (open, closed): (Vec<_>, Vec<_>) =
                parts.into_iter().partition(|part| part.text.contains(key));
            let filled = open.iter().cartesian_product(choices).map(|(part, choice)| Part {
                text: part.text.replace(key, &choice.text),
                bits: part.bits + choice.bits,
            });
            Vec::from_iter(filled.filter(|part| part.bits <= MOST_BITS).chain(closed))
        };
        let parts = self.bits.iter().map(|(text, &bits)| Part { text: text.clone(), bits });
        let parts = fill(fill(parts.collect(), "{whole}", wholes), "{number}", numbers);
        let parts = fill(parts, "{other}", others).into_iter();
        let parts = parts.sorted_by_key(|part| (part.bits, part.text.len()));
        parts.unique_by(|part| part.text.clone()).take(MOST_TRIED).collect()
    }
}

/// Those of the names that are in scope, and their parts, the likeliest first. `read` gives a few
/// visits for some parts.
pub fn discover(
    language: &str,
    names: Vec<Part>,
    read: &mut dyn FnMut(&[Part]) -> Result<Vec<Visit>>,
) -> Result<Sorted> {
    let mut sort = |parts: Vec<Part>| read(&parts).map(|visits| Sorted::new(parts, &visits));
    let (templates, mut found) = (Templates::of(language)?, sort(names)?);
    let digit = |digit: i64| Part { text: digit.to_string(), bits: Scale::Bits.of_literal(digit) };
    let numbers = Vec::from_iter(found.integers.iter().cloned().chain((0..10).map(digit)));
    let (others, mut done) = (found.wholes.clone(), 0);
    for _ in 0..DEPTH {
        let newest = found.wholes[done..].iter().filter(|whole| whole.bits <= MOST_WHOLE_BITS);
        let parts = templates.expand(&newest.cloned().collect_vec(), &numbers, &others);
        let more = if parts.is_empty() { break } else { sort(parts)? };
        done = found.wholes.len();
        found.wholes.extend(more.wholes);
        found.integers.extend(more.integers);
    }
    found.integers.sort_by_key(|part| (part.bits, part.text.len()));
    found.integers.truncate(MOST_INTEGERS);
    Ok(found)
}
