//! The expressions for a hole, in the two orders in which they are tried. `alone` are those that may
//! fill it but are no operands, such as a list.

use std::ops::ControlFlow::{Break, Continue};

use anyhow::Result;
use caddie_find::{Place, Scale};
use caddie_lang::syntax::is_word_byte;
use itertools::Itertools;

use super::parts::Part;

/// The listing by length ends with the first length that has this many.
const ENOUGH: usize = 30_000;
/// Either listing ends when it has so many, or has worked out so many.
const MOST_LISTED: usize = 300_000;
const EFFORT: usize = 1_500_000;

/// An expression with a value beyond this is seldom wanted, and often makes a run slow.
const LARGE: i64 = 999;
const LARGE_BITS: usize = 3;

/// For each name that an expression leaves unused.
const UNUSED_BITS: usize = 3;

/// Those of each length from 1.
pub fn by_length(place: &Place, alone: &[Part]) -> Result<Vec<Vec<String>>> {
    let (mut levels, mut count) = (Vec::<Vec<String>>::new(), 0);
    let longest = place.list(Scale::Bytes, EFFORT, &mut |listed| {
        if count == MOST_LISTED || listed.weight > levels.len() && count >= ENOUGH {
            return Break(());
        }
        levels.resize(listed.weight, Vec::new());
        levels[listed.weight - 1].push(listed.text());
        count += 1;
        Continue(())
    })?;
    levels.truncate(longest);
    for Part { text, .. } in alone {
        levels.get_mut(text.len() - 1).into_iter().for_each(|level| level.push(text.clone()));
    }
    Ok(levels)
}

/// The likeliest first. The rest of the source does not use the `unused` names.
pub fn by_likelihood(place: &Place, alone: &[Part], unused: &[String]) -> Result<Vec<Part>> {
    let mut likely = Vec::new();
    place.list(Scale::Bits, EFFORT, &mut |listed| {
        let is_large = listed.values.iter().any(|value| value.abs() > LARGE);
        let bits = listed.weight + if is_large { LARGE_BITS } else { 0 };
        likely.push(Part { text: listed.text(), bits });
        if likely.len() < MOST_LISTED { Continue(()) } else { Break(()) }
    })?;
    likely.extend(alone.iter().cloned());
    for Part { text, bits } in &mut likely {
        let words = || text.as_bytes().split(|&byte| !is_word_byte(byte) && byte != b'$');
        let left = unused.iter().filter(|name| !words().contains(name.as_bytes()));
        *bits += UNUSED_BITS * left.count();
    }
    likely.sort_by_key(|part| (part.bits, part.text.len()));
    Ok(likely)
}
