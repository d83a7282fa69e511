//! Cuts a source into tokens, from the few facts that an idiom file gives.
//!
//! There is no grammar, and a wrong cut is harmless: it only makes candidates that fail.

use std::ops::Range;

use anyhow::Result;
use regex::bytes::Regex;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, meta};

/// What stands for the start and the end of an indented block in a [`Code`].
pub const INDENT: u8 = 2;
pub const DEDENT: u8 = 3;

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
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// The patterns of tokens, in the order in which they are tried.
pub struct Lexemes<'a> {
    pub comment: &'a str,
    pub string: &'a str,
    /// A literal that can only start where a value is expected, as `/a/` can.
    pub literal: &'a str,
    pub number: &'a str,
    pub name: &'a str,
    pub operator: &'a str,
}

pub struct Syntax {
    /// For the place after a value, and for the place where one is expected.
    lexers: [meta::Regex; 2],
    pub keywords: Vec<String>,
    /// The keywords that start an indented block.
    pub indented_blocks: Vec<String>,
    /// Tokens that start a statement which cannot share its line.
    pub own_line: Vec<String>,
    /// Without this, no white space is touched.
    pub keep_space: Option<Regex>,
    pub drop_space: Option<Regex>,
    pub optional_semicolon: bool,
}

/// A pattern that matches nothing.
pub const NEVER: &str = r"[a&&b]";

const KINDS: [Kind; 9] = {
    use Kind::{Close, Comment, Name, Number, Open, Operator, Space, String};
    [Comment, String, String, Number, Name, Space, Open, Close, Operator]
};

impl Syntax {
    /// A syntax that knows only tokens.
    pub fn new(lexemes: &Lexemes) -> Result<Self> {
        let Lexemes { comment, string, literal, number, name, operator } = *lexemes;
        let other = format!(r"(?:{operator})|[\xc2-\xf4][\x80-\xbf]{{1,3}}|(?s:.)");
        let (space, open, close) = (r"(?:\s|\\\r?\n)+", r"[(\[{\x02]", r"[)\]}\x03]");
        let lexer = |literal| -> Result<meta::Regex> {
            Ok(meta::Regex::builder()
                .syntax(syntax::Config::new().unicode(false).utf8(false))
                .configure(meta::Config::new().utf8_empty(false))
                .build_many(&[
                    comment, string, literal, number, name, space, open, close, &other,
                ])?)
        };
        Ok(Self {
            lexers: [lexer(NEVER)?, lexer(literal)?],
            keywords: Vec::new(),
            indented_blocks: Vec::new(),
            own_line: Vec::new(),
            keep_space: None,
            drop_space: None,
            optional_semicolon: false,
        })
    }

    pub fn tokens(&self, text: &[u8]) -> Vec<Token> {
        let (mut tokens, mut at, mut expects_value) = (Vec::new(), 0, true);
        while at < text.len() {
            let input = Input::new(text).range(at..).anchored(Anchored::Yes);
            let found = self.lexers[usize::from(expects_value)].search_half(&input);
            let (mut kind, end) = match found.filter(|it| it.offset() > at) {
                Some(found) => (KINDS[found.pattern().as_usize()], found.offset()),
                None => (Kind::Operator, at + 1),
            };
            if kind == Kind::Name && is_listed(&self.keywords, &text[at..end]) {
                kind = Kind::Keyword;
            }
            if !matches!(kind, Kind::Space | Kind::Comment) {
                expects_value = matches!(kind, Kind::Open | Kind::Operator | Kind::Keyword);
            }
            tokens.push(Token { kind, span: at..end });
            at = end;
        }
        tokens
    }
}

pub fn is_listed(words: &[String], word: &[u8]) -> bool {
    words.iter().any(|it| it.as_bytes() == word)
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A text with its tokens, other than white space, and its brackets paired.
pub struct Code {
    pub text: Vec<u8>,
    pub tokens: Vec<Token>,
    /// The text with the punctuation in strings and comments hidden, so that a pattern
    /// can count brackets.
    pub masked: Vec<u8>,
    /// For each bracket, its partner. Any other token is its own.
    partners: Vec<usize>,
}

impl Code {
    pub fn new(text: Vec<u8>, syntax: &Syntax) -> Self {
        let mut tokens = syntax.tokens(&text);
        tokens.retain(|token| token.kind != Kind::Space);
        let mut partners: Vec<usize> = (0..tokens.len()).collect();
        let (mut open, mut masked) = (Vec::new(), text.clone());
        for (index, Token { kind, span }) in tokens.iter().enumerate() {
            match kind {
                Kind::Open => open.push(index),
                Kind::Close => {
                    if let Some(partner) = open.pop() {
                        partners.swap(index, partner);
                    }
                }
                Kind::String | Kind::Comment => {
                    let bytes = &mut masked[span.clone()];
                    let prefix = bytes.iter().take_while(|&&byte| is_word_byte(byte)).count();
                    let last = bytes.len() - 1;
                    for byte in bytes[..last].iter_mut().skip(prefix + 1) {
                        if b"()[]{},;:=<>?&|'\"` \n\x02\x03".contains(byte) {
                            *byte = 1;
                        }
                    }
                }
                _ => {}
            }
        }
        Self { text, tokens, masked, partners }
    }

    /// The token's text, which is empty past the last one.
    pub fn word(&self, index: usize) -> &[u8] {
        self.tokens.get(index).map_or(&[], |token| &self.text[token.span.clone()])
    }

    pub fn partner(&self, index: usize) -> usize {
        self.partners[index]
    }

    /// The bytes from the first of these tokens to the last. There must be at least one.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    /// The first token that starts at or after a byte.
    pub fn token_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.span.start < offset)
    }

    /// The ends of ever longer runs of tokens from `start` that close each bracket they open.
    pub fn runs(&self, start: usize) -> impl Iterator<Item = usize> + '_ {
        let step = |at: usize| Some(self.partners.get(at).filter(|&&end| end >= at)? + 1);
        std::iter::successors(step(start), move |&at| step(at))
    }

    /// Whether the token is a name, and not that of an attribute.
    pub fn is_variable(&self, index: usize) -> bool {
        self.tokens[index].kind == Kind::Name && self.word(index.wrapping_sub(1)) != b"."
    }

    /// The tokens that are this variable.
    pub fn uses<'a>(&'a self, name: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        (0..self.tokens.len()).filter(move |&at| self.word(at) == name && self.is_variable(at))
    }

    /// One-letter names that are not in use.
    pub fn free_names(&self) -> Vec<u8> {
        let mut free: Vec<u8> = (b'a'..=b'z').chain(b'A'..=b'Z').chain([b'_']).collect();
        for (index, token) in self.tokens.iter().enumerate() {
            // A string may hold code.
            if matches!(token.kind, Kind::Name | Kind::String) {
                for word in self.word(index).split(|&byte| !is_word_byte(byte)) {
                    free.retain(|letter| [*letter] != word);
                }
            }
        }
        free
    }

    /// The first token of the statement that holds this one.
    pub fn statement_start(&self, index: usize) -> usize {
        let mut at = index;
        while at > 0 {
            let is_block_end = self.word(at - 1) == b"}" && self.word(at.wrapping_sub(2)) == b";";
            if is_block_end || matches!(self.word(at - 1), b";" | b"{" | [INDENT | DEDENT]) {
                break;
            }
            at = self.partner(at - 1).min(at - 1);
        }
        at
    }

    /// Whether the text is one operand, which never needs brackets around it.
    pub fn is_operand(text: &[u8]) -> bool {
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
}
