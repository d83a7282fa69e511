//! One rewrite: where it matches, and the edits that it offers there.

use std::cell::Cell;
use std::collections::BTreeMap;

use anyhow::Result;
use caddie_lang::syntax::Grammar;
use regex::bytes::Regex;
use serde::Deserialize;

use super::outline::{Outline, Phrase, Place, Role};
use super::pattern::{Binding, Bindings, Matcher, Snippet, bound};
use super::shape::{Shape, Words};
use super::template::Filler;
use super::twins::Twins;
use crate::shorten::edit::{Edit, Splice};

const MOST_MATCHES: usize = 80;
/// The most statements that a pattern with runs in it is tried on.
const LONGEST_RUN: usize = 40;
const NEW_NAMES: [&str; 3] = ["new", "new2", "new3"];

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// It saves bytes, at once or after a step or two.
    #[default]
    Saving,
    /// It undoes golf that hides the program's structure from the other rules.
    Opening,
    /// It costs many bytes, and may make much of the program needless.
    Venture,
}

/// A rule as it is written. `docs/rewrites.md` describes the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Written {
    find: Vec<String>,
    put: Vec<Put<String>>,
    #[serde(default)]
    is: BTreeMap<String, String>,
    #[serde(default)]
    swap: Vec<(String, String)>,
    #[serde(default)]
    inner: Vec<(String, String)>,
    #[serde(default)]
    once: bool,
    each: Option<Words>,
    twins: Option<Words>,
    merge: Option<String>,
    #[serde(default)]
    purpose: Purpose,
    #[cfg_attr(not(test), expect(dead_code, reason = "only a test runs the examples"))]
    pub example: (String, String),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Put<T> {
    Whole(T),
    /// New code for some of the holes; the rest of the match stays.
    Holes(BTreeMap<String, T>),
}

pub struct Rule {
    pub written: Written,
    pub purpose: Purpose,
    patterns: Vec<Snippet>,
    puts: Vec<Put<Snippet>>,
    conditions: Vec<(String, Regex)>,
    swaps: Vec<(Snippet, Snippet)>,
    inner: Vec<(Snippet, Snippet)>,
    merge: Option<Snippet>,
}

/// What a rule is applied to.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub source: &'a Outline,
    pub shape: &'a Shape,
    /// One-letter names that are not in use.
    pub free: &'a [u8],
}

struct Match<'a> {
    run: Vec<usize>,
    bindings: Bindings<'a>,
}

impl Rule {
    pub fn new(written: Written, grammar: &Grammar, shape: &Shape) -> Result<Self> {
        let read = |code: &String| Snippet::new(code, grammar, shape);
        let put = |put: &Put<String>| -> Result<_> {
            Ok(match put {
                Put::Whole(code) => Put::Whole(read(code)?),
                Put::Holes(holes) => Put::Holes(
                    holes
                        .iter()
                        .map(|(name, code)| Ok((name.clone(), read(code)?)))
                        .collect::<Result<_>>()?,
                ),
            })
        };
        let swap = |(old, new): &(String, String)| Ok((read(old)?, read(new)?));
        let condition = |(name, pattern): (&String, _)| {
            Ok((name.clone(), Regex::new(&format!("(?-u)^(?:{pattern})$"))?))
        };
        Ok(Self {
            purpose: written.purpose,
            patterns: written.find.iter().map(read).collect::<Result<_>>()?,
            puts: written.put.iter().map(put).collect::<Result<_>>()?,
            conditions: written.is.iter().map(condition).collect::<Result<_>>()?,
            swaps: written.swap.iter().map(swap).collect::<Result<_>>()?,
            inner: written.inner.iter().map(swap).collect::<Result<_>>()?,
            merge: written.merge.as_ref().map(read).transpose()?,
            written,
        })
    }

    /// Each replacement at each match, and at all the matches at once.
    pub fn edits(&self, subject: Subject) -> Vec<Edit> {
        let (matches, mut edits) = (self.matches(subject), Vec::new());
        let each: Vec<_> = self.written.each.as_ref().map_or(vec![""], |it| it.iter().collect());
        for (put, each) in self.puts.iter().flat_map(|put| each.iter().map(move |each| (put, each)))
        {
            let all = Vec::from_iter(
                matches.iter().filter_map(|it| self.splices(subject, it, put, each)),
            );
            if all.len() > 1 && self.patterns[0].is_expression {
                edits.push(Edit::new(all.concat()).trimmed(&subject.source.text));
            }
            edits.extend(all.into_iter().map(|it| Edit::new(it).trimmed(&subject.source.text)));
        }
        edits
    }

    fn matches<'a>(&'a self, Subject { source, shape, .. }: Subject<'a>) -> Vec<Match<'a>> {
        let mut matches = Vec::new();
        for pattern in &self.patterns {
            let matcher = Matcher { pattern, source, shape };
            let mut try_run = |run: &[usize]| {
                matcher.at(run, &mut Vec::new(), &mut |bindings| {
                    if matches.len() < MOST_MATCHES && self.holds(source, bindings) {
                        let all = self.with_first_swap(&matcher, run, bindings).into_iter();
                        matches.extend(all.map(|bindings| Match { run: run.into(), bindings }));
                    }
                });
            };
            let fixed = pattern.top.iter().filter(|&&it| !pattern.is_run(it)).count();
            // A run at the end of a pattern takes the rest of its block, unless it is a twin.
            let takes_rest = self.written.twins.is_none()
                && pattern.top.last().is_some_and(|&it| pattern.is_run(it));
            for (index, part) in source.parts.iter().enumerate() {
                if pattern.is_expression && part.role == Role::Value && !part.is_target {
                    try_run(&[index]);
                }
                if !pattern.is_expression && part.is_body {
                    try_run(&[index]);
                }
                if pattern.is_expression || part.role != Role::Block {
                    continue;
                }
                for rest in (0..part.children.len()).map(|start| &part.children[start..]) {
                    let counts = match () {
                        () if takes_rest => rest.len()..=rest.len(),
                        () if fixed == pattern.top.len() => fixed..=fixed.min(rest.len()),
                        () => {
                            fixed.max(1)..=rest.len().min(if fixed == 0 { 6 } else { LONGEST_RUN })
                        }
                    };
                    counts.for_each(|count| try_run(&rest[..count]));
                }
            }
        }
        matches
    }

    fn holds(&self, source: &Outline, bindings: &Bindings) -> bool {
        let holds = |(name, pattern): &(String, Regex)| {
            bound(bindings, name).is_none_or(|it| match it.parts[..] {
                [only] => pattern.is_match(source.text(only)),
                _ => pattern.is_match(&source.text[source.range(&it.parts)]),
            })
        };
        self.conditions.iter().all(holds)
            && (self.written.twins.is_none() || self.twins(source, bindings).is_some())
    }

    fn twins<'a>(&self, source: &'a Outline, bindings: &'a Bindings) -> Option<Twins<'a>> {
        let names = self.written.twins.as_ref()?.iter();
        Twins::new(
            source,
            &Vec::from_iter(names.filter_map(|name| Some(&bound(bindings, name)?.parts[..]))),
        )
    }

    /// The first swap may have upper-case holes of its own. Each way to bind them is a match.
    fn with_first_swap<'a>(
        &'a self,
        matcher: &Matcher<'a>,
        run: &[usize],
        bindings: &mut Bindings<'a>,
    ) -> Vec<Bindings<'a>> {
        let is_shared = |name: &str| name.starts_with(|it: char| it.is_ascii_uppercase());
        let is_new = |name: &str| is_shared(name) && bound(bindings, name).is_none();
        let Some((pattern, _)) = self.swaps.first().filter(|it| it.0.names().any(is_new)) else {
            return vec![bindings.clone()];
        };
        let (source, mut all) = (matcher.source, Vec::<Bindings>::new());
        for part in source.within(run) {
            Matcher { pattern, ..*matcher }.at(&[part], bindings, &mut |found| {
                let found: Bindings =
                    found.iter().filter(|it| is_shared(it.name)).cloned().collect();
                let text = |it: &Binding| &source.text[source.range(&it.parts)];
                let is_same = |known: &Bindings| known.iter().map(text).eq(found.iter().map(text));
                if !all.iter().any(is_same) && self.holds(source, &found) {
                    all.push(found);
                }
            });
        }
        all
    }

    fn splices(
        &self,
        subject: Subject,
        found: &Match,
        put: &Put<Snippet>,
        each: &str,
    ) -> Option<Vec<Splice>> {
        let (Subject { source, shape, free }, Match { run, bindings }) = (subject, found);
        let new =
            NEW_NAMES.into_iter().zip(free).map(|(name, &letter)| (name, Phrase::atom([letter])));
        let phrases = new.chain([("each", Phrase::atom(each))]).collect();
        let mut filler = Filler {
            source,
            shape,
            phrases,
            swaps: &self.swaps,
            inner: &self.inner,
            is_once: self.written.once,
            has_swapped: Cell::new(false),
        };
        if let Some(twins) = self.twins(source, bindings) {
            let phrases = self.merged(&twins, &filler, bindings, free)?;
            filler.phrases.extend(phrases);
        }
        let splices = match put {
            Put::Whole(template) => vec![source.put(run, &filler.fill(template, bindings)?)],
            Put::Holes(templates) => {
                let mut splices = Vec::new();
                for (name, template) in templates {
                    let plain = filler.without_swaps();
                    splices.push(
                        source.put(&bound(bindings, name)?.parts, &plain.fill(template, bindings)?),
                    );
                }
                filler.swap_around(run, bindings, &mut splices);
                splices
            }
        };
        (self.swaps.is_empty() || filler.has_swapped.get()).then_some(splices)
    }

    /// `$shared`, and without `merge` also the `$names` in it and the `$values` that they take.
    fn merged<'a>(
        &'a self,
        twins: &Twins,
        filler: &Filler<'a>,
        bindings: &Bindings<'a>,
        free: &[u8],
    ) -> Option<Vec<(&'a str, Phrase)>> {
        let differences = &twins.differences;
        if let Some(merge) = &self.merge {
            let fill = |parts: &Vec<usize>| {
                let names = self
                    .written
                    .twins
                    .as_ref()?
                    .iter()
                    .filter(|name| bound(bindings, name).is_some());
                let own = names.zip(parts).map(|(name, &part)| Binding {
                    name,
                    parts: vec![part],
                    is_nest: false,
                });
                filler.fill(merge, &bindings.iter().cloned().chain(own).collect())
            };
            return Some(vec![(
                "shared",
                twins.shared(&differences.iter().map(fill).collect::<Option<Vec<_>>>()?)?,
            )]);
        }
        let place = Place { loosest: filler.shape.operand("default", 0)?, is_only_argument: false };
        let tuple = |items: Vec<Phrase>| {
            let mut text = Vec::new();
            for item in &items {
                text.extend((!text.is_empty()).then_some(b','));
                item.write(place, &mut text);
            }
            if items.len() == 1 { Phrase::atom(text) } else { Phrase { text, level: 1 } }
        };
        let names =
            Vec::from_iter(free.get(..differences.len())?.iter().map(|&it| Phrase::atom([it])));
        let of_twin = |twin: usize| {
            tuple(differences.iter().map(|it| filler.source.phrase(it[twin])).collect())
        };
        let values = tuple((0..differences.first()?.len()).map(of_twin).collect());
        Some(vec![("shared", twins.shared(&names)?), ("names", tuple(names)), ("values", values)])
    }
}
