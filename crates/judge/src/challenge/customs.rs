//! The freedoms that a challenge gives its answers, and what kind of thing it asks for.

use caddie_lang::value::Value;
use serde::Deserialize;

/// With the default, an entry takes its input and gives its answer just as the cases have them.
#[derive(Clone, Debug, Default)]
pub struct Customs {
    /// The site whose variant of each language runs an entry.
    pub site: Option<Site>,
    /// A function may take its arguments in any order, as one list, or curried.
    pub free_calls: bool,
    /// An input may come in any usual notation, and a string as a list of characters or lines.
    pub free_input: bool,
    /// The same for an answer.
    pub free_output: bool,
    /// An answer may have every letter in the other case.
    pub free_case: bool,
    /// The numbers in a list are always digits, so they may stand with nothing between them.
    pub joined_digits: bool,
    /// A function may answer by changing an argument, and a program by its exit code.
    pub in_place: bool,
    pub exit_code: bool,
    /// Each line of an input is one command-line argument.
    pub lines_are_arguments: bool,
    pub ignores_exit_code: bool,
    /// A source must be valid UTF-8, as on a site that takes it as text.
    pub utf8_source: bool,
    /// The name that the function must have.
    pub function_name: Option<String>,
    /// The source is loaded once, and called on each case in order. What it prints is ignored.
    pub loads_once: bool,
    /// A result must be plain lists of numbers from 0 up. True counts as 1, and false as 0.
    pub plain_numbers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Site {
    #[strum(serialize = "cgse")]
    Cgse,
    #[strum(serialize = "code.golf")]
    CodeGolf,
}

/// Which large cases are skipped when an entry runs out of time, stack or memory on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skipping {
    #[default]
    Never,
    /// What a site's customs allow. Only a host can give up a hidden case.
    Public,
    All,
}

#[derive(Clone, Debug, Default)]
pub enum Kind {
    /// Inputs and answers are texts.
    #[default]
    Text,
    /// Each line of an input is a JSON argument, and an answer is a JSON value.
    Value,
    /// Like a value, and each answer is `true` or `false`. It holds the ways to say so.
    Decision(Vec<Decision>),
    /// Like a value, and each input is an index.
    Sequence(Sequence),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// What the language's `if` takes as true and false.
    Truthy,
    Reversed,
    /// One value for true, and another for false.
    Fixed,
}

#[derive(Clone, Debug)]
pub struct Sequence {
    pub forms: Vec<SequenceForm>,
    /// The first terms, with none left out.
    pub terms: Vec<Value>,
    /// The index of the first term in the cases.
    pub first_index: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SequenceForm {
    /// Term n, counted from 0 or from 1.
    Term,
    /// The first n terms.
    Prefix,
    Endless,
}
