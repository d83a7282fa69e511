//! The code lengths that make the data and the header cheapest together.
//!
//! It is a shortest path through the symbols, whose edges are rows of equal lengths. A code
//! must be complete: a word of length `l` takes `2^-l` of the code space, and all of it must
//! be taken. So each node has a lane for each amount taken so far. Only amounts near those of
//! the Huffman code have lanes, which makes an edge one shifted vector operation.

use super::header::{Code, HeaderPrices};
use super::huffman;
use super::parse::Counts;
use super::symbols::{BIT, FIRST_DISTANCE, SYMBOLS};

const LANES: usize = 64;
const WIDEST_SHIFT: usize = LANES / 2;
const UNREACHED: i16 = i16::MAX;

/// A length is not tried if it loses this much more than Huffman's: no header would repay it.
const MOST_LOSS: u32 = 4 * BIT;
const LONGEST_ROW: usize = 13;
/// How far a row may reach into a gap of unused symbols.
const REACH: usize = 2;

/// The lanes, with a margin on each side for shifts to read.
type Node = [i16; LANES + 2 * WIDEST_SHIFT];
const MIDDLE: usize = WIDEST_SHIFT + LANES / 2;

struct Edge {
    from: usize,
    to: usize,
    length: u8,
    /// How much more code space it takes than the Huffman lengths that it replaces.
    shift: isize,
    price: i16,
}

/// Its buffers are kept from one fit to the next.
pub struct Fitter {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

impl Default for Fitter {
    fn default() -> Self {
        Self { nodes: vec![[UNREACHED; _]; FIRST_DISTANCE + 1], edges: Vec::new() }
    }
}

impl Fitter {
    /// The bits of `salt` choose among codes that are equally good.
    pub fn fit(&mut self, counts: &Counts, prices: &HeaderPrices, salt: u64) -> Code {
        let mut lengths = [0; SYMBOLS];
        for alphabet in [0..FIRST_DISTANCE, FIRST_DISTANCE..SYMBOLS] {
            let (counts, lengths) = (&counts.0[alphabet.clone()], &mut lengths[alphabet]);
            huffman::lengths(counts, 15, lengths);
            let is_used = |count: &u32| *count > 0;
            if let Some(last) = counts.iter().rposition(is_used)
                && counts[..last].iter().any(is_used)
            {
                self.list_edges(&Alphabet::new(&counts[..=last], lengths), prices);
                self.follow_edges(&mut lengths[..=last], salt);
            }
        }
        Code::new(lengths, *prices)
    }

    fn list_edges(&mut self, alphabet: &Alphabet, prices: &HeaderPrices) {
        let Alphabet { counts, huffman, longest, .. } = *alphabet;
        self.edges.clear();
        let mut is_reached = [false; FIRST_DISTANCE + 1];
        is_reached[0] = true;
        for from in 0..counts.len() {
            if !is_reached[from] {
                continue;
            }
            let mut add = |to: usize, length, shift: isize, loss: u32| {
                if shift.unsigned_abs() <= WIDEST_SHIFT {
                    let price = (loss + prices.row(length, to - from)).min(4000) as i16;
                    self.edges.push(Edge { from, to, length, shift, price });
                    is_reached[to] = true;
                }
            };
            let gap = counts[from..].iter().take_while(|&&count| count == 0).count();
            for zeros in gap.saturating_sub(REACH).max(1)..=gap {
                add(from + zeros, 0, 0, 0);
            }
            if gap > REACH {
                continue;
            }
            let near = huffman[from + gap];
            for length in near.saturating_sub(2).max(1)..=longest.min(near + 2) {
                let (mut shift, mut loss, mut unused) = (0, 0, 0);
                for (count, symbol) in (1..=LONGEST_ROW).zip(from..counts.len()) {
                    let Some(more) = alphabet.loss(symbol, length) else { break };
                    unused = if counts[symbol] == 0 { unused + 1 } else { 0 };
                    if unused > 2 * REACH {
                        break;
                    }
                    shift += alphabet.space(length) - alphabet.space(huffman[symbol]);
                    loss += more;
                    // Fewer than three repeats are written singly.
                    if count == 1 || count > 3 && loss <= MOST_LOSS + 2 * BIT * count as u32 {
                        add(symbol + 1, length, shift, loss);
                    }
                }
            }
        }
    }

    /// Replaces the Huffman lengths by those of the cheapest path.
    fn follow_edges(&mut self, lengths: &mut [u8], salt: u64) {
        let mut is_reached = [false; FIRST_DISTANCE + 1];
        self.nodes[0][MIDDLE] = 0;
        for (number, edge) in self.edges.iter_mut().enumerate() {
            edge.price += (salt >> (number % 61) & 1) as i16;
            let (before, after) = self.nodes.split_at_mut(edge.to);
            let lanes = &mut after[0][WIDEST_SHIFT..][..LANES];
            if !std::mem::replace(&mut is_reached[edge.to], true) {
                lanes.fill(UNREACHED);
            }
            let from = &before[edge.from][WIDEST_SHIFT.wrapping_add_signed(-edge.shift)..][..LANES];
            for (lane, from) in lanes.iter_mut().zip(from) {
                *lane = (*lane).min(from.saturating_add(edge.price));
            }
        }
        let (mut node, mut lane) = (lengths.len(), MIDDLE);
        if self.nodes[node][lane] == UNREACHED {
            return;
        }
        for edge in self.edges.iter().rev() {
            let from = lane.wrapping_add_signed(-edge.shift);
            if edge.to == node
                && self.nodes[edge.from][from].saturating_add(edge.price) == self.nodes[node][lane]
            {
                lengths[edge.from..edge.to].fill(edge.length);
                (node, lane) = (edge.from, from);
            }
        }
    }
}

struct Alphabet<'a> {
    counts: &'a [u32],
    huffman: &'a [u8],
    longest: u8,
    /// The price of the space that the longest word takes. Every complete code pays the same
    /// in all, but with it a length can be judged alone.
    rent: u32,
    /// For each symbol, the price of its best length.
    least: [u32; FIRST_DISTANCE],
}

impl<'a> Alphabet<'a> {
    fn new(counts: &'a [u32], huffman: &'a [u8]) -> Self {
        let longest = huffman.iter().copied().max().unwrap_or_default();
        let total = (BIT * counts.iter().sum::<u32>()) as f32;
        let rent = (total / std::f32::consts::LN_2 / (1 << longest) as f32).round() as u32;
        let mut alphabet = Self { counts, huffman, longest, rent, least: [0; _] };
        for (symbol, &near) in huffman.iter().enumerate().filter(|(_, near)| **near > 0) {
            let lengths = near.saturating_sub(2).max(1)..=longest.min(near + 2);
            let least = lengths.map(|length| alphabet.price(symbol, length)).min();
            alphabet.least[symbol] = least.unwrap_or_default();
        }
        alphabet
    }

    fn space(&self, length: u8) -> isize {
        if length == 0 { 0 } else { 1 << (self.longest - length) }
    }

    fn price(&self, symbol: usize, length: u8) -> u32 {
        BIT * self.counts[symbol] * u32::from(length) + self.rent * self.space(length) as u32
    }

    /// What the data loses if the symbol gets this length, or `None` if that is too much.
    fn loss(&self, symbol: usize, length: u8) -> Option<u32> {
        let price = self.price(symbol, length);
        let is_tried = price <= self.price(symbol, self.huffman[symbol]) + MOST_LOSS;
        is_tried.then_some(price.saturating_sub(self.least[symbol]))
    }
}
