//! Pieces on a grid, drawn for a terminal or as SVG.

pub mod svg;
pub mod terminal;

use anyhow::{Result, ensure};

use crate::text;

/// Past this a picture is too large to read, and its SVG too large to open.
const CELL_LIMIT: usize = 250_000;

/// Light colours, on which black labels can be read.
const PALETTE: [(u8, u8, u8); 9] = [
    (255, 175, 135),
    (135, 215, 255),
    (175, 215, 135),
    (255, 215, 95),
    (215, 175, 255),
    (255, 175, 215),
    (135, 215, 175),
    (215, 215, 175),
    (175, 175, 255),
];

const GREY: (u8, u8, u8) = (135, 135, 135);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

pub struct Picture {
    height: usize,
    width: usize,
    cells: Vec<Cell>,
    /// Whether a faint line runs around every 2×2 cells.
    pub has_coarse_grid: bool,
    /// A line of printable ASCII above the picture.
    pub caption: Option<String>,
}

/// What is drawn between two neighbouring cells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    None,
    Faint,
    Solid,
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
    fn cell(&self, row: usize, column: usize) -> Cell {
        let inside = row < self.height && column < self.width;
        if inside { self.cells[row * self.width + column] } else { Cell::Empty }
    }

    fn edge_above(&self, row: usize, column: usize) -> Edge {
        let pair = [self.cell(row.wrapping_sub(1), column), self.cell(row, column)];
        self.edge(pair, row, column < self.width)
    }

    fn edge_left(&self, row: usize, column: usize) -> Edge {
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

impl Cell {
    fn label(self) -> Option<u8> {
        match self {
            Self::Empty => None,
            Self::Free => Some(b'.'),
            Self::Blocked => Some(b'#'),
            Self::Piece { label, .. } => Some(label),
        }
    }

    fn colour(self) -> Option<(u8, u8, u8)> {
        match self {
            Self::Empty | Self::Free => None,
            Self::Blocked => Some(GREY),
            Self::Piece { colour, .. } => Some(PALETTE[colour % PALETTE.len()]),
        }
    }
}
