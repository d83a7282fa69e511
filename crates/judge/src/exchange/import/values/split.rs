//! Cuts a text at separators that stand outside its quotes and brackets.

use std::ops::Range;

use caddie_lang::value::{closing_bracket, closing_quote};
use regex::Regex;

/// The parts between the separators, trimmed.
pub fn outside<'a>(text: &'a str, separator: &Regex) -> Vec<&'a str> {
    between(text, &separators(text, separator))
}

pub fn between<'a>(text: &'a str, separators: &[Range<usize>]) -> Vec<&'a str> {
    let starts = [0].into_iter().chain(separators.iter().map(|separator| separator.end));
    let ends = separators.iter().map(|separator| separator.start).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| text[start..end].trim()).collect()
}

pub fn separators(text: &str, separator: &Regex) -> Vec<Range<usize>> {
    if !separator.is_match(text) {
        return Vec::new();
    }
    let enclosed = scan(text).enclosed;
    let is_outside = |found: &Range<usize>| {
        let before = enclosed.partition_point(|span| span.start < found.start);
        before == 0 || enclosed[before - 1].end <= found.start
    };
    separator.find_iter(text).map(|found| found.range()).filter(is_outside).collect()
}

/// Where the first bracket or double quote stands that the text does not close.
pub fn unclosed(text: &str) -> Option<usize> {
    scan(text).unclosed
}

struct Scan {
    /// The outermost strings and bracketed parts, in order.
    enclosed: Vec<Range<usize>>,
    unclosed: Option<usize>,
}

fn scan(text: &str) -> Scan {
    let (mut enclosed, mut open) = (Vec::<Range<usize>>::new(), Vec::new());
    let (mut resume, mut previous, mut open_quote) = (0, ' ', None);
    // A quote that found no partner once finds none later, which keeps the scan linear.
    let mut unpaired = Vec::new();
    for (offset, character) in text.char_indices() {
        // The apostrophe of "don't" opens no string.
        let may_open = !std::mem::replace(&mut previous, character).is_alphanumeric();
        if offset < resume {
            continue;
        }
        let mut closed = None;
        if let Some(quote) =
            closing_quote(character).filter(|closing| may_open && !unpaired.contains(closing))
        {
            let inside = offset + character.len_utf8();
            closed = string_length(&text[inside..], quote).map(|length| offset..inside + length);
            if closed.is_none() {
                unpaired.push(quote);
                open_quote = open_quote.or((quote == '"').then_some(offset));
            }
        } else if let Some(bracket) = closing_bracket(character) {
            open.push((offset, bracket));
        } else {
            closed = open
                .pop_if(|(_, closing)| *closing == character)
                .map(|(start, _)| start..offset + 1);
        }
        if let Some(closed) = closed {
            resume = closed.end;
            enclosed.truncate(enclosed.partition_point(|span| span.start < closed.start));
            enclosed.push(closed);
        }
    }
    Scan { enclosed, unclosed: open.first().map(|(start, _)| *start).or(open_quote) }
}

/// How many bytes there are up to the end of the closing quote.
fn string_length(inside: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let mut closes = |c| {
        let was_escaped = is_escaped;
        is_escaped = c == '\\' && !was_escaped;
        c == quote && !was_escaped
    };
    inside.find(&mut closes).map(|offset| offset + quote.len_utf8())
}

#[cfg(test)]
mod tests {
    use regex::regex;

    use super::*;

    #[test]
    fn only_separators_outside_quotes_and_brackets_cut() {
        let cut = |text| outside(text, regex!(","));
        assert_eq!(cut(r#"[1, (2, 3)], "a\", b", 4"#), ["[1, (2, 3)]", r#""a\", b""#, "4"]);
        assert_eq!(cut("don't, won't"), ["don't", "won't"]);
        assert_eq!(cut("((, 2"), ["((", "2"]);
    }
}
