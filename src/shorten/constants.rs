//! The numbers that a search has changed. A smaller bound can pass every test and still be wrong.

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::syntax::{Kind, Syntax};
use crate::text;

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct ChangedConstant {
    /// The numbers of the original that are gone from here, if any.
    pub old: Vec<String>,
    /// The numbers that are new here, if any.
    pub new: Vec<String>,
    /// The place in the result, counted from 1. Numbers that are only gone have none.
    pub line: Option<usize>,
    pub column: Option<usize>,
}

pub fn changed(old: &[u8], new: &[u8], syntax: &Syntax) -> Vec<ChangedConstant> {
    let [(old_numbers, _), (new_numbers, offsets)] =
        [old, new].map(|source| numbers(source, syntax));
    let changes = capture_diff_slices(Algorithm::Myers, &old_numbers, &new_numbers);
    let changes = changes.into_iter().filter(|change| change.tag() != DiffTag::Equal);
    let describe = |change: similar::DiffOp| {
        let before = offsets[change.new_range()].first().map(|&offset| &new[..offset]);
        let lines = before.map(|before| before.rsplit(|&byte| byte == b'\n'));
        ChangedConstant {
            old: old_numbers[change.old_range()].into(),
            new: new_numbers[change.new_range()].into(),
            line: lines.clone().map(Iterator::count),
            column: lines.and_then(|mut lines| lines.next()).map(|it| text::units(it).count() + 1),
        }
    };
    changes.map(describe).collect()
}

/// Each number and its offset. Those in a string count, as it may hold code; those in a comment do not.
fn numbers(source: &[u8], syntax: &Syntax) -> (Vec<String>, Vec<usize>) {
    let mut spans = Vec::new();
    for token in syntax.tokens(source) {
        match token.kind {
            Kind::Number => spans.push(token.span),
            Kind::String => {
                let mut at = token.span.start;
                for run in
                    source[token.span].chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
                {
                    spans.extend(run[0].is_ascii_digit().then_some(at..at + run.len()));
                    at += run.len();
                }
            }
            _ => {}
        }
    }
    spans.into_iter().map(|span| (text::escape(&source[span.clone()]), span.start)).unzip()
}
