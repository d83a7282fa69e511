//! Where a block of text ends, and the text that a challenge with no input asks for.

use regex::regex;

use crate::exchange::import::options::Lines;
use crate::exchange::import::page::{Line, Page, Style, text_of};

/// The block that `lines` start with, after any blank ones.
pub fn block(lines: &[Line]) -> &[Line] {
    let lines = &lines[lines.iter().take_while(|line| line.is_blank()).count()..];
    let Some(first) = lines.first() else { return lines };
    let belongs = |line: &&Line| match first.style {
        Style::Code | Style::Table => line.style == first.style,
        Style::Heading | Style::Prose => line.style == Style::Prose && !line.is_blank(),
        // Sentences go on a block that starts with one, until they speak of the challenge.
        Style::Plain if first.is_prose() => !line.is_commentary() && !line.is_heading(),
        Style::Plain => {
            let is_farewell = regex!(r"^\p{Lu}\p{Ll}+( \p{L}+){0,3}[!.]$").is_match(&line.text)
                && !regex!(r"\p{Ll}{3}").is_match(&first.text);
            !line.is_prose() && !line.is_caption() && !is_farewell
        }
    };
    let length = 1 + lines[1..].iter().take_while(belongs).count();
    // After a blank line, only more of a picture goes on.
    let is_words = |line: &Line| {
        line.is_comment()
            || first.style == Style::Plain
                && regex!(r"^\p{Lu}\p{Ll}+\b").is_match(&line.text)
                && !regex!(r"\p{L}{3}").is_match(&first.text)
    };
    let length = (1..length)
        .find(|&index| {
            lines[index - 1].is_blank()
                && (is_words(&lines[index])
                    || lines[index].is_rule() && lines.get(index + 1).is_none_or(Line::is_blank))
        })
        .unwrap_or(length);
    let blank = lines[..length].iter().rev().take_while(|line| line.is_blank()).count();
    &lines[..length - blank]
}

/// The blocks that may be the text to print, the longest first.
pub fn candidates(page: &Page) -> Vec<(Lines, String)> {
    let is_marked = page.lines.iter().any(|line| line.style == Style::Code);
    let is_outside = |line: &Line| match () {
        () if is_marked => line.style != Style::Code,
        () => {
            !page.is_bare
                && (line.is_commentary()
                    || line.is_heading()
                    || line.is_prose() && line.text.ends_with(':'))
        }
    };
    let candidate = |lines: &[Line]| {
        let lines = if page.is_bare || is_marked { lines } else { block(lines) };
        let mut filled = lines.iter().filter(|line| !line.is_blank()).map(|line| line.number);
        let first = filled.next()?;
        let texts = lines.iter().map(|line| &*line.text);
        let text = match is_marked || page.is_bare {
            true => texts.collect::<Vec<_>>().join("\n").trim_matches('\n').into(),
            false => text_of(texts),
        };
        Some((first..=filled.next_back().unwrap_or(first), text))
    };
    let is_introduced = |(lines, text): &(Lines, String)| {
        let before =
            page.lines.iter().rfind(|line| line.number < *lines.start() && !line.is_blank());
        let caption = before.map_or("", |line| &line.text);
        let orders = regex!(
            r"(?i)\b(print|output|draw|display|produce|generate|return)s?\b.*\b(following|this|below|exact(ly)?)\b|^(expected |required )?output:?$"
        );
        let is_hinted = !page.hints.mentions_input || page.hints.takes_no_input;
        let points = caption.ends_with(':')
            && (text.contains('\n') || text.len() > 30)
            && !regex!(r"(?i)example").is_match(caption);
        page.is_bare
            || is_hinted && (is_marked || points)
            || orders.is_match(caption)
                && (is_hinted || text.lines().count() > 2 && !page.hints.is_given)
    };
    let mut found: Vec<_> = page.lines.split(is_outside).filter_map(candidate).collect();
    found.sort_by_key(|(_, text)| std::cmp::Reverse(text.len()));
    found.into_iter().take(20).filter(is_introduced).collect()
}
