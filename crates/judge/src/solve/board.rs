//! The board that boardcover and blokus are played on.

use std::fmt;

/// A row and a column, from 0.
pub type Cell = (usize, usize);

/// The cells that one piece covers.
pub type Piece = Vec<Cell>;

/// A rectangle of free and blocked cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    height: usize,
    width: usize,
    free: Vec<bool>,
}

impl Board {
    /// The board on which `is_free(row, column)` picks the free cells, asked in reading order.
    pub fn from_fn(
        height: usize,
        width: usize,
        mut is_free: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let free = (0..height * width).map(|index| is_free(index / width, index % width)).collect();
        Self { height, width, free }
    }

    /// A board with no blocked cell.
    pub fn open(height: usize, width: usize) -> Self {
        Self::from_fn(height, width, |_, _| true)
    }

    /// A board from its rows, with `/` between them.
    pub fn from_rows(rows: &str) -> Self {
        let rows: Vec<&[u8]> = rows.split('/').map(str::as_bytes).collect();
        Self::from_fn(rows.len(), rows[0].len(), |row, column| rows[row][column] == b'.')
    }

    /// A board on which only `cells` are free.
    pub fn from_cells(height: usize, width: usize, cells: &[Cell]) -> Self {
        Self::from_fn(height, width, |row, column| cells.contains(&(row, column)))
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Everything outside the board counts as blocked.
    pub fn is_free(&self, row: usize, column: usize) -> bool {
        row < self.height && column < self.width && self.free[row * self.width + column]
    }

    /// The free cells in reading order.
    pub fn free_cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.free.len())
            .filter(|&index| self.free[index])
            .map(|index| (index / self.width, index % self.width))
    }

    /// This board with one more cell blocked.
    pub fn without(&self, cell: Cell) -> Self {
        Self::from_fn(self.height, self.width, |row, column| {
            self.is_free(row, column) && (row, column) != cell
        })
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.width, self.height, |row, column| self.is_free(column, row))
    }

    pub fn upside_down(&self) -> Self {
        Self::from_fn(self.height, self.width, |row, column| {
            self.is_free(self.height - 1 - row, column)
        })
    }
}

/// The board as an input holds it: its size, then its rows.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.height, self.width)?;
        for row in 0..self.height {
            for column in 0..self.width {
                f.write_str(if self.is_free(row, column) { "." } else { "#" })?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
