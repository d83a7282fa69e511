//! The README that holds a leaderboard between two marks, and whatever its owner wrote.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use caddie_lang::files::{self, Line, SavedText};

const START: &str = "<!-- leaderboard: written by `caddie score --write` -->";
const END: &str = "<!-- end of leaderboard -->";
const NEW: &str = "# Leaderboard\n";

pub struct Readme {
    pub path: PathBuf,
    text: SavedText,
    /// From the first mark to the end of the second.
    board: Option<Range<usize>>,
}

impl Readme {
    /// The README of a folder. One that is missing reads as a bare title.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("README.md");
        let text = if path.exists() {
            ensure!(path.is_file(), "{} is not a file", files::name(&path));
            SavedText::read(&path)?
        } else {
            SavedText::new(files::name(&path), NEW.into())?
        };
        let is = |line: &Line, mark: &str| line.text.trim_ascii_end() == mark.as_bytes();
        let marks: Vec<Line> =
            text.lines().filter(|line| is(line, START) || is(line, END)).collect();
        let offset = |line: &Line| line.text.as_ptr().addr() - text.bytes().as_ptr().addr();
        let board = match marks[..] {
            [] => None,
            [start, end] if is(&start, START) && is(&end, END) => {
                Some(offset(&start)..offset(&end) + end.text.len())
            }
            [.., last] => {
                let cause = format!(
                    "cannot tell where the leaderboard is\n  it must lie between one line \
                     {START}\n  and one line {END}"
                );
                return Err(text.error(last.number, 1, cause));
            }
        };
        Ok(Self { path, text, board })
    }

    /// Whether it holds this leaderboard, with any line ends and trailing spaces.
    pub fn holds(&self, board: &str) -> bool {
        let Some(range) = self.board.clone() else { return false };
        let stored = String::from_utf8_lossy(&self.text.bytes()[range]);
        let lines = |text: &str| -> Vec<String> {
            let text = text.replace("\r\n", "\n");
            text.split(['\n', '\r']).map(|line| line.trim_end().into()).collect()
        };
        lines(&stored) == lines(&marked(board))
    }

    /// Puts the leaderboard in place of the old one, or else at the end.
    pub fn write(&self, board: &str) -> Result<()> {
        let old = self.text.bytes();
        let newline = if memchr::memmem::find(old, b"\r\n").is_some() { "\r\n" } else { "\n" };
        let (range, new) = match self.board.clone() {
            Some(range) => (range, marked(board)),
            None => {
                let gap = if old.is_empty() || old.ends_with(b"\n") { "\n" } else { "\n\n" };
                (old.len()..old.len(), format!("{gap}{}\n", marked(board)))
            }
        };
        let new = new.replace('\n', newline);
        let whole = [&old[..range.start], new.as_bytes(), &old[range.end..]].concat();
        files::write_atomically(&self.path, &whole)
    }
}

fn marked(board: &str) -> String {
    format!("{START}\n\n{board}\n{END}")
}
