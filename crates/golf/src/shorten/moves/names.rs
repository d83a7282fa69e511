//! Moves that make names: shorter ones for those there are, and new ones for what is repeated.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::blind::put;
use crate::shorten::edit::{Edit, Splice};
use crate::shorten::idioms::{Idioms, Template};
use crate::shorten::syntax::{Code, INDENT, Kind, is_word_byte};

/// The most tokens that an alias stands for. A bracket with all that it holds counts as one.
const LONGEST_ALIASED: usize = 7;

/// Gives a long name one letter: as a variable, as an attribute too, or in strings as well.
pub fn rename(code: &Code) -> Vec<Edit> {
    let all = || 0..code.tokens.len();
    let names: BTreeSet<&[u8]> =
        all().filter(|&at| code.is_variable(at)).map(|at| code.word(at)).collect();
    let free = code.free_names();
    let mut edits = vec![rename_bound(code, &names, &free)];
    for name in names.into_iter().filter(|name| name.len() > 1) {
        let initials = [name[0], name[0].to_ascii_uppercase()];
        let Some(&letter) = initials.iter().find(|it| free.contains(it)).or(free.first()) else {
            break;
        };
        let token = |at: usize| (code.tokens[at].span.clone(), vec![letter]);
        let is_word = |at: usize| code.text.get(at).is_some_and(|&byte| is_word_byte(byte));
        let anywhere = memchr::memmem::find_iter(&code.text, name)
            .filter(|&at| !is_word(at.wrapping_sub(1)) && !is_word(at + name.len()));
        edits.extend([
            Edit::new(code.uses(name).map(token)),
            Edit::new(all().filter(|&at| code.word(at) == name).map(token)),
            Edit::new(anywhere.map(|at| (at..at + name.len(), vec![letter]))),
        ]);
    }
    edits
}

/// Renames in one step all that are plainly the source's own: those that are assigned to,
/// or that are never called. Most of the others belong to the language.
fn rename_bound(code: &Code, names: &BTreeSet<&[u8]>, free: &[u8]) -> Edit {
    let is_own = |name: &&&[u8]| {
        let next = || code.uses(name).map(|at| code.word(at + 1));
        let is_assigned = code.uses(name).any(|at| {
            code.word(at + 1) == b"=" && !matches!(code.word(at.wrapping_sub(1)), b"(" | b",")
        });
        let is_data = next().count() > 1 && next().all(|word| !matches!(word, b"(" | b"."));
        name.len() > 1 && (is_assigned || is_data)
    };
    let renamed = names.iter().filter(is_own).zip(free).flat_map(|(name, &letter)| {
        code.uses(name).map(move |at| (code.tokens[at].span.clone(), vec![letter]))
    });
    Edit::new(renamed)
}

/// The texts that give `name` a `value`.
pub fn binding(template: Option<&Template>, name: &[u8], value: &[u8]) -> Vec<Vec<u8>> {
    let group = |group: &str| if group == "name" { name } else { value };
    template.map(|template| template.fill(group)).unwrap_or_default()
}

/// Names what is written several times: at the top, before its first use, or in its first use.
pub fn alias(code: &Code, idioms: &Idioms) -> Vec<Edit> {
    let Some(&letter) = code.free_names().first() else { return Vec::new() };
    let mut edits = Vec::new();
    for (value, runs) in repeats(code) {
        let uses = |from: usize| runs[from..].iter().map(|run| put(code, run.clone(), &[letter]));
        let statement = code.statement_start(runs[0].start);
        let outermost = code.runs(0).take_while(|&end| end <= statement).last().unwrap_or(0);
        for text in binding(idioms.alias.as_ref(), &[letter], value) {
            for place in BTreeSet::from([0, code.statement_start(outermost), statement]) {
                let start = code.tokens[place].span.start;
                let definition: Splice = (start..start, text.clone());
                edits.push(Edit::new(uses(0).chain([definition])));
            }
        }
        for text in binding(idioms.alias_in_place.as_ref(), &[letter], value) {
            for text in [[b"(", &text[..], b")"].concat(), text] {
                edits.push(Edit::new(uses(1).chain([put(code, runs[0].clone(), &text)])));
            }
        }
    }
    edits
}

/// The runs of tokens that look like values and occur often enough to pay for a name.
fn repeats(code: &Code) -> BTreeMap<&[u8], Vec<Range<usize>>> {
    let kind = |at: usize| code.tokens[at].kind;
    let ends_value = |at| !matches!(kind(at), Kind::Operator | Kind::Keyword | Kind::Open);
    let mut found = BTreeMap::<_, Vec<Range<usize>>>::new();
    for start in 0..code.tokens.len() {
        let follows_value = start > 0 && (ends_value(start - 1) || code.word(start - 1) == b".");
        let follows_block = start > 0 && code.statement_start(start) == start;
        if (follows_value && !follows_block)
            || matches!(kind(start), Kind::Operator | Kind::Keyword)
        {
            continue;
        }
        for end in code.runs(start).take(LONGEST_ALIASED) {
            let text = &code.text[code.span(start..end)];
            if matches!(code.word(end - 1), b";" | b"=") || text.contains(&INDENT) {
                break;
            }
            if ends_value(end - 1) {
                found.entry(text).or_default().push(start..end);
            }
        }
    }
    found.retain(|text, runs| (runs.len() - 1) * text.len() >= runs.len() + 2);
    found
}
