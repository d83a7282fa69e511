//! A grid that can be built and cut, for making cases.

use std::ops::Range;

use crate::challenge::case::Case;
use crate::challenge::lines::lines;
use crate::solve::bricks::coverings;

/// Empty, filled, and the seven bricks.
pub const SYMBOLS: &[u8] = b".01234567";

#[derive(Clone, PartialEq, Eq)]
pub struct Shape {
    pub height: usize,
    pub width: usize,
    filled: Vec<bool>,
}

impl Shape {
    pub fn new(
        height: usize,
        width: usize,
        mut is_filled: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let filled =
            (0..height * width).map(|index| is_filled(index / width, index % width)).collect();
        Self { height, width, filled }
    }

    /// The grid whose cells, in reading order, are the bits of a number.
    pub fn from_bits(height: usize, width: usize, bits: usize) -> Self {
        Self::new(height, width, |row, column| bits >> (row * width + column) & 1 == 1)
    }

    /// Every grid of one size that has a filled cell.
    pub fn all(height: usize, width: usize) -> impl Iterator<Item = Self> {
        (1..1 << (height * width)).map(move |bits| Self::from_bits(height, width, bits))
    }

    pub fn of(grid: &[u8]) -> Self {
        let rows: Vec<&[u8]> = lines(grid).collect();
        Self::new(rows.len(), rows[0].len(), |row, column| rows[row][column] == b'0')
    }

    pub fn case(&self) -> Case {
        let cell = |&filled: &bool| if filled { b'0' } else { b'.' };
        let lines =
            self.filled.chunks(self.width).flat_map(|row| row.iter().map(cell).chain([b'\n']));
        Case::new(lines.collect::<Vec<u8>>())
    }

    /// Cells outside the grid are empty.
    pub fn is_filled(&self, row: usize, column: usize) -> bool {
        row < self.height && column < self.width && self.filled[row * self.width + column]
    }

    /// The filled cells, in reading order.
    pub fn filled_cells(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> + '_ {
        let indices = (0..self.filled.len()).filter(|&index| self.filled[index]);
        indices.map(|index| (index / self.width, index % self.width))
    }

    /// Shapes are ordered by their area, and then by how much of it is filled.
    pub fn size(&self) -> (usize, usize) {
        (self.filled.len(), self.filled_cells().count())
    }

    pub fn is_legal(&self) -> bool {
        self.filled.contains(&true)
    }

    pub fn has_covering(&self) -> bool {
        coverings(&self.case().input).next().is_some()
    }

    pub fn flipped(&self, cell: (usize, usize)) -> Self {
        Self::new(self.height, self.width, |row, column| {
            self.is_filled(row, column) != ((row, column) == cell)
        })
    }

    pub fn cleared(&self, rows: Range<usize>, columns: Range<usize>) -> Self {
        Self::new(self.height, self.width, |row, column| {
            self.is_filled(row, column) && !(rows.contains(&row) && columns.contains(&column))
        })
    }

    /// Takes out some rows and some columns. Either range may be empty.
    pub fn without(&self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let past = |index: usize, gap: &Range<usize>| {
            if index < gap.start { index } else { index + gap.len() }
        };
        Self::new(self.height - rows.len(), self.width - columns.len(), |row, column| {
            self.is_filled(past(row, &rows), past(column, &columns))
        })
    }

    pub fn with_margins(&self, [top, bottom, left, right]: [usize; 4]) -> Self {
        Self::new(top + self.height + bottom, left + self.width + right, |row, column| {
            self.is_filled(row.wrapping_sub(top), column.wrapping_sub(left))
        })
    }

    /// This shape, and another whose top-left cell lies at `corner`.
    pub fn with(&self, other: &Self, (top, left): (usize, usize)) -> Self {
        Self::new(
            self.height.max(top + other.height),
            self.width.max(left + other.width),
            |row, column| {
                self.is_filled(row, column)
                    || other.is_filled(row.wrapping_sub(top), column.wrapping_sub(left))
            },
        )
    }
}
