//! The symbols of a block. Both alphabets share one numbering, distances last.

/// Prices are in eighths of a bit, so that noise can break ties.
pub const BIT: u32 = 8;

pub const END: usize = 256;
pub const FIRST_LENGTH: usize = 257;
pub const FIRST_DISTANCE: usize = 288;
pub const SYMBOLS: usize = FIRST_DISTANCE + 30;

pub const SHORTEST_MATCH: usize = 3;
pub const LONGEST_MATCH: usize = 258;
pub const WINDOW: usize = 1 << 15;

/// The first length of each length symbol, and one past the last.
pub const LENGTH_STARTS: [usize; 30] = [
    3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 15, 17, 19, 23, 27, 31, 35, 43, 51, 59, 67, 83, 99, 115, 131,
    163, 195, 227, 258, 259,
];

pub fn length_symbol(length: usize) -> usize {
    FIRST_LENGTH + if length == LONGEST_MATCH { 28 } else { bucket(length - SHORTEST_MATCH, 2) }
}

pub fn distance_symbol(distance: usize) -> usize {
    FIRST_DISTANCE + bucket(distance - 1, 1)
}

/// Each doubling of the value is split among `2^precision` symbols.
fn bucket(value: usize, precision: u32) -> usize {
    let extra = (value | 1).ilog2().saturating_sub(precision);
    ((extra as usize) << precision) + (value >> extra)
}

/// How many bits follow the symbol, to pick among the values that it stands for.
pub fn extra_bits(symbol: usize) -> u32 {
    match symbol {
        265..285 => (symbol as u32 - 261) / 4,
        292.. => (symbol as u32 - 290) / 2,
        _ => 0,
    }
}

/// One step of a parse: a literal byte, or a copy of earlier text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Token {
    pub length: u16,
    /// Zero for a literal, whose length is 1.
    pub distance: u16,
}

impl Token {
    pub const LITERAL: Self = Self { length: 1, distance: 0 };
}
