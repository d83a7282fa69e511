//! What is counted, and a count that need not be whole.

use std::fmt;

use crate::text;
use serde::{Deserialize, Serialize, Serializer};
use strum::{EnumString, VariantNames};

/// What `--count` says that a score is made of.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Metric {
    #[default]
    Bytes,
    Chars,
}

impl Metric {
    /// A byte that is not part of a UTF-8 character counts as one character.
    pub fn count(self, source: &[u8]) -> usize {
        match self {
            Self::Bytes => source.len(),
            Self::Chars => text::units(source).count(),
        }
    }

    pub fn noun(self) -> &'static str {
        if self == Self::Bytes { "byte" } else { "character" }
    }

    /// As in "1 byte", "2.5 bytes" or "1,071 characters".
    pub fn describe(self, size: impl Into<Size>) -> String {
        let (size, noun) = (size.into(), self.noun());
        size.whole().map_or(format!("{size} {noun}s"), |whole| text::count(whole, noun))
    }
}

/// A number of bytes or characters, in thousandths. A bonus can make it negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(i64);

impl Size {
    pub fn value(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    pub fn whole(self) -> Option<usize> {
        usize::try_from(self.0 / 1000).ok().filter(|_| self.0 % 1000 == 0)
    }
}

impl From<f64> for Size {
    fn from(value: f64) -> Self {
        Self((value * 1000.0).round() as i64)
    }
}

impl From<usize> for Size {
    fn from(count: usize) -> Self {
        Self(count as i64 * 1000)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}

/// A whole size is an integer, so that it reads as the counts beside it do.
impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 1000 {
            0 => serializer.serialize_i64(self.0 / 1000),
            _ => serializer.serialize_f64(self.value()),
        }
    }
}
