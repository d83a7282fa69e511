//! What is known of a language, from the built-in idiom files and the user's.
//!
//! `docs/idioms.md` describes the format.

mod pattern;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Deserialize;
use toml::Spanned;

pub use pattern::{Found, NEW_NAME, Pattern, Template};

use super::syntax::{Lexemes, NEVER, Syntax};
use caddie_lang::files::SavedText;
use caddie_lang::table::{Language, Languages, embedded};
use pattern::{Parts, compile};

const FORMAT: u32 = 1;

type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    languages: Option<Vec<Text>>,
    #[serde(default)]
    syntax: Facts,
    #[serde(default)]
    parts: BTreeMap<String, Text>,
    #[serde(default)]
    rules: BTreeMap<String, Spanned<Vec<Text>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Facts {
    comment: Option<Text>,
    string: Option<Text>,
    literal: Option<Text>,
    number: Option<Text>,
    name: Option<Text>,
    operator: Option<Text>,
    keep_space: Option<Text>,
    drop_space: Option<Text>,
    keywords: Option<String>,
    indented_blocks: Option<String>,
    own_line: Option<String>,
    optional_semicolon: Option<bool>,
    swaps: Vec<String>,
    closing: Option<String>,
    definitions: Vec<Text>,
    functions: Vec<Text>,
    alias: Option<Text>,
    alias_in_place: Option<Text>,
}

pub struct Rule {
    pub pattern: Pattern,
    pub replacements: Vec<Template>,
    /// Whether it hides code from the other moves, and so waits until the end.
    pub is_closing: bool,
}

pub struct Idioms {
    pub syntax: Syntax,
    pub rules: Vec<Rule>,
    /// Sets of tokens, any of which may do in place of another.
    pub swaps: Vec<Vec<String>>,
    /// Statements that give `name` a `value`.
    pub definitions: Vec<Pattern>,
    /// Functions with a `name`, `parameters`, and a `body` or a `value` or both.
    pub functions: Vec<Pattern>,
    /// A statement, and an expression, that gives `name` a `value`.
    pub alias: Option<Template>,
    pub alias_in_place: Option<Template>,
}

/// The files for one language. Where two say the same thing, the later one wins.
struct Files(Vec<(SavedText, File)>);

impl Idioms {
    pub fn load(language: &Language, languages: &Languages, own: &[PathBuf]) -> Result<Self> {
        let built_in = embedded::matching("*/idioms/*.toml")
            .map(|(name, text)| SavedText::new(name, text.into()));
        let mut files = Vec::new();
        for text in built_in.chain(own.iter().map(|path| SavedText::read(path))) {
            let text = text?;
            let file: File = text.parse_versioned_toml(FORMAT)?;
            let mut applies = file.languages.is_none();
            for name in file.languages.iter().flatten() {
                applies |= at(&text, name, |name| languages.named(name))?.name == language.name;
            }
            files.extend(applies.then_some((text, file)));
        }
        Files(files).idioms()
    }
}

/// Reads a string of a file, and puts its place on an error.
fn at<T>(file: &SavedText, text: &Text, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    read(text.get_ref()).map_err(|error| file.error_at(text.span().start, format!("{error:#}")))
}

impl Files {
    fn idioms(&self) -> Result<Idioms> {
        let parts = self.parts()?;
        let alias = |text: &str| Template::new(text, |group| ["name", "value"].contains(&group));
        let swaps = self.0.iter().flat_map(|(_, file)| &file.syntax.swaps);
        Ok(Idioms {
            syntax: self.syntax()?,
            rules: self.rules(&parts)?,
            swaps: swaps.map(|set| words(set)).collect(),
            definitions: self.patterns(|it| &it.definitions, &parts, ["name", "value"])?,
            functions: self.patterns(|it| &it.functions, &parts, ["name", "parameters"])?,
            alias: self.last(|it| &it.alias, alias)?,
            alias_in_place: self.last(|it| &it.alias_in_place, alias)?,
        })
    }

    fn last<T>(
        &self,
        fact: fn(&Facts) -> &Option<Text>,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut given =
            self.0.iter().filter_map(|(text, it)| Some((text, fact(&it.syntax).as_ref()?)));
        given.next_back().map(|(file, text)| at(file, text, read)).transpose()
    }

    fn syntax(&self) -> Result<Syntax> {
        let lexeme = |fact| -> Result<String> {
            Ok(self.last(fact, compile)?.map_or(NEVER.into(), |it| it.as_str().into()))
        };
        let facts = || self.0.iter().rev().map(|(_, file)| &file.syntax);
        let list = |fact: fn(&Facts) -> Option<&str>| words(facts().find_map(fact).unwrap_or(""));
        let mut syntax = Syntax::new(&Lexemes {
            comment: &lexeme(|it| &it.comment)?,
            string: &lexeme(|it| &it.string)?,
            literal: &lexeme(|it| &it.literal)?,
            number: &lexeme(|it| &it.number)?,
            name: &lexeme(|it| &it.name)?,
            operator: &lexeme(|it| &it.operator)?,
        })?;
        syntax.keywords = list(|it| it.keywords.as_deref());
        syntax.indented_blocks = list(|it| it.indented_blocks.as_deref());
        syntax.own_line = list(|it| it.own_line.as_deref());
        syntax.keep_space = self.last(|it| &it.keep_space, compile)?;
        syntax.drop_space = self.last(|it| &it.drop_space, compile)?;
        syntax.optional_semicolon = facts().find_map(|it| it.optional_semicolon).unwrap_or(false);
        Ok(syntax)
    }

    fn parts(&self) -> Result<Parts> {
        let mut parts = pattern::built_in_parts();
        let given =
            || self.0.iter().flat_map(|(text, it)| it.parts.iter().map(move |part| (text, part)));
        parts.extend(given().map(|(_, (name, part))| (name.clone(), part.get_ref().clone())));
        // A mistake in a part is reported there, not in the first rule that uses it.
        for (file, (_, part)) in given().rev() {
            at(file, part, |part| Pattern::new(part, &parts))?;
        }
        Ok(parts)
    }

    fn patterns(
        &self,
        fact: fn(&Facts) -> &Vec<Text>,
        parts: &Parts,
        groups: [&str; 2],
    ) -> Result<Vec<Pattern>> {
        let read = |text: &str| {
            let pattern = Pattern::new(text, parts)?;
            for group in groups {
                ensure!(pattern.has_group(group), "the pattern needs a group called '{group}'");
            }
            Ok(pattern)
        };
        let given = self
            .0
            .iter()
            .flat_map(|(file, it)| fact(&it.syntax).iter().map(move |text| (file, text)));
        given.map(|(file, text)| at(file, text, read)).collect()
    }

    fn rules(&self, parts: &Parts) -> Result<Vec<Rule>> {
        let given = self.0.iter().flat_map(|(text, file)| {
            file.rules.iter().map(move |(name, rule)| (name, (text, rule)))
        });
        let mut rules = Vec::new();
        let closing = self.0.iter().flat_map(|(_, file)| &file.syntax.closing);
        let closing: Vec<String> = closing.flat_map(|names| words(names)).collect();
        for (name, (file, rule)) in given.collect::<BTreeMap<_, _>>() {
            // An empty rule turns off an earlier one of the same name.
            let Some((find, replacements)) = rule.get_ref().split_first() else { continue };
            if replacements.is_empty() {
                let cause = "a rule is a pattern and then at least one replacement";
                return Err(file.error_at(rule.span().start, cause));
            }
            let pattern = at(file, find, |find| Pattern::new(find, parts))?;
            let read =
                |text| at(file, text, |it| Template::new(it, |group| pattern.has_group(group)));
            let replacements = replacements.iter().map(read).collect::<Result<_>>()?;
            rules.push(Rule { pattern, replacements, is_closing: closing.contains(name) });
        }
        Ok(rules)
    }
}

fn words(list: &str) -> Vec<String> {
    list.split_whitespace().map(Into::into).collect()
}
