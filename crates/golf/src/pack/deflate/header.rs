//! A block's code, and the header that writes it down: runs of equal lengths, in a code of
//! their own.

use super::huffman::{self, Word};
use super::symbols::{BIT, FIRST_DISTANCE, FIRST_LENGTH, SYMBOLS};

/// The header's own alphabet: the lengths 0 to 15, and three kinds of run.
const HEADER_SYMBOLS: usize = 19;
const ORDER: [usize; HEADER_SYMBOLS] =
    [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

struct Run {
    symbol: usize,
    least: u32,
    extra_bits: u32,
}

const MANY_ZEROS: Run = Run { symbol: 18, least: 11, extra_bits: 7 };
const FEW_ZEROS: Run = Run { symbol: 17, least: 3, extra_bits: 3 };
const REPEAT: Run = Run { symbol: 16, least: 3, extra_bits: 2 };
const RUNS: [Run; 3] = [MANY_ZEROS, FEW_ZEROS, REPEAT];

impl Run {
    fn most(&self) -> u32 {
        self.least + (1 << self.extra_bits) - 1
    }
}

/// How a row of equal lengths is written: so many of each of [`RUNS`], and the rest singly.
#[derive(Clone, Copy)]
struct Plan {
    price: u32,
    runs: [u32; 3],
    singles: u32,
}

/// What each of the header's symbols costs, without its extra bits.
#[derive(Clone, Copy)]
pub struct HeaderPrices(pub [u32; HEADER_SYMBOLS]);

impl HeaderPrices {
    /// What it costs to write `count` lengths that are all `length`.
    pub(super) fn row(&self, length: u8, count: usize) -> u32 {
        self.plan(length, count as u32).price
    }

    fn plan(&self, length: u8, count: u32) -> Plan {
        let single = self.0[usize::from(length)];
        let mut best = Plan { price: single * count, runs: [0; 3], singles: count };
        if count < 3 {
            return best;
        }
        let [many, few, repeat] = RUNS.map(|run| self.0[run.symbol] + BIT * run.extra_bits);
        let openings: &[(u32, u32)] = match (length, count) {
            (1.., _) => &[(0, 0)],
            (_, ..11) => &[(0, 0), (0, 1)],
            (_, ..=40) => &[(0, 0), (0, 1), (0, 2), (0, 3), (1, 0)],
            (_, ..=138) => &[(1, 0)],
            _ => &[(1, 0), (1, 1), (2, 0)],
        };
        for &(manys, fews) in openings {
            let covered = count.min(manys * MANY_ZEROS.most() + fews * FEW_ZEROS.most());
            let least = manys * MANY_ZEROS.least + fews * FEW_ZEROS.least;
            let Some(spare) = covered.checked_sub(least) else { continue };
            // A repeat needs something before it.
            let lead = u32::from(covered == 0);
            let (mut repeats, mut rest) = (0, count - covered - lead);
            if repeat < REPEAT.most() * single {
                (repeats, rest) = (rest / REPEAT.most(), rest % REPEAT.most());
                if repeat < rest * single && rest + 3 * repeats + spare >= REPEAT.least {
                    (repeats, rest) = (repeats + 1, 0);
                }
            }
            let price = manys * many + fews * few + repeats * repeat + (lead + rest) * single;
            if price < best.price {
                best = Plan { price, runs: [manys, fews, repeats], singles: lead + rest };
            }
        }
        best
    }
}

#[derive(Clone)]
pub struct Code {
    pub lengths: [u8; SYMBOLS],
    pub(super) header_bits: u32,
    /// The lengths of the header's own code, and the prices at which its rows were planned.
    /// The fixed code has none.
    header: Option<([u8; HEADER_SYMBOLS], HeaderPrices)>,
}

impl Code {
    /// The code that every decoder knows.
    pub fn fixed() -> Self {
        let lengths = std::array::from_fn(|symbol| match symbol {
            144..256 => 9,
            256..280 => 7,
            FIRST_DISTANCE.. => 5,
            _ => 8,
        });
        Self { lengths, header_bits: 3, header: None }
    }

    pub(super) fn new(lengths: [u8; SYMBOLS], prices: HeaderPrices) -> Self {
        let (mut counts, mut own) = ([0; HEADER_SYMBOLS], [0; HEADER_SYMBOLS]);
        for row in listed(&lengths).concat().chunk_by(u8::eq) {
            let plan = prices.plan(row[0], row.len() as u32);
            counts[usize::from(row[0])] += plan.singles;
            RUNS.iter().zip(plan.runs).for_each(|(run, times)| counts[run.symbol] += times);
        }
        huffman::lengths(&counts, 7, &mut own);
        let symbols: u32 =
            counts.iter().zip(own).map(|(count, length)| count * u32::from(length)).sum();
        let extra: u32 = RUNS.iter().map(|run| counts[run.symbol] * run.extra_bits).sum();
        let header_bits = 17 + 3 * own_listed(&own) as u32 + symbols + extra;
        Self { lengths, header_bits, header: Some((own, prices)) }
    }

    /// A symbol that the header lacks costs about what it would if it were added.
    pub fn header_prices(&self) -> HeaderPrices {
        let own = self.header.map_or([4; HEADER_SYMBOLS], |header| header.0);
        let (mut prices, listed) = ([0; HEADER_SYMBOLS], own_listed(&own));
        for (place, symbol) in ORDER.into_iter().enumerate() {
            let lacking = 7 + 3 * (place + 1).saturating_sub(listed) as u32;
            prices[symbol] = BIT * if own[symbol] == 0 { lacking } else { own[symbol].into() };
        }
        HeaderPrices(prices)
    }

    /// The header of a last block.
    pub(super) fn header(&self) -> Vec<Word> {
        let Some((own, prices)) = &self.header else { return vec![Word::new(0b011, 3)] };
        let ([literals, distances], own_listed) = (listed(&self.lengths), own_listed(own));
        let mut header = vec![
            Word::new(0b101, 3),
            Word::new(literals.len() - FIRST_LENGTH, 5),
            Word::new(distances.len() - 1, 5),
            Word::new(own_listed - 4, 4),
        ];
        header.extend(ORDER[..own_listed].iter().map(|&symbol| Word::new(own[symbol].into(), 3)));
        let words = huffman::words(own);
        for row in [literals, distances].concat().chunk_by(u8::eq) {
            let plan = prices.plan(row[0], row.len() as u32);
            header.extend((0..plan.singles).map(|_| words[usize::from(row[0])]));
            let runs =
                || RUNS.iter().zip(plan.runs).flat_map(|(run, times)| (0..times).map(move |_| run));
            let mut spare =
                row.len() as u32 - plan.singles - runs().map(|run| run.least).sum::<u32>();
            for run in runs() {
                let more = spare.min(run.most() - run.least);
                header.push(words[run.symbol].then(Word::new(more as usize, run.extra_bits)));
                spare -= more;
            }
        }
        header
    }
}

/// The lengths that a header lists: each alphabet's, less the zeros at its end.
fn listed(lengths: &[u8; SYMBOLS]) -> [&[u8]; 2] {
    let (literals, distances) = lengths.split_at(FIRST_DISTANCE);
    [literals, distances]
        .map(|all| &all[..=all.iter().rposition(|&length| length > 0).unwrap_or(0)])
}

fn own_listed(own: &[u8; HEADER_SYMBOLS]) -> usize {
    ORDER.iter().rposition(|&symbol| own[symbol] > 0).map_or(0, |last| last + 1).max(4)
}
