//! Smaller grids to try in place of a failing one.

use std::ops::Range;
use std::rc::Rc;

use super::cases::tiny;
use super::shape::Shape;

/// How many of the very smallest grids are tried before any cut: those up to 2×2.
const SMALLEST: usize = 36;

pub fn smaller(shape: Shape) -> impl Iterator<Item = Shape> {
    let (size, height, width) = (shape.size(), shape.height, shape.width);
    let shape = Rc::new(shape);
    let changed = |ranges: Vec<(Range<usize>, Range<usize>)>, change: fn(&Shape, _, _) -> Shape| {
        let shape = shape.clone();
        ranges.into_iter().map(move |(rows, columns)| change(&shape, rows, columns))
    };
    // The longest cuts come first, whichever way they run.
    let mut cuts: Vec<_> = spans(height)
        .map(|rows| (rows, 0..0))
        .chain(spans(width).map(|columns| (0..0, columns)))
        .collect();
    cuts.sort_by_key(|(rows, columns)| {
        std::cmp::Reverse(rows.len() * width + columns.len() * height)
    });
    let stripes = cuts.iter().cloned().map(|(rows, columns)| {
        if rows.is_empty() { (0..height, columns) } else { (rows, 0..width) }
    });
    let filled: Vec<_> = shape.filled_cells().collect();
    let blocks = [(2, 2), (1, 2), (1, 1)].into_iter().flat_map(|(down, across)| {
        filled.iter().map(move |&(row, column)| (row..row + down, column..column + across))
    });
    let clearings = changed(stripes.chain(blocks).collect(), Shape::cleared);
    let candidates = tiny().take(SMALLEST).chain(changed(cuts, Shape::without)).chain(clearings);
    candidates.filter(move |candidate| candidate.is_legal() && candidate.size() < size)
}

/// Runs of lines to drop. Even lengths keep the rest in step with the coarse grid, and
/// each length is tried at both ends first, since that is where most cuts succeed.
fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(length.next_power_of_two() / 2), |size| Some(size / 2));
    sizes.take_while(|&size| size > 0).flat_map(move |size| {
        let last = length - size;
        let inner = (0..last).step_by(if length > 16 { size } else { 1 });
        std::iter::once(last).chain(inner).map(move |start| start..start + size)
    })
}
