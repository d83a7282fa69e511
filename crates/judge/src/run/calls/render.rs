//! Fills in a call template. `docs/languages.md` lists what it is given.
//!
//! A source is bytes and a template is text, so each byte goes through as its Latin-1 character.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use caddie_lang::table::{CallTable, Language};
use caddie_lang::text;
use caddie_lang::value::Type;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, ErrorKind};
use regex::Regex;
use serde::Serialize;

use super::outline::Outline;
use super::types::Signature;
use crate::run::toolchain::Files;

/// A signature, and what the compiler said of its earlier renderings.
pub struct Variant {
    pub signature: Signature,
    pub errors: Vec<u8>,
}

/// The error by which a template says that a signature cannot be the source's, and why.
#[derive(Debug)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.0)
    }
}

impl std::error::Error for Refusal {}

#[derive(Serialize)]
struct Variables<'a> {
    source: String,
    extension: &'a str,
    function: Option<String>,
    before: String,
    definition: String,
    after: String,
    parameters: Vec<String>,
    arguments: &'a [Type],
    result: Type,
    curried: bool,
    errors: String,
    unit: String,
    units: Vec<String>,
}

/// The name of a unit, and of its folder.
pub fn unit_name(number: usize) -> String {
    format!("Caddie{number}")
}

/// The files of a caller, as the unit with this number in a build of these `units`.
pub fn render(
    language: &Language,
    table: &CallTable,
    outline: &Outline,
    Variant { signature, errors }: &Variant,
    unit: usize,
    units: &[usize],
) -> Result<Files> {
    let function =
        outline.functions.iter().find(|known| known.name == signature.function.as_bytes());
    let (function, source) =
        (function.context("the source has no such function")?, &outline.source);
    let variables = Variables {
        source: latin1(source),
        extension: language.extension(),
        function: (!function.is_bare()).then(|| latin1(&function.name)),
        before: latin1(&source[..function.span.start]),
        definition: latin1(&source[function.span.clone()]),
        after: latin1(&source[function.span.end..]),
        parameters: split_at_commas(&latin1(&outline.code[function.parameters.clone()])),
        arguments: &signature.arguments,
        result: signature.result,
        curried: signature.is_curried,
        errors: latin1(errors),
        unit: unit_name(unit),
        units: units.iter().copied().map(unit_name).collect(),
    };
    let environment = template_environment()?;
    let file = |(name, folder): (&String, &str)| {
        let path = |base| Path::new(folder).join(base);
        let (content, base) =
            (language.support_file(name)?, name.rsplit('/').next().unwrap_or(name));
        let Some(base) = base.strip_suffix(".jinja") else { return Ok((path(base), content)) };
        let rendered = environment.render_str(&latin1(&content), Serde(&variables));
        let rendered =
            rendered.with_context(|| format!("in the template {}", text::escape(name)))?;
        Ok((path(base), rendered.chars().map(|character| character as u8).collect()))
    };
    let shared = table.files.iter().map(|name| (name, ""));
    shared.chain(table.units.iter().map(|name| (name, &*variables.unit))).map(file).collect()
}

/// What every template of a language can use.
pub fn template_environment() -> Result<Environment<'static>> {
    let regex = |pattern: &str| {
        Regex::new(pattern)
            .map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
    };
    let mut environment = Environment::new();
    let mut syntax = SyntaxConfig::builder();
    syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
    environment.set_syntax(syntax.build()?);
    environment.add_function("refuse", |reason: String| {
        Err::<String, _>(Error::from(ErrorKind::InvalidOperation).with_source(Refusal(reason)))
    });
    environment.add_test("matching", move |text: &str, pattern: &str| {
        regex(pattern).map(|regex| regex.is_match(text))
    });
    environment.add_filter("sub", move |text: &str, pattern: &str, with: &str| {
        regex(pattern).map(|regex| regex.replace_all(text, with).into_owned())
    });
    environment.add_filter("group", move |text: &str, pattern: &str| {
        let group = |regex: Regex| Some(regex.captures(text)?.get(1)?.as_str().to_owned());
        regex(pattern).map(|regex| group(regex).unwrap_or_default())
    });
    Ok(environment)
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// `a, map<int, int> b` is two parameters.
fn split_at_commas(parameters: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |character: char| {
        depth += i32::from("([<".contains(character)) - i32::from(")]>".contains(character));
        character == ',' && depth <= 0
    };
    parameters
        .split(is_separator)
        .map(str::trim)
        .filter(|parameter| !parameter.is_empty())
        .map(Into::into)
        .collect()
}
