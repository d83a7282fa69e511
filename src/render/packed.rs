//! What `caddie pack` made, for a terminal.

use crate::packed::Packed;
use caddie_judge::entry::Metric;

pub fn text(name: &str, result: &Packed, metric: Metric) -> String {
    let old = if metric == Metric::Bytes { result.original_bytes } else { result.original_chars };
    let new = result.shortest;
    let count = |number: usize| metric.describe(number);
    match result.packed {
        true => format!("{name}: saved {}, from {old} to {new}\n", count(old - new)),
        false => format!("{name}: left at {}; packed, it would take {new}\n", count(old)),
    }
}
