//! What may go in one hole. The choices come in levels, and each level is a byte longer.

use std::sync::LazyLock;

use caddie_find::Scale;
use itertools::Itertools;
use rand::Rng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng as Random;
use regex::regex;

use super::parts::Part;
use super::scope::Scope;

/// Printable ASCII, without the quotes and the backslash.
const CHARACTERS: &[u8] =
    b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ !#$%&()*+,-./:;<=>?@[]^_{|}~";

/// Each digit about as often as golfed code has it.
const DIGITS: &[u8] = b"0000011111111122222233334445556789";

const MOST_DIGITS: usize = 18;
const LONGEST_RANDOM_STRING: usize = 24;

static LIKELY_NUMBERS: LazyLock<Vec<Part>> = LazyLock::new(|| {
    let part =
        |number: i64| Part { text: number.to_string(), bits: Scale::Bits.of_literal(number) };
    (-9..1000).map(part).sorted_by_key(|part| part.bits).collect()
});

pub enum Choices {
    Numbers,
    Strings,
    Expressions(Box<Scope>),
}

/// The numbers of a level that are no plain integers: `-1`, `.5` and `1e9`.
fn other_numbers(level: usize) -> u64 {
    [0, 18, 72].get(level).copied().unwrap_or(0)
}

fn least_integer(level: usize) -> u64 {
    if level == 0 { 0 } else { 10u64.pow(level as u32) }
}

fn random_character(among: &[u8], random: &mut Random) -> char {
    char::from(among[random.random_range(0..among.len())])
}

/// A number may be a size, a count of quarter turns, or a mask.
fn near_number(number: u64, random: &mut Random) -> u64 {
    let near = match random.random_range(0..6) {
        0 => 2 * number + random.random_range(0..2),
        1 => number % 4 + 4 * random.random_range(0..=4 + number / 2),
        2 | 3 if number > 9 => number ^ 1 << random.random_range(0..=number.ilog2() + 1),
        _ => {
            let step = random.random_range(1..=1 + number / 4);
            if random.random() { number + step } else { number.saturating_sub(step) }
        }
    };
    near % least_integer(MOST_DIGITS)
}

impl Choices {
    /// The length of those of level 0.
    pub fn shortest(&self) -> usize {
        usize::from(!matches!(self, Self::Strings))
    }

    /// How many there are in a level, unless that level is out of reach.
    pub fn count(&self, level: usize) -> Option<u64> {
        match self {
            Self::Numbers => (level < MOST_DIGITS)
                .then(|| least_integer(level + 1) - least_integer(level) + other_numbers(level)),
            Self::Strings => (CHARACTERS.len() as u64).checked_pow(level as u32),
            Self::Expressions(scope) => scope.levels.get(level).map(|texts| texts.len() as u64),
        }
    }

    pub fn nth(&self, level: usize, index: u64) -> String {
        match self {
            Self::Numbers => {
                let number = least_integer(level) + index;
                match (number.checked_sub(least_integer(level + 1)), level) {
                    (None, _) => number.to_string(),
                    (Some(other @ ..9), 1) => format!("-{}", other + 1),
                    (Some(other), 1) => format!(".{}", other - 8),
                    (Some(other), _) => format!("{}e{}", other % 9 + 1, other / 9 + 2),
                }
            }
            Self::Strings => {
                let base = CHARACTERS.len() as u64;
                let digit = |place| CHARACTERS[(index / base.pow(place) % base) as usize];
                (0..level as u32).map(|place| char::from(digit(place))).collect()
            }
            Self::Expressions(scope) => scope.levels[level][index as usize].clone(),
        }
    }

    /// The usual ones, the likeliest first. No string is usual.
    pub fn likely(&self) -> &[Part] {
        match self {
            Self::Numbers => &LIKELY_NUMBERS,
            Self::Strings => &[],
            Self::Expressions(scope) => &scope.likely,
        }
    }

    /// Short ones are the likeliest.
    pub fn random(&self, random: &mut Random) -> String {
        match self {
            Self::Numbers => match random.random_range(0..40) {
                0 => self.nth(2, random.random_range(0..self.count(2).unwrap_or(1))),
                1..=2 => self.nth(1, random.random_range(0..self.count(1).unwrap_or(1))),
                3..=6 => random.random_range(10..=32).to_string(),
                _ => random_character(DIGITS, random).into(),
            },
            Self::Strings => (0..random.random_range(0..=LONGEST_RANDOM_STRING))
                .map(|_| random_character(CHARACTERS, random))
                .collect(),
            Self::Expressions(scope) => {
                let rank = (scope.likely.len() as f32).powf(random.random()) as usize;
                scope.likely[rank.saturating_sub(1)].text.clone()
            }
        }
    }

    /// What a child gets from two parents. Two expressions may each be right about something.
    pub fn cross(&self, own: &str, theirs: &str, random: &mut Random) -> String {
        match self {
            Self::Expressions(scope) if own != theirs && random.random() => {
                [own, scope.operator(random), theirs].concat()
            }
            _ if random.random() => theirs.into(),
            _ => own.into(),
        }
    }

    /// One that is like `text`.
    pub fn near(&self, text: &str, random: &mut Random) -> String {
        let at = random.random_range(0..=text.len());
        let (head, tail) = text.split_at_checked(at).unwrap_or((text, ""));
        let rest = tail.get(1..).unwrap_or_default();
        match (self, random.random_range(0..10)) {
            (Self::Numbers, 0..=4) if let Ok(number) = text.parse() => {
                near_number(number, random).to_string()
            }
            (Self::Strings, 0) => format!("{head}{rest}"),
            (Self::Strings, way) => {
                let new = random_character(CHARACTERS, random);
                format!("{head}{new}{}", if way < 3 { tail } else { rest })
            }
            (Self::Expressions(_), 0..=1)
                if let Some(number) = regex!(r"\b[0-9]+").find_iter(text).choose(random) =>
            {
                let new = Self::Numbers.near(number.as_str(), random);
                [&text[..number.start()], &new, &text[number.end()..]].concat()
            }
            (Self::Expressions(scope), _) if random.random_ratio(9, 10) => {
                let way = random.random_range(0..9);
                let leaf = match random.random_ratio(1, 4) {
                    true => self.random(random),
                    false => scope.leaf(random).unwrap_or_else(|| Self::Numbers.random(random)),
                };
                let operator = scope.operator(random);
                match way {
                    0..=1 => format!("{text}{operator}{leaf}"),
                    2 => format!("{leaf}{operator}{text}"),
                    3 => format!("({text}){operator}{leaf}"),
                    4 => {
                        let end = random.random_range(0..=tail.len());
                        format!("{head}{}", tail.get(end..).unwrap_or(tail))
                    }
                    5 if text.contains('(') => text.replacen('(', "", 1).replacen(')', "", 1),
                    _ if tail.starts_with(char::is_alphanumeric) => format!("{head}{leaf}{rest}"),
                    _ if !tail.is_empty() => format!("{head}{operator}{rest}"),
                    _ => format!("{leaf}{operator}({text})"),
                }
            }
            _ => self.random(random),
        }
    }
}
