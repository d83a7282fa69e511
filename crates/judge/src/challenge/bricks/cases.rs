//! The cases for bricks, small ones first.
//!
//! A case's index fixes its kind, offset and margins, and the seed only fills in the
//! bricks. So every seed probes every kind of fault. About half the cases have a covering.

use rand::Rng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng as Random;

use super::shape::Shape;
use crate::challenge::case::Case;
use crate::challenge::suite::Suite;

const EXAMPLES: [&str; 6] = [
    "..00..../0000..../.00000../000...00/..000000/000.00..",
    "0",
    "000000/000000",
    "00.00/00...",
    "00..00",
    "00/00",
];

/// Each brick's cells as bits, in reading order from the lowest.
const BRICKS: [usize; 7] = [0b1111, 0b1100, 0b0011, 0b1110, 0b1101, 0b1011, 0b0111];
const LOWER_SLAB: usize = BRICKS[1];
const UPPER_SLAB: usize = BRICKS[2];

/// Rows and columns of the large walls. They pass 99, 255, 999 and 1024 cells in a line,
/// and 9999 in all, which are the sizes that golfed code likes to assume.
const LARGE: [(usize, usize); 8] =
    [(1, 300), (4, 320), (320, 4), (40, 40), (2, 1040), (1040, 2), (24, 130), (102, 102)];

pub fn suite(seed: u64, exhaustive: bool) -> Suite<'static> {
    let examples = EXAMPLES.map(|grid| Case::new(format!("{grid}/").replace('/', "\n")));
    let suite = Suite::examples(examples.into())
        .then(Suite::listed(tiny().map(|shape| shape.case()).collect()))
        .then_seeded(108, seed, |index, random| small(index, random).case())
        .then_seeded(72, seed, |index, random| {
            near_miss(&small(index / 8 * 5, random), index, random).case()
        })
        .then_seeded(32, seed, |index, random| two_walls(index, random).case())
        .then_seeded(16, seed, |index, random| wide_margins(index, random).case())
        .then_seeded(2 * LARGE.len() + 2, seed, |index, random| large(index, random).case());
    if !exhaustive {
        return suite;
    }
    let sizes = (1..=4).flat_map(|height| (1..=4).map(move |width| (height, width)));
    sizes.fold(suite, |suite, (height, width)| {
        let grid = move |index: usize| Ok(Shape::from_bits(height, width, index + 1).case());
        suite.then(Suite::generated((1 << (height * width)) - 1, grid))
    })
}

/// Every grid of up to six cells, and the next larger ones that have a covering.
pub fn tiny() -> impl Iterator<Item = Shape> {
    let every = [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (1, 4), (4, 1), (2, 3), (3, 2)];
    let coverable = [(1, 5), (1, 6), (2, 4), (3, 3)];
    let all = |(height, width)| Shape::all(height, width);
    every
        .into_iter()
        .flat_map(all)
        .chain(coverable.into_iter().flat_map(all).filter(Shape::has_covering))
}

/// Bricks in a coarse grid of this size. Its corners are filled, so it reaches every edge.
/// With `overhang`, the top and the bottom row are slabs whose empty halves are cut off.
fn wall(height: usize, width: usize, overhang: [bool; 2], random: &mut Random) -> Shape {
    let overhang = [overhang[0], overhang[1] && (height > 1 || !overhang[0])];
    let density = random.random_range(0.5..1.0);
    let mut brick = |row: usize, column: usize| {
        let is_corner = (row == 0 || row == height - 1) && (column == 0 || column == width - 1);
        match () {
            () if !is_corner && !random.random_bool(density) => 0,
            () if overhang[0] && row == 0 => LOWER_SLAB,
            () if overhang[1] && row == height - 1 => UPPER_SLAB,
            () => BRICKS[random.random_range(0..BRICKS.len())],
        }
    };
    let bricks: Vec<usize> =
        (0..height * width).map(|index| brick(index / width, index % width)).collect();
    let [top, bottom] = overhang.map(usize::from);
    Shape::new(2 * height - top - bottom, 2 * width, |row, column| {
        let row = row + top;
        bricks[row / 2 * width + column / 2] >> (row % 2 * 2 + column % 2) & 1 == 1
    })
}

/// The index picks one of 36 ways to meet the edges: top and bottom overhang, are flush
/// or have a margin, and left and right are flush or have a margin.
fn small(index: usize, random: &mut Random) -> Shape {
    let (top, bottom, left, right) = (index % 3, index / 3 % 3, index / 9 % 2, index / 18 % 2);
    let most = 3 + index / 36 * 2;
    let (height, width) = (random.random_range(2..=most), random.random_range(2..=most));
    wall(height, width, [top == 0, bottom == 0], random).with_margins([
        top / 2,
        bottom / 2,
        left,
        right,
    ])
}

/// A grid with no covering, one cell from `shape`: as near as can be to the place `kind` picks.
fn near_miss(shape: &Shape, kind: usize, random: &mut Random) -> Shape {
    let (bottom, right) = (shape.height - 1, shape.width - 1);
    let anywhere = (random.random_range(0..=bottom), random.random_range(0..=right));
    let target = match kind % 8 {
        0 => Some((bottom, right)),
        1 => Some((0, 0)),
        2 => Some((0, right)),
        3 => Some((bottom, 0)),
        4 => shape.filled_cells().next_back(),
        5 => shape.filled_cells().next(),
        6 => shape.filled_cells().choose(random),
        _ => None,
    };
    let (row, column) = target.unwrap_or(anywhere);
    let mut cells: Vec<_> =
        (0..=bottom).flat_map(|row| (0..=right).map(move |column| (row, column))).collect();
    cells.sort_by_key(|cell| cell.0.abs_diff(row) + cell.1.abs_diff(column));
    let mut misses = cells.into_iter().map(|cell| shape.flipped(cell));
    misses.find(|miss| miss.is_legal() && !miss.has_covering()).unwrap_or_else(|| shape.clone())
}

/// Two walls with a gap between them, in step or not. Each has a stair, which pins its offset.
fn two_walls(index: usize, random: &mut Random) -> Shape {
    let mut part = || {
        let stair = Shape::from_bits(2, 2, BRICKS[random.random_range(3..7)]);
        wall(2, 2, [false; 2], random).cleared(0..2, 0..2).with(&stair, (0, 0))
    };
    let (first, second) = (part(), part());
    let gap = [4, 6, 14, 72][index / 8];
    let (down, across) = (index & 1, index >> 1 & 1);
    first.with(&second, if index & 4 == 0 { (down, gap + across) } else { (gap + down, across) })
}

/// A wall, or a near miss, far from one edge.
fn wide_margins(index: usize, random: &mut Random) -> Shape {
    let mut margins = [0; 4];
    margins[index % 4] = 2 * random.random_range(6..36) + index / 4 % 2;
    let shape = wall(2, 2, [false; 2], random).with_margins(margins);
    if index < 12 { shape } else { near_miss(&shape, index % 4, random) }
}

/// Each large wall, then the same with a fault at its far end, and two single columns.
fn large(index: usize, random: &mut Random) -> Shape {
    let Some(&(height, width)) = LARGE.get(index / 2) else {
        return Shape::new(300, 1, |row, _| index.is_multiple_of(2) || row == 299);
    };
    let margin = index / 2 % 2;
    let shape = wall(height.div_ceil(2), width / 2, [height == 1, false], random);
    let shape = shape.with_margins([margin, 0, index / 4 % 2, 0]);
    if index.is_multiple_of(2) { shape } else { near_miss(&shape, 0, random) }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn shapes(suite: &Suite) -> Vec<Shape> {
        (0..suite.len()).map(|index| Shape::of(&suite.case(index).unwrap().input)).collect()
    }

    #[test]
    fn every_seed_gives_legal_and_balanced_cases() {
        for seed in 0..10 {
            let shapes = shapes(&suite(seed, false));
            assert!(shapes.iter().all(Shape::is_legal));
            let coverable = shapes.iter().filter(|shape| shape.has_covering()).count();
            assert!(
                (40..=60).contains(&(100 * coverable / shapes.len())),
                "{coverable} of {}",
                shapes.len()
            );
        }
    }

    #[test]
    fn the_seed_alone_decides_the_cases() {
        assert!(shapes(&suite(1, false)) == shapes(&suite(1, false)));
        assert!(shapes(&suite(1, false)) != shapes(&suite(2, false)));
    }

    #[test]
    fn exhaustive_adds_each_small_grid_once() {
        let (default, all) = (suite(1, false), suite(1, true));
        let added: HashSet<_> =
            (default.len()..all.len()).map(|index| all.case(index).unwrap().input).collect();
        assert_eq!((added.len(), all.len() - default.len()), (74_938, 74_938));
    }
}
