//! Moves that cut a syntax tree down. Unlike a run of tokens, what they leave is well formed.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng as Random;

use crate::shorten::edit::Edit;
use crate::shorten::tree::{Outline, Part, Phrase, Role};

/// How many levels down the expression may be that takes its ancestor's place.
const DEEPEST_HOIST: usize = 3;
/// How many of the nearest variables are tried in place of an expression.
const NEAREST: usize = 7;
const SAMPLE: usize = 96;

/// Drops statements, clauses and items, and puts parts in place of what holds them.
pub fn prune(source: &Outline) -> Vec<Edit> {
    let nothing = Phrase::atom("");
    let mut edits = Vec::new();
    for (index, part) in source.parts.iter().enumerate() {
        let (children, of) = (&part.children, |child: usize| &source.parts[child]);
        if part.role == Role::Block {
            let runs = (1..children.len().min(4)).flat_map(|count| children.windows(count));
            edits.extend(runs.map(|run| Edit::new([source.put(run, &nothing)])));
        }
        if part.is_optional {
            edits.push(Edit::new([source.put(&[index], &nothing)]));
        }
        for pair in children.windows(2) {
            let (left, right) = (&of(pair[0]).outer, &of(pair[1]).outer);
            if source.text.get(left.end..right.start) == Some(b",") {
                let cuts = [left.start..right.start, left.end..right.end];
                edits.extend(cuts.map(|cut| Edit::replace(cut, "")));
            }
        }
        if part.role == Role::Statement || part.role == Role::Value && !part.is_target {
            let role = if part.role == Role::Value { Role::Value } else { Role::Block };
            let mut level = children.clone();
            for _ in 0..if role == Role::Value { DEEPEST_HOIST } else { 2 } {
                let heirs = level.iter().filter(|&&it| of(it).role == role && !of(it).is_target);
                edits
                    .extend(heirs.map(|&it| Edit::new([source.put(&[index], &source.phrase(it))])));
                level = level.iter().flat_map(|&it| of(it).children.clone()).collect();
            }
        }
    }
    edits
}

fn values(source: &Outline) -> impl Iterator<Item = usize> {
    let is_value =
        |&it: &usize| source.parts[it].role == Role::Value && !source.parts[it].is_target;
    (0..source.parts.len()).filter(is_value)
}

/// Puts a variable that is bound nearby, or a small number, in place of a small expression.
pub fn simplify(source: &Outline) -> Vec<Edit> {
    let targets =
        source.parts.iter().enumerate().filter(|(_, it)| it.is_target && it.variable.is_some());
    let targets: Vec<_> = targets.map(|(index, it)| (it.span.start, source.text(index))).collect();
    let mut edits = Vec::new();
    for value in values(source).filter(|&it| (2..48).contains(&source.parts[it].outer.len())) {
        let mut distances = BTreeMap::new();
        for &(place, name) in &targets {
            let distance = distances.entry(name).or_insert(usize::MAX);
            *distance = place.abs_diff(source.parts[value].span.start).min(*distance);
        }
        let mut names: Vec<_> = distances.into_iter().collect();
        names.sort_by_key(|it| it.1);
        // The first to be bound is the program's input, more often than not.
        let names =
            names.iter().take(NEAREST).map(|it| it.0).chain(targets.iter().take(2).map(|it| it.1));
        let texts = names.chain([&b"0"[..], b"1", b"9"]);
        edits.extend(texts.map(|text| Edit::new([source.put(&[value], &Phrase::atom(text))])));
    }
    edits
}

/// Puts one expression in place of another, here or wherever that one is written.
pub fn graft(source: &Outline, random: &mut Random) -> Vec<Edit> {
    let values: Vec<usize> = values(source).filter(|&it| source.text(it).len() < 40).collect();
    let one = |_| {
        let mut pair = [*values.choose(random)?, *values.choose(random)?];
        pair.sort_by_key(|&it| source.text(it).len());
        let ([new, old], is_everywhere) = (pair, random.random_bool(0.3));
        let places =
            values.iter().filter(|&&it| it == old || is_everywhere && source.is_same(it, old));
        Some(Edit::new(places.map(|&it| source.put(&[it], &source.phrase(new)))))
    };
    (0..SAMPLE).filter_map(one).collect()
}

/// Gives every variable with a long name a letter, in one step.
pub fn rename(source: &Outline) -> Edit {
    let letter = |(index, part): (usize, &Part)| {
        Some(source.put(&[index], &Phrase::atom([source.letters[part.variable?]?])))
    };
    Edit::new(source.parts.iter().enumerate().filter_map(letter))
}
