//! Every earlier place that each position of a text could be copied from.

use super::symbols::{LONGEST_MATCH, SHORTEST_MATCH, Token, WINDOW};

/// The most matches of a whole text. It bounds how many one position may have.
const MOST_MATCHES: usize = 1 << 21;
const HASH_BITS: u32 = 11;
const NONE: u32 = u32::MAX;

/// Its buffers are kept from one text to the next.
#[derive(Clone, Default)]
pub struct Matches {
    /// The matches of the last position come first.
    all: Vec<Token>,
    ends: Vec<u32>,
    /// For each position, the last one before it whose three bytes have the same hash.
    earlier: Vec<u32>,
    /// For each distance, the latest position that matched at it, and for how long.
    diagonals: Vec<(u32, u16)>,
}

impl Matches {
    /// Going backwards, a match is one longer than the one at the same distance from the next
    /// position, so no more than three bytes are ever compared.
    pub fn find(&mut self, text: &[u8]) {
        let three = |at: usize| u32::from_le_bytes([text[at], text[at + 1], text[at + 2], 0]);
        let starts = text.len().saturating_sub(SHORTEST_MATCH - 1);
        let mut latest = [NONE; 1 << HASH_BITS];
        self.earlier.clear();
        self.earlier.extend((0..starts).map(|at| {
            let hash = three(at).wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS);
            std::mem::replace(&mut latest[hash as usize], at as u32)
        }));
        self.all.clear();
        self.ends.clear();
        self.ends.resize(text.len() + 1, 0);
        self.diagonals.clear();
        self.diagonals.resize(text.len().min(WINDOW + 1), (NONE, 0));
        let most = (MOST_MATCHES / text.len().max(1)).clamp(8, 128);
        for at in (0..starts).rev() {
            let (mut from, wanted) = (self.earlier[at], three(at));
            let full = self.all.len() + most;
            while from != NONE && at - from as usize <= WINDOW && self.all.len() < full {
                if three(from as usize) == wanted {
                    let distance = at - from as usize;
                    let (next, length) = self.diagonals[distance];
                    let length = match next as usize == at + 1 {
                        true => (length + 1).min(LONGEST_MATCH as u16),
                        false => SHORTEST_MATCH as u16,
                    };
                    self.diagonals[distance] = (at as u32, length);
                    self.all.push(Token { length, distance: distance as u16 });
                }
                from = self.earlier[from as usize];
            }
            self.ends[at] = self.all.len() as u32;
        }
    }

    /// The longest match at each distance, nearest first.
    pub fn at(&self, position: usize) -> &[Token] {
        &self.all[self.ends[position + 1] as usize..self.ends[position] as usize]
    }
}
