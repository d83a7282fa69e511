//! The numbers and strings that a search has changed. A smaller bound, or a string that has lost
//! a letter, can pass every test and still be wrong.

use std::ops::Range;

use caddie_lang::text;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use caddie_lang::syntax::{Kind, Syntax};

/// Places count from 1.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// What is gone from the original here, if anything, and what is new.
    pub old: Vec<String>,
    pub new: Vec<String>,
    /// The place in the result. What is only gone has none.
    pub line: Option<usize>,
    pub column: Option<usize>,
    /// The place in the original. What is only new has none.
    pub original_line: Option<usize>,
    pub original_column: Option<usize>,
}

/// Those in a string count, as it may hold code; those in a comment do not.
pub fn numbers(old: &[u8], new: &[u8], syntax: &Syntax) -> Vec<Change> {
    changes(old, new, |source| {
        let mut spans = Vec::new();
        for (kind, span) in syntax.lexer.cut(source) {
            match kind {
                Kind::Number => spans.push(span),
                Kind::String => {
                    let mut at = span.start;
                    for run in
                        source[span].chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
                    {
                        spans.extend(run[0].is_ascii_digit().then_some(at..at + run.len()));
                        at += run.len();
                    }
                }
                _ => {}
            }
        }
        spans
    })
}

pub fn strings(old: &[u8], new: &[u8], syntax: &Syntax) -> Vec<Change> {
    changes(old, new, |source| {
        let strings =
            syntax.lexer.cut(source).into_iter().filter(|(kind, _)| *kind == Kind::String);
        strings.map(|(_, span)| span).collect()
    })
}

fn changes(old: &[u8], new: &[u8], find: impl Fn(&[u8]) -> Vec<Range<usize>>) -> Vec<Change> {
    let [(old_texts, old_spans), (new_texts, new_spans)] = [old, new].map(|source| {
        let spans = find(source);
        (Vec::from_iter(spans.iter().map(|span| text::escape(&source[span.clone()]))), spans)
    });
    let changes = capture_diff_slices(Algorithm::Myers, &old_texts, &new_texts);
    let describe = |change: similar::DiffOp| {
        let (line, column) = place(new, &new_spans[change.new_range()]).unzip();
        let (original_line, original_column) = place(old, &old_spans[change.old_range()]).unzip();
        let (old, new) =
            (old_texts[change.old_range()].into(), new_texts[change.new_range()].into());
        Change { old, new, line, column, original_line, original_column }
    };
    changes.into_iter().filter(|change| change.tag() != DiffTag::Equal).map(describe).collect()
}

/// The line and the column of the first span.
fn place(source: &[u8], spans: &[Range<usize>]) -> Option<(usize, usize)> {
    let mut lines = source[..spans.first()?.start].rsplit(|&byte| byte == b'\n');
    Some((lines.clone().count(), text::units(lines.next()?).count() + 1))
}
