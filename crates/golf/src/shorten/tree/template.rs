//! Fills in the holes of a replacement.

use std::cell::Cell;
use std::ops::Range;

use super::outline::{Outline, Phrase, Place, Role, join};
use super::pattern::{Binding, Bindings, Hole, Matcher, Snippet, bound};
use super::shape::{Shape, TIGHTEST};
use crate::shorten::edit::Splice;

pub struct Filler<'a> {
    pub source: &'a Outline,
    pub shape: &'a Shape,
    /// Holes that stand for text of their own, such as a new name.
    pub phrases: Vec<(&'a str, Phrase)>,
    /// What to change in the code that is copied from the source.
    pub swaps: &'a [(Snippet, Snippet)],
    /// What to change in the code that a swap of statements copies.
    pub inner: &'a [(Snippet, Snippet)],
    pub has_swapped: Cell<bool>,
    /// Whether only the first expression that a swap matches is changed.
    pub is_once: bool,
}

impl<'a> Filler<'a> {
    /// `None` if it has a hole that nothing is bound to.
    pub fn fill(&self, template: &Snippet, bindings: &Bindings<'a>) -> Option<Phrase> {
        let mut filling = Filling { filler: self, template, bindings };
        match template.top[..] {
            [part] if template.is_expression => filling.part(part),
            _ => filling.part(template.outline.root),
        }
    }

    /// The same, but it copies code as it is.
    pub fn without_swaps(&self) -> Self {
        Self { swaps: &[], phrases: self.phrases.clone(), has_swapped: Cell::new(false), ..*self }
    }

    /// What a swap puts in place of a part, if one matches it.
    fn swapped(&self, part: usize, bindings: &Bindings<'a>) -> Option<Phrase> {
        let it = &self.source.parts[part];
        // What is assigned to can get another name, but cannot become a value.
        if it.role != Role::Value || it.is_target && !it.children.is_empty() {
            return None;
        }
        if self.is_once && self.has_swapped.get() {
            return None;
        }
        let (mut found, mut bindings) = (None, bindings.clone());
        for (pattern, template) in self.swaps.iter().filter(|it| it.0.is_expression) {
            let matcher = Matcher { pattern, source: self.source, shape: self.shape };
            matcher.at(&[part], &mut bindings, &mut |it| {
                found = found.take().or_else(|| self.without_swaps().fill(template, it));
            });
        }
        let is_name = |new: &Phrase| new.text.iter().all(u8::is_ascii_alphabetic);
        found.filter(|new| !it.is_target || is_name(new)).inspect(|_| self.has_swapped.set(true))
    }

    /// What a swap puts in place of the first of these statements, and how many it takes.
    fn swapped_start(&self, parts: &[usize], bindings: &Bindings<'a>) -> Option<(Phrase, usize)> {
        self.swaps.iter().filter(|it| !it.0.is_expression).find_map(|(pattern, template)| {
            let is_statement = |run: &&[usize]| self.source.parts[run[0]].role == Role::Statement;
            let run = parts.get(..pattern.top.len().max(1)).filter(is_statement)?;
            let inner = Self { swaps: self.inner, inner: &[], ..self.without_swaps() };
            let (matcher, mut found) =
                (Matcher { pattern, source: self.source, shape: self.shape }, None);
            matcher.at(run, &mut bindings.clone(), &mut |it| {
                found = found.take().or_else(|| inner.fill(template, it));
            });
            found.inspect(|_| self.has_swapped.set(true)).map(|it| (it, run.len()))
        })
    }

    /// Adds the swaps within a run, except where `splices` replace its text already.
    pub fn swap_around(&self, run: &[usize], bindings: &Bindings<'a>, splices: &mut Vec<Splice>) {
        for part in self.source.within(run) {
            let own = &self.source.parts[part].outer;
            if splices.iter().all(|(range, _)| range.end <= own.start || own.end <= range.start) {
                splices
                    .extend(self.swapped(part, bindings).map(|it| self.source.put(&[part], &it)));
            }
        }
    }

    /// A part of the source, with the swaps made in it.
    fn copy(&self, part: usize, bindings: &Bindings<'a>) -> Option<Phrase> {
        if self.swaps.is_empty() {
            return Some(self.source.phrase(part));
        }
        let it = &self.source.parts[part];
        self.swapped(part, bindings).or_else(|| {
            Some(Phrase {
                text: self.copy_all(it.span.clone(), &it.children, bindings)?,
                level: it.level,
            })
        })
    }

    /// A run of the source, with what stands between its parts.
    fn copy_run(&self, run: &[usize], bindings: &Bindings<'a>) -> Option<Phrase> {
        self.copy_all(self.source.range(run), run, bindings).map(Phrase::atom)
    }

    /// A range of the source, with the swaps made in these siblings.
    fn copy_all(
        &self,
        range: Range<usize>,
        parts: &[usize],
        bindings: &Bindings<'a>,
    ) -> Option<Vec<u8>> {
        let (mut at, mut done) = (0, 0);
        splice(self.source, range, parts, |part| {
            at += 1;
            if at <= done {
                return Some(Phrase::atom(""));
            }
            let Some((phrase, count)) = self.swapped_start(&parts[at - 1..], bindings) else {
                return self.copy(part, bindings);
            };
            done = at - 1 + count;
            Some(phrase)
        })
    }

    /// The heads of a nest of statements, as the clauses of a comprehension.
    fn clauses(&self, nest: &[usize], bindings: &Bindings<'a>) -> Option<Phrase> {
        let mut text = Vec::new();
        for &statement in nest {
            let (_, head) = self.source.parts[statement].children.split_last()?;
            for &part in head {
                let is_last = Some(&part) == head.last();
                let loosest = if is_last { self.shape.operand(&self.shape.clause, 1)? } else { 0 };
                self.copy(part, bindings)?
                    .write(Place { loosest, is_only_argument: false }, &mut text);
            }
        }
        Some(Phrase::atom(text))
    }
}

struct Filling<'f, 'a> {
    filler: &'f Filler<'a>,
    template: &'f Snippet,
    bindings: &'f Bindings<'a>,
}

impl Filling<'_, '_> {
    fn part(&mut self, part: usize) -> Option<Phrase> {
        let Self { filler, template, bindings } = *self;
        let Some(hole @ (Hole::One(name) | Hole::Run(name) | Hole::Nest(name))) =
            &template.holes[part]
        else {
            return rebuild(&template.outline, part, |child| self.part(child));
        };
        if let Some((_, phrase)) = filler.phrases.iter().rev().find(|(known, _)| known == name) {
            return Some(phrase.clone());
        }
        match (hole, bound(bindings, name)?) {
            (_, Binding { parts, is_nest: true, .. }) => filler.clauses(parts, bindings),
            // What a template binds is a name, whatever the swaps make of its uses.
            (Hole::One(_), Binding { parts, .. }) if template.outline.parts[part].is_target => {
                Some(filler.source.phrase(*parts.first()?))
            }
            (Hole::One(_), Binding { parts, .. }) => filler.copy(*parts.first()?, bindings),
            (_, Binding { parts, .. }) => filler.copy_run(parts, bindings),
        }
    }
}

/// A part with other text for each of its children.
pub fn rebuild(
    outline: &Outline,
    part: usize,
    child: impl FnMut(usize) -> Option<Phrase>,
) -> Option<Phrase> {
    let it = &outline.parts[part];
    Some(Phrase { text: splice(outline, it.span.clone(), &it.children, child)?, level: it.level })
}

pub fn splice(
    outline: &Outline,
    range: Range<usize>,
    children: &[usize],
    mut new: impl FnMut(usize) -> Option<Phrase>,
) -> Option<Vec<u8>> {
    let (mut text, mut done) = (Vec::new(), range.start);
    for &child in children {
        let (part, phrase) = (&outline.parts[child], new(child)?);
        join(&mut text, &outline.text[done.min(part.outer.start)..part.outer.start]);
        done = part.outer.end;
        if phrase.text == outline.text(child) {
            join(&mut text, &outline.text[part.outer.clone()]);
        } else if !phrase.text.is_empty() || phrase.level != TIGHTEST {
            phrase.write(part.place, &mut text);
        } else if outline.text.get(done) == Some(&b',') {
            // An empty run takes a comma with it.
            done += 1;
        } else {
            text.pop_if(|last| *last == b',');
        }
    }
    join(&mut text, &outline.text[done.min(range.end)..range.end]);
    Some(text)
}
