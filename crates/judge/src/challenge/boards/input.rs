//! Reads a file of boards, and writes boards as a clean input.

use anyhow::{Error, Result};
use caddie_lang::files::SavedText;
use caddie_lang::text::{self, Unit};

use crate::challenge::case::Case;
use crate::solve::board::Board;

/// What sets one challenge's inputs apart from the other's.
pub struct Format {
    pub max_side: usize,
    /// Whether every character but `.` is a blocked cell, or only `#`.
    pub any_obstacle: bool,
}

pub fn write(boards: &[Board]) -> Case {
    let text: String = boards.iter().map(Board::to_string).collect();
    Case::new(format!("{}\n{text}", boards.len()))
}

pub fn read(file: &SavedText, format: &Format) -> Result<Vec<Board>> {
    let lines = file.lines().map(|line| Line { number: line.number, text: trim_end(line.text) });
    let mut reader =
        Reader { file, format, lines: lines.filter(|line| !line.text.is_empty()), last: 0 };
    let Some(first) = reader.next() else {
        return Err(file.error(1, 1, format!("the file holds no boards\n  {LAYOUT}")));
    };
    let count = match first.numbers() {
        Some([0]) => return Err(reader.error(first, "there must be at least one board")),
        Some([count]) => count,
        None => {
            let cause = format!("expected the number of boards, not {}\n  {LAYOUT}", first.quote());
            return Err(reader.error(first, cause));
        }
    };
    let promise = format!("line {} promises {}", first.number, text::count(count, "board"));

    let mut boards: Vec<Board> = Vec::new();
    let mut size_line = 0;
    while let Some(line) = reader.next() {
        let number = boards.len() + 1;
        let cause = match (line.numbers(), boards.last()) {
            (Some(size), _) if number <= count => {
                size_line = line.number;
                boards.push(reader.board(number, line, size)?);
                continue;
            }
            (Some(_), _) => format!("this starts board {number}, but {promise}"),
            (None, Some(board)) if line.is_like_row(board.width()) => {
                let rows = text::count(board.height(), "row");
                format!("a row too many: line {size_line} gives board {} {rows}", number - 1)
            }
            (None, _) if number <= count => {
                format!("expected the height and width of board {number}, not {}", line.quote())
            }
            (None, _) => format!("{} follows the last board", line.quote()),
        };
        return Err(reader.error(line, cause));
    }
    if boards.len() < count {
        let cause = format!("board {} is missing: {promise}", boards.len() + 1);
        return Err(file.error(reader.last + 1, 1, cause));
    }
    Ok(boards)
}

const LAYOUT: &str = "an input is the number of boards, then for each 'HEIGHT WIDTH' and its rows";

struct Reader<'a, Lines> {
    file: &'a SavedText,
    format: &'a Format,
    /// The lines that are not blank.
    lines: Lines,
    /// The number of the last line taken.
    last: usize,
}

impl<'a, Lines: Iterator<Item = Line<'a>>> Reader<'a, Lines> {
    fn next(&mut self) -> Option<Line<'a>> {
        self.lines.next().inspect(|line| self.last = line.number)
    }

    fn error(&self, line: Line, cause: impl AsRef<str>) -> Error {
        self.file.error(line.number, line.indent() + 1, cause.as_ref())
    }

    fn board(&mut self, number: usize, header: Line, [height, width]: [usize; 2]) -> Result<Board> {
        let max = self.format.max_side;
        if ![height, width].iter().all(|side| (1..=max).contains(side)) {
            let size = header.quote();
            let cause =
                format!("board {number} has the size {size}, but the limit is 1 to {max} a side");
            return Err(self.error(header, cause));
        }
        let promise = |what| format!("line {} gives board {number} {what}", header.number);
        let mut rows = Vec::new();
        while rows.len() < height {
            let line = self.next();
            let Some(line) = line.filter(|line| line.numbers::<2>().is_none()) else {
                let promise = promise(text::count(height, "row"));
                let cause = format!("a row is missing: {promise}, but it has {}", rows.len());
                return Err(self.file.error(self.last + usize::from(line.is_none()), 1, cause));
            };
            let (start, row) = self.row(line, width)?;
            if row.len() != width {
                let cells = text::count(text::units(&line.text[start..]).count(), "cell");
                let cause =
                    format!("this row has {cells}, but {}", promise(format!("a width of {width}")));
                return Err(self.file.error(line.number, start + row.len().min(width) + 1, cause));
            }
            rows.push(row);
        }
        Ok(Board::from_fn(height, width, |row, column| rows[row][column]))
    }

    /// How far a row is indented, and which of its cells are free, up to one past `width`.
    fn row(&self, line: Line, width: usize) -> Result<(usize, Vec<bool>)> {
        let any_obstacle = self.format.any_obstacle;
        // Where a space can be an obstacle, it is one if the row needs it to be wide enough.
        let is_full = any_obstacle && text::units(line.text).take(width + 1).count() == width;
        let start = if is_full { 0 } else { line.indent() };
        let cells = (start + 1..).zip(text::units(&line.text[start..]).take(width + 1));
        let cells = cells.map(|(column, unit)| match unit {
            Unit::Char('.') => Ok(true),
            _ if any_obstacle || unit == Unit::Char('#') => Ok(false),
            _ => {
                let cause = format!("'{}' is neither '.' nor '#'", unit.ascii());
                Err(self.file.error(line.number, column, cause))
            }
        });
        Ok((start, cells.collect::<Result<_>>()?))
    }
}

/// A line without the white space at its end.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a [u8],
}

impl Line<'_> {
    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_ascii_start().len()
    }

    /// The line as exactly `N` numbers. One too large to hold becomes the largest.
    fn numbers<const N: usize>(&self) -> Option<[usize; N]> {
        let words = str::from_utf8(self.text).ok()?.split_whitespace().take(N + 1);
        let numbers = words.map(|word| {
            word.bytes()
                .all(|byte| byte.is_ascii_digit())
                .then(|| word.parse().unwrap_or(usize::MAX))
        });
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn is_like_row(&self, width: usize) -> bool {
        let cells = self.text.trim_ascii_start();
        cells.iter().all(|cell| b".#".contains(cell))
            || cells.contains(&b'.') && text::units(cells).count() == width
    }

    /// The start of the line, for a message.
    fn quote(&self) -> String {
        let mut units = text::units(self.text.trim_ascii_start());
        let shown: String = units.by_ref().take(40).map(Unit::ascii).collect();
        format!("'{shown}{}'", if units.next().is_some() { "..." } else { "" })
    }
}

/// Also drops the no-break spaces that a copy from a web page brings along.
fn trim_end(line: &[u8]) -> &[u8] {
    str::from_utf8(line).map_or(line.trim_ascii_end(), |text| text.trim_end().as_bytes())
}
