//! A language's `expressions.toml`, as it is written. `docs/finding.md` describes the keys.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::operation::{Integers, Operation};

/// Where an operand stands in an operator's text.
pub const OPERAND: char = '_';

/// The precedence of a variable, a literal and anything in brackets.
pub const ATOM: u8 = 30;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Syntax {
    pub integers: Integers,
    /// What stands before the name of a variable.
    #[serde(default)]
    pub sigil: String,
    /// The type that `if` tells apart.
    #[serde(default)]
    pub condition: Type,
    /// Whether comparisons chain.
    #[serde(default)]
    pub chains: bool,
    #[serde(default)]
    pub constants: Constants,
    pub operators: Vec<Operator>,
    #[serde(default)]
    pub lookups: Vec<Lookup>,
    program: Program,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Type {
    #[default]
    Integer,
    /// A quotient, of which the search knows only the whole part. An integer is one too.
    Fraction,
    /// For a language whose booleans are no numbers.
    Boolean,
}

/// The kinds of token that may need a space between them and an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Token {
    Name,
    /// A literal other than 0.
    Number,
    Zero,
    Minus,
    Tilde,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Operator {
    pub text: String,
    pub does: Operation,
    pub precedence: u8,
    /// The least precedence of each operand. Left out, the operator groups from the left.
    #[serde(default)]
    pub operands: Vec<u8>,
    #[serde(default)]
    pub takes: Vec<Type>,
    #[serde(default)]
    pub gives: Type,
    /// For each operand, the tokens that need a space if it starts or ends with one.
    #[serde(default)]
    pub space_before: Vec<Vec<Token>>,
    #[serde(default)]
    pub space_after: Vec<Vec<Token>>,
}

/// How many bits a constant may have, where that is more than other values may.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Constants {
    pub shifted: Option<u32>,
    pub divided: Option<u32>,
}

/// A way to index a literal.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Lookup {
    /// With `{items}` and `{index}`.
    pub text: String,
    pub items: Items,
    #[serde(default = "atom")]
    pub precedence: u8,
    /// Whether a negative index counts from the end.
    #[serde(default)]
    pub from_end: bool,
    /// Characters that cannot stand for themselves.
    #[serde(default)]
    pub forbids: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Items {
    /// Integers with commas between them.
    Numbers,
    /// One digit for each value.
    Digits,
    /// One printable ASCII character for each value.
    Characters,
}

/// The program that has the real runtime print an expression's values, one on each line.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    /// With `{functions}` and `{calls}`.
    text: String,
    /// With `{number}`, `{parameters}` and `{result}`.
    function: String,
    /// With `{name}`.
    parameter: String,
    /// With `{number}` and `{values}`.
    call: String,
    /// The two kinds of `{result}`, with `{expression}`.
    value: String,
    truth: String,
}

fn atom() -> u8 {
    ATOM
}

impl Syntax {
    /// The syntax of a built-in language, if it has one.
    pub fn of(language: &str) -> Result<Self> {
        let files = || caddie_lang::table::embedded::matching("*/expressions.toml");
        let name = |path: &'static str| path.split('/').next().unwrap_or(path);
        let (_, text) = files().find(|(path, _)| name(path) == language).with_context(|| {
            let names: Vec<&str> = files().map(|(path, _)| name(path)).collect();
            format!(
                "expressions cannot be found for {language}\n  they can for: {}",
                names.join(", ")
            )
        })?;
        Self::parse(str::from_utf8(text)?)
    }

    fn parse(text: &str) -> Result<Self> {
        let syntax: Self = toml::from_str(text)?;
        ensure!((8..=63).contains(&syntax.integers.bits), "`bits` must be from 8 to 63");
        for Operator { text, does, precedence, .. } in &syntax.operators {
            let arity = does.arity();
            ensure!(text.matches(OPERAND).count() == arity, "'{text}' needs {arity} operands");
            ensure!(text.len() > arity, "'{text}' has no symbol");
            ensure!(*precedence < ATOM, "the precedence of '{text}' must be below {ATOM}");
        }
        Ok(syntax)
    }

    /// A program that prints a line for each row of inputs of each expression: the value, or for
    /// a condition 1 or 0.
    pub fn program(
        &self,
        variables: &[String],
        is_condition: bool,
        cases: &[(&str, Vec<&[i64]>)],
    ) -> String {
        let Program { text, function, parameter, call, value, truth } = &self.program;
        let parameter = |name| parameter.replace("{name}", &format!("{}{name}", self.sigil));
        let parameters: Vec<String> = variables.iter().map(parameter).collect();
        let function = function
            .replace("{parameters}", &parameters.join(","))
            .replace("{result}", if is_condition { truth } else { value });
        let (mut functions, mut calls) = (String::new(), String::new());
        for (number, (expression, rows)) in cases.iter().enumerate() {
            let numbered = |template: &str| template.replace("{number}", &number.to_string());
            functions += &numbered(&function).replace("{expression}", expression);
            for inputs in rows {
                let values: Vec<String> = inputs.iter().map(i64::to_string).collect();
                calls += &numbered(call).replace("{values}", &values.join(","));
            }
        }
        text.replace("{calls}", &calls).replace("{functions}", &functions)
    }
}

impl Operator {
    /// What a user calls it: its text without the operands.
    pub fn name(&self) -> String {
        self.text.replace(OPERAND, "")
    }

    pub fn least_precedence(&self, operand: usize) -> u8 {
        self.operands.get(operand).copied().unwrap_or(self.precedence + u8::from(operand > 0))
    }
}
