//! What a column of values has in common.

use std::fmt;

use serde::Serialize;

use super::Value;

/// What lies at the bottom of a value's lists. A later kind of number holds the earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Base {
    /// Nothing has been seen there.
    #[default]
    Unknown,
    /// Integers of 32 bits, of 64 bits, and of any size.
    Int,
    Long,
    Big,
    Float,
    Boolean,
    String,
    #[serde(rename = "any")]
    Object,
    Any,
}

/// `[[1, 2], []]` is an `Int` at depth 2. Call templates get it as it is serialized.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Type {
    #[serde(rename = "kind")]
    pub base: Base,
    pub depth: usize,
}

impl Type {
    pub const STRING: Self = Self { base: Base::String, depth: 0 };

    pub fn of(value: &Value) -> Self {
        let base = match value {
            Value::Array(items) => {
                let item = Self::of_all(items);
                return Self { depth: item.depth + 1, ..item };
            }
            Value::Number(number) => match number.as_i64().map(i32::try_from) {
                Some(Ok(_)) => Base::Int,
                Some(Err(_)) => Base::Long,
                None if number.as_str().contains(['.', 'e', 'E']) => Base::Float,
                None => Base::Big,
            },
            Value::Bool(_) => Base::Boolean,
            Value::String(_) => Base::String,
            Value::Object(_) => Base::Object,
            Value::Null => Base::Any,
        };
        Self { base, depth: 0 }
    }

    /// The narrowest type that holds all these values.
    pub fn of_all<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        values.into_iter().map(Self::of).fold(Self::default(), Self::join)
    }

    /// The narrowest type that holds both.
    pub fn join(self, other: Self) -> Self {
        let is_lower = (self.depth, self.base) < (other.depth, other.base);
        let [low, high] = if is_lower { [self, other] } else { [other, self] };
        let are_numbers = low.depth == high.depth && high.base <= Base::Float;
        if low.base == Base::Unknown || low == high || are_numbers {
            high
        } else {
            Self { base: Base::Any, depth: low.depth }
        }
    }

    /// The type with integers of any size in place of narrower ones.
    pub fn unbounded(self) -> Self {
        let is_bounded = matches!(self.base, Base::Int | Base::Long);
        Self { base: if is_bounded { Base::Big } else { self.base }, ..self }
    }
}

/// As in "a list of integers".
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (article, noun) = match self.base {
            Base::Int | Base::Long | Base::Big => ("an", "integer"),
            Base::Float => ("a", "number"),
            Base::Boolean => ("a", "truth value"),
            Base::String => ("a", "string"),
            Base::Object => ("an", "object"),
            Base::Unknown | Base::Any => ("a", "value"),
        };
        match self.depth {
            0 => write!(f, "{article} {noun}"),
            depth => write!(f, "a list of {}{noun}s", "lists of ".repeat(depth - 1)),
        }
    }
}

/// How many lists a value has inside each other, where it has the most.
pub fn depth(value: &Value) -> usize {
    value.as_array().map_or(0, |items| 1 + items.iter().map(depth).max().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_type_holds_every_value_of_its_column() {
        for (column, base, words) in [
            (json!([1, 1u64 << 40]), Base::Long, "an integer"),
            (json!([-1, u64::MAX]), Base::Big, "an integer"),
            (json!([[[]], [[1], [2.5]]]), Base::Float, "a list of lists of numbers"),
            (json!([[], ["a"]]), Base::String, "a list of strings"),
            (json!([[1, [2]]]), Base::Any, "a list of values"),
            (json!([1, "a"]), Base::Any, "a value"),
        ] {
            let found = Type::of_all(column.as_array().unwrap());
            assert_eq!((found.base, &*found.to_string()), (base, words));
        }
    }
}
