//! Fills in a call template. `docs/languages.md` lists what it is given.
//!
//! A source is bytes and a template is text, so each byte goes through as its Latin-1 character.

use anyhow::{Context, Result};
use caddie_lang::table::Language;
use caddie_lang::text;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, ErrorKind};
use regex::Regex;
use serde::Serialize;

use super::outline::Outline;
use super::shape::Shape;
use crate::run::toolchain::Files;

/// All that a caller depends on, beside the source.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub function: Vec<u8>,
    pub arguments: Vec<Shape>,
    pub result: Shape,
    pub is_curried: bool,
}

#[derive(Serialize)]
struct Variables<'a> {
    source: String,
    function: Option<String>,
    before: String,
    definition: String,
    after: String,
    parameters: Vec<String>,
    arguments: &'a [Shape],
    result: Shape,
    curried: bool,
    errors: String,
}

/// The files of a caller. `errors` is what the compiler said of earlier renderings.
pub fn render(
    language: &Language,
    names: &[String],
    outline: &Outline,
    signature: &Signature,
    errors: &[u8],
) -> Result<Files> {
    let function = outline.functions.iter().find(|it| it.name == signature.function);
    let (function, source) =
        (function.context("the source has no such function")?, &outline.source);
    let variables = Variables {
        source: latin1(source),
        function: (!function.is_bare()).then(|| latin1(&function.name)),
        before: latin1(&source[..function.span.start]),
        definition: latin1(&source[function.span.clone()]),
        after: latin1(&source[function.span.end..]),
        parameters: split_at_commas(&latin1(&outline.code[function.parameters.clone()])),
        arguments: &signature.arguments,
        result: signature.result,
        curried: signature.is_curried,
        errors: latin1(errors),
    };
    let environment = environment()?;
    let file = |name: &String| {
        let (content, base) =
            (language.support_file(name)?, name.rsplit('/').next().unwrap_or(name));
        let Some(base) = base.strip_suffix(".jinja") else { return Ok((base.into(), content)) };
        let rendered = environment.render_str(&latin1(&content), Serde(&variables));
        let rendered =
            rendered.with_context(|| format!("in the template {}", text::escape(name)))?;
        Ok((base.into(), rendered.chars().map(|it| it as u8).collect()))
    };
    names.iter().map(file).collect()
}

fn environment() -> Result<Environment<'static>> {
    let regex = |pattern: &str| {
        Regex::new(pattern).map_err(|it| Error::new(ErrorKind::InvalidOperation, it.to_string()))
    };
    let mut environment = Environment::new();
    let mut syntax = SyntaxConfig::builder();
    syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
    environment.set_syntax(syntax.build()?);
    environment.add_test("matching", move |text: &str, pattern: &str| {
        regex(pattern).map(|it| it.is_match(text))
    });
    environment.add_filter("sub", move |text: &str, pattern: &str, with: &str| {
        regex(pattern).map(|it| it.replace_all(text, with).into_owned())
    });
    environment.add_filter("group", move |text: &str, pattern: &str| {
        let group = |regex: Regex| Some(regex.captures(text)?.get(1)?.as_str().to_owned());
        regex(pattern).map(|it| group(it).unwrap_or_default())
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
        .filter(|it| !it.is_empty())
        .map(Into::into)
        .collect()
}
