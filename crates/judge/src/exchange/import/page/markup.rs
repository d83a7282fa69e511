//! Takes the Markdown and the HTML off a question, and keeps the number of each line.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use regex::{Captures, regex};

use super::line::{Line, Style};
use super::wording;

/// A code block or a table: a part of the text whose lines are known to be no prose.
struct Block {
    range: Range<usize>,
    lines: Vec<Line>,
    /// Text copied from a page may be indented by chance.
    is_sure: bool,
}

/// The text with blank lines in place of comments, and of snippets that are scripts.
pub fn without_snippets(text: &str) -> String {
    let hidden = regex!(r"(?sm)^<!-- begin snippet.*?<!-- end snippet -->|^<!--.*?-->[ \t]*$");
    let is_script =
        |snippet: &str| regex!(r"\bfunction\b|<script|QUESTION_ID|document\.").is_match(snippet);
    let blanked = |found: &Captures| {
        let (whole, is_snippet) = (&found[0], found[0].starts_with("<!-- begin snippet"));
        match is_snippet && !is_script(whole) {
            true => regex!("<!--.*?-->").replace_all(whole, "").into_owned(),
            false => "\n".repeat(whole.matches('\n').count()),
        }
    };
    hidden.replace_all(text, blanked).into()
}

pub fn lines(text: &str) -> Vec<Line> {
    let ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let number = |offset: usize| ends.partition_point(|&end| end < offset) + 1;
    let mut blocks = markdown_blocks(text, &number);
    blocks.extend(html_blocks(text, &number));
    blocks.sort_by_key(|block| block.range.start);
    let signs = regex!(
        r"(?m)^#{1,4} ?\p{Lu}\p{Ll}{2}.*\n\n|\[tag:|\]\(http|\*\*\p{L}[\p{L} ]+:?\*\*|(^|\s)`[^`\n]+`([\s.,:]|$)|</(p|code|li)>"
    );
    let is_spanned =
        regex!(r"(?m)^\W*`[^`\n]+`.*`[^`\n]+`|^[-*+] .*`[^`\n]+`|</(p|li)>").is_match(text);
    let has_signs = signs.is_match(text) && (is_spanned || !blocks.is_empty());
    if !has_signs && !blocks.iter().any(|block| block.is_sure) {
        return text
            .lines()
            .zip(1..)
            .map(|(text, number)| Line::new(number, text, Style::Plain))
            .collect();
    }
    let (mut lines, mut done) = (Vec::new(), 0);
    for block in blocks {
        if block.range.start >= done {
            lines.extend(prose(&text[done..block.range.start], number(done)));
            let edge = |offset| Line::new(number(offset), "", Style::Prose);
            lines.push(edge(block.range.start));
            lines.extend(block.lines);
            lines.push(edge(block.range.end));
            done = block.range.end;
        }
    }
    lines.extend(prose(&text[done..], number(done)));
    lines
}

fn markdown_blocks(text: &str, number: &dyn Fn(usize) -> usize) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        let open = blocks.last_mut().filter(|block| block.range.contains(&range.start));
        match (event, open) {
            (Event::Start(Tag::CodeBlock(kind)), _) => {
                // A row of tildes is more often part of a picture than a fence.
                let is_sure =
                    kind != CodeBlockKind::Indented && text[range.clone()].starts_with('`');
                blocks.push(Block { range, lines: Vec::new(), is_sure });
            }
            (Event::Start(Tag::Table(_)), _) => {
                let is_sure = regex!(r"^\|[^\n]*\p{L}").is_match(&text[range.clone()]);
                blocks.push(Block { range, lines: Vec::new(), is_sure });
            }
            (Event::Start(Tag::TableHead | Tag::TableRow), Some(table)) => {
                table.lines.push(Line::new(number(range.start), "", Style::Table));
            }
            (Event::Start(Tag::TableCell), Some(Block { lines, .. })) => {
                let cell = inline(&text[range].trim().replace(r"\|", "|"));
                lines.last_mut().into_iter().for_each(|row| row.text.extend([&cell, "\t"]));
            }
            (Event::Text(code), Some(Block { lines, .. }))
                if lines.first().is_none_or(|line| line.style == Style::Code) =>
            {
                let numbered = code.lines().zip(number(range.start)..);
                lines.extend(numbered.map(|(text, number)| Line::new(number, text, Style::Code)));
            }
            _ => {}
        }
    }
    let rows = blocks.iter_mut().flat_map(|block| &mut block.lines);
    rows.filter(|line| line.style == Style::Table).for_each(|row| _ = row.text.pop());
    blocks
}

fn html_blocks(text: &str, number: &dyn Fn(usize) -> usize) -> Vec<Block> {
    let plain = |html: &str| {
        htmlize::unescape(regex!(r"</?[a-zA-Z][^<>]*>").replace_all(html, "")).into_owned()
    };
    let block = |found: Captures| {
        let range = found.get_match().range();
        let lines = match found.name("code") {
            Some(code) => {
                let numbered = code.as_str().lines().zip(number(code.start())..);
                numbered
                    .map(|(text, number)| Line::new(number, &plain(text), Style::Code))
                    .collect()
            }
            None => {
                let row = |row: regex::Match| {
                    let cells =
                        regex!(r"(?is)<t[dh]\b[^>]*>(.*?)</t[dh]>").captures_iter(row.as_str());
                    let cells: Vec<_> = cells.map(|cell| plain(cell[1].trim())).collect();
                    Line::new(number(range.start + row.start()), &cells.join("\t"), Style::Table)
                };
                regex!(r"(?is)<tr\b.*?</tr>").find_iter(&found[0]).map(row).collect()
            }
        };
        Block { range, lines, is_sure: true }
    };
    let elements = regex!(
        r"(?ism)(^|>)[ \t]*<pre\b[^>]*>(?<code>.*?)</pre>|^(<div[^>]*>)?<table\b.*?</table>"
    );
    elements.captures_iter(text).map(block).collect()
}

fn prose(text: &str, first: usize) -> Vec<Line> {
    let line = |(raw, number): (&str, usize)| {
        let heading = regex!(r"^ {0,3}#{1,6} ?(\p{L}.*?)#*$|^\s*<h[1-6][^>]*>(.*)").captures(raw);
        if let Some((_, [title])) = heading.map(|found| found.extract()) {
            return Line::new(number, &inline(title), Style::Heading);
        }
        let raw =
            regex!(r"^\s*(>!? +)*([-*+•] +|[0-9]+[.)] +|<(li|p)>)*|(</(li|p)>|<br ?/?>)?\s*$")
                .replace_all(raw, "");
        let is_span = regex!(r"^(`[^`]+`|<code>[^<]+</code>)[.,]?$").is_match(&raw);
        // What follows the last span of "`ab` -> `ba`, as it is reversed" is a remark.
        let end = raw.rfind('`').filter(|&end| is_span || ends_row(&raw[..end]));
        let shown = inline(end.map_or(&raw, |end| &raw[..=end]));
        Line::new(number, &shown, if is_span { Style::Code } else { Style::Prose })
    };
    text.lines().zip(first..).map(line).collect()
}

/// Whether the text is a row up to the inside of its output's code span.
fn ends_row(text: &str) -> bool {
    let before = text.rsplit_once('`').map_or("", |(before, _)| before).trim_end();
    wording::arrow().find_iter(before).last().is_some_and(|arrow| arrow.end() == before.len())
}

/// The text that a line of Markdown shows.
fn inline(markdown: &str) -> String {
    // After a letter, nothing in the line can start a list or a quotation.
    let source = format!("x {markdown}");
    let mut shown = String::new();
    for event in Parser::new(&source) {
        if let Event::Text(text) | Event::Code(text) = event {
            shown += &text;
        }
    }
    shown.get(2..).unwrap_or_default().into()
}
