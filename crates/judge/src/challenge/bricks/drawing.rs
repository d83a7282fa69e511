//! Turns a covering into a picture of whole coarse cells.

use anyhow::Result;

use crate::challenge::lines::lines;
use crate::challenge::picture::{Cell, Picture};
use crate::solve::bricks::Covering;

pub fn draw(covering: &Covering) -> Result<Picture> {
    let (top, left) = covering.overhang;
    let height = (top + lines(&covering.text).count()).next_multiple_of(2);
    let width = (left + lines(&covering.text).next().map_or(0, <[u8]>::len)).next_multiple_of(2);
    let mut picture = Picture::new(height, width)?;
    picture.has_coarse_grid = true;
    for (row, cells) in (top..).zip(lines(&covering.text)) {
        for (column, &label) in (left..).zip(cells).filter(|&(_, &cell)| cell != b'.') {
            let id = row / 2 * width + column / 2;
            picture.set(row, column, Cell::Piece { id, colour: usize::from(label - b'1'), label });
        }
    }
    Ok(picture)
}
