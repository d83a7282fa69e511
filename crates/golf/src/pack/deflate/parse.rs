//! The cheapest way to cut a text into literals and matches, at given prices.

use super::header::Code;
use super::matches::Matches;
use super::symbols::{
    BIT, END, FIRST_LENGTH, LENGTH_STARTS, SYMBOLS, Token, distance_symbol, extra_bits,
    length_symbol,
};

/// The low bits of a key hold a position, and the rest the price from there to the end.
const POSITION_BITS: u32 = 20;

/// What each symbol costs, with its extra bits.
#[derive(Clone)]
pub struct Prices(pub [u32; SYMBOLS]);

impl Prices {
    /// A symbol that the code lacks cannot be used.
    pub fn exact(code: &Code) -> Self {
        Self::new(code, |_| 1 << 16)
    }

    /// A symbol that the code lacks costs about what it would if it were added.
    pub fn open(code: &Code) -> Self {
        Self::new(code, |symbol| if symbol < END { 6 } else { 11 })
    }

    fn new(code: &Code, lacking: impl Fn(usize) -> u32) -> Self {
        Self(std::array::from_fn(|symbol| match code.lengths[symbol] {
            0 => BIT * (lacking(symbol) + extra_bits(symbol)),
            length => BIT * (u32::from(length) + extra_bits(symbol)),
        }))
    }
}

/// How often a parse uses each symbol.
#[derive(Clone, PartialEq, Eq)]
pub struct Counts(pub [u32; SYMBOLS]);

impl Counts {
    fn used(&self) -> impl Iterator<Item = (usize, u32)> {
        self.0.iter().copied().enumerate().filter(|&(_, count)| count > 0)
    }

    /// The size of the block with this code, header and all.
    pub fn bits(&self, code: &Code) -> u32 {
        let each = |(symbol, count)| count * (u32::from(code.lengths[symbol]) + extra_bits(symbol));
        code.header_bits + self.used().map(each).sum::<u32>()
    }

    /// A quick guess at [`Self::bits`], good only for comparing two parses of like texts.
    pub fn estimate(&self) -> f32 {
        const HEADER_BITS_A_SYMBOL: f32 = 3.0;
        let entropy = |count: u32| count as f32 * (count.max(1) as f32).log2();
        let tokens: u32 = self.0[..super::symbols::FIRST_DISTANCE].iter().sum();
        let matches = self.0.iter().sum::<u32>() - tokens;
        let each = |(symbol, count)| {
            (count * extra_bits(symbol)) as f32 + HEADER_BITS_A_SYMBOL - entropy(count)
        };
        entropy(tokens) + entropy(matches) + self.used().map(each).sum::<f32>()
    }
}

/// Its buffers are kept from one parse to the next.
#[derive(Default)]
pub struct Parser {
    /// For each position, the least key among the next 1, 2, 4 ... 32 positions. So the best
    /// of all the lengths that one symbol stands for takes two look-ups.
    least: Vec<[u64; 6]>,
    first: Vec<Token>,
}

impl Parser {
    /// Finds the cheapest parse from each position to the end, last position first.
    pub fn parse(&mut self, text: &[u8], matches: &Matches, prices: &Prices) -> Counts {
        let key = |symbol: usize| u64::from(prices.0[symbol]) << POSITION_BITS;
        let position = |key: u64| (key & ((1 << POSITION_BITS) - 1)) as usize;
        self.first.resize(text.len(), Token::LITERAL);
        self.least.resize(text.len() + 32, [0; 6]);
        self.least[text.len()..].fill([text.len() as u64; 6]);
        // For each length symbol, the best of all the lengths below its own.
        let mut below = [u64::MAX; LENGTH_STARTS.len()];
        for at in (0..text.len()).rev() {
            let through = |bucket: usize, longest: usize| {
                let start = LENGTH_STARTS[bucket];
                let level = (longest + 1 - start).ilog2() as usize;
                let ends = [at + start, at + longest + 1 - (1 << level)];
                key(FIRST_LENGTH + bucket)
                    + self.least[ends[0]][level].min(self.least[ends[1]][level])
            };
            let (mut best, mut distance) = (key(text[at].into()) + self.least[at + 1][0], 0);
            let (mut known, mut longest, mut its_price) = (0, 0, 0);
            for found in matches.at(at) {
                let (length, price) =
                    (found.length.into(), key(distance_symbol(found.distance.into())));
                if length <= longest && price >= its_price {
                    continue;
                }
                if length >= longest {
                    (longest, its_price) = (length, price);
                }
                let bucket = length_symbol(length) - FIRST_LENGTH;
                while known < bucket {
                    below[known + 1] =
                        below[known].min(through(known, LENGTH_STARTS[known + 1] - 1));
                    known += 1;
                }
                let total = price + below[bucket].min(through(bucket, length));
                if total < best {
                    (best, distance) = (total, found.distance);
                }
            }
            self.first[at] = Token { length: (position(best) - at) as u16, distance };
            let mut least = [best - position(best) as u64 + at as u64; 6];
            for level in 1..least.len() {
                least[level] = least[level - 1].min(self.least[at + (1 << (level - 1))][level - 1]);
            }
            self.least[at] = least;
        }
        self.counts(text)
    }

    fn counts(&self, text: &[u8]) -> Counts {
        let (mut counts, mut at) = ([0; SYMBOLS], 0);
        while let Some(&token) = self.first.get(at) {
            if token == Token::LITERAL {
                counts[usize::from(text[at])] += 1;
            } else {
                counts[length_symbol(token.length.into())] += 1;
                counts[distance_symbol(token.distance.into())] += 1;
            }
            at += usize::from(token.length);
        }
        counts[END] = 1;
        Counts(counts)
    }

    /// The token with which the latest parse would go on from a position.
    pub(super) fn first(&self, position: usize) -> Token {
        self.first[position]
    }

    /// The bits of the latest parse from a position to the end of the text.
    pub(super) fn bits_from(&self, position: usize) -> u32 {
        ((self.least[position][0] >> POSITION_BITS) / u64::from(BIT)) as u32
    }
}
