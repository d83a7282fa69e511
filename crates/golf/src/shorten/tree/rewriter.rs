//! A language's `rewrites.toml` and `rewrites/`, ready to use.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use caddie_lang::syntax::Grammar;
use caddie_lang::table::{Language, embedded};
use serde::Deserialize;

use super::outline::Outline;
use super::rule::{Purpose, Rule, Subject, Written};
use super::shape::Shape;
use crate::shorten::edit::Edit;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    languages: Vec<String>,
    tree: Shape,
}

pub struct Rewriter {
    grammar: Grammar,
    shape: Shape,
    pub(super) rules: BTreeMap<String, Rule>,
}

impl Rewriter {
    /// `None` for a language that has no parser.
    pub fn of(language: &Language) -> Result<Option<Self>> {
        for (path, text) in embedded::matching("*/rewrites.toml") {
            let File { languages, tree: shape } = toml::from_slice(text).context(path)?;
            if !languages.contains(&language.name) {
                continue;
            }
            let beside = |name| embedded::matching(&path.replace("rewrites.toml", name));
            let marks = beside("syntax.scm").next().context("there is no syntax.scm")?.1;
            let (grammar, mut rules) =
                (Grammar::new(shape.grammar, str::from_utf8(marks)?)?, BTreeMap::new());
            for (path, text) in beside("rewrites/*.toml") {
                for (name, rule) in
                    toml::from_slice::<BTreeMap<String, Written>>(text).context(path)?
                {
                    let rule = Rule::new(rule, &grammar, &shape)
                        .with_context(|| format!("{path}: {name}"))?;
                    rules.insert(name, rule);
                }
            }
            return Ok(Some(Self { grammar, shape, rules }));
        }
        Ok(None)
    }

    /// `None` if the source does not parse.
    pub fn outline(&self, source: &[u8]) -> Option<Outline> {
        Some(Outline::new(&self.grammar.parse(source)?, &self.shape))
    }

    /// `free` are the one-letter names that are not in use.
    pub fn edits(&self, purpose: Purpose, source: &Outline, free: &[u8]) -> Vec<Edit> {
        let rules = self.rules.values().filter(|rule| rule.purpose == purpose);
        rules.flat_map(|rule| self.edits_of(rule, source, free)).collect()
    }

    pub(super) fn edits_of(&self, rule: &Rule, source: &Outline, free: &[u8]) -> Vec<Edit> {
        rule.edits(Subject { source, shape: &self.shape, free })
    }
}
