//! Values as questions post them and as languages print them. Nothing is evaluated.
//!
//! `[1, 'a']`, `(1 "a")`, `{1;a}` and `⟨ 1 | "a" ⟩` are all one list, and `[1 2; 3 4]` is a matrix.

use regex::regex;

use super::{Value, parse_number};

/// JSON readers stop at 128 levels.
const DEEPEST: usize = 100;

const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('⟨', '⟩')];

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// As written, since `007` may turn out to be a string.
    Number(String),
    /// A word such as `True` or `nil`, and its value.
    Constant(String, Value),
    /// A string without quotes, inside brackets.
    Word(String),
    Quoted(String),
    List(Vec<Literal>),
    /// `[1; 2]` is a list in some languages, and a matrix of one column in others.
    Column(Vec<Literal>),
    Map(Vec<(String, Literal)>),
}

impl Literal {
    /// The literal that is the whole of a text in a question.
    pub fn parse(text: &str) -> Option<Self> {
        Self::prefix(text).filter(|(_, rest)| rest.trim().is_empty()).map(|(literal, _)| literal)
    }

    /// The literal at the start of a text in a question, and what follows it.
    pub fn prefix(text: &str) -> Option<(Self, &str)> {
        let mut parser = Parser { rest: text.trim_start(), may_be_prose: true };
        Some((parser.literal(0, ",;:")?, parser.rest))
    }

    /// The list, map or quoted string that is the whole of what a program printed.
    pub fn printed(text: &str) -> Option<Self> {
        let mut parser = Parser { rest: text.trim(), may_be_prose: false };
        let is_marked = |literal: &Self| !matches!(literal, Self::Number(_) | Self::Constant(..));
        parser.literal(0, ",;:").filter(|literal| is_marked(literal) && parser.rest.is_empty())
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Column(_))
    }

    /// Whether it is, or holds, a number such as `007`.
    pub fn has_leading_zero(&self) -> bool {
        match self {
            Self::Number(digits) => regex!("^0[0-9]+$").is_match(digits),
            Self::List(items) | Self::Column(items) => items.iter().any(Self::has_leading_zero),
            Self::Map(pairs) => pairs.iter().any(|(_, value)| value.has_leading_zero()),
            _ => false,
        }
    }

    /// Its value. A column is a matrix.
    pub fn to_value(&self, numbers_are_strings: bool) -> Value {
        self.assemble(usize::MAX, &|scalar, text| match scalar {
            Self::Number(_) if !numbers_are_strings => parse_number(text).into(),
            Self::Constant(_, value) => value.clone(),
            _ => text.into(),
        })
    }

    /// Its value with every scalar as a string, for where only the right answer tells their types.
    /// A column is a matrix if the answer has the `levels` for that.
    pub fn to_strings(&self, levels: usize) -> Value {
        self.assemble(levels, &|_, text| text.into())
    }

    fn assemble(&self, levels: usize, scalar: &impl Fn(&Self, &str) -> Value) -> Value {
        let inner = |item: &Self| item.assemble(levels.saturating_sub(1), scalar);
        match self {
            Self::Column(items) if levels > 1 => {
                items.iter().map(|item| vec![inner(item)]).collect()
            }
            Self::List(items) | Self::Column(items) => items.iter().map(inner).collect(),
            Self::Map(pairs) => pairs.iter().map(|(key, value)| (key, inner(value))).collect(),
            _ => scalar(self, self.text().unwrap_or_default()),
        }
    }

    /// A scalar as it is written, without its quotes.
    fn text(&self) -> Option<&str> {
        match self {
            Self::Number(text)
            | Self::Constant(text, _)
            | Self::Word(text)
            | Self::Quoted(text) => Some(text),
            Self::List(_) | Self::Column(_) | Self::Map(_) => None,
        }
    }
}

/// The quote that ends a string that starts with this character.
pub fn closing_quote(opening: char) -> Option<char> {
    match opening {
        '"' | '\'' => Some(opening),
        '“' | '”' => Some('”'),
        '‘' => Some('’'),
        _ => None,
    }
}

pub fn closing_bracket(opening: char) -> Option<char> {
    BRACKETS.iter().find(|pair| pair.0 == opening).map(|pair| pair.1)
}

struct Parser<'a> {
    rest: &'a str,
    /// Whether the text is a person's, in which brackets also hold remarks, ranges and ellipses,
    /// backticks mark code, and a backslash may stand for itself.
    may_be_prose: bool,
}

impl<'a> Parser<'a> {
    /// `depth` is how many brackets are open. A word ends at white space, a bracket or a stop.
    fn literal(&mut self, depth: usize, stops: &str) -> Option<Literal> {
        let first = self.rest.chars().next()?;
        if let Some(closing) = closing_bracket(first) {
            self.take(first.len_utf8());
            return if depth < DEEPEST { self.collection(closing, depth + 1) } else { None };
        }
        let backtick = (first == '`' && !self.may_be_prose).then_some(first);
        if let Some(closing) = closing_quote(first).or(backtick) {
            self.take(first.len_utf8());
            return self.string(closing).map(Literal::Quoted);
        }
        let is_end = |next: char| {
            next.is_whitespace()
                || stops.contains(next)
                || BRACKETS.iter().any(|&(opening, closing)| next == opening || next == closing)
        };
        let word = self.take(self.rest.find(is_end).unwrap_or(self.rest.len()));
        let constant = |value: Value| Literal::Constant(word.into(), value);
        Some(match word {
            "true" | "True" | "TRUE" => constant(true.into()),
            "false" | "False" | "FALSE" => constant(false.into()),
            "truthy" | "falsy" | "falsey" if depth > 0 => constant((word == "truthy").into()),
            "null" | "None" | "nil" => constant(Value::Null),
            _ if parse_number(word).is_some() => Literal::Number(word.into()),
            _ if depth == 0 || word.is_empty() => return None,
            _ if self.may_be_prose && regex!(r#"\.\.|[…:"→]|[-=]>"#).is_match(word) => {
                return None;
            }
            _ => Literal::Word(word.into()),
        })
    }

    /// What stands between brackets. A semicolon ends a row of a matrix.
    fn collection(&mut self, closing: char, depth: usize) -> Option<Literal> {
        let (mut rows, mut items, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        let (mut has_commas, mut has_spaced_words) = (false, false);
        let stops = match closing {
            '}' => ",;:",
            '⟩' => ",;|",
            _ => ",;",
        };
        while !self.eat(closing) {
            let item = self.literal(depth, stops)?;
            let is_word = matches!(item, Literal::Word(_));
            let mut is_spaced = self.rest.starts_with(char::is_whitespace);
            if closing == '}' && (self.eat(':') || self.eat_arrow()) {
                self.rest = self.rest.trim_start();
                pairs.push((item.text()?.into(), self.literal(depth, ",;")?));
                is_spaced = self.rest.starts_with(char::is_whitespace);
            } else {
                items.push(item);
            }
            if self.eat(',') || closing == '⟩' && self.eat('|') {
                has_commas = true;
            } else if self.eat(';') {
                rows.push(std::mem::take(&mut items));
            } else if self.may_be_prose && !self.rest.starts_with(closing) {
                has_spaced_words |= is_word;
                is_spaced.then_some(())?;
            }
            self.rest = self.rest.trim_start();
        }
        // `(a remark in words)` is no list.
        if has_spaced_words && (has_commas || closing == ')') {
            return None;
        }
        if !pairs.is_empty() {
            return (items.is_empty() && rows.iter().all(Vec::is_empty))
                .then_some(Literal::Map(pairs));
        }
        if rows.is_empty() {
            return Some(Literal::List(items));
        }
        rows.extend((!items.is_empty()).then_some(items));
        Some(match rows.iter().all(|row| row.len() == 1) {
            true if rows[0][0].text().is_some() => Literal::Column(rows.concat()),
            true => Literal::List(rows.concat()),
            false => Literal::List(rows.into_iter().map(Literal::List).collect()),
        })
    }

    fn string(&mut self, closing: char) -> Option<String> {
        let mut text = String::new();
        loop {
            let next = self.rest.chars().next()?;
            self.take(next.len_utf8());
            match next {
                '\\' => text.push(self.escaped()),
                _ if next == closing => return Some(text),
                _ => text.push(next),
            }
        }
    }

    /// The character that a backslash begins. If it begins none, it stands for itself.
    fn escaped(&mut self) -> char {
        let rest = self.rest;
        let json = |length| {
            let code = format!("\"\\{}\"", rest.get(..length)?);
            Some((length, serde_json::from_str(&code).ok()?))
        };
        let escape = rest.chars().next().and_then(|next| match next {
            'n' | 't' | 'r' => json(1),
            // A character beyond U+FFFF takes two escapes.
            'u' => json(5).or_else(|| json(11)),
            'x' => Some((3, u8::from_str_radix(rest.get(1..3)?, 16).ok()?.into())),
            _ => (!self.may_be_prose || "\\\"'".contains(next)).then_some((next.len_utf8(), next)),
        });
        let (length, character) = escape.unwrap_or((0, '\\'));
        self.take(length);
        character
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(wanted).inspect(|rest| self.rest = rest).is_some()
    }

    /// `=` or `=>`, between a key and its value.
    fn eat_arrow(&mut self) -> bool {
        let is_there = self.eat('=');
        self.take(usize::from(is_there && self.rest.starts_with('>')));
        is_there
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn json(text: &str) -> Option<String> {
        Literal::parse(text).map(|literal| literal.to_value(false).to_string())
    }

    fn printed(text: &str, levels: usize) -> Option<Value> {
        Literal::printed(text).map(|literal| literal.to_strings(levels))
    }

    #[test]
    fn literals_of_several_languages_become_json() {
        for (text, expected) in [
            ("(1, 'a', True, None,)", r#"[1,"a",true,null]"#),
            ("[1 2; 3 4]", "[[1,2],[3,4]]"),
            ("[1; 2]", "[[1],[2]]"),
            ("[[1, 2]; [3]]", "[[1,2],[3]]"),
            ("{1, {2}}", "[1,[2]]"),
            ("{a: 1, 'b': []}", r#"{"a":1,"b":[]}"#),
            ("[N, E]", r#"["N","E"]"#),
            ("[+1, .5, 5., −2, 0]", "[1,0.5,5.0,-2,0]"),
            ("123456789012345678901234567890", "123456789012345678901234567890"),
            (r#""a\n\x41\u00e9\uD83D\uDE00\d""#, r#""a\nAé😀\\d""#),
            ("“a”", r#""a""#),
        ] {
            assert_eq!(json(text).as_deref(), Some(expected), "{text}");
            // A program that prints what was posted has given that value.
            let is_alike = |literal| Some(literal) == Literal::parse(text);
            assert!(text.contains('\\') || Literal::printed(text).is_none_or(is_alike), "{text}");
        }
    }

    #[test]
    fn expressions_and_broken_literals_are_not_literals() {
        let deep = "[".repeat(10_000);
        for text in ["1+1", "2**8", "abc", "[1, 2", "[1, ...]", "[[][]]", "(in words)", "'a", &deep]
        {
            assert_eq!(json(text), None, "{text}");
        }
    }

    #[test]
    fn a_list_is_read_in_each_usual_notation() {
        for text in [
            "[1, 'a b']",
            "(1 \"a b\")\n",
            "{1;'a\\x20b'}",
            "⟨ 1 | `a b` ⟩",
            "[\n  1,\n  'a b',\n]",
        ] {
            assert_eq!(printed(text, 1), Some(json!(["1", "a b"])), "{text}");
        }
        assert_eq!(printed("{'k': [], \"l\"=>(2,)}", 0), Some(json!({"k": [], "l": ["2"]})));
        assert_eq!(printed("[[1;2];[3;4]]", 2), Some(json!([["1", "2"], ["3", "4"]])));
        assert_eq!(printed("[1 2; 3 4]", 1), Some(json!([["1", "2"], ["3", "4"]])));
    }

    #[test]
    fn what_is_not_one_whole_literal_is_refused() {
        for text in ["", "1", "[1", "[1)", "[1],[2]", "[1,,2]", "'a", &"[".repeat(10_000)] {
            assert_eq!(printed(text, 1), None, "{text}");
        }
    }
}
