//! The types that a function is built for, inferred from the cases.

use caddie_lang::value::{Type, Value};

/// How many cases are kept whatever their types. An empty string, for one, does not show that a
/// list of its characters is a list of strings.
const FIRST_CASES: usize = 8;

/// All that a caller depends on, beside the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub function: String,
    pub arguments: Vec<Type>,
    pub result: Type,
    pub is_curried: bool,
}

/// The types of a whole suite.
#[derive(Clone, Debug, Default)]
pub struct SuiteTypes {
    /// The arguments of a few cases, which between them have the widest types.
    examples: Vec<Vec<Value>>,
    widest: Vec<Type>,
    pub result: Type,
}

impl SuiteTypes {
    /// Takes in one case, whose input has a JSON value on each line.
    pub fn add_json(&mut self, input: &[u8], answer: Option<&[u8]>) {
        let arguments = serde_json::Deserializer::from_slice(input).into_iter();
        let arguments: Vec<Value> = arguments.map_while(Result::ok).collect();
        let before = self.widest.clone();
        self.widest.resize(before.len().max(arguments.len()), Type::default());
        for (widest, argument) in self.widest.iter_mut().zip(&arguments) {
            *widest = widest.join(Type::of(argument));
        }
        if self.examples.len() < FIRST_CASES || self.widest != before {
            self.examples.push(arguments);
        }
        let answer = answer.and_then(|answer| serde_json::from_slice(answer).ok());
        self.result = self.result.join(Type::of_all(&answer));
    }

    /// The types to call with on a case. `arrange` turns any case's arguments into those that the
    /// function gets, so a type follows its argument into another place or form.
    pub fn arguments(&self, case: &[Value], arrange: impl Fn(&[Value]) -> Vec<Value>) -> Vec<Type> {
        let own = arrange(case);
        let others = self.examples.iter().map(|example| arrange(example));
        let others: Vec<_> = others.filter(|other| other.len() == own.len()).collect();
        let column = |place| Type::of_all(others.iter().chain([&own]).map(|call| &call[place]));
        (0..own.len()).map(column).collect()
    }
}

#[cfg(test)]
mod tests {
    use caddie_lang::value::Base;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_type_holds_every_case_in_every_order() {
        let mut suite = SuiteTypes::default();
        (0..20).for_each(|_| suite.add_json(b"[[]]\n2\n1", Some(b"1")));
        suite.add_json(b"[[1],[2]]\n2.5\n1099511627776", Some(b"\"a\""));
        let types = |arrange: fn(&[Value]) -> Vec<Value>| -> Vec<_> {
            let types = suite.arguments(&[json!([]), json!(0), json!(0)], arrange);
            types.into_iter().map(|found| (found.base, found.depth)).collect()
        };
        let (grid, float, long) = ((Base::Int, 2), (Base::Float, 0), (Base::Long, 0));
        assert_eq!(types(<[Value]>::to_vec), [grid, float, long]);
        assert_eq!(types(|given| given.iter().rev().cloned().collect()), [long, float, grid]);
        assert_eq!(types(|given| vec![given[1..].into()]), [(Base::Float, 1)]);
        assert_eq!(suite.result.base, Base::Any);
    }
}
