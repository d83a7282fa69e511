//! The patterns of an idiom file: regular expressions with named parts, and what replaces them.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use regex::bytes::{Captures, Regex, RegexBuilder};

use crate::program::Program;
use crate::syntax::{Kind, is_word_byte};
use crate::text;

/// A regular expression cannot count, so `inner` spells out this many levels of brackets.
const DEEPEST_BRACKETS: usize = 10;
const DEEPEST_PARTS: usize = 12;
const LONGEST_PATTERN: usize = 200_000;

/// The most parts of one replacement whose brackets are tried both ways.
const MOST_OPTIONAL_BRACKETS: usize = 3;

/// The groups that `\K` and `\E` become, and the mark on one that repeats an earlier group.
const KEEP: &str = "_keep";
const END: &str = "_end";
const AGAIN: &str = "_again";

/// Named pieces of pattern.
pub type Parts = BTreeMap<String, String>;

pub fn built_in_parts() -> Parts {
    let (other, open, close) = (r"[^()\[\]{}«»]", r"[(\[{«]", r"[)\]}»]");
    let nest = |inner, _| format!("(?:{other}|{open}{inner}{close})*");
    [("inner".into(), (0..DEEPEST_BRACKETS).fold(format!("{other}*"), nest))].into()
}

/// A regular expression over bytes.
pub fn compile(pattern: &str) -> Result<Regex> {
    RegexBuilder::new(pattern).unicode(false).build().map_err(|error| {
        let message = error.to_string();
        let cause = message.lines().last().unwrap_or_default();
        anyhow::anyhow!("bad pattern: {}", cause.trim_start_matches("error: "))
    })
}

pub struct Pattern(Regex);

/// One place where a pattern matches.
pub struct Found<'a> {
    /// What is to be replaced.
    pub range: Range<usize>,
    pattern: &'a Pattern,
    groups: Captures<'a>,
    text: &'a [u8],
}

impl Found<'_> {
    pub fn span(&self, group: &str) -> Option<Range<usize>> {
        self.groups.get(self.pattern.index_of(group)?).map(|found| found.range())
    }

    /// What the group matched, which is nothing if it took no part.
    pub fn text(&self, group: &str) -> &[u8] {
        self.span(group).map_or(&[], |span| &self.text[span])
    }
}

impl Pattern {
    pub fn new(pattern: &str, parts: &Parts) -> Result<Self> {
        compile(&expand(pattern, parts, &mut Vec::new(), 0)?).map(Self)
    }

    pub fn has_group(&self, group: &str) -> bool {
        self.index_of(group).is_some()
    }

    /// A number counts only the groups that have no name, and 0 is the whole match.
    fn index_of(&self, group: &str) -> Option<usize> {
        let mut groups = self.0.capture_names().enumerate();
        let found = match group.parse() {
            Ok(number) => groups.filter(|(_, name)| name.is_none()).nth(number),
            Err(_) => groups.find(|(_, name)| *name == Some(group)),
        };
        found.map(|(index, _)| index)
    }

    /// The matches in `view`, which is a program's plain form, masked or not. They may overlap.
    pub fn find<'a>(&'a self, program: &'a Program, view: &'a [u8]) -> Vec<Found<'a>> {
        let splits_token = |at: usize| {
            let around = view.get(at.wrapping_sub(1)..).and_then(|rest| rest.get(..2));
            let before = program.tokens_in(at..at).start.checked_sub(1);
            around.is_some_and(|around| around.iter().all(|&byte| is_word_byte(byte)))
                || before.is_some_and(|before| {
                    program.tokens[before].kind == Kind::Operator && program.spans[before].end > at
                })
        };
        let (mut all, mut from) = (Vec::new(), 0);
        while let Some(whole) = (from <= view.len()).then(|| self.0.find_at(view, from)).flatten() {
            from = whole.start() + 1;
            let Some(groups) = (!splits_token(whole.start()))
                .then(|| self.0.captures_at(view, whole.start()))
                .flatten()
            else {
                continue;
            };
            let place =
                |mark, otherwise| groups.name(mark).map_or(otherwise, |found| found.start());
            let range = place(KEEP, whole.start())..place(END, whole.end());
            let found = Found { range, pattern: self, groups, text: &program.plain };
            let is_sound = |name: &str| {
                let first = name.split(AGAIN).next().unwrap_or(name);
                found.span(name).is_none_or(|span| {
                    !splits_token(span.start)
                        && !splits_token(span.end)
                        && found.text(first) == found.text(name)
                })
            };
            if found.range.start <= found.range.end
                && !splits_token(found.range.end)
                && self.0.capture_names().flatten().all(is_sound)
            {
                all.push(found);
            }
        }
        all
    }
}

/// `named` holds the groups so far, each with its part.
fn expand(
    pattern: &str,
    parts: &Parts,
    named: &mut Vec<(String, String)>,
    depth: usize,
) -> Result<String> {
    let pieces = regex::regex!(r"(?s)\\.|\(\?P?<\w+>|<(\w*):([\w-]+)>|<(\w+)>|[^\\(<«» ]+|.");
    ensure!(depth < DEEPEST_PARTS, "a part is defined by means of itself");
    let mut regex = String::new();
    for piece in pieces.captures_iter(pattern) {
        let (group, part) = match (piece.get(1).zip(piece.get(2)), piece.get(3)) {
            (Some((name, part)), _) => (name.as_str().to_owned(), part.as_str().to_owned()),
            (_, Some(name)) => {
                let name = name.as_str();
                let Some((_, part)) = named.iter().find(|(known, _)| known == name) else {
                    bail!("<{name}> repeats a group, but no <{name}:PART> comes before it");
                };
                (format!("{name}{AGAIN}{}", named.len()), part.clone())
            }
            _ => {
                regex += &match &piece[0] {
                    " " => r"\x20?".into(),
                    "«" => r"\x02".into(),
                    "»" => r"\x03".into(),
                    r"\K" => format!("(?P<{KEEP}>)"),
                    r"\E" => format!("(?P<{END}>)"),
                    other => other.into(),
                };
                continue;
            }
        };
        let inside = parts.get(&part).with_context(|| {
            let known: Vec<&str> = parts.keys().map(String::as_str).collect();
            format!(
                "there is no part '{part}'\n  the parts are: {}",
                text::escape(known.join(", "))
            )
        })?;
        let inside = expand(inside, parts, named, depth + 1)?;
        regex += &if group.is_empty() {
            format!("(?:{inside})")
        } else {
            format!("(?P<{group}>{inside})")
        };
        ensure!(regex.len() < LONGEST_PATTERN, "the pattern is too long with its parts filled in");
        named.push((group, part));
    }
    Ok(regex)
}

enum Piece {
    Text(Vec<u8>),
    Group(String),
    /// A group that may need brackets around it.
    Operand(String),
}

/// The group that stands for a name not yet in use.
pub const NEW_NAME: &str = "new";

pub struct Template(Vec<Piece>);

impl Template {
    pub fn new(template: &str, has_group: impl Fn(&str) -> bool) -> Result<Self> {
        let (mut pieces, mut rest) = (Vec::new(), template);
        while let Some((before, after)) = rest.split_once('$') {
            pieces.push(Self::literal(before));
            let length = after.bytes().take_while(|&byte| is_word_byte(byte)).count();
            let enclosed = |close| after[1..].split_once(close).context("a $ is not closed");
            let (group, later) = match after.chars().next() {
                Some('$') => {
                    pieces.push(Self::literal("$"));
                    rest = &after[1..];
                    continue;
                }
                Some('(') => enclosed(')')?,
                Some('{') => enclosed('}')?,
                _ => after.split_at(length),
            };
            ensure!(
                group == NEW_NAME || has_group(group),
                "the pattern has no group '{}'\n  write $$ for a dollar sign",
                text::escape(group)
            );
            let piece = if after.starts_with('(') { Piece::Operand } else { Piece::Group };
            pieces.push(piece(group.into()));
            rest = later;
        }
        pieces.push(Self::literal(rest));
        Ok(Self(pieces))
    }

    fn literal(text: &str) -> Piece {
        Piece::Text(text.replace('«', "\x02").replace('»', "\x03").into())
    }

    /// The texts that it can stand for, first the one with every bracket.
    pub fn fill<'a>(&self, group: impl Fn(&str) -> &'a [u8]) -> Vec<Vec<u8>> {
        let mut texts = vec![Vec::new()];
        for piece in &self.0 {
            let text = match piece {
                Piece::Text(text) => text,
                Piece::Group(name) | Piece::Operand(name) => group(name),
            };
            let mut choices = vec![text.to_vec()];
            if matches!(piece, Piece::Operand(_)) && !is_operand(text) {
                choices.insert(0, [b"(", text, b")"].concat());
                choices.truncate(if texts.len() < 1 << MOST_OPTIONAL_BRACKETS { 2 } else { 1 });
            }
            let extend = |start: &Vec<u8>| -> Vec<Vec<u8>> {
                choices.iter().map(|choice| [&start[..], choice].concat()).collect()
            };
            texts = texts.iter().flat_map(extend).collect();
        }
        texts
    }
}

/// Whether the text is one operand, which never needs brackets around it.
fn is_operand(text: &[u8]) -> bool {
    let (mut depth, mut quote) = (0usize, None);
    text.trim_ascii().iter().all(|&byte| {
        match (byte, quote) {
            (_, Some(open)) => quote = (byte != open).then_some(open),
            (b'"' | b'\'' | b'`', _) => quote = Some(byte),
            (b'(' | b'[' | b'{', _) => depth += 1,
            (b')' | b']' | b'}', _) => depth = depth.saturating_sub(1),
            _ => return depth > 0 || is_word_byte(byte) || byte == b'.',
        }
        true
    })
}

/// The plain form with the punctuation in strings hidden, so that a pattern can count brackets.
pub fn masked(program: &Program) -> Vec<u8> {
    let mut masked = program.plain.clone();
    let tokens = program.tokens.iter().zip(&program.spans);
    for (_, span) in tokens.filter(|(token, _)| token.kind == Kind::String) {
        let bytes = &mut masked[span.start..span.end - 1];
        let prefix = bytes.iter().take_while(|&&byte| is_word_byte(byte)).count();
        for byte in bytes.iter_mut().skip(prefix + 1) {
            if b"()[]{},;:=<>?&|'\"` \n\x02\x03".contains(byte) {
                *byte = 1;
            }
        }
    }
    masked
}
