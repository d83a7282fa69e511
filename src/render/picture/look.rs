//! The colours that both kinds of drawing use.

use caddie_judge::challenge::picture::Cell;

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

pub fn colour(cell: Cell) -> Option<(u8, u8, u8)> {
    match cell {
        Cell::Empty | Cell::Free => None,
        Cell::Blocked => Some(GREY),
        Cell::Piece { colour, .. } => Some(PALETTE[colour % PALETTE.len()]),
    }
}
