//! Reads a source that no parser can: its tokens, grouped into operands and pairs of brackets.

use std::ops::Range;

use super::print::Place;
use super::token::{Layout, Reading, Token};
use super::{Name, Node, Program, Role, hash};
use crate::files::without_bom;
use crate::syntax::{DEDENT, INDENT, Kind, Syntax, TIGHTEST};

impl Syntax {
    /// The tokens of a piece of code in the plain form.
    pub fn tokens(&self, code: &[u8], layout: Layout) -> Vec<Token> {
        let mut reading = Reading::new(self, code, layout);
        let ends = layout == Layout::Tight && (self.indents() || self.optional_semicolon);
        for (kind, span) in words(self, code) {
            reading.push(if ends && &code[span.clone()] == b";" { Kind::End } else { kind }, span);
        }
        reading.finish();
        reading.tokens
    }

    /// The shortest layout of a source. It is quicker than reading a program to print it.
    pub fn tighten(&self, source: &[u8]) -> Vec<u8> {
        self.print(&read(self, source, Layout::Tight).tokens)
    }
}

fn words(syntax: &Syntax, text: &[u8]) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let tokens = syntax.lexer.cut(text).into_iter();
    tokens.filter(|(kind, _)| !matches!(kind, Kind::Space | Kind::Comment))
}

pub(super) fn read<'a>(syntax: &'a Syntax, source: &'a [u8], layout: Layout) -> Reading<'a> {
    let source = if layout == Layout::Tight { without_bom(source) } else { source };
    let mut reading = Reading::new(syntax, source, layout);
    if syntax.indents() && layout == Layout::Tight {
        read_indented(&mut reading);
        return reading;
    }
    for (kind, span) in words(syntax, source) {
        let is_empty = reading.tokens.last().is_none_or(|last| last.is(b"{"));
        if syntax.optional_semicolon && &source[span.clone()] == b"}" && !is_empty {
            reading.imply(Kind::End, b";");
        }
        reading.push(kind, span);
    }
    if syntax.optional_semicolon {
        reading.imply(Kind::End, b";");
    }
    reading.finish();
    reading
}

fn read_indented(reading: &mut Reading) {
    let Reading { syntax, source, .. } = *reading;
    // The indentation of each header whose block is open.
    let mut headers = Vec::new();
    let (mut depth, mut column, mut awaits_colon, mut done) = (0usize, 0, false, 0);
    let end_line = |reading: &mut Reading, headers: &mut Vec<usize>, column| {
        if reading.tokens.last().is_some_and(|last| !matches!(&*last.text, b";" | INDENT | DEDENT))
        {
            reading.imply(Kind::End, b";");
        }
        while headers.pop_if(|header| *header >= column).is_some() {
            reading.imply(Kind::Close, DEDENT);
        }
    };
    for (kind, span) in words(syntax, source) {
        let (gap, word) = (&source[done..span.start], &source[span.clone()]);
        let is_break = gap.contains(&b'\n') && !gap.trim_ascii().starts_with(b"\\");
        if done == 0 || (is_break && depth == 0) {
            let indentation = gap.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            column = indentation.iter().map(|&byte| if byte == b'\t' { 8 } else { 1 }).sum();
            end_line(reading, &mut headers, column);
            awaits_colon = syntax.indented_blocks.has(word);
        }
        done = span.end;
        depth = (depth + usize::from(kind == Kind::Open))
            .saturating_sub(usize::from(kind == Kind::Close));
        if awaits_colon && depth == 0 && word == b":" {
            awaits_colon = false;
            headers.push(column);
            reading.imply(Kind::Open, INDENT);
        } else {
            reading.push(if word == b";" { Kind::End } else { kind }, span);
        }
    }
    end_line(reading, &mut headers, 0);
}

impl Program {
    /// Makes a node of some tokens, with one child for each operand and each other token in them.
    pub(super) fn group(&mut self, range: Range<usize>, is_bracketed: bool) -> usize {
        let (mut children, mut at) = (Vec::new(), range.start);
        while at < range.end {
            let start = at;
            let mut pieces = Vec::new();
            while at < range.end && (at == start || self.continues_operand(start, at)) {
                let is_own = is_bracketed && at == range.start;
                let end = if is_own { at } else { self.partner(at).max(at) } + 1;
                let is_value =
                    matches!(self.tokens[at].kind, Kind::Name | Kind::Number | Kind::String);
                let role = if is_value { Role::Value } else { Role::Token };
                let piece = match end - at {
                    1 => self.add("token", role, at..end, Vec::new()),
                    _ => self.group(at..end, true),
                };
                pieces.push(piece);
                at = end;
                if self.nodes[pieces[0]].role == Role::Token {
                    break;
                }
            }
            let operand = match pieces[..] {
                [only] => only,
                _ => self.add("operand", Role::Value, start..at, pieces),
            };
            children.push(operand);
        }
        self.add("group", Role::Block, range, children)
    }

    /// Whether a token is a call, a subscript or an attribute of the operand before it.
    fn continues_operand(&self, start: usize, at: usize) -> bool {
        let is_name = |at: usize| self.tokens.get(at).is_some_and(|token| token.kind == Kind::Name);
        let is_block = matches!(self.word(start), b"{" | INDENT);
        match self.word(at) {
            b"(" | b"[" => !is_block && self.partner(at) > at,
            b"." => !is_block && is_name(at + 1),
            _ => self.word(at - 1) == b".",
        }
    }

    fn add(&mut self, kind: &str, role: Role, span: Range<usize>, children: Vec<usize>) -> usize {
        let is_operator = |at: usize| {
            self.tokens.get(at).is_some_and(|token| token.kind == Kind::Operator)
                && !matches!(self.word(at), b"," | b";" | b"=")
        };
        let is_operand = is_operator(span.start.wrapping_sub(1))
            || is_operator(span.end)
            || matches!(self.word(span.end), b"(" | b"[");
        self.nodes.push(Node {
            children,
            place: Place::taking(if is_operand { TIGHTEST } else { 0 }),
            ..Node::new(hash(kind), role, span, &self.tokens)
        });
        self.nodes.len() - 1
    }

    /// With no scopes to go by, each word is one variable. It is taken for the source's own if it
    /// is assigned to, or is used twice and never called. Most others belong to the language.
    pub(super) fn names_by_word(&self) -> Vec<Name> {
        let describe = |(word, uses): (&[u8], Vec<usize>)| {
            let is_assigned = |&at: &usize| {
                self.word(at + 1) == b"=" && !matches!(self.word(at.wrapping_sub(1)), b"(" | b",")
            };
            let is_data = |&at: &usize| !matches!(self.word(at + 1), b"(" | b".");
            let is_own = uses.iter().any(is_assigned) || uses.len() > 1 && uses.iter().all(is_data);
            let sigil =
                word.iter().take_while(|byte| byte.is_ascii_punctuation() && **byte != b'_');
            let inside = sigil.count()..word.len();
            Name {
                text: word[inside.clone()].into(),
                uses: uses.into_iter().map(|at| (at, inside.clone())).collect(),
                is_fixed: !is_own,
                rivals: Default::default(),
            }
        };
        self.variable_words().into_iter().map(describe).collect()
    }
}
