//! How an entry gives its answer, and what that answer is in the challenge's own notation.

use caddie_lang::table::Literals;
use caddie_lang::value::Value;

use super::form::{Scalars, ValueForm};
use super::notation::Notation;
use crate::challenge::compare::shortened;

/// Where the answer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Delivery {
    Printed,
    Returned,
    /// A returned string, which is read as if it had been printed.
    ReturnedText,
    /// The argument in this place, after the call.
    InPlace(usize),
    ExitCode,
}

/// What the answer says.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Meaning {
    Value,
    /// What the language takes as true means true, or with `false` here the reverse.
    Truthy(bool),
    /// The values for false and for true, once they have been seen.
    Fixed([Option<String>; 2]),
    /// One term of a sequence, whose first term has this index.
    Term(i64),
    Prefix,
    Endless,
}

/// What an entry delivered.
pub enum Given {
    Text(String),
    Value {
        /// Left out for what JSON cannot hold, such as a function. `shown` then names its type.
        value: Option<Value>,
        truthy: Option<bool>,
        shown: String,
    },
}

impl Given {
    /// A value of which it is not known whether the language takes it as true.
    pub fn of(value: Value) -> Self {
        Self::Value { shown: shown(&value), value: Some(value), truthy: None }
    }

    pub fn exit_code(code: i32) -> Self {
        Self::Value { shown: code.to_string(), value: Some(code.into()), truthy: Some(code == 0) }
    }

    pub fn shown(&self) -> &str {
        match self {
            Self::Text(shown) | Self::Value { shown, .. } => shown,
        }
    }

    /// For a message.
    pub fn quoted(&self) -> String {
        let start = shortened(self.shown().trim_end().as_bytes(), 60);
        match self {
            Self::Text(_) if start.is_empty() => "nothing".into(),
            Self::Text(_) => format!("'{start}'"),
            Self::Value { .. } => start,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Reading {
    pub delivery: Delivery,
    pub meaning: Meaning,
    pub form: ValueForm,
    /// For text only.
    pub notation: Notation,
    /// How deep an answer can be.
    pub depth: usize,
}

impl Reading {
    pub fn plain(delivery: Delivery, meaning: Meaning, depth: usize) -> Self {
        Self { delivery, meaning, form: ValueForm::AsGiven, notation: Notation::Plain, depth }
    }

    /// The value that was given. `like` is the right one, whose types guide the reading.
    pub fn value(&self, given: &Given, like: &Value, literals: &Literals) -> Option<Value> {
        let value = match given {
            Given::Value { value, .. } => value.clone()?,
            Given::Text(text) => {
                self.notation.read(text.strip_suffix('\n').unwrap_or(text), like, self.depth)?
            }
        };
        self.form.read(value, like, Scalars { literals, are_text: matches!(given, Given::Text(_)) })
    }

    /// Whether a decision was given as true.
    pub fn decision(&self, given: &Given, literals: &Literals) -> Option<bool> {
        match (&self.meaning, given) {
            (Meaning::Fixed(values), _) => {
                let is_it =
                    |value: &Option<String>| value.as_deref() == Some(given.shown().trim_end());
                values.iter().position(is_it).map(|index| index == 1)
            }
            (Meaning::Truthy(means), Given::Text(text)) => {
                Some(literals.is_falsy(text.as_bytes()) != *means)
            }
            (Meaning::Truthy(means), Given::Value { truthy, .. }) => {
                truthy.map(|truth| truth == *means)
            }
            _ => None,
        }
    }

    /// Takes what was given as the fixed value for `truth`, if that has none yet and this is new.
    pub fn learn(&mut self, given: &Given, truth: bool) {
        let shown = Some(given.shown().trim_end().to_owned());
        if let Meaning::Fixed(values) = &mut self.meaning
            && values[usize::from(truth)].is_none()
            && !values.contains(&shown)
        {
            values[usize::from(truth)] = shown;
        }
    }

    /// A right answer as the entry would give it. For a decision it is a description.
    pub fn write(&self, answer: &Value, literals: &Literals) -> String {
        let truth = answer == true;
        match (&self.meaning, self.delivery) {
            (Meaning::Truthy(means), Delivery::ExitCode) if truth == *means => "exit code 0".into(),
            (Meaning::Truthy(_), Delivery::ExitCode) => "an exit code other than 0".into(),
            (Meaning::Truthy(means), _) => {
                format!("a {} value", if truth == *means { "truthy" } else { "falsy" })
            }
            (Meaning::Fixed(values), _) => values[usize::from(truth)]
                .clone()
                .unwrap_or_else(|| format!("a value other than the one for {}", !truth)),
            (_, Delivery::Printed | Delivery::ReturnedText) => {
                self.notation.write(&self.form.write(answer), self.depth, literals)
            }
            _ => shown(&self.form.write(answer)),
        }
    }

    /// The words that name it in a convention, each with a description unless it goes without saying.
    pub fn words(&self, is_function: bool) -> Vec<(String, String)> {
        let delivery = match self.delivery {
            Delivery::Printed => {
                ("prints".into(), if is_function { "printing its answer" } else { "" }.into())
            }
            Delivery::Returned => ("returns".into(), String::new()),
            Delivery::ReturnedText => {
                ("returns-text".into(), "returning its answer as a string".into())
            }
            Delivery::InPlace(index) => (
                format!("in-place={}", index + 1),
                format!("changing argument {} in place", index + 1),
            ),
            Delivery::ExitCode => ("exit-code".into(), "answering by its exit code".into()),
        };
        let fixed = |value: &Option<String>| {
            format!("'{}'", shortened(value.as_deref().unwrap_or("?").as_bytes(), 20))
        };
        let meaning = match &self.meaning {
            Meaning::Value => None,
            Meaning::Truthy(true) => {
                Some(("truthy".into(), "giving a truthy value for true".into()))
            }
            Meaning::Truthy(false) => {
                Some(("reversed".into(), "giving a falsy value for true, the reverse".into()))
            }
            Meaning::Fixed([no, yes]) => Some((
                "fixed".into(),
                format!("giving {} for true and {} for false", fixed(yes), fixed(no)),
            )),
            Meaning::Term(first) => {
                Some((format!("term={first}"), format!("giving term n, counted from {first}")))
            }
            Meaning::Prefix => Some(("prefix".into(), "giving the first n terms".into())),
            Meaning::Endless => Some(("endless".into(), "giving the terms without end".into())),
        };
        let mut words = Vec::from_iter([delivery].into_iter().chain(meaning));
        if !self.is_decision() {
            let giving = |phrase: &str| {
                if phrase.is_empty() { String::new() } else { format!("giving {phrase}") }
            };
            words.push((format!("gives={}", <&str>::from(self.form)), giving(self.form.phrase())));
            if matches!(self.delivery, Delivery::Printed | Delivery::ReturnedText) {
                let (word, phrase) = self.notation.words(self.depth);
                words.push((format!("writes={word}"), giving(&phrase)));
            }
        }
        words
    }

    /// Whether a function is asked for a list, which matters to a language with a list context.
    pub fn wants_list(&self) -> bool {
        self.delivery == Delivery::Returned && self.depth > 0
    }

    pub fn is_decision(&self) -> bool {
        matches!(self.meaning, Meaning::Truthy(_) | Meaning::Fixed(_))
    }
}

/// A returned value for a person: JSON, but a text of several lines as those lines.
pub fn shown(value: &Value) -> String {
    value.as_str().filter(|text| text.contains('\n')).map_or_else(|| value.to_string(), Into::into)
}
