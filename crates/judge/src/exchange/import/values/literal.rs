//! Literals as golfers write them: those of JSON, Python and JavaScript, and `[1 2; 3 4]`.

use regex::regex;
use serde_json::Value;

/// JSON readers stop at 128 levels.
const DEEPEST: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// As written, since `007` may turn out to be a string.
    Number(String),
    Quoted(String),
    /// A string without quotes, inside brackets.
    Word(String),
    Constant(Value),
    List(Vec<Literal>),
    Map(Vec<(String, Literal)>),
}

impl Literal {
    /// The literal that is the whole of `text`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::prefix(text).filter(|(_, rest)| rest.trim().is_empty()).map(|(literal, _)| literal)
    }

    /// The literal at the start of `text`, and what follows it.
    pub fn prefix(text: &str) -> Option<(Self, &str)> {
        let mut parser = Parser { rest: text.trim_start() };
        let literal = parser.literal(0)?;
        Some((literal, parser.rest))
    }

    /// Whether it is, or holds, a number such as `007`.
    pub fn has_leading_zero(&self) -> bool {
        match self {
            Self::Number(digits) => regex!("^0[0-9]+$").is_match(digits),
            Self::List(items) => items.iter().any(Self::has_leading_zero),
            Self::Map(pairs) => pairs.iter().any(|(_, value)| value.has_leading_zero()),
            _ => false,
        }
    }

    pub fn to_value(&self, numbers_are_strings: bool) -> Value {
        let inner = |item: &Self| item.to_value(numbers_are_strings);
        match self {
            Self::Number(text) if !numbers_are_strings => number(text),
            Self::Number(text) | Self::Quoted(text) | Self::Word(text) => text.as_str().into(),
            Self::Constant(value) => value.clone(),
            Self::List(items) => items.iter().map(inner).collect(),
            Self::Map(pairs) => pairs.iter().map(|(key, value)| (key, inner(value))).collect(),
        }
    }
}

/// JSON has no `+1`, `.5`, `5.` or `01.5`.
fn number(text: &str) -> Value {
    let sign = if text.starts_with(['-', '−', '¯']) { "-" } else { "" };
    let digits = text.trim_start_matches(['-', '−', '¯', '+']).trim_start_matches('0');
    let zero = if digits.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
    let digits = regex!(r"\.($|[eE])").replace(digits, ".0$1");
    format!("{sign}{zero}{digits}").parse().map_or_else(|_| text.into(), Value::Number)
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
    ['(', '[', '{'].iter().position(|&it| it == opening).map(|index| [')', ']', '}'][index])
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn literal(&mut self, depth: usize) -> Option<Literal> {
        let first = self.rest.chars().next()?;
        if let Some(closing) = closing_bracket(first) {
            self.take(1);
            return if depth < DEEPEST { self.collection(closing, depth + 1) } else { None };
        }
        if let Some(closing) = closing_quote(first) {
            self.take(first.len_utf8());
            return self.string(closing).map(Literal::Quoted);
        }
        let is_end = |c: char| c.is_whitespace() || ",;:()[]{}".contains(c);
        let word = self.take(self.rest.find(is_end).unwrap_or(self.rest.len()));
        Some(match word {
            "true" | "True" | "TRUE" => Literal::Constant(true.into()),
            "false" | "False" | "FALSE" => Literal::Constant(false.into()),
            "truthy" if depth > 0 => Literal::Constant(true.into()),
            "falsy" | "falsey" if depth > 0 => Literal::Constant(false.into()),
            "null" | "None" | "nil" => Literal::Constant(Value::Null),
            _ if regex!(r"^[-+−¯]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$")
                .is_match(word) =>
            {
                Literal::Number(word.into())
            }
            _ if depth > 0 && !regex!(r#"^$|\.\.|…|"|[-=]>|→"#).is_match(word) => {
                Literal::Word(word.into())
            }
            _ => return None,
        })
    }

    /// What stands between brackets. A semicolon ends a row of a matrix.
    fn collection(&mut self, closing: char, depth: usize) -> Option<Literal> {
        let (mut rows, mut items, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        let (mut has_commas, mut has_spaced_words) = (false, false);
        while !self.eat(closing) {
            let item = self.literal(depth)?;
            let is_word = matches!(item, Literal::Word(_));
            if closing == '}' && self.eat(':') {
                let (Literal::Number(key) | Literal::Quoted(key) | Literal::Word(key)) = item
                else {
                    return None;
                };
                self.rest = self.rest.trim_start();
                pairs.push((key, self.literal(depth)?));
            } else {
                items.push(item);
            }
            let is_spaced = self.rest.starts_with(char::is_whitespace);
            if self.eat(',') {
                has_commas = true;
            } else if self.eat(';') {
                rows.push(Literal::List(std::mem::take(&mut items)));
            } else if !self.rest.starts_with(closing) {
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
            return (items.is_empty() && rows.is_empty()).then_some(Literal::Map(pairs));
        }
        if rows.is_empty() {
            return Some(Literal::List(items));
        }
        rows.extend((!items.is_empty()).then_some(Literal::List(items)));
        Some(Literal::List(rows))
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

    /// The character after a backslash. Before any other, the backslash stands for itself.
    fn escaped(&mut self) -> char {
        let coded = regex!(r"^(uD[89ABab][0-9A-Fa-f]{2}\\u[0-9A-Fa-f]{4}|[ux][0-9A-Fa-f]{2,4})");
        let code = coded.find(self.rest).map_or("", |found| found.as_str());
        let (length, character) = match self.rest.chars().next() {
            Some('n') => (1, Some('\n')),
            Some('t') => (1, Some('\t')),
            Some('r') => (1, Some('\r')),
            Some(plain @ ('\\' | '"' | '\'')) => (1, Some(plain)),
            Some('x') if !code.is_empty() => {
                (3, u8::from_str_radix(&code[1..3], 16).ok().map(char::from))
            }
            Some('u') => (code.len(), serde_json::from_str(&format!("\"\\{code}\"")).ok()),
            _ => (0, None),
        };
        character.inspect(|_| _ = self.take(length)).unwrap_or('\\')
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
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(text: &str) -> Option<String> {
        Literal::parse(text).map(|it| it.to_value(false).to_string())
    }

    #[test]
    fn literals_of_several_languages_become_json() {
        for (text, expected) in [
            ("(1, 'a', True, None,)", r#"[1,"a",true,null]"#),
            ("[1 2; 3 4]", "[[1,2],[3,4]]"),
            ("{1, {2}}", "[1,[2]]"),
            ("{a: 1, 'b': []}", r#"{"a":1,"b":[]}"#),
            ("[N, E]", r#"["N","E"]"#),
            ("[+1, .5, 5., −2, 0]", "[1,0.5,5.0,-2,0]"),
            ("123456789012345678901234567890", "123456789012345678901234567890"),
            (r#""a\n\x41\u00e9\uD83D\uDE00\d""#, r#""a\nAé😀\\d""#),
            ("“a”", r#""a""#),
        ] {
            assert_eq!(json(text).as_deref(), Some(expected), "{text}");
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
}
