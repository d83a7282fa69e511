//! Reads a list or a string as any usual language prints it.
//!
//! `[1, 'a']`, `(1 "a")`, `{1;a}` and `⟨ 1 | `a` ⟩` are all one list. Every scalar comes out as a
//! string, since only the right answer can tell what type it is meant to have.

use std::iter::Peekable;
use std::str::Chars;

use serde_json::Value;

const BRACKETS: [(char, char); 4] = [('[', ']'), ('(', ')'), ('{', '}'), ('⟨', '⟩')];
const QUOTES: [char; 3] = ['"', '\'', '`'];
const SEPARATORS: [char; 3] = [',', ';', '|'];
const DEEPEST: usize = 100;

/// The one list or quoted string that is the whole of `text`.
pub fn parse(text: &str) -> Option<Value> {
    let mut rest = text.trim().chars().peekable();
    let is_marked = |c: &char| QUOTES.contains(c) || BRACKETS.iter().any(|it| it.0 == *c);
    rest.peek().filter(|first| is_marked(first))?;
    value(&mut rest, 0).filter(|_| rest.next().is_none())
}

fn value(rest: &mut Peekable<Chars>, depth: usize) -> Option<Value> {
    let first = rest.next().filter(|_| depth < DEEPEST)?;
    if let Some(&(_, close)) = BRACKETS.iter().find(|it| it.0 == first) {
        return list(rest, close, depth);
    }
    if QUOTES.contains(&first) {
        return string(rest, first).map(Value::String);
    }
    let is_in_word = |c: &char| {
        !(c.is_whitespace()
            || SEPARATORS.contains(c)
            || BRACKETS.iter().any(|it| [it.0, it.1].contains(c)))
    };
    let others = std::iter::from_fn(|| rest.next_if(is_in_word));
    is_in_word(&first).then(|| String::from_iter([first].into_iter().chain(others)).into())
}

/// The items up to `close`, or a map if each has a quoted key.
fn list(rest: &mut Peekable<Chars>, close: char, depth: usize) -> Option<Value> {
    let (mut items, mut map) = (Vec::new(), serde_json::Map::new());
    let skip_space =
        |rest: &mut Peekable<Chars>| while rest.next_if(|c| c.is_whitespace()).is_some() {};
    loop {
        skip_space(rest);
        if rest.next_if_eq(&close).is_some() {
            return match (items.is_empty(), map.is_empty()) {
                (_, true) => Some(items.into()),
                (is_only_map, false) => is_only_map.then(|| map.into()),
            };
        }
        let item = value(rest, depth + 1)?;
        skip_space(rest);
        if close == '}' && rest.next_if(|c| [':', '='].contains(c)).is_some() {
            rest.next_if_eq(&'>');
            skip_space(rest);
            map.insert(item.as_str()?.into(), value(rest, depth + 1)?);
            skip_space(rest);
        } else {
            items.push(item);
        }
        rest.next_if(|c| SEPARATORS.contains(c));
    }
}

fn string(rest: &mut Peekable<Chars>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push(match rest.next()? {
            c if c == quote => return Some(text),
            '\\' => match rest.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'x' => hexadecimal(rest, 2)?,
                'u' => hexadecimal(rest, 4)?,
                other => other,
            },
            other => other,
        });
    }
}

fn hexadecimal(rest: &mut Peekable<Chars>, digits: usize) -> Option<char> {
    char::from_u32(u32::from_str_radix(&String::from_iter(rest.take(digits)), 16).ok()?)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::parse;

    #[test]
    fn a_list_is_read_in_each_usual_notation() {
        for text in [
            "[1, 'a b']",
            "(1 \"a b\")\n",
            "{1;'a\\x20b'}",
            "⟨ 1 | `a b` ⟩",
            "[\n  1,\n  'a b',\n]",
        ] {
            assert_eq!(parse(text), Some(json!(["1", "a b"])), "{text}");
        }
        assert_eq!(parse("{'k': [], \"l\"=>(2,)}"), Some(json!({"k": [], "l": ["2"]})));
    }

    #[test]
    fn what_is_not_one_whole_literal_is_refused() {
        for text in ["", "1", "[1", "[1)", "[1],[2]", "[1,,2]", "'a", &"[".repeat(10_000)] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
