//! The numbers that a sweep adds up: as narrow as the counts so far allow.

use std::ops::AddAssign;

use num_bigint::BigUint;

/// Something that a sweep can add up. The default is zero.
pub trait Tally: Clone + Default + PartialEq + AddAssign + From<bool> {
    /// Whether three such numbers might overflow when added.
    fn is_nearly_full(&self) -> bool {
        false
    }
}

/// An exact count, and the type that takes over before it overflows.
pub trait Count: Tally + Into<BigUint> {
    type Wider: Count + From<Self>;
}

impl Tally for u64 {
    fn is_nearly_full(&self) -> bool {
        *self > Self::MAX / 4
    }
}

impl Tally for u128 {
    fn is_nearly_full(&self) -> bool {
        *self > Self::MAX / 4
    }
}

impl Tally for BigUint {}

impl Count for u64 {
    type Wider = u128;
}

impl Count for u128 {
    type Wider = BigUint;
}

impl Count for BigUint {
    type Wider = Self;
}

/// A count that only tells none from some.
#[derive(Clone, Default, PartialEq)]
pub struct Exists(bool);

impl From<bool> for Exists {
    fn from(exists: bool) -> Self {
        Self(exists)
    }
}

impl AddAssign for Exists {
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.max(other.0);
    }
}

impl Tally for Exists {}
