//! Writes a block, with the parse that is shortest once its bytes are escaped.
//!
//! Which bytes a token gives depends on the bits before it. So this is a beam search from the
//! start of the text, in which a path knows its unfinished byte. The plain parse tells how
//! many bits are still to come, and a path that cannot win is dropped at once.

use super::header::Code;
use super::huffman::{self, Word};
use super::matches::Matches;
use super::parse::{Parser, Prices};
use super::symbols::{
    END, FIRST_DISTANCE, SHORTEST_MATCH, Token, distance_symbol, extra_bits, length_symbol,
};

/// How many paths go on from each position.
const BEAM: usize = 6;
/// The most bits that one token may waste in order to avoid an escape.
const MOST_WASTE: u32 = 7;
/// How many tokens other than the best are tried in a whole text.
const MOST_OTHERS: usize = 1 << 15;

/// What bytes cost in a string literal, beyond themselves.
pub trait Escapes {
    fn extra(&self, before: u8, byte: u8) -> u32;
    fn extra_at_end(&self, last: u8) -> u32;
}

#[derive(Clone, Copy, Default)]
struct Path {
    /// The bits so far, and eight for each escape.
    price: u32,
    unfinished: Word,
    last_byte: u8,
    /// The latest token, and the path that it extends, as an index into those that went on.
    word: Word,
    previous: usize,
}

impl Path {
    fn then(mut self, word: Word, escapes: &impl Escapes) -> Self {
        let mut rest = self.unfinished.then(word);
        while rest.length >= 8 {
            self.price += 8 * escapes.extra(self.last_byte, rest.bits as u8);
            self.last_byte = rest.bits as u8;
            rest = Word { bits: rest.bits >> 8, length: rest.length - 8 };
        }
        Self { price: self.price + word.length, unfinished: rest, word, ..self }
    }
}

pub struct Writer<'a> {
    text: &'a [u8],
    matches: &'a Matches,
    header: Vec<Word>,
    words: Vec<Word>,
    parser: &'a Parser,
}

impl<'a> Writer<'a> {
    /// The code must have a word for each byte of the text.
    pub fn new(text: &'a [u8], matches: &'a Matches, code: &Code, parser: &'a mut Parser) -> Self {
        parser.parse(text, matches, &Prices::exact(code));
        let (literals, distances) = code.lengths.split_at(FIRST_DISTANCE);
        let words = [literals, distances].map(huffman::words).concat();
        Self { text, matches, header: code.header(), words, parser }
    }

    /// A stream that takes at most `most` bytes with its escapes, and how many it takes.
    pub fn write(&self, escapes: &impl Escapes, most: usize) -> Option<(Vec<u8>, usize)> {
        let limit = (8 * most.min(1 << 28) as u32).checked_sub(self.words[END].length)?;
        let start = Path { last_byte: b' ', ..Path::default() };
        let start = self.header.iter().fold(start, |path, &word| path.then(word, escapes));
        if start.price + self.parser.bits_from(0) > limit {
            return None;
        }
        let mut beams = vec![Vec::new(); self.text.len() + 1];
        beams[0].push(start);
        let mut paths = Vec::new();
        for at in 0..self.text.len() {
            let first = paths.len();
            paths.extend(std::mem::take(&mut beams[at]));
            let Some(best) = paths[first..].iter().map(|path| path.price).min() else { continue };
            let allowance = (limit - best).min(self.parser.bits_from(at) + MOST_WASTE);
            for (end, word) in self.tokens(at, allowance) {
                for (previous, path) in paths.iter().enumerate().skip(first) {
                    let next = Path { previous, ..path.then(word, escapes) };
                    if next.price + self.parser.bits_from(end) <= limit {
                        admit(&mut beams[end], next);
                    }
                }
            }
        }
        let endings = beams[self.text.len()].iter().flat_map(|path| {
            let ended = path.then(self.words[END], escapes);
            // The bits that fill the last byte are free.
            let free = (8 - ended.unfinished.length) % 8;
            (0..1 << free).map(move |bits| {
                let full = ended.then(Word::new(bits, free), escapes);
                (
                    full.price as usize / 8 + escapes.extra_at_end(full.last_byte) as usize,
                    path,
                    full.word,
                )
            })
        });
        let (size, mut path, padding) =
            endings.min_by_key(|ending| ending.0).filter(|ending| ending.0 <= most)?;
        let mut words = vec![padding, self.words[END]];
        while !self.text.is_empty() {
            words.push(path.word);
            if path.previous == 0 {
                break;
            }
            path = &paths[path.previous];
        }
        Some((bytes(self.header.iter().chain(words.iter().rev())), size))
    }

    /// The best token at a position, and some others after which the text can be finished within
    /// `allowance` bits. Each is given as where it ends, and its bits.
    fn tokens(&self, at: usize, allowance: u32) -> Vec<(usize, Word)> {
        let (best, matches) = (self.parser.first(at), self.matches.at(at));
        let step = |token: Token| {
            let (end, word) = (at + usize::from(token.length), self.word(at, token)?);
            (word.length + self.parser.bits_from(end) <= allowance).then_some((end, word))
        };
        let longest = matches.iter().map(|found| found.length).max().unwrap_or(0);
        let lengths = (SHORTEST_MATCH as u16..=longest).rev().filter(|&length| {
            let head = self.words[length_symbol(length.into())].length;
            head > 0 && head + self.parser.bits_from(at + usize::from(length)) <= allowance
        });
        let copies = lengths.flat_map(|length| {
            let long_enough = matches.iter().filter(move |found| found.length >= length);
            long_enough.take(BEAM).map(move |found| Token { length, ..*found })
        });
        let others = [Token::LITERAL].into_iter().chain(copies).filter(|&token| token != best);
        let most = (MOST_OTHERS / self.text.len()).min(2 * BEAM);
        step(best).into_iter().chain(others.filter_map(step).take(most)).collect()
    }

    /// `None` if the code lacks one of the token's symbols.
    fn word(&self, at: usize, token: Token) -> Option<Word> {
        let with_extra = |symbol: usize, offset: usize| {
            let word = self.words[symbol];
            (word.length > 0).then(|| word.then(Word::new(offset, extra_bits(symbol))))
        };
        let (length, distance) = (token.length.into(), token.distance.into());
        if token == Token::LITERAL {
            return with_extra(self.text[at].into(), 0);
        }
        let head = with_extra(length_symbol(length), length - SHORTEST_MATCH)?;
        Some(head.then(with_extra(distance_symbol(distance), distance - 1)?))
    }
}

/// Keeps the cheapest paths that differ in their unfinished byte.
fn admit(beam: &mut Vec<Path>, path: Path) {
    let twin = beam.iter().position(|other| other.unfinished == path.unfinished);
    if twin.is_none() && beam.len() < BEAM {
        return beam.push(path);
    }
    let rival = twin.or_else(|| (0..beam.len()).max_by_key(|&index| beam[index].price));
    if let Some(rival) = rival.filter(|&rival| path.price < beam[rival].price) {
        beam[rival] = path;
    }
}

fn bytes<'a>(words: impl Iterator<Item = &'a Word>) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), Word::default());
    for &word in words {
        rest = rest.then(word);
        while rest.length >= 8 {
            bytes.push(rest.bits as u8);
            rest = Word { bits: rest.bits >> 8, length: rest.length - 8 };
        }
    }
    bytes
}
