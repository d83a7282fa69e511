//! What `caddie pack` made, for a terminal.

use crate::packed::Packed;
use caddie_judge::entry::Metric;

pub fn text(name: &str, it: &Packed, metric: Metric) -> String {
    let old = if metric == Metric::Bytes { it.original_bytes } else { it.original_chars };
    let (new, count) = (it.shortest, |number: usize| metric.describe(number));
    match it.packed {
        true => format!("{name}: saved {}, from {old} to {new}\n", count(old - new)),
        false => format!("{name}: left at {}; packed, it would take {new}\n", count(old)),
    }
}
