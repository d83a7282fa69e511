//! Splits a board into the regions that no tromino can join.

use std::collections::BTreeSet;

use crate::solve::board::{Board, Cell, Piece};

/// One connected set of free cells, cropped, and turned to be no wider than it is high.
pub struct Region {
    pub board: Board,
    origin: Cell,
    transposed: bool,
}

impl Region {
    /// The regions, smallest first; `None` if the size of one rules out a tiling.
    pub fn split(board: &Board) -> Option<Vec<Self>> {
        let mut unseen: BTreeSet<Cell> = board.free_cells().collect();
        let mut regions = Vec::new();
        while let Some(first) = unseen.pop_first() {
            let mut cells = vec![first];
            let mut visited = 0;
            while let Some(&(row, column)) = cells.get(visited) {
                let neighbours = [
                    (row.wrapping_sub(1), column),
                    (row, column.wrapping_sub(1)),
                    (row, column + 1),
                    (row + 1, column),
                ];
                cells.extend(neighbours.into_iter().filter(|cell| unseen.remove(cell)));
                visited += 1;
            }
            if !cells.len().is_multiple_of(3) {
                return None;
            }
            regions.push(Self::crop(cells));
        }
        regions.sort_by_key(|region| region.board.width());
        Some(regions)
    }

    /// Where a piece on this region lies on the whole board.
    pub fn restore(&self, piece: &[Cell]) -> Piece {
        let (top, left) = self.origin;
        piece
            .iter()
            .map(|&(row, column)| match self.transposed {
                true => (top + column, left + row),
                false => (top + row, left + column),
            })
            .collect()
    }

    fn crop(mut cells: Vec<Cell>) -> Self {
        cells.sort_unstable();
        let (top, left) =
            cells.iter().fold(cells[0], |least, cell| (least.0.min(cell.0), least.1.min(cell.1)));
        let (bottom, right) =
            cells.iter().fold(cells[0], |most, cell| (most.0.max(cell.0), most.1.max(cell.1)));
        let board = Board::from_fn(bottom - top + 1, right - left + 1, |row, column| {
            cells.binary_search(&(top + row, left + column)).is_ok()
        });
        let transposed = board.width() > board.height();
        Self {
            board: if transposed { board.transposed() } else { board },
            origin: (top, left),
            transposed,
        }
    }
}
