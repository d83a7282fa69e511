//! Moves that need no grammar.

use std::ops::Range;

use caddie_lang::text::{self, Unit};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng as Random;

use crate::shorten::edit::{Edit, Splice};
use crate::shorten::syntax::{Code, Kind, is_listed, is_word_byte};

/// The most tokens that go at once. A bracket with all that it holds counts as one.
const LONGEST_RUN: usize = 6;
const LONGEST_TRIM: usize = 3;
const SAMPLE: usize = 96;

/// Puts text in place of tokens, and does not let it run into a word on either side.
pub fn put(code: &Code, tokens: Range<usize>, text: &[u8]) -> Splice {
    let span = code.span(tokens);
    let (before, after) = (code.text[..span.start].last(), code.text.get(span.end));
    let space = |left: Option<&u8>, right: Option<&u8>| -> &[u8] {
        let would_join = left.zip(right).is_some_and(|(&a, &b)| is_word_byte(a) && is_word_byte(b));
        if would_join { b" " } else { b"" }
    };
    (span, [space(before, text.first().or(after)), text, space(text.last(), after)].concat())
}

/// With no comment in the code this changes nothing, and only the layout is made anew.
pub fn strip_comments(code: &Code) -> Vec<Edit> {
    let comments = code.tokens.iter().filter(|token| token.kind == Kind::Comment);
    vec![Edit::new(comments.map(|token| (token.span.clone(), Vec::new())))]
}

pub fn delete_runs(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for start in 0..code.tokens.len() {
        let statement = code.runs(start).find(|&end| code.word(end - 1) == b";");
        let statement =
            statement.filter(|_| code.word(start.wrapping_sub(1)) == b";" || start == 0);
        let ends = code.runs(start).take(LONGEST_RUN).chain(statement);
        edits.extend(ends.map(|end| Edit::new([put(code, start..end, b"")])));
    }
    edits
}

/// Takes away a pair of brackets, alone or with what leads up to them, and keeps what they hold.
pub fn unwrap(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for open in (0..code.tokens.len()).filter(|&at| code.partner(at) > at) {
        let close = code.partner(open);
        let callee = (open > 0 && code.tokens[open - 1].kind == Kind::Name).then(|| open - 1);
        let method =
            callee.filter(|&name| !code.is_variable(name)).and_then(|at| at.checked_sub(2));
        let header = (code.word(close - 1) == b";").then(|| code.statement_start(open));
        for start in [Some(open), callee, method, header].into_iter().flatten() {
            edits.push(Edit::new([
                put(code, start..open + 1, b""),
                put(code, close..close + 1, b""),
            ]));
        }
    }
    edits
}

pub fn swap_tokens(code: &Code, sets: &[Vec<String>]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for at in 0..code.tokens.len() {
        let others = sets.iter().filter(|set| is_listed(set, code.word(at))).flatten();
        edits.extend(others.map(|other| Edit::new([put(code, at..at + 1, other.as_bytes())])));
    }
    edits
}

pub fn change_constants(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for at in (0..code.tokens.len()).filter(|&at| code.tokens[at].kind == Kind::Number) {
        let digits = String::from_utf8_lossy(code.word(at));
        let value = match digits.get(..2) {
            Some("0x") => u64::from_str_radix(&digits[2..], 16),
            Some("0b") => u64::from_str_radix(&digits[2..], 2),
            _ => digits.parse(),
        };
        if let (Ok(left), Ok(right)) = (&value, String::from_utf8_lossy(code.word(at + 2)).parse())
        {
            let folded = match code.word(at + 1) {
                b"+" => left.checked_add(right),
                b"-" => left.checked_sub(right).or(right.checked_sub(*left)),
                b"*" => left.checked_mul(right),
                b"/" | b"//" => left.checked_div(right),
                _ => None,
            };
            edits.extend(
                folded.map(|it| Edit::new([put(code, at..at + 3, it.to_string().as_bytes())])),
            );
        }
        let near = value.iter().flat_map(|value| value.saturating_sub(2)..=value.saturating_add(2));
        // The largest that is shorter comes first: it is the likeliest to be enough.
        let others = [9999, 999, 99].into_iter().chain((0..=9).rev());
        let values = near.chain(others).map(|value| value.to_string());
        let values = values.filter(|value| value.len() <= digits.len());
        edits.extend(values.map(|value| Edit::new([put(code, at..at + 1, value.as_bytes())])));
    }
    edits
}

/// Where each character starts, and where the last one ends.
fn character_bounds(text: &[u8]) -> Vec<usize> {
    let lengths =
        text::units(text).map(|unit| if let Unit::Char(c) = unit { c.len_utf8() } else { 1 });
    let ends = lengths.scan(0, |end, length| {
        *end += length;
        Some(*end)
    });
    [0].into_iter().chain(ends).collect()
}

pub fn delete_characters(code: &Code) -> Vec<Edit> {
    let bounds = character_bounds(&code.text);
    let spans = (1..=LONGEST_TRIM).flat_map(|length| bounds.iter().zip(bounds.iter().skip(length)));
    spans.map(|(&start, &end)| Edit::replace(start..end, "")).collect()
}

/// Puts a token or a run from elsewhere in place of a run, exchanges two, or merges two names.
pub fn substitute(code: &Code, random: &mut Random) -> Vec<Edit> {
    let count = code.tokens.len();
    let values: Vec<usize> = (0..count)
        .filter(|&at| code.is_variable(at) || code.tokens[at].kind == Kind::Number)
        .collect();
    let run = |random: &mut Random| {
        let start = *values.choose(random)?;
        let ends = code.runs(start).take(LONGEST_RUN);
        let is_value =
            |&end: &usize| !matches!(code.tokens[end - 1].kind, Kind::Operator | Kind::Keyword);
        Some(start..*ends.filter(is_value).collect::<Vec<_>>().choose(random)?)
    };
    let text = |run: &Range<usize>| &code.text[code.span(run.clone())];
    let mut one = || {
        let (here, there) = (run(random)?, run(random)?);
        let word = code.word(there.start);
        Some(match random.random_range(0..8) {
            0 => Edit::new([put(code, here.clone(), text(&there)), put(code, there, text(&here))]),
            1 => Edit::new([put(code, here, text(&there))]),
            2 => Edit::new([put(code, here, &[random.random_range(b'0'..=b'9')])]),
            3 => Edit::new([put(
                code,
                here,
                &[if random.random() { b"-" } else { b"~" }, word].concat(),
            )]),
            4 => Edit::new(code.uses(code.word(here.start)).map(|at| put(code, at..at + 1, word))),
            _ => Edit::new([put(code, here, word)]),
        })
    };
    (0..SAMPLE).filter_map(|_| one()).collect()
}

/// One or two changes to characters, close together.
pub fn scramble(code: &Code, characters: &[char], random: &mut Random) -> Vec<Edit> {
    let bounds = character_bounds(&code.text);
    let count = bounds.len() - 1;
    let span =
        |start: usize, length: usize| bounds[start.min(count)]..bounds[(start + length).min(count)];
    let splices = |at: usize, random: &mut Random| -> Vec<Splice> {
        // A character that the source already has is likelier to fit than any other.
        let character = match characters.choose(random).filter(|_| random.random_bool(0.4)) {
            Some(character) => character.to_string().into(),
            None => code.text[span(random.random_range(0..count), 1)].to_vec(),
        };
        let length = random.random_range(1..=LONGEST_TRIM);
        match random.random_range(0..6) {
            0 | 1 => vec![(span(at, 1), character)],
            2 | 3 => vec![(span(at, length), character)],
            4 => vec![(span(at, length), Vec::new())],
            _ => {
                let target = span((at + random.random_range(0..16)).saturating_sub(6), 0);
                vec![(span(at, length), Vec::new()), (target, code.text[span(at, length)].into())]
            }
        }
    };
    let one = |_| {
        let at = random.random_range(0..count);
        let mut all = splices(at, random);
        if random.random_bool(0.3) {
            all.extend(splices(at + random.random_range(1..12), random));
        }
        Edit::new(all)
    };
    (0..if count == 0 { 0 } else { SAMPLE }).map(one).collect()
}
