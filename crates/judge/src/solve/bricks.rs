//! Covers a grid with bricks.
//!
//! Once the coarse grid is placed there is nothing to choose: the filled cells of each
//! coarse cell are exactly one brick, or none, or no covering has this offset.
//!
//! ```text
//!    . .|0 0|. .        . .|1 1|. .
//!    0 0|0 0|. .        2 2|1 1|. .
//!    ---+---+---   ->   ---+---+---
//!    . 0|0 0|0 0        . 4|7 7|3 3
//!    0 0|0 .|. .        4 4|7 .|. .
//! ```
//!
//! So the solver tries the four offsets, each in one pass over the cells.

/// The brick for each set of filled cells: 8 and 4 are the top row, 2 and 1 the bottom.
/// `x` marks a set that is no brick.
const BRICKS: &[u8; 16] = b".xx2xxx4xxx53671";

/// A covering, printed in the frame of the input.
pub struct Covering {
    /// How many rows and columns, 0 or 1, the coarse grid starts before the input does.
    pub overhang: (usize, usize),
    pub text: Vec<u8>,
}

/// Every covering of `grid`, whose rows are of `.` and `0`, equally long, and end in LF.
pub fn coverings(grid: &[u8]) -> impl Iterator<Item = Covering> + '_ {
    [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter_map(|overhang| cover(grid, overhang))
}

fn cover(grid: &[u8], overhang: (usize, usize)) -> Option<Covering> {
    let stride = memchr::memchr(b'\n', grid)? + 1;
    let mut text = Vec::with_capacity(grid.len());
    let (first_row, rest) = grid.split_at(overhang.0 * stride);
    let mut outside = Vec::new();
    for rows in
        std::iter::once(first_row).filter(|row| !row.is_empty()).chain(rest.chunks(2 * stride))
    {
        let start = text.len();
        text.extend_from_slice(rows);
        let (upper, lower) = text[start..].split_at_mut(stride);
        if lower.is_empty() {
            outside.resize(stride, b'.');
        }
        let (upper, lower) = match lower.is_empty() {
            false => (upper, lower),
            true if start < first_row.len() => (&mut outside[..], upper),
            true => (upper, &mut outside[..]),
        };
        cover_rows(upper, lower, overhang.1)?;
    }
    Some(Covering { overhang, text })
}

/// Covers one row of coarse cells. Each row's last byte is its line end, an empty cell.
fn cover_rows(upper: &mut [u8], lower: &mut [u8], overhang: usize) -> Option<()> {
    // No brick is one column wide, so a coarse cell that hangs out at the left is empty.
    if overhang == 1 && (upper[0] == b'0' || lower[0] == b'0') {
        return None;
    }
    let pairs = upper[overhang..].chunks_exact_mut(2).zip(lower[overhang..].chunks_exact_mut(2));
    for (top, bottom) in pairs {
        let cells = [top[0], top[1], bottom[0], bottom[1]];
        let brick = BRICKS[cells.iter().fold(0, |set, &cell| set << 1 | usize::from(cell == b'0'))];
        if brick == b'x' {
            return None;
        }
        let paint = |cell: u8| std::hint::select_unpredictable(cell == b'0', brick, cell);
        [top[0], top[1], bottom[0], bottom[1]] = cells.map(paint);
    }
    Some(())
}
