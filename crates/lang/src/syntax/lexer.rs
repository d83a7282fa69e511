//! Cuts text into tokens by regular expressions, where there is no parser or no need of one.
//!
//! A wrong cut is harmless: it only makes candidates that fail.

use std::ops::Range;

use anyhow::Result;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, meta};

use super::kinds::Words;

/// The tokens that open and close an indented block.
pub const INDENT: &[u8] = &[2];
pub const DEDENT: &[u8] = &[3];

/// A pattern that matches nothing.
pub const NEVER: &str = r"[a&&b]";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Comment,
    String,
    Number,
    Name,
    Keyword,
    Space,
    Open,
    Close,
    Operator,
    /// The `;` after a statement, which the printer may leave out or write as a line break.
    End,
    /// The same, where the source has a line break in its place.
    LineEnd,
}

/// The patterns of tokens, in the order in which they are tried.
pub struct Lexemes {
    pub comment: String,
    pub string: String,
    /// A literal that can only start where a value is expected, as `/a/` can.
    pub literal: String,
    pub number: String,
    pub name: String,
    pub operator: String,
}

/// The kind of token that each of a lexer's patterns finds.
const KINDS: [Kind; 9] = {
    use Kind::{Close, Comment, Name, Number, Open, Operator, Space, String};
    [Comment, String, String, Number, Name, Space, Open, Close, Operator]
};

pub struct Lexer {
    after_value: meta::Regex,
    before_value: meta::Regex,
    pub keywords: Words,
}

impl Lexer {
    pub fn new(lexemes: &Lexemes, keywords: Words) -> Result<Self> {
        let Lexemes { comment, string, literal, number, name, operator } = lexemes;
        let other = format!(r"(?:{operator})|[\xc2-\xf4][\x80-\xbf]{{1,3}}|(?s:.)");
        let (space, open, close) = (r"(?:\s|\\\r?\n)+", r"[(\[{\x02]", r"[)\]}\x03]");
        let regex = |literal: &str| -> Result<meta::Regex> {
            let patterns = [comment, string, literal, number, name, space, open, close, &other];
            Ok(meta::Regex::builder()
                .syntax(syntax::Config::new().unicode(false).utf8(false))
                .configure(meta::Config::new().utf8_empty(false))
                .build_many(&patterns)?)
        };
        Ok(Self { after_value: regex(NEVER)?, before_value: regex(literal)?, keywords })
    }

    /// The kind and the place of each token, white space and comments included.
    pub fn cut(&self, text: &[u8]) -> Vec<(Kind, Range<usize>)> {
        let (mut tokens, mut at) = (Vec::new(), 0);
        let mut regex = &self.before_value;
        while at < text.len() {
            let found = regex.search_half(&Input::new(text).range(at..).anchored(Anchored::Yes));
            let (mut kind, end) = match found.filter(|found| found.offset() > at) {
                Some(found) => (KINDS[found.pattern().as_usize()], found.offset()),
                None => (Kind::Operator, at + 1),
            };
            if kind == Kind::Name && self.keywords.has(&text[at..end]) {
                kind = Kind::Keyword;
            }
            regex = match kind {
                Kind::Space | Kind::Comment => regex,
                Kind::Open | Kind::Operator | Kind::Keyword => &self.before_value,
                _ => &self.after_value,
            };
            tokens.push((kind, at..end));
            at = end;
        }
        tokens
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
