//! Pieces on a grid, as a solver placed them.

use anyhow::{Result, ensure};
use caddie_lang::text;
use serde::{Deserialize, Serialize};

/// Past this a picture is too large to read, and its SVG too large to open.
const CELL_LIMIT: usize = 250_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cell {
    Empty,
    /// A cell of a board that no piece covers, and one that none may.
    Free,
    Blocked,
    /// Cells with one `id` are one piece. `label` is a printable ASCII character.
    Piece {
        id: usize,
        colour: usize,
        label: u8,
    },
}

impl Cell {
    pub fn label(self) -> Option<u8> {
        match self {
            Self::Empty => None,
            Self::Free => Some(b'.'),
            Self::Blocked => Some(b'#'),
            Self::Piece { label, .. } => Some(label),
        }
    }
}

/// What is drawn between two neighbouring cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    None,
    Faint,
    Solid,
}

#[derive(Serialize, Deserialize)]
pub struct Picture {
    pub height: usize,
    pub width: usize,
    pub cells: Vec<Cell>,
    /// Whether a faint line runs around every 2×2 cells.
    pub has_coarse_grid: bool,
    /// A line of printable ASCII above the picture.
    pub caption: Option<String>,
}

impl Picture {
    /// A picture of empty cells.
    pub fn new(height: usize, width: usize) -> Result<Self> {
        let limit = text::count(CELL_LIMIT, "cell");
        ensure!(
            height * width <= CELL_LIMIT,
            "a {height}×{width} picture is past the limit of {limit}"
        );
        let cells = vec![Cell::Empty; height * width];
        Ok(Self { height, width, cells, has_coarse_grid: false, caption: None })
    }

    pub fn set(&mut self, row: usize, column: usize, cell: Cell) {
        self.cells[row * self.width + column] = cell;
    }

    /// Changes every piece's label, as an alphabet does.
    pub fn relabel(&mut self, rename: impl Fn(u8) -> u8) {
        for cell in &mut self.cells {
            if let Cell::Piece { label, .. } = cell {
                *label = rename(*label);
            }
        }
    }

    /// Cells outside the picture are empty. The one before row or column 0 is `usize::MAX`.
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        let inside = row < self.height && column < self.width;
        if inside { self.cells[row * self.width + column] } else { Cell::Empty }
    }

    pub fn edge_above(&self, row: usize, column: usize) -> Edge {
        let pair = [self.cell(row.wrapping_sub(1), column), self.cell(row, column)];
        self.edge(pair, row, column < self.width)
    }

    pub fn edge_left(&self, row: usize, column: usize) -> Edge {
        let pair = [self.cell(row, column.wrapping_sub(1)), self.cell(row, column)];
        self.edge(pair, column, row < self.height)
    }

    fn edge(&self, [a, b]: [Cell; 2], line: usize, inside: bool) -> Edge {
        if a != b {
            Edge::Solid
        } else if inside && self.has_coarse_grid && line.is_multiple_of(2) {
            Edge::Faint
        } else {
            Edge::None
        }
    }
}
