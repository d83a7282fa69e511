//! How far an output is from the right one, as a guide for the search.

use std::collections::HashMap;

use caddie_golf::fill::Distance;
use caddie_lang::program::hash;

/// What it costs to have another length.
const OTHER_LENGTH: f32 = 0.4;

/// A character weighs the count of its like to the negative of this power.
const RARITY: f32 = 0.7;

/// The right output. A rare character weighs more, or a blank grid would be nearly right. So does
/// a rare change to an input of the same length, or that input would be.
pub struct Target {
    text: Vec<u8>,
    weights: Vec<f32>,
}

/// Without the spaces that programs differ in, and with booleans as numbers.
pub fn plain(output: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(output.trim_ascii_end());
    let text = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&text);
    text.replace(", ", ",").replace("true", "1").replace("false", "0").into()
}

impl Target {
    pub fn new(input: &[u8], expected: &[u8]) -> Self {
        let (text, input) = (plain(expected), plain(input));
        let class = |at: usize| (text[at], input.get(at).filter(|_| input.len() == text.len()));
        let mut counts = HashMap::<_, f32>::new();
        (0..text.len()).for_each(|at| *counts.entry(class(at)).or_default() += 1.0);
        let weight = |at: usize| counts[&class(at)].powf(-RARITY);
        let total: f32 = (0..text.len()).map(weight).sum();
        Self { weights: (0..text.len()).map(|at| weight(at) / total).collect(), text }
    }

    /// Of an output that is known to be wrong.
    pub fn distance(&self, output: &[u8]) -> Distance {
        let output = plain(output);
        let is_wrong = |&at: &usize| output.get(at) != Some(&self.text[at]);
        let wrong: f32 = (0..self.text.len()).filter(is_wrong).map(|at| self.weights[at]).sum();
        let lengths = ((output.len() + 1) as f32 / (self.text.len() + 1) as f32).ln().abs();
        let share = wrong + lengths / 2.0 + if lengths > 0.0 { OTHER_LENGTH } else { 0.0 };
        let share =
            if output.is_empty() { Distance::MOST } else { share.clamp(1e-3, Distance::MOST) };
        Distance { share, hash: hash(output) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rare_cell_and_the_shape_count_most() {
        let target = Target::new(b"7", b"[[0,0,0],[0,5,0]]\n");
        let outputs = ["[[0, 1, 0], [0, 5, false]]", "[[0,0,0],[0,0,0]]", "[[0,0,0]]", ""];
        let shares = outputs.map(|output| target.distance(output.as_bytes()).share);
        assert!(shares[0] > 0.0 && shares.is_sorted_by(|near, far| near < far), "{shares:?}");
    }

    #[test]
    fn a_cell_that_changes_counts_more_than_one_of_its_colour_that_stays() {
        let target = Target::new(b"[5,5,5,5,0,0]\n", b"[5,5,5,5,5,0]\n");
        let [unchanged, spoilt] = ["[5,5,5,5,0,0]", "[0,0,5,5,5,0]"]
            .map(|output| target.distance(output.as_bytes()).share);
        assert!(spoilt < unchanged, "{spoilt} {unchanged}");
    }
}
