//! Counts L-tromino tilings without visiting them.
//!
//! Every tromino lies in one 2×2 window. A sweep slides that window over the board in reading
//! order. All that the rest of the board needs to know about the trominoes laid so far is which
//! cells of the frontier they cover, so tilings that agree there are merged into one count.
//!
//! ```text
//!     x x x x x x      x  covered
//!     x x[a b]? ?      ?  the frontier, with a, b and c: covered or not
//!     ? ?[c d]. .      .  untouched, with d
//!     . . . . . .      a must be covered before the window moves on
//! ```
//!
//! One sweep comes down from the top and one up from the bottom; they meet in the middle row, where
//! each must cover what the other left. Separate regions are counted apart, each along its narrow
//! side, and multiplied. A region of `h` rows and `w ≤ h` columns takes O(h·w·2^w) time and
//! O(2^w) memory at worst, but only frontiers that occur are stored.

mod count;
mod region;
mod sweep;
mod witness;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use num_bigint::BigUint;

use self::region::Region;
use self::sweep::Frontiers;
use super::board::{Board, Piece};

/// The longest side of a board.
pub const MAX_SIDE: usize = 20;

/// Below this width a sweep is over before a second thread would have started.
const PARALLEL_WIDTH: usize = 12;

/// The number of tilings. `progress` is told the share of the work done, from 0 to 1.
pub fn count(board: &Board, progress: &(dyn Fn(f64) + Sync)) -> BigUint {
    let Some(regions) = Region::split(board) else {
        return BigUint::ZERO;
    };
    let row_done = row_counter(&regions, progress);
    let mut product = BigUint::from(1u8);
    for region in &regions {
        product *= count_region(&region.board, &row_done);
        if product == BigUint::ZERO {
            break;
        }
    }
    product
}

/// One tiling, if there is any.
pub fn tiling(board: &Board, progress: &(dyn Fn(f64) + Sync)) -> Option<Vec<Piece>> {
    let regions = Region::split(board)?;
    let row_done = row_counter(&regions, progress);
    let mut pieces = Vec::new();
    for region in &regions {
        let trominoes = witness::trace(&region.board, &row_done)?;
        pieces.extend(trominoes.iter().map(|piece| region.restore(piece)));
    }
    Some(pieces)
}

/// What a sweep calls after each row, to tell `progress` the share of all rows done.
fn row_counter(regions: &[Region], progress: &(dyn Fn(f64) + Sync)) -> impl Fn() + Sync {
    let rows: usize = regions.iter().map(|region| region.board.height() - 1).sum();
    let swept = AtomicUsize::new(0);
    move || progress((swept.fetch_add(1, Ordering::Relaxed) + 1) as f64 / rows as f64)
}

fn count_region(board: &Board, row_done: &(dyn Fn() + Sync)) -> BigUint {
    let middle = board.height() / 2;
    let down = || half(board, middle, row_done);
    let up = || half(&board.upside_down(), board.height() - 1 - middle, row_done);
    let (above, below) = if board.width() < PARALLEL_WIDTH {
        (down(), up())
    } else {
        // A thread that waits in a work-stealing pool would start on more boards meanwhile, each
        // with memory of its own.
        thread::scope(|scope| {
            let above = scope.spawn(down);
            let below = up();
            (above.join().unwrap_or_else(|payload| panic::resume_unwind(payload)), below)
        })
    };

    let free = sweep::free_bits(board, middle);
    above
        .iter()
        .filter_map(|(covered, ways)| {
            let rest = covered ^ free;
            let index = below.binary_search_by_key(&rest, |entry| entry.0).ok()?;
            Some(ways * &below[index].1)
        })
        .sum()
}

/// In how many ways the first `rows` rows can be covered, for each set of cells that this also
/// covers in the next row; sorted by that set.
fn half(board: &Board, rows: usize, row_done: &dyn Fn()) -> Vec<(u32, BigUint)> {
    Frontiers::<u64>::new(board).count_until(rows, row_done)
}

#[cfg(test)]
mod tests;
