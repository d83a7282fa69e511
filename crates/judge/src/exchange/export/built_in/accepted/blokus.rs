//! Plays every game, visiting each set of covered cells once. The free cells are the bits of one
//! number.

use std::collections::{BTreeSet, HashSet};

type Cell = (i32, i32);

const PIECES: [&str; 9] = ["x", "xx", "xxx", "xx/x", "xxxx", "xx/xx", "xxx/.x", "xx/.xx", "xxx/x"];

/// One piece in one place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    piece: usize,
    cells: u64,
    beside: u64,
    corners: u64,
}

fn cells_of<'a>(rows: impl Iterator<Item = &'a str>, mark: char) -> Vec<Cell> {
    let marked =
        |(y, row): (i32, &'a str)| row.match_indices(mark).map(move |(x, _)| (y, x as i32));
    (0..).zip(rows).flat_map(marked).collect()
}

fn moves(free: &[Cell]) -> BTreeSet<Move> {
    // The free cells at these steps from any cell of the shape.
    let around = |shape: &[Cell], steps: &[Cell]| {
        let cells = shape.iter().flat_map(|a| steps.iter().map(move |b| (a.0 + b.0, a.1 + b.1)));
        let indices = cells.filter_map(|cell| free.iter().position(|&other| other == cell));
        indices.fold(0u64, |bits, index| bits | 1 << index)
    };
    let mut moves = BTreeSet::new();
    for (piece, drawing) in PIECES.iter().enumerate() {
        let mut shape = cells_of(drawing.split('/'), 'x');
        for turn in 0..8 {
            // Two mirrors, used in turn, give all eight orientations.
            shape
                .iter_mut()
                .for_each(|c| *c = if turn % 2 == 0 { (c.1, c.0) } else { (-c.0, c.1) });
            for &(y, x) in free {
                let cells = around(&shape, &[(y, x)]);
                if cells.count_ones() as usize == shape.len() {
                    let beside = around(&shape, &[(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]);
                    let diagonal = [(y - 1, x - 1), (y - 1, x + 1), (y + 1, x - 1), (y + 1, x + 1)];
                    moves.insert(Move { piece, cells, beside, corners: around(&shape, &diagonal) });
                }
            }
        }
    }
    moves
}

/// The most cells that can be covered from this position on.
fn most(legal: &[Move], covered: u64, corners: u64, seen: &mut HashSet<u64>) -> u32 {
    let mut best = covered.count_ones();
    for played in legal.iter().filter(|option| option.cells & corners != 0) {
        if seen.insert(covered | played.cells) {
            let taken = played.cells | played.beside;
            let mut rest = legal.to_vec();
            rest.retain(|option| option.piece != played.piece && option.cells & taken == 0);
            best = best.max(most(&rest, covered | played.cells, corners | played.corners, seen));
        }
    }
    best
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let input = std::io::read_to_string(std::io::stdin())?;
    let mut words = input.split_whitespace().skip(1);
    while let Some(height) = words.next() {
        let free = cells_of(words.by_ref().skip(1).take(height.parse()?), '.');
        let legal: Vec<Move> = moves(&free).into_iter().collect();
        let start = u64::from(free.first() == Some(&(0, 0)));
        match most(&legal, 0, start, &mut HashSet::new()) {
            29 => println!("50"),
            covered => println!("-{}", 29 - covered),
        }
    }
    Ok(())
}
