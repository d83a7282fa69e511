//! Values as a line of words, which any language reads and writes in a few lines.
//!
//! `[1, "hi"]` is `l 2 i 1 s 2 104 105`. `docs/languages.md` lists the tags.

use std::str::SplitAsciiWhitespace;

use caddie_lang::table::Strings;
use serde_json::{Number, Value};

/// The deepest value that is read back, so that a caller cannot exhaust caddie's stack.
const DEPTH: usize = 128;

pub fn write(value: &Value, strings: Strings, line: &mut String) {
    match value {
        Value::Null => line.push_str(" n 0"),
        Value::Bool(truth) => line.push_str(if *truth { " b 1" } else { " b 0" }),
        Value::Number(number) => line.push_str(&match number.as_f64() {
            Some(float) if number.as_str().contains(['.', 'e', 'E']) => format!(" f {float:?}"),
            _ => format!(" i {number}"),
        }),
        Value::String(text) => write_text(text.as_bytes(), strings, line),
        Value::Array(items) => write_list(items, strings, line),
        Value::Object(entries) => {
            line.push_str(&format!(" m {}", entries.len()));
            for (key, item) in entries {
                line.push_str(" l 2");
                write_text(key.as_bytes(), strings, line);
                write(item, strings, line);
            }
        }
    }
}

pub fn write_list(items: &[Value], strings: Strings, line: &mut String) {
    line.push_str(&format!(" l {}", items.len()));
    items.iter().for_each(|item| write(item, strings, line));
}

pub fn write_text(text: &[u8], strings: Strings, line: &mut String) {
    let codes: Vec<u32> = match strings {
        Strings::Bytes => text.iter().map(|&byte| byte.into()).collect(),
        Strings::Characters => String::from_utf8_lossy(text).chars().map(u32::from).collect(),
    };
    line.push_str(&format!(" s {}", codes.len()));
    line.extend(codes.iter().map(|code| format!(" {code}")));
}

/// A value as a caller wrote it.
#[derive(Debug, PartialEq)]
pub enum Returned {
    Scalar(Value),
    Text(Vec<u8>),
    List(Vec<Self>),
    /// The first items of a list that may have no end.
    Lazy(Vec<Self>),
    /// Pairs of a key and a value.
    Map(Vec<Self>),
    /// The name of a type that JSON lacks.
    Other(String),
}

impl Returned {
    /// The next value, or `None` if the words are not one.
    pub fn read(words: &mut SplitAsciiWhitespace, strings: Strings) -> Option<Self> {
        Self::read_within(words, strings, DEPTH)
    }

    fn read_within(
        words: &mut SplitAsciiWhitespace,
        strings: Strings,
        depth: usize,
    ) -> Option<Self> {
        let (tag, word, count) = (words.next()?, words.next()?, |word: &str| word.parse().ok());
        let mut items = || -> Option<Vec<Self>> {
            let depth = depth.checked_sub(1)?;
            (0usize..count(word)?).map(|_| Self::read_within(words, strings, depth)).collect()
        };
        Some(match tag {
            "n" => Self::Scalar(Value::Null),
            "b" => Self::Scalar((word == "1").into()),
            "i" => Self::Scalar(word.parse::<Number>().ok()?.into()),
            "f" => (word.parse().ok().and_then(Number::from_f64))
                .map_or(Self::Other("float".into()), |float| Self::Scalar(float.into())),
            "l" => Self::List(items()?),
            "z" => Self::Lazy(items()?),
            "m" => Self::Map(items()?),
            "s" => {
                let codes = (0usize..count(word)?).map(|_| words.next()?.parse::<u32>().ok());
                Self::Text(match strings {
                    Strings::Bytes => codes.map(|it| it?.try_into().ok()).collect::<Option<_>>()?,
                    Strings::Characters => {
                        let character = |code| char::from_u32(code).unwrap_or('\u{fffd}');
                        codes.map(|it| it.map(character)).collect::<Option<String>>()?.into()
                    }
                })
            }
            "x" => Self::Other(word.into()),
            _ => return None,
        })
    }

    /// Cuts a lazy list to `take` items, and says whether it had more.
    pub fn cut(&mut self, take: usize) -> bool {
        let Self::Lazy(items) = self else { return false };
        let has_more = items.len() > take;
        items.truncate(take);
        has_more
    }

    /// The value as JSON. A lazy list within it must have ended within `take` items.
    pub fn to_json(&self, take: usize) -> Option<Value> {
        Some(match self {
            Self::Scalar(value) => value.clone(),
            Self::Text(text) => String::from_utf8_lossy(text).into(),
            Self::Lazy(items) if items.len() > take => return None,
            Self::List(items) | Self::Lazy(items) => {
                items.iter().map(|item| item.to_json(take)).collect::<Option<_>>()?
            }
            Self::Map(pairs) => {
                let entry = |pair: &Self| match pair.to_json(take)?.as_array()?.as_slice() {
                    [Value::String(key), item] => Some((key.clone(), item.clone())),
                    [key, item] => Some((key.to_string(), item.clone())),
                    _ => None,
                };
                Value::Object(pairs.iter().map(entry).collect::<Option<_>>()?)
            }
            Self::Other(_) => return None,
        })
    }

    pub fn type_name(&self) -> &str {
        match self {
            Self::Scalar(Value::Null) => "null",
            Self::Scalar(Value::Bool(_)) => "boolean",
            Self::Scalar(_) => "number",
            Self::Text(_) => "string",
            Self::List(_) | Self::Lazy(_) => "list",
            Self::Map(_) => "map",
            Self::Other(name) => name,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str, strings: Strings) -> Option<Value> {
        Returned::read(&mut line.split_ascii_whitespace(), strings)?.to_json(2)
    }

    #[test]
    fn a_value_comes_back_as_it_went() {
        let text = r#"[null,true,-0.0,1.0,123456789012345678901234567890,"é😀\n",[[]],{"a":[1]}]"#;
        for strings in [Strings::Bytes, Strings::Characters] {
            let mut line = String::new();
            write(&serde_json::from_str(text).unwrap(), strings, &mut line);
            assert_eq!(read(&line, strings).unwrap().to_string(), text);
        }
    }

    #[test]
    fn what_is_no_json_value_is_not_made_one() {
        let deep = "l 1 ".repeat(100_000);
        for line in ["f NaN", "i x", "l 99999999999 i 1", "s 1 256", "z 3 i 1 i 2 i 3", &deep] {
            assert_eq!(read(line, Strings::Bytes), None);
        }
    }
}
