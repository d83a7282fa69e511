//! How close a number must be.

use std::fmt;

/// A number is right if it is within either bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    /// Whether `given` is close enough, or `None` if `wanted` is not a finite number.
    pub fn allows(self, given: &[u8], wanted: &[u8]) -> Option<bool> {
        let wanted = number(wanted)?;
        let bound = self.absolute.max(self.relative * wanted.abs());
        // In binary, 0.51 - 0.5 is a little more than 0.01. That rounding is no fault of the entry.
        let rounding = (4.0 * f64::EPSILON * (wanted.abs() + bound)).min(bound * 1e-3);
        Some(number(given).is_some_and(|given| (given - wanted).abs() <= bound + rounding))
    }

    /// Words to follow a mismatch of two numbers, with their difference. Empty for other texts.
    pub fn excess(self, given: &[u8], wanted: &[u8]) -> String {
        let Some((given, wanted)) = number(given).zip(number(wanted)) else { return String::new() };
        // Six digits leave out the noise of the subtraction.
        let difference: f64 =
            format!("{:.5e}", (given - wanted).abs()).parse().unwrap_or(f64::INFINITY);
        format!("; the difference is {}, and the tolerance is {self}", Short(difference))
    }

    /// Whether it is so large that a minus sign is likely to be missing, as in `1e6`.
    pub fn is_loose(self) -> bool {
        self.relative > 0.1 || self.absolute > 1.0
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (absolute, relative) = (Short(self.absolute), Short(self.relative));
        match self.absolute == self.relative {
            true => write!(f, "{absolute}, absolute or relative"),
            false => write!(f, "{absolute} absolute or {relative} relative"),
        }
    }
}

/// A number in the way that people write it: `0.01`, but `1e-6`.
struct Short(f64);

impl fmt::Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = self.0 == 0.0 || (1e-4..1e5).contains(&self.0);
        if is_plain { write!(f, "{}", self.0) } else { write!(f, "{:e}", self.0) }
    }
}

fn number(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
