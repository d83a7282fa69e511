//! Sets of cells as bitboards of `N` words.

use std::array;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Shl, Shr, Sub, SubAssign};

/// A set of cell numbers below `64 * N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const N: usize>([u64; N]);

impl<const N: usize> Bits<N> {
    pub const EMPTY: Self = Self([0; N]);

    pub fn only(cell: usize) -> Self {
        [cell].into_iter().collect()
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn first(self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(index * 64 + self.0[index].trailing_zeros() as usize)
    }

    pub fn cells(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let cell = self.first()?;
            self.0[cell / 64] ^= 1 << (cell % 64);
            Some(cell)
        })
    }
}

impl<const N: usize> FromIterator<usize> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        for cell in cells {
            set.0[cell / 64] |= 1 << (cell % 64);
        }
        set
    }
}

impl<const N: usize> BitAnd for Bits<N> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl<const N: usize> BitOr for Bits<N> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

/// Set difference.
impl<const N: usize> Sub for Bits<N> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|i| self.0[i] & !other.0[i]))
    }
}

impl<const N: usize> BitAndAssign for Bits<N> {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<const N: usize> BitOrAssign for Bits<N> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> SubAssign for Bits<N> {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// Adds less than 128 to every cell number.
#[expect(clippy::suspicious_arithmetic_impl, reason = "a shift carries from word to word")]
impl<const N: usize> Shl<usize> for Bits<N> {
    type Output = Self;
    #[inline]
    fn shl(self, by: usize) -> Self {
        let word = |i: usize| self.0.get(i).map_or(0, |&word| u128::from(word));
        let pair = |i: usize| word(i) << 64 | word(i.wrapping_sub(1));
        let shifted = |i: usize| (pair(i) << (by % 64) >> 64) as u64;
        Self(match by < 64 {
            true => array::from_fn(shifted),
            false => array::from_fn(|i| shifted(i.wrapping_sub(1))),
        })
    }
}

/// Takes less than 128 off every cell number.
#[expect(clippy::suspicious_arithmetic_impl, reason = "a shift carries from word to word")]
impl<const N: usize> Shr<usize> for Bits<N> {
    type Output = Self;
    #[inline]
    fn shr(self, by: usize) -> Self {
        let word = |i: usize| self.0.get(i).map_or(0, |&word| u128::from(word));
        let shifted = |i: usize| ((word(i + 1) << 64 | word(i)) >> (by % 64)) as u64;
        Self(match by < 64 {
            true => array::from_fn(shifted),
            false => array::from_fn(|i| shifted(i + 1)),
        })
    }
}
