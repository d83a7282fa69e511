//! Finds the covering most like an output, and gives it the output's margins.

use std::ops::Range;

use caddie_lang::files::without_bom;
use caddie_lang::text::{Unit, units};

use crate::challenge::alphabet::Alphabet;
use crate::challenge::lines::lines;
use crate::challenge::nearest::Nearest;
use crate::solve::bricks::coverings;

/// The rows and columns that a text takes up, counted from 0.
#[derive(Clone)]
pub struct Frame {
    pub rows: Range<isize>,
    pub columns: Range<isize>,
}

impl Frame {
    /// The smallest frame around the cells that are `wanted`.
    pub fn around(text: &[u8], wanted: impl Fn(u8) -> bool) -> Option<Self> {
        let spans = (0..).zip(lines(text)).filter_map(|(index, row)| {
            let left = row.iter().position(|&cell| wanted(cell))? as isize;
            let right = row.iter().rposition(|&cell| wanted(cell))? as isize;
            Some(Self { rows: index..index + 1, columns: left..right + 1 })
        });
        spans.reduce(|all, span| all.union(&span))
    }

    /// The cells of `text` inside the frame, row by row, as far as the text reaches.
    pub fn cut<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let (left, right) = (self.columns.start as usize, self.columns.end as usize);
        let inside = lines(text).skip(self.rows.start as usize).take(self.rows.len());
        inside.map(move |row| &row[left.min(row.len())..right.min(row.len())])
    }

    fn union(&self, other: &Self) -> Self {
        let span = |a: &Range<isize>, b: &Range<isize>| a.start.min(b.start)..a.end.max(b.end);
        Self { rows: span(&self.rows, &other.rows), columns: span(&self.columns, &other.columns) }
    }

    fn moved(&self, (down, across): (isize, isize)) -> Self {
        let rows = self.rows.start + down..self.rows.end + down;
        Self { rows, columns: self.columns.start + across..self.columns.end + across }
    }

    fn area(&self) -> usize {
        self.rows.len().saturating_mul(self.columns.len())
    }
}

pub fn find(grid: &[u8], output: &[u8], alphabet: &Alphabet) -> Nearest {
    // Columns count characters, so each one that is not ASCII becomes a single stray byte.
    let narrow = |unit| match unit {
        Unit::Char(c) if c.is_ascii() => c as u8,
        _ => 0,
    };
    let output: &[u8] = &units(without_bom(output)).map(narrow).collect::<Vec<u8>>();
    let mut is_covered = [false; 256];
    alphabet.chars()[1..].iter().for_each(|&byte| is_covered[usize::from(byte)] = true);
    let is_covered = |byte: u8| is_covered[usize::from(byte)];
    let Some(shape) = Frame::around(grid, |cell| cell == b'0') else { return Nearest::default() };

    // The shape lies where the input has it, or shares a corner with the output's.
    let mut shifts = vec![(0, 0)];
    if let Some(Frame { rows, columns }) = Frame::around(output, is_covered) {
        for down in [rows.start - shape.rows.start, rows.end - shape.rows.end] {
            shifts.push((down, columns.start - shape.columns.start));
            shifts.push((down, columns.end - shape.columns.end));
        }
    }
    let answers: Vec<Vec<u8>> =
        coverings(grid).map(|covering| alphabet.encode(covering.text)).collect();
    let choices =
        answers.iter().flat_map(|answer| shifts.iter().map(move |&shift| (answer, shift)));
    let best = choices.min_by_key(|&(answer, shift)| -likeness(answer, output, shift, is_covered));
    let Some((answer, shift)) = best else { return Nearest::default() };
    let Some(printed) = printed_frame(output, alphabet) else {
        return Nearest::new(answer.clone());
    };

    let placed = shape.moved(shift);
    let mut frame = placed.union(&printed);
    if frame.area() > 4 * (grid.len() + output.len()) + 4096 {
        // One is very tall and the other very wide: margins would outgrow them both.
        frame = placed.clone();
    }
    let mut cells = shape.cut(answer);
    let mut text = Vec::with_capacity(frame.area() + frame.rows.len());
    for row in frame.rows.clone() {
        let (start, empty) = (text.len(), alphabet.chars()[0]);
        if placed.rows.contains(&row) {
            text.resize(start + (frame.columns.start..placed.columns.start).len(), empty);
            text.extend_from_slice(cells.next().unwrap_or_default());
        }
        text.resize(start + frame.columns.len(), empty);
        text.push(b'\n');
    }
    if !output.ends_with(b"\n") {
        text.pop();
    }
    Nearest { text, corner: (frame.rows.start, frame.columns.start) }
}

/// A point for each cell that both cover, and another if they use the same brick.
fn likeness(
    answer: &[u8],
    output: &[u8],
    shift: (isize, isize),
    is_covered: impl Fn(u8) -> bool,
) -> isize {
    let ahead = |by: isize| by.max(0).unsigned_abs();
    let row_pairs = lines(answer).skip(ahead(-shift.0)).zip(lines(output).skip(ahead(shift.0)));
    let cell_pairs = row_pairs
        .flat_map(|(a, b)| a.iter().skip(ahead(-shift.1)).zip(b.iter().skip(ahead(shift.1))));
    cell_pairs.map(|(&a, &b)| isize::from(is_covered(a) & is_covered(b)) << u8::from(a == b)).sum()
}

/// The rectangle that the output was meant to be: no outer blank lines, and the median width.
fn printed_frame(output: &[u8], alphabet: &Alphabet) -> Option<Frame> {
    let is_ink = |byte: u8| !byte.is_ascii_whitespace() || alphabet.chars().contains(&byte);
    let inked = Frame::around(output, is_ink)?;
    let last_inked = lines(output).filter_map(|row| row.iter().rposition(|&byte| is_ink(byte)));
    let mut widths: Vec<u32> = last_inked.map(|last| last as u32 + 1).collect();
    let middle = widths.len() / 2;
    let width = *widths.select_nth_unstable(middle).1;
    Some(Frame { rows: inked.rows, columns: 0..width as isize })
}
