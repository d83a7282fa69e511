//! Hands out the fillings that golfed code is likeliest to have, however long they are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::choices::Choices;
use super::sketch::Filling;

/// It ends when it has looked at so many choices in all.
const MOST_RANKS: usize = 8_000_000;

pub struct Likely<'a> {
    choices: &'a [Choices],
    /// The fillings that may come next: their bits, and the rank of each hole's choice.
    next: BinaryHeap<Reverse<(usize, Vec<u32>)>>,
    ranks: usize,
}

impl<'a> Likely<'a> {
    pub fn new(choices: &'a [Choices]) -> Self {
        let mut likely = Self { choices, next: BinaryHeap::new(), ranks: 0 };
        likely.push(vec![0; choices.len()]);
        likely
    }

    fn push(&mut self, ranks: Vec<u32>) {
        let bits =
            |(choices, &rank): (&Choices, &u32)| Some(choices.likely().get(rank as usize)?.bits);
        let bits: Option<usize> = self.choices.iter().zip(&ranks).map(bits).sum();
        self.ranks += ranks.len();
        self.next.extend(bits.map(|bits| Reverse((bits, ranks))));
    }
}

impl Iterator for Likely<'_> {
    type Item = Filling;

    fn next(&mut self) -> Option<Filling> {
        let Reverse((_, ranks)) = self.next.pop().filter(|_| self.ranks < MOST_RANKS)?;
        // Only the last hole that has moved, or a later one, moves on. So each filling comes once.
        for hole in ranks.iter().rposition(|&rank| rank > 0).unwrap_or(0)..ranks.len() {
            let mut later = ranks.clone();
            later[hole] += 1;
            self.push(later);
        }
        let text =
            |(choices, &rank): (&Choices, &u32)| choices.likely()[rank as usize].text.clone();
        Some(self.choices.iter().zip(&ranks).map(text).collect())
    }
}
