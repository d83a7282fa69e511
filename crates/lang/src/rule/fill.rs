//! Fills in the holes of a replacement.

use std::cell::Cell;

use regex::bytes::{Captures, regex};

use super::Rewrite;
use super::pattern::{Binding, Bindings, Hole, Matcher, Snippet, bound};
use crate::program::{Phrase, Place, Program, Role};
use crate::syntax::Kind;

#[derive(Clone)]
pub struct Filler<'a> {
    pub program: &'a Program,
    /// Holes that stand for code of their own, such as a new name.
    pub phrases: Vec<(&'a str, Phrase)>,
    /// What to change in the code that is copied from the program.
    pub swaps: &'a [Rewrite],
    /// What to change in the code that a swap of statements copies.
    pub inner: &'a [Rewrite],
    pub has_swapped: Cell<bool>,
    /// Whether only the first match of a swap is changed.
    pub is_once: bool,
}

type Changes<'n> = Vec<(&'n [usize], Phrase)>;

impl<'a> Filler<'a> {
    /// `None` if it has a hole that nothing is bound to.
    pub fn fill(&self, template: &Snippet, bindings: &Bindings<'a>) -> Option<Phrase> {
        let mut changes = Vec::new();
        self.fill_holes(template, &template.top, bindings, &mut changes)?;
        Some(template.program.rewritten(&template.top, changes))
    }

    fn fill_holes<'t>(
        &self,
        template: &'t Snippet,
        siblings: &'t [usize],
        bindings: &Bindings<'a>,
        changes: &mut Changes<'t>,
    ) -> Option<()> {
        for run in siblings.chunks(1) {
            let node = &template.program.nodes[run[0]];
            let first = template.program.tokens.get(node.span.start);
            match &template.holes[run[0]] {
                Some(Hole::One(name) | Hole::Run(name) | Hole::Nest(name)) => {
                    // What a template binds is a name, whatever the swaps make of its uses.
                    let is_bound = node.is_target && !template.is_run(run[0]);
                    let plain = is_bound.then(|| self.with_swaps(&[]));
                    changes.push((run, plain.as_ref().unwrap_or(self).hole(name, bindings)?));
                }
                None if node.span.len() == 1 && first?.kind == Kind::String => {
                    let mut token = first?.clone();
                    token.text = self.fill_string(&token.text, bindings).into();
                    changes.push((run, Phrase::atom([token])));
                }
                None => self.fill_holes(template, &node.children, bindings, changes)?,
            }
        }
        Some(())
    }

    fn hole(&self, name: &str, bindings: &Bindings<'a>) -> Option<Phrase> {
        if let Some((_, phrase)) = self.phrases.iter().find(|(known, _)| *known == name) {
            return Some(phrase.clone());
        }
        match bound(bindings, name)? {
            Binding { nodes, is_nest: true, .. } => self.clauses(nodes, bindings),
            Binding { nodes, .. } => Some(self.copy(nodes, bindings)),
        }
    }

    /// A hole in a string gives its code as text.
    fn fill_string(&self, string: &[u8], bindings: &Bindings<'a>) -> Vec<u8> {
        let code = |found: &Captures| {
            let phrase = self.hole(&String::from_utf8_lossy(&found[1]), bindings);
            phrase.map(|phrase| self.program.syntax.print(&phrase.tokens)).unwrap_or_default()
        };
        regex!(r"(?-u)\$?(?:one|run)__(\w+)").replace_all(string, code).into()
    }

    fn with_swaps(&self, swaps: &'a [Rewrite]) -> Self {
        Self { swaps, inner: &[], is_once: false, ..self.clone() }
    }

    /// Some siblings of the program, with the swaps made in them.
    fn copy(&self, run: &[usize], bindings: &Bindings<'a>) -> Phrase {
        let mut changes = Vec::new();
        if !self.swaps.is_empty() {
            self.swap_within(run, &mut bindings.clone(), &mut changes);
        }
        self.program.rewritten(run, changes)
    }

    fn swap_within<'n>(
        &self,
        mut rest: &'n [usize],
        bindings: &mut Bindings<'a>,
        changes: &mut Changes<'n>,
    ) where
        'a: 'n,
    {
        while !(rest.is_empty() || self.is_once && self.has_swapped.get()) {
            let Some((count, phrase)) = self.swapped(rest, bindings) else {
                self.swap_within(&self.program.nodes[rest[0]].children, bindings, changes);
                rest = &rest[1..];
                continue;
            };
            self.has_swapped.set(true);
            changes.push((&rest[..count], phrase));
            rest = &rest[count..];
        }
    }

    /// How many of these siblings the first swap that matches takes, and what it puts there.
    fn swapped(&self, siblings: &[usize], bindings: &mut Bindings<'a>) -> Option<(usize, Phrase)> {
        let first = &self.program.nodes[siblings[0]];
        self.swaps.iter().find_map(|Rewrite { pattern, replacements }| {
            let (role, inner) = match pattern.is_expression {
                true => (Role::Value, &[][..]),
                false => (Role::Statement, self.inner),
            };
            let run = siblings.get(..pattern.top.len().max(1)).filter(|_| first.role == role)?;
            let mut found = None;
            Matcher { pattern, program: self.program }.at(run, bindings, &mut |bindings| {
                found = found
                    .take()
                    .or_else(|| self.with_swaps(inner).fill(&replacements[0], bindings));
            });
            // A name that is assigned to can become another name, but no other value.
            let is_renaming = |new: &Phrase| {
                first.children.is_empty() && new.tokens.iter().all(|new| new.kind == Kind::Name)
            };
            found.filter(|new| !first.is_target || is_renaming(new)).map(|new| (run.len(), new))
        })
    }

    /// The heads of a nest of statements, as the clauses of a comprehension.
    fn clauses(&self, nest: &[usize], bindings: &Bindings<'a>) -> Option<Phrase> {
        let kinds = self.program.syntax.kinds()?;
        let mut tokens = Vec::new();
        for &statement in nest {
            let (_, head) = self.program.nodes[statement].children.split_last()?;
            for node in head {
                let is_last = Some(node) == head.last();
                let loosest = if is_last { kinds.operand(&kinds.clause, 1)? } else { 0 };
                tokens.extend(self.copy(&[*node], bindings).at(Place::taking(loosest)));
            }
        }
        Some(Phrase::atom(tokens))
    }
}
