//! Tokens, and what stands between them.

use std::ops::Range;
use std::sync::Arc;

use super::edit::{Edit, Unit};
use crate::syntax::{Kind, Syntax};

/// What becomes of a source's white space and comments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// The printer writes the least that the language needs.
    Tight,
    /// They stay as they are, for a source that would not survive their loss.
    Kept,
}

/// What stands before a token.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum Gap {
    #[default]
    Touching,
    /// A space or a line break, which is printed only if the two tokens need it.
    Space,
    Break,
    Kept(Arc<[u8]>),
}

impl Gap {
    /// The gap where a token gets a new neighbour: the more telling of two, and at least a space.
    fn joined(self, other: &Self) -> Self {
        let rank = |gap: &Self| match gap {
            Self::Kept(text) if text.contains(&b'\n') => 4,
            Self::Break => 3,
            Self::Kept(_) => 2,
            Self::Space => 1,
            Self::Touching => 0,
        };
        [Self::Space, other.clone(), self].into_iter().max_by_key(rank).unwrap_or_default()
    }
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: Arc<[u8]>,
    pub gap: Gap,
}

impl Token {
    /// A token that may need a space before it.
    pub fn new(kind: Kind, text: impl AsRef<[u8]>) -> Self {
        Self { kind, text: text.as_ref().into(), gap: Gap::Space }
    }

    pub fn is(&self, text: &[u8]) -> bool {
        *self.text == *text
    }
}

impl Unit for Token {
    fn bytes(&self) -> &[u8] {
        &self.text
    }
}

impl Edit<Token> {
    /// A range of the old tokens, with the edit made in it. New tokens take over the gap of
    /// those that they replace, and the printer decides anew on the spaces at both their ends.
    pub fn apply_in(&self, old: &[Token], range: Range<usize>) -> Vec<Token> {
        let gap_at = |at: usize| old.get(at).map_or(&Gap::Space, |token| &token.gap);
        let mut result = Vec::with_capacity(range.len());
        let mut append = |tokens: &[Token], gap: &mut Option<Gap>| {
            let start = result.len();
            result.extend_from_slice(tokens);
            if let Some(first) = result.get_mut(start)
                && let Some(gap) = gap.take()
            {
                first.gap = gap;
            }
        };
        let (mut done, mut gap) = (range.start, None);
        for (gone, new) in self.splices() {
            append(&old[done..gone.start], &mut gap);
            gap = Some(gap.unwrap_or_default().joined(gap_at(gone.start)));
            append(new, &mut gap);
            let after = if gone.is_empty() { &Gap::Space } else { gap_at(gone.end) };
            gap = Some(gap.unwrap_or_default().joined(after));
            done = gone.end;
        }
        append(&old[done..range.end], &mut gap);
        result
    }
}

/// Tokens as they are read, each with its place in the source.
pub(super) struct Reading<'a> {
    pub syntax: &'a Syntax,
    pub layout: Layout,
    pub source: &'a [u8],
    pub tokens: Vec<Token>,
    pub spans: Vec<Range<usize>>,
}

impl<'a> Reading<'a> {
    pub fn new(syntax: &'a Syntax, source: &'a [u8], layout: Layout) -> Self {
        Self { syntax, layout, source, tokens: Vec::new(), spans: Vec::new() }
    }

    /// Where the last token ends.
    pub fn done(&self) -> usize {
        self.spans.last().map_or(0, |span| span.end)
    }

    /// Adds a token of the source. All that has been passed over since the last is its gap.
    pub fn push(&mut self, kind: Kind, span: Range<usize>) {
        let gap = match self.source.get(self.done()..span.start).unwrap_or_default() {
            [] => Gap::Touching,
            gap if self.layout == Layout::Kept => Gap::Kept(gap.into()),
            gap if gap.contains(&b'\n') && !self.syntax.indents() => Gap::Break,
            _ => Gap::Space,
        };
        self.tokens.push(Token { kind, text: self.source[span.clone()].into(), gap });
        self.spans.push(span);
    }

    /// Adds a token that stands for layout: the end of a statement, or an end of a block.
    pub fn imply(&mut self, kind: Kind, text: &[u8]) {
        if self.layout == Layout::Tight {
            self.tokens.push(Token { kind, text: text.into(), gap: Gap::Touching });
            self.spans.push(self.done()..self.done());
        }
    }

    /// Gives what a kept layout has at its very end to an empty token.
    pub fn finish(&mut self) {
        if self.layout == Layout::Kept && self.done() < self.source.len() {
            self.push(Kind::Operator, self.source.len()..self.source.len());
        }
    }
}
