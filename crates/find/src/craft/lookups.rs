//! Indexes a literal that holds the goals: `b'@[x'[n%5]`, `[7,-2,300][n]`.

use super::endings::{Endings, Wrap};
use super::term::{Term, TermBuilder};
use crate::operation::Operation;
use crate::shape::{self, Shape, mark};
use crate::syntax::{Items, Lookup};

/// The most items in a literal.
const LONGEST: i64 = 1 << 16;

pub fn index(builder: &mut TermBuilder, endings: &Endings, keys: &[Term]) {
    let grammar = builder.problem.grammar;
    // A string is a large literal by another name.
    let is_allowed =
        |lookup: &&Lookup| lookup.items == Items::Numbers || grammar.max_literal.is_none();
    for lookup in
        grammar.syntax.lookups.iter().filter(|_| grammar.allows_lookups).filter(is_allowed)
    {
        let each = if lookup.items == Items::Numbers { 2 } else { 1 };
        let cost = |key: &Term| Some(key.text.len() + each * size(key, lookup)? as usize);
        let Some((cost, key)) =
            keys.iter().filter_map(|key| Some((cost(key)?, key))).min_by_key(|priced| priced.0)
        else {
            continue;
        };
        if cost + 3 > builder.room {
            continue;
        }
        for wrap in wraps(builder, endings) {
            let term = indexed(builder, endings, lookup, key, &wrap);
            builder.offer(term.and_then(|term| wrap.term(builder, term)));
        }
    }
}

/// How many items the key needs, if it can be an index.
fn size(key: &Term, lookup: &Lookup) -> Option<i64> {
    let (&least, &most) = (key.values.iter().min()?, key.values.iter().max()?);
    let size = most.max(-1).checked_sub(least.min(0))?.checked_add(1)?;
    (size <= LONGEST && (least >= 0 || lookup.from_end)).then_some(size)
}

/// What may follow a lookup, to bring its digits or characters to the goals.
fn wraps(builder: &TermBuilder, endings: &Endings) -> Vec<Wrap> {
    let remainder = builder.first_of([Operation::FloorRemainder, Operation::TruncatedRemainder]);
    let least = endings.targets.iter().filter_map(|target| target.single()).min().unwrap_or(0);
    let mut wraps = vec![Wrap::default()];
    wraps.extend((32..48).map(|first| Wrap::line(1, least.saturating_sub(first))));
    for ending in &endings.all {
        let reduced = remainder.map(|reduction| (reduction, ending.modulus, false));
        wraps.push(ending.wrap.clone());
        wraps.push(Wrap(reduced.into_iter().chain(ending.wrap.0.clone()).collect()));
    }
    wraps
}

fn indexed(
    builder: &TermBuilder,
    endings: &Endings,
    lookup: &Lookup,
    key: &Term,
    wrap: &Wrap,
) -> Option<Term> {
    let grammar = builder.problem.grammar;
    let alphabet: Vec<i64> = match lookup.items {
        Items::Numbers if wrap.0.is_empty() => Vec::new(),
        Items::Numbers | Items::Digits => (0..10).collect(),
        Items::Characters => {
            let printable = (b'0'..=b'~').chain(b' '..b'0');
            printable
                .filter(|&byte| !lookup.forbids.contains(char::from(byte)))
                .map(i64::from)
                .collect()
        }
    };
    let size = size(key, lookup)?;
    let place = |row: usize| key.values[row].rem_euclid(size) as usize;
    let mut items = vec![alphabet.first().copied().unwrap_or(0); size as usize];
    for (row, target) in
        endings.targets.iter().enumerate().filter(|numbered| endings.labels[numbered.0].is_some())
    {
        let works = |item: &i64| {
            wrap.value(grammar.integers, *item).is_some_and(|wrapped| target.contains(wrapped))
        };
        items[place(row)] = match alphabet.is_empty() {
            true => target.members().next()?,
            false => alphabet.iter().copied().find(works)?,
        };
    }
    let written = match lookup.items {
        Items::Numbers => {
            let literals = items.iter().map(|&item| Some(builder.literal(item)?.text));
            literals.collect::<Option<Vec<_>>>()?.join(",")
        }
        Items::Digits => items.iter().map(i64::to_string).collect(),
        Items::Characters => items.iter().map(|&item| char::from(item as u8)).collect(),
    };
    let text = lookup.text.replace("{index}", &key.text).replace("{items}", &written);
    let marks = mark::NUMBER | shape::edge_marks(&text);
    let shape = Shape { precedence: lookup.precedence, marks, uses: key.shape.uses };
    Some(Term { text, shape, values: (0..key.values.len()).map(|row| items[place(row)]).collect() })
}
