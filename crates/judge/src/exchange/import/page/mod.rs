//! A question as numbered lines without markup, each in its section.

mod hints;
mod line;
mod markup;
mod wording;

pub use hints::Hints;
pub use line::{Line, Style, joined, text_of};
pub use wording::{Section, arrow, is_commentary, sounds_like_prose};

use anyhow::{Result, ensure};

use super::options::Lines;
use caddie_lang::files::{MIB, SavedText};

/// Stack Exchange allows a post 65,536 characters.
const LIMIT: u64 = 4 * MIB;

pub struct Page {
    /// The lines that may hold cases.
    pub lines: Vec<Line>,
    pub hints: Hints,
    /// The question as it was posted, unless the text is only cases.
    pub statement: Option<String>,
    /// Whether the lines are known to be cases, so that no heading has to say so.
    pub is_bare: bool,
}

impl Page {
    /// Only the `chosen` lines may hold cases, if any are chosen.
    pub fn read(file: &SavedText, chosen: &[Lines]) -> Result<Self> {
        let (text, name) = (file.text()?, file.name());
        ensure!(
            text.len() as u64 <= LIMIT,
            "{name}: the text is larger than the limit of {} MiB",
            LIMIT / MIB
        );
        // A browser copies the spaces that line up columns as no-break spaces.
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        let text = markup::without_snippets(&text);
        let mut lines = markup::lines(&text);
        let has_prose =
            lines.iter().any(|line| line.is_commentary() || line.style == Style::Heading);
        let is_said = |line: &&Line| line.is_prose() || line.style == Style::Prose;
        let prose: Vec<_> = lines.iter().filter(is_said).map(|line| &*line.text).collect();
        let hints = Hints::new(&prose.join("\n"));
        let is_bare = !has_prose || !chosen.is_empty();
        let mut section = Section::Other;
        for line in &mut lines {
            if line.style != Style::Code && line.style != Style::Table {
                let opened = wording::section(&line.text, line.style == Style::Heading, section);
                section = opened.unwrap_or(section);
            }
            line.section = if is_bare { Section::Tests } else { section };
            if !chosen.is_empty() && !chosen.iter().any(|range| range.contains(&line.number)) {
                line.text.clear();
            }
        }
        let statement =
            regex::regex!(r"\n{4,}").replace_all(text.trim_matches('\n'), "\n\n") + "\n";
        Ok(Self { lines, hints, statement: has_prose.then(|| statement.into()), is_bare })
    }
}
