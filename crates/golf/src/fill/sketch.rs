//! A source with holes.

use std::ops::Range;

use anyhow::{Result, ensure};
use caddie_lang::syntax::{self, Lexer, is_word_byte};
use regex::bytes::{Match, regex};

const MOST_HOLES: usize = 64;
const SPACES: &[u8] = b" \t";

/// The text for each hole.
pub type Filling = Vec<String>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    String,
    Expression,
}

pub struct Hole {
    pub kind: Kind,
    /// As it is written, such as `__n1`.
    pub name: String,
    pub uses: usize,
}

pub struct Sketch {
    source: Vec<u8>,
    pub holes: Vec<Hole>,
    /// Where each use of a hole stands, and the hole's number.
    places: Vec<(Range<usize>, usize)>,
}

fn words(source: &[u8]) -> impl Iterator<Item = Match<'_>> {
    regex!(r"(?-u)\$?[A-Za-z_]\w*|\$").find_iter(source)
}

impl Sketch {
    pub fn new(source: &[u8]) -> Result<Self> {
        let (mut holes, mut places) = (Vec::<Hole>::new(), Vec::new());
        for found in regex!(r"(?-u)__[nse]\d*\b").find_iter(source) {
            let name = String::from_utf8_lossy(found.as_bytes()).into_owned();
            let twin = holes.iter().position(|hole| hole.name == name).filter(|_| name.len() > 3);
            let kind = match found.as_bytes()[2] {
                b'n' => Kind::Number,
                b's' => Kind::String,
                _ => Kind::Expression,
            };
            let number = twin.unwrap_or(holes.len());
            holes.extend(twin.is_none().then_some(Hole { kind, name, uses: 0 }));
            ensure!(holes.len() <= MOST_HOLES, "the source has more than {MOST_HOLES} holes");
            holes[number].uses += 1;
            places.push((found.range(), number));
        }
        ensure!(
            !holes.is_empty(),
            "the source has no hole\n  write __n for a number, __s for a string's contents, or __e for an expression"
        );
        Ok(Self { source: source.into(), holes, places })
    }

    /// The same text in every hole.
    pub fn uniform(&self, text: &str) -> Filling {
        vec![text.into(); self.holes.len()]
    }

    pub fn write(&self, filling: &[String]) -> Vec<u8> {
        let (mut text, mut done) = (Vec::with_capacity(self.source.len()), 0);
        for (place, hole) in &self.places {
            text.extend(&self.source[done..place.start]);
            text.extend(filling[*hole].as_bytes());
            done = place.end;
        }
        text.extend(&self.source[done..]);
        text
    }

    /// The bytes that a filling adds.
    pub fn cost(&self, filling: &[String]) -> usize {
        self.holes.iter().zip(filling).map(|(hole, text)| hole.uses * text.len()).sum()
    }

    pub fn fits(&self, filling: &[String], room: Option<usize>) -> bool {
        room.is_none_or(|room| self.cost(filling) < room)
    }

    /// The size with nothing in the holes, and no space beside them.
    pub fn bare_size(&self) -> usize {
        let empty = self.uniform("");
        self.write(&empty).len() - self.spaces(&empty).iter().map(Range::len).sum::<usize>()
    }

    /// The runs of spaces beside the holes in the written source, in order. Indentation is left
    /// out, and so is the rest of a string.
    pub fn spaces(&self, filling: &[String]) -> Vec<Range<usize>> {
        let is_space = |byte: &&u8| SPACES.contains(byte);
        let (mut spaces, mut done, mut written) = (Vec::new(), 0, 0);
        for (place, hole) in &self.places {
            let start = written + place.start - done;
            (done, written) = (place.end, start + filling[*hole].len());
            let head = &self.source[..place.start];
            let before = head.iter().rev().take_while(is_space).count();
            let after = self.source[done..].iter().take_while(is_space).count();
            let indents = head[..head.len() - before].last().is_none_or(|&byte| byte == b'\n');
            if self.holes[*hole].kind != Kind::String {
                spaces.extend((!indents).then(|| start - before..start));
                spaces.push(written..written + after);
            }
        }
        spaces.retain(|run| !run.is_empty());
        spaces.dedup();
        spaces
    }

    /// Whether every hole is a number that stands alone, so that a variable can take its place.
    pub fn takes_variables(&self, lexer: &Lexer) -> bool {
        let tokens = lexer.cut(&self.source);
        let joins = |byte: Option<&u8>| byte.is_some_and(|&own| own == b'.' || is_word_byte(own));
        self.places.iter().all(|(place, hole)| {
            self.holes[*hole].kind == Kind::Number
                && tokens.contains(&(syntax::Kind::Name, place.clone()))
                && !joins(self.source[..place.start].last())
                && !joins(self.source.get(place.end))
        })
    }

    /// Whether only spaces part a hole from a word before it, and from one after it.
    pub fn has_word_beside(&self, hole: usize) -> [bool; 2] {
        let places = self.places.iter().filter(|place| place.1 == hole);
        let is_word = |byte: Option<&u8>| byte.is_some_and(|&own| is_word_byte(own));
        places.fold([false; 2], |[before, after], (place, _)| {
            let (head, tail) = (&self.source[..place.start], &self.source[place.end..]);
            [
                before || is_word(head.iter().rfind(|byte| !SPACES.contains(byte))),
                after || is_word(tail.iter().find(|byte| !SPACES.contains(byte))),
            ]
        })
    }

    /// How often the source has a word.
    pub fn uses(&self, word: &str) -> usize {
        words(&self.source).filter(|own| own.as_bytes() == word.as_bytes()).count()
    }

    /// The words that may be variables, those nearest to a hole first. Code in strings counts.
    pub fn names(&self, hole: usize, lexer: &Lexer) -> Vec<String> {
        let here =
            self.places.iter().find(|place| place.1 == hole).map_or(0, |place| place.0.start);
        let mut words = Vec::from_iter(words(&self.source));
        words.retain(|word| {
            !lexer.keywords.has(word.as_bytes())
                && !word.as_bytes().starts_with(b"__")
                && !self.source[..word.start()].ends_with(b".")
                && !self.source[word.end()..].starts_with(b"(")
        });
        words.sort_by_key(|word| (word.len(), word.start().abs_diff(here)));
        let mut names = Vec::new();
        for name in words.iter().map(|word| String::from_utf8_lossy(word.as_bytes()).into_owned()) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        names
    }
}
