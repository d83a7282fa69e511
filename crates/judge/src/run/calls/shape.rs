//! The types of a challenge's values, inferred from its cases.

use serde::Serialize;
use serde_json::Value;

/// What lies at the bottom of a value's lists. A later kind of number holds the earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Nothing has been seen there.
    #[default]
    Unknown,
    Int,
    Long,
    Big,
    Float,
    Boolean,
    String,
    Any,
}

/// `[[1, 2], []]` is an `Int` at depth 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Shape {
    pub kind: Kind,
    pub depth: usize,
}

impl Shape {
    pub const STRING: Self = Self { kind: Kind::String, depth: 0 };

    pub fn of(value: &Value) -> Self {
        let kind = match value {
            Value::Array(items) => return Self::list_of(items.iter().map(Self::of)),
            Value::Number(number) => match number.as_i64().map(i32::try_from) {
                Some(Ok(_)) => Kind::Int,
                Some(Err(_)) => Kind::Long,
                None if number.as_str().contains(['.', 'e', 'E']) => Kind::Float,
                None => Kind::Big,
            },
            Value::Bool(_) => Kind::Boolean,
            Value::String(_) => Kind::String,
            Value::Null | Value::Object(_) => Kind::Any,
        };
        Self { kind, depth: 0 }
    }

    fn list_of(items: impl Iterator<Item = Self>) -> Self {
        let item = items.fold(Self::default(), Self::join);
        Self { depth: item.depth + 1, ..item }
    }

    /// The narrowest shape that holds both.
    fn join(self, other: Self) -> Self {
        let [low, high] = if (self.depth, self.kind) < (other.depth, other.kind) {
            [self, other]
        } else {
            [other, self]
        };
        let are_alike = low.depth == high.depth && high.kind <= Kind::Float;
        if low.kind == Kind::Unknown || low == high || are_alike {
            high
        } else {
            Self { kind: Kind::Any, depth: low.depth }
        }
    }
}

/// The shape of each argument, and of the answer, over a whole suite.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    arguments: Vec<Shape>,
    pub(super) result: Shape,
}

impl Shapes {
    /// Takes in one case, whose input has a JSON value on each line.
    pub fn add_json(&mut self, input: &[u8], answer: Option<&[u8]>) {
        let arguments = serde_json::Deserializer::from_slice(input).into_iter();
        let answer = answer.and_then(|answer| serde_json::from_slice(answer).ok());
        self.add(&Vec::from_iter(arguments.map_while(Result::ok)), answer.as_ref());
    }

    fn add(&mut self, arguments: &[Value], answer: Option<&Value>) {
        self.arguments.resize(self.arguments.len().max(arguments.len()), Shape::default());
        for (shape, argument) in self.arguments.iter_mut().zip(arguments) {
            *shape = shape.join(Shape::of(argument));
        }
        self.result = self.result.join(answer.map(Shape::of).unwrap_or_default());
    }

    /// The types to call with. The judge may have put the arguments in another order, or in one
    /// list, or split a string into characters; every case then still gets the same types.
    pub(super) fn fitting(&self, arguments: &[Value]) -> Vec<Shape> {
        let own = self.arguments.iter().copied();
        let as_one_list = Shape::list_of(own.clone());
        let strings = own.clone().chain([as_one_list]).filter(|it| it.kind == Kind::String);
        let split = strings.map(|it| Shape { depth: it.depth + 1, ..it });
        let others: Vec<Shape> = own.chain([as_one_list]).chain(split).collect();
        let fit = |(at, argument)| {
            let shape = Shape::of(argument);
            let holds = |it: &&Shape| it.join(shape) == **it;
            let typed = others.iter().filter(|it| it.kind != Kind::Any);
            *self.arguments.get(at).into_iter().chain(typed).find(holds).unwrap_or(&shape)
        };
        arguments.iter().enumerate().map(fit).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_type_holds_every_case_in_every_order() {
        let mut shapes = Shapes::default();
        shapes.add(&[json!([[]]), json!("ab"), json!(1)], Some(&json!(1)));
        shapes.add(&[json!([[1], [2.5]]), json!(""), json!(1u64 << 40)], Some(&json!("a")));
        let fitting = |arguments: Value| -> Vec<_> {
            let shapes = shapes.fitting(arguments.as_array().unwrap());
            shapes.into_iter().map(|it| (it.kind, it.depth)).collect()
        };
        let (grid, text, long) = ((Kind::Float, 2), (Kind::String, 0), (Kind::Long, 0));
        assert_eq!(fitting(json!([[], "", 0])), [grid, text, long]);
        assert_eq!(fitting(json!([0, [[1]], ["a"]])), [long, grid, (Kind::String, 1)]);
        assert_eq!(shapes.result.kind, Kind::Any);
        assert_eq!(Shape::of(&json!([1, [2]])), Shape { kind: Kind::Any, depth: 1 });
    }
}
