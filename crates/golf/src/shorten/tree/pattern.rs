//! Code with holes in it, and the places where a source matches it.

use anyhow::{Context, Result};
use caddie_lang::syntax::Grammar;
use regex::{Captures, regex};

use super::outline::{Outline, Role};
use super::shape::Shape;
use crate::shorten::edit::hash;

/// A parser takes these for the start of a name, where it would not take `$`.
const ONE: &str = "one__";
const RUN: &str = "run__";

pub enum Hole {
    /// `$A`
    One(String),
    /// `$$A`: any number of siblings.
    Run(String),
    /// `for $$A in _:` as a statement: loops and `if`s, each alone inside the last.
    Nest(String),
}

/// What a hole has matched.
#[derive(Clone)]
pub struct Binding<'a> {
    pub name: &'a str,
    pub parts: Vec<usize>,
    pub is_nest: bool,
}

pub type Bindings<'a> = Vec<Binding<'a>>;

pub fn bound<'a>(bindings: &'a [Binding<'a>], name: &str) -> Option<&'a Binding<'a>> {
    bindings.iter().rev().find(|it| it.name == name)
}

/// A piece of code from a rule.
pub struct Snippet {
    pub outline: Outline,
    /// For each part, the hole that it is.
    pub holes: Vec<Option<Hole>>,
    /// Its statements, or its one expression.
    pub top: Vec<usize>,
    pub is_expression: bool,
}

impl Snippet {
    /// Code is an expression if it can be one, unless it ends in a semicolon.
    pub fn new(code: &str, grammar: &Grammar, shape: &Shape) -> Result<Self> {
        let parse = |code: &str| {
            let [one, run] = [ONE, RUN].map(|it| format!("{}{it}", shape.sigil));
            let hole = |found: &Captures| match &found[0] {
                "$$" => &run[..],
                "$" => &one[..],
                _ => "$",
            };
            let code = regex!(r"\\\$|\$\$?").replace_all(code, hole);
            let code = if shape.needs_braces { format!("{{{code}}}") } else { code.into() };
            let mut outline = Outline::new(&grammar.parse(code.as_bytes())?, shape);
            if shape.needs_braces {
                outline.root = *outline.parts[outline.root].children.first()?;
                outline.parts[outline.root].span = 1..outline.text.len() - 1;
            }
            Some(outline)
        };
        let is_one = |it: &Outline| it.parts[it.root].children.len() == 1;
        let expression =
            (!code.is_empty() && !code.starts_with("$$") && !code.contains(['\n', ';']))
                .then(|| parse(&format!("({code});")).filter(is_one))
                .flatten();
        let is_expression = expression.is_some();
        let outline =
            expression.or_else(|| parse(code)).with_context(|| format!("cannot parse {code:?}"))?;
        let mut top = outline.parts[outline.root].children.clone();
        if is_expression && outline.parts[top[0]].role == Role::Statement {
            top = outline.parts[top[0]].children.clone();
        }
        let mut holes = Vec::new();
        for (index, part) in outline.parts.iter().enumerate() {
            let name = |prefix: &str| {
                let text = str::from_utf8(outline.text(index)).ok()?;
                text.strip_prefix(&shape.sigil)?.strip_prefix(prefix).map(String::from)
            };
            let first = part.children.iter().find(|&&it| outline.parts[it].role != Role::Token);
            let is = |kind: &str| part.kind == hash(kind);
            holes.push(match first.map(|&it| &holes[it]) {
                None if part.role == Role::Block => None,
                None => name(ONE).map(Hole::One).or(name(RUN).map(Hole::Run)),
                Some(Some(Hole::Run(name))) if shape.runs.iter().any(is) => {
                    Some(Hole::Run(name.clone()))
                }
                Some(Some(Hole::Run(name))) if shape.nests.iter().any(is) => {
                    Some(Hole::Nest(name.clone()))
                }
                Some(_) => None,
            });
        }
        Ok(Self { outline, holes, top, is_expression })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.holes
            .iter()
            .flatten()
            .map(|(Hole::One(it) | Hole::Run(it) | Hole::Nest(it))| it.as_str())
    }

    pub fn is_run(&self, part: usize) -> bool {
        matches!(self.holes[part], Some(Hole::Run(_)))
    }
}

pub struct Matcher<'a> {
    pub pattern: &'a Snippet,
    pub source: &'a Outline,
    pub shape: &'a Shape,
}

type Then<'t, 'a> = &'t mut dyn FnMut(&mut Bindings<'a>);

impl<'a> Matcher<'a> {
    /// Calls `then` for each way in which the whole pattern matches just these parts.
    pub fn at(&self, run: &[usize], bindings: &mut Bindings<'a>, then: Then<'_, 'a>) {
        self.lists(&self.pattern.top, run, bindings, then);
    }

    fn lists(
        &self,
        wanted: &[usize],
        found: &[usize],
        bindings: &mut Bindings<'a>,
        then: Then<'_, 'a>,
    ) {
        let Some((&first, wanted)) = wanted.split_first() else {
            if found.is_empty() {
                then(bindings);
            }
            return;
        };
        if let Some(Hole::Run(name)) = &self.pattern.holes[first] {
            let is_last = !wanted.iter().any(|&it| self.pattern.is_run(it));
            let least = if is_last { found.len().saturating_sub(wanted.len()) } else { 0 };
            let most = if is_last { least } else { found.len() };
            for (taken, found) in (least..=most).map(|count| found.split_at(count)) {
                self.bind(name, taken, false, bindings, &mut |it| {
                    self.lists(wanted, found, it, then)
                });
            }
        } else if let Some((&part, found)) = found.split_first() {
            self.one(first, part, bindings, &mut |it| self.lists(wanted, found, it, then));
        }
    }

    fn one(&self, wanted: usize, found: usize, bindings: &mut Bindings<'a>, then: Then<'_, 'a>) {
        let (pattern, part) = (&self.pattern.outline.parts[wanted], &self.source.parts[found]);
        match &self.pattern.holes[wanted] {
            Some(Hole::One(name)) if part.role != Role::Token => {
                self.bind(name, &[found], false, bindings, then)
            }
            _ if pattern.kind != part.kind => {}
            Some(Hole::Nest(name)) => {
                let mut nest = Vec::new();
                let mut next = Some(found);
                while let Some((statement, body)) = next.and_then(|it| Some((it, self.body(it)?))) {
                    nest.push(statement);
                    self.bind(name, &nest, true, bindings, &mut |it| {
                        self.lists(
                            &pattern.children[pattern.children.len() - 1..],
                            &[body],
                            it,
                            then,
                        );
                    });
                    let inside = &self.source.parts[body].children;
                    next = inside.first().copied().filter(|_| inside.len() == 1);
                }
            }
            _ if pattern.children.is_empty() && pattern.content == part.content => then(bindings),
            _ if pattern.children.is_empty() => {}
            _ => self.lists(&pattern.children, &part.children, bindings, then),
        }
    }

    /// The block of a statement that can be in a nest, unless it has an `else`.
    fn body(&self, statement: usize) -> Option<usize> {
        let part = &self.source.parts[statement];
        let last = *part.children.last()?;
        let can_nest = self.shape.nests.iter().any(|kind| hash(kind) == part.kind);
        (can_nest && self.source.parts[last].role == Role::Block).then_some(last)
    }

    /// A hole that comes twice must match the same both times, unless it is `_`.
    fn bind(
        &self,
        name: &'a str,
        parts: &[usize],
        is_nest: bool,
        bindings: &mut Bindings<'a>,
        then: Then<'_, 'a>,
    ) {
        if name == "_" {
            return then(bindings);
        }
        if let Some(Binding { parts: earlier, .. }) = bound(bindings, name) {
            let is_same = |(&one, &other)| self.source.is_same(one, other);
            if earlier.len() == parts.len() && earlier.iter().zip(parts).all(is_same) {
                then(bindings);
            }
            return;
        }
        bindings.push(Binding { name, parts: parts.into(), is_nest });
        then(bindings);
        bindings.pop();
    }
}
