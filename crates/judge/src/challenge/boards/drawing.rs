//! Turns pieces on a board into a picture.

use anyhow::Result;

use crate::challenge::picture::{self, Picture};
use crate::solve::board::{Board, Cell, Piece};

/// `style` gives the colour and the label of a piece, from its index and its cells.
pub fn draw(
    board: &Board,
    pieces: &[Piece],
    caption: String,
    style: fn(usize, &[Cell]) -> (usize, u8),
) -> Result<Picture> {
    let mut picture = Picture::new(board.height(), board.width())?;
    picture.caption = Some(caption);
    for row in 0..board.height() {
        for column in 0..board.width() {
            let is_free = board.is_free(row, column);
            picture.set(
                row,
                column,
                if is_free { picture::Cell::Free } else { picture::Cell::Blocked },
            );
        }
    }
    for (id, piece) in pieces.iter().enumerate() {
        let (colour, label) = style(id, piece);
        for &(row, column) in piece {
            picture.set(row, column, picture::Cell::Piece { id, colour, label });
        }
    }
    Ok(picture)
}
