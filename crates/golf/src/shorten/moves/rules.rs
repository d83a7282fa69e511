//! Moves from the rules in idiom files.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng as Random;

use crate::shorten::edit::{Edit, Splice};
use crate::shorten::idioms::{Found, Idioms, NEW_NAME};
use crate::shorten::syntax::Code;

const SAMPLE: usize = 3;

/// Each rule at each place where it matches, and at all of them at once.
pub fn all(code: &Code, idioms: &Idioms, closing: bool) -> Vec<Edit> {
    by_rule(code, idioms, closing).concat()
}

/// A few of each rule's edits that cost bytes, so that rules which match everywhere do not
/// drown the rest.
pub fn sample(code: &Code, idioms: &Idioms, random: &mut Random) -> Vec<Edit> {
    let mut rules = by_rule(code, idioms, false);
    rules.iter_mut().for_each(|edits| edits.retain(|edit| edit.growth() > 0));
    rules.iter().flat_map(|edits| edits.choose_multiple(random, SAMPLE)).cloned().collect()
}

fn by_rule(code: &Code, idioms: &Idioms, closing: bool) -> Vec<Vec<Edit>> {
    let new_name: Vec<u8> = code.free_names().into_iter().take(1).collect();
    let mut rules = Vec::new();
    for rule in idioms.rules.iter().filter(|it| it.is_closing == closing) {
        let mut edits = Vec::new();
        let mut places = rule.pattern.find(code);
        let outside_strings = places.len();
        if code.masked != code.text {
            // Golfers keep code in strings.
            let inside = rule.pattern.find_in(code, &code.text);
            let is_new = |found: &Found| places.iter().all(|known| known.range != found.range);
            places.extend(inside.into_iter().filter(is_new).collect::<Vec<_>>());
        }
        for replacement in &rule.replacements {
            let mut everywhere: Vec<Splice> = Vec::new();
            for (index, found) in places.iter().enumerate() {
                let group =
                    |name: &str| if name == NEW_NAME { &new_name[..] } else { found.text(name) };
                let edit = |text| Edit::replace(found.range.clone(), text).trimmed(&code.text);
                let own: Vec<Edit> = replacement.fill(group).into_iter().map(edit).collect();
                let first = own.first().filter(|_| index < outside_strings);
                everywhere.extend(first.into_iter().flat_map(Edit::splices).cloned());
                edits.extend(own);
            }
            edits.extend((everywhere.len() > 1).then(|| Edit::new(everywhere)));
        }
        rules.push(edits);
    }
    rules
}
