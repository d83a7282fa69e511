//! Idiom files: what they say of a language's tokens, and their rules over a program's text.
//!
//! The built-in `tokens.toml` are such files, without rules. `docs/idioms.md` has the format.

mod pattern;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Deserialize;
use toml::Spanned;

pub use pattern::{Pattern, Template, compile, masked};

use super::Label;
use crate::files::SavedText;
use crate::program::{Edit, Program, Splice, Token};
use crate::syntax::{Lexemes, Lexer, NEVER, Syntax, Words};
use pattern::{Found, NEW_NAME, Parts};

pub type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IdiomFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub languages: Option<Vec<Text>>,
    #[serde(default)]
    syntax: Facts,
    #[serde(default)]
    parts: BTreeMap<String, Text>,
    #[serde(default)]
    pub rules: BTreeMap<String, Spanned<Vec<Text>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Facts {
    comment: Option<Text>,
    string: Option<Text>,
    literal: Option<Text>,
    number: Option<Text>,
    name: Option<Text>,
    operator: Option<Text>,
    keep_space: Option<Text>,
    drop_space: Option<Text>,
    keywords: Option<Words>,
    indented_blocks: Option<Words>,
    own_line: Option<Words>,
    optional_semicolon: Option<bool>,
    pub swaps: Vec<Words>,
    pub closing: Words,
    definitions: Vec<Text>,
    functions: Vec<Text>,
    pub alias: Option<Text>,
    pub alias_in_place: Option<Text>,
}

/// Reads a string of a file, and puts its place on an error.
pub fn at<T>(file: &SavedText, text: &Text, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    read(text.get_ref()).map_err(|error| file.error_at(text.span().start, format!("{error:#}")))
}

/// The files for one language. Where two say the same thing, the later one wins.
pub struct IdiomFiles(pub Vec<(SavedText, IdiomFile)>);

impl IdiomFiles {
    pub fn facts(&self) -> impl DoubleEndedIterator<Item = &Facts> {
        self.0.iter().map(|(_, file)| &file.syntax)
    }

    pub fn last<T>(
        &self,
        fact: fn(&Facts) -> &Option<Text>,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut given =
            self.0.iter().filter_map(|(text, file)| Some((text, fact(&file.syntax).as_ref()?)));
        given.next_back().map(|(file, text)| at(file, text, read)).transpose()
    }

    /// The syntax, without a parser.
    pub fn syntax(&self) -> Result<Syntax> {
        let lexeme = |fact| -> Result<String> {
            Ok(self.last(fact, compile)?.map_or(NEVER.into(), |regex| regex.as_str().into()))
        };
        let words = |fact: fn(&Facts) -> Option<Words>| {
            self.facts().rev().find_map(fact).unwrap_or_default()
        };
        let lexemes = Lexemes {
            comment: lexeme(|facts| &facts.comment)?,
            string: lexeme(|facts| &facts.string)?,
            literal: lexeme(|facts| &facts.literal)?,
            number: lexeme(|facts| &facts.number)?,
            name: lexeme(|facts| &facts.name)?,
            operator: lexeme(|facts| &facts.operator)?,
        };
        let optional_semicolon = self.facts().rev().find_map(|facts| facts.optional_semicolon);
        Ok(Syntax {
            lexer: Lexer::new(&lexemes, words(|facts| facts.keywords.clone()))?,
            keep_space: self.last(|facts| &facts.keep_space, compile)?,
            drop_space: self.last(|facts| &facts.drop_space, compile)?,
            indented_blocks: words(|facts| facts.indented_blocks.clone()),
            own_line: words(|facts| facts.own_line.clone()),
            optional_semicolon: optional_semicolon.unwrap_or(false),
            parser: None,
        })
    }

    /// The parts of all the files. Those of the last `checked` files are compiled, so that a
    /// mistake in a part is reported there, and not in the first rule that uses it.
    pub fn parts(&self, checked: usize) -> Result<Parts> {
        let mut parts = pattern::built_in_parts();
        let given = self.0.iter().flat_map(|(_, file)| &file.parts);
        parts.extend(given.map(|(name, part)| (name.clone(), part.get_ref().clone())));
        for (text, file) in self.0.iter().rev().take(checked) {
            for part in file.parts.values() {
                at(text, part, |part| Pattern::new(part, &parts))?;
            }
        }
        Ok(parts)
    }

    /// The patterns of variables and of functions, for the inliner.
    pub fn definitions(&self, parts: &Parts) -> Result<Vec<Pattern>> {
        let mut patterns = Vec::new();
        for (text, IdiomFile { syntax, .. }) in &self.0 {
            let variables = syntax.definitions.iter().map(|pattern| (pattern, "value"));
            let functions = syntax.functions.iter().map(|pattern| (pattern, "parameters"));
            for (pattern, needed) in variables.chain(functions) {
                patterns.push(at(text, pattern, |pattern| {
                    let pattern = Pattern::new(pattern, parts)?;
                    for group in ["name", needed] {
                        ensure!(
                            pattern.has_group(group),
                            "the pattern needs a group called '{group}'"
                        );
                    }
                    Ok(pattern)
                })?);
            }
        }
        Ok(patterns)
    }

    pub fn idioms(&self, parts: &Parts) -> Result<Vec<Idiom>> {
        let given = self.0.iter().flat_map(|(text, file)| {
            file.rules.iter().map(move |(name, rule)| (name, (text, rule)))
        });
        let mut idioms = Vec::new();
        for (name, (file, rule)) in given.collect::<BTreeMap<_, _>>() {
            // An empty rule turns off an earlier one of the same name.
            let Some((find, replacements)) = rule.get_ref().split_first() else { continue };
            if replacements.is_empty() {
                let cause = "a rule is a pattern and then at least one replacement";
                return Err(file.error_at(rule.span().start, cause));
            }
            let pattern = at(file, find, |find| Pattern::new(find, parts))?;
            let read = |text: &str| Template::new(text, |group| pattern.has_group(group));
            let replacements = replacements.iter().map(|text| at(file, text, read));
            idioms.push(Idiom {
                label: Label::guess(name, &format!("An idiom of {}", file.name())),
                is_closing: self.facts().any(|facts| facts.closing.has(name)),
                replacements: replacements.collect::<Result<_>>()?,
                pattern,
            });
        }
        Ok(idioms)
    }
}

pub struct Idiom {
    pub label: Arc<Label>,
    /// Whether it hides code from the other passes, and so waits until the end.
    pub is_closing: bool,
    pattern: Pattern,
    replacements: Vec<Template>,
}

impl Idiom {
    /// Each replacement at each match, and at all the matches outside strings at once.
    pub fn edits(&self, program: &Program) -> Vec<Edit<Token>> {
        let masked = masked(program);
        let mut places = self.pattern.find(program, &masked);
        let outside_strings = places.len();
        // Golfers keep code in strings.
        let mut inside = self.pattern.find(program, &program.plain);
        inside.retain(|found| places.iter().all(|known| known.range != found.range));
        places.extend(inside);

        let new_name = Vec::from_iter(program.free_letters().into_iter().take(1));
        let mut edits = Vec::new();
        for replacement in &self.replacements {
            let fill = |found: &Found| {
                let group =
                    |name: &str| if name == NEW_NAME { &new_name[..] } else { found.text(name) };
                let texts = replacement.fill(group).into_iter();
                Vec::from_iter(texts.map(|text| (found.range.clone(), text)))
            };
            let splices = Vec::from_iter(places.iter().map(fill));
            let everywhere = splices[..outside_strings].iter().map(|each| each[0].clone());
            let everywhere = (outside_strings > 1).then(|| Edit::new(everywhere));
            let singles = splices.concat().into_iter().map(|splice| Edit::new([splice]));
            edits.extend(singles.chain(everywhere).map(|edit| on_tokens(program, &edit)));
        }
        edits
    }
}

/// An edit of the plain form, as one of the tokens that it touches.
fn on_tokens(program: &Program, edit: &Edit) -> Edit<Token> {
    let Program { plain, spans, .. } = program;
    let trimmed = Edit::new(edit.trimmed(plain).map(|(range, new)| (range, new.into())));
    let reach = |bytes: &Range<usize>| {
        let start = spans.partition_point(|span| span.start < bytes.start).saturating_sub(1);
        start..spans.len().min(spans.partition_point(|span| span.end <= bytes.end) + 1)
    };
    let together = |one: &Splice, next: &Splice| reach(&next.0).start < reach(&one.0).end;
    Edit::new(trimmed.splices().chunk_by(together).filter_map(|group| {
        let tokens = reach(&(group[0].0.start..group[group.len() - 1].0.end));
        let start = if tokens.start == 0 { 0 } else { spans[tokens.start].start };
        let end = spans.get(tokens.end.checked_sub(1)?)?.end;
        let within = |(range, new): &Splice| (range.start - start..range.end - start, new.clone());
        let text = Edit::new(group.iter().map(within)).apply(&plain[start..end]);
        Some((tokens, program.syntax.tokens(&text, program.layout)))
    }))
}
