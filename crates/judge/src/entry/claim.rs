//! The count that a post gives for its code, and whether it is true.

use super::count::Count;
use super::size::{Metric, Size};

/// What a header says.
#[derive(Clone, Debug)]
pub struct Claim {
    pub language: String,
    pub metric: Metric,
    /// The size of the code itself: 70 in "70 + 1 = 71", and 100 in "100 - 20% = 80".
    pub source: Size,
    pub total: Size,
    pub storage: Storage,
}

/// How a language may store its code, where caddie cannot count that for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Only in the encoding that is counted.
    Counted,
    /// In some code page, with a byte for each character.
    SingleByte,
    /// In any smaller form, such as half a byte for each character.
    Packed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Truth {
    True,
    /// It may be true, in an encoding that caddie does not have.
    Unchecked,
    False,
}

impl Claim {
    pub fn truth(&self, count: &Count) -> Truth {
        let counted = count.of(self.metric);
        // A stored file has whole bytes, of which the last may be partly unused.
        let rounded_up = Size::from(self.source.value().ceil());
        match self.storage {
            _ if self.source == counted => Truth::True,
            Storage::Packed if rounded_up == counted => Truth::True,
            Storage::Packed if Size::default() < self.source && self.source < counted => {
                Truth::Unchecked
            }
            Storage::SingleByte if self.source == count.of(Metric::Chars) => Truth::Unchecked,
            _ => Truth::False,
        }
    }

    /// What a reader should know of a claim that is not plainly true.
    pub fn doubt(&self, count: &Count) -> Option<String> {
        let part = if self.source == self.total { "" } else { " of source" };
        let claims = format!("the post claims {}{part}", self.metric.describe(self.source));
        let counted = match self.metric {
            Metric::Bytes => count.describe(),
            Metric::Chars => Metric::Chars.describe(count.chars),
        };
        match self.truth(count) {
            Truth::True => None,
            Truth::Unchecked => Some(format!(
                "{claims}, in an encoding that caddie cannot check; as posted, the code has {counted}"
            )),
            Truth::False => Some(format!("{claims}, but the code has {counted}")),
        }
    }

    /// What the entry ranks by. Only a true claim earns its bonus, but a penalty always counts.
    pub fn score(&self, count: &Count, metric: Metric) -> Size {
        if self.metric == metric && self.truth(count) == Truth::True {
            return self.total;
        }
        let penalty = (self.total.value() - self.source.value()).max(0.0);
        Size::from(count.of(metric).value() + penalty)
    }
}
