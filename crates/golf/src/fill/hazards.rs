//! Learns which changes make a source crash or hang, such as a 0 in `i-__n`. One run that hangs
//! costs as much as many that end.

use std::collections::HashMap;

use rand::Rng;
use rand_chacha::ChaCha8Rng as Random;

/// A hole's number, and its new text.
pub type Change = (usize, String);

/// A change is tried this often, however it ends.
const FREE_TRIES: u64 = 2;
/// A longer text seldom comes twice.
const LONGEST: usize = 2;

#[derive(Default)]
pub struct Hazards {
    /// How often each change was tried, and how often the source then gave something.
    counts: HashMap<Change, (u64, u64)>,
}

impl Hazards {
    pub fn note(&mut self, change: Change, has_survived: bool) {
        if change.1.len() <= LONGEST {
            let (tried, survived) = self.counts.entry(change).or_default();
            (*tried, *survived) = (*tried + 1, *survived + u64::from(has_survived));
        }
    }

    /// It is true about twice as often as the change has been survived.
    pub fn allows(&self, change: &Change, random: &mut Random) -> bool {
        let (tried, survived) = self.counts.get(change).copied().unwrap_or_default();
        random.random_range(0..=tried) < 2 * survived + FREE_TRIES
    }
}
