//! Values as a line of words, which any language reads and writes in a few lines.
//!
//! `[1, "hi"]` is `l 2 i 1 s 2 104 105`. `docs/languages.md` lists the tags.

use std::str::SplitAsciiWhitespace;

use caddie_lang::table::Strings;
use caddie_lang::value::{Base, Number, Type, Value};

/// The deepest value that is read back, so that a caller cannot exhaust caddie's stack.
const DEPTH: usize = 128;

pub fn write(value: &Value, strings: Strings, line: &mut String) {
    match value {
        Value::Null => line.push_str(" n 0"),
        Value::Bool(truth) => line.push_str(if *truth { " b 1" } else { " b 0" }),
        Value::Number(number) => line.push_str(&match (Type::of(value).base, number.as_f64()) {
            (Base::Float, Some(float)) => format!(" f {float:?}"),
            // That makes `-0` a plain zero.
            (Base::Int, Some(small)) => format!(" i {}", small as i32),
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
pub struct Returned<'a> {
    /// Left out if some part of it is of a type that no case can have.
    pub value: Option<Value>,
    pub type_name: &'a str,
    /// Whether it is a lazy list that was cut short.
    pub has_more: bool,
}

/// Reads a caller's words. Each method gives `None` if they are not what it reads.
#[derive(Clone)]
pub struct Reader<'a> {
    words: SplitAsciiWhitespace<'a>,
    strings: Strings,
    /// The most items to keep of a lazy list.
    take: usize,
}

impl<'a> Reader<'a> {
    pub fn new(line: &'a str, strings: Strings, take: usize) -> Self {
        Self { words: line.split_ascii_whitespace(), strings, take }
    }

    /// A string as bytes, which need not be UTF-8.
    pub fn text(&mut self) -> Option<Vec<u8>> {
        self.words.next().filter(|&tag| tag == "s")?;
        let count = self.words.next()?;
        self.codes(count)
    }

    pub fn value(&mut self) -> Option<Returned<'a>> {
        self.value_within(DEPTH)
    }

    fn value_within(&mut self, depth: usize) -> Option<Returned<'a>> {
        let (tag, word) = (self.words.next()?, self.words.next()?);
        let mut has_more = false;
        let (type_name, value) = match tag {
            "n" => ("null", Some(Value::Null)),
            "b" => ("boolean", Some((word == "1").into())),
            "i" => ("number", Some(word.parse::<Number>().ok()?.into())),
            "f" | "g" => ("float", float(word, tag == "g").map(Value::from)),
            "s" => ("string", Some(String::from_utf8_lossy(&self.codes(word)?).into())),
            "x" => (word, None),
            "l" | "z" | "m" => {
                let depth = depth.checked_sub(1)?;
                let items = (0usize..word.parse().ok()?).map(|_| self.value_within(depth));
                let mut items: Vec<_> = items.collect::<Option<_>>()?;
                has_more = tag == "z" && items.len() > self.take;
                items.truncate(if has_more { self.take } else { usize::MAX });
                // A lazy list within another must have ended.
                let items = items.into_iter().map(|item| item.value.filter(|_| !item.has_more));
                match tag {
                    "m" => ("map", items.map(entry).collect::<Option<_>>().map(Value::Object)),
                    _ => ("list", items.collect()),
                }
            }
            _ => return None,
        };
        Some(Returned { value, type_name, has_more })
    }

    fn codes(&mut self, count: &str) -> Option<Vec<u8>> {
        let codes = (0usize..count.parse().ok()?).map(|_| self.words.next()?.parse::<u32>().ok());
        match self.strings {
            Strings::Bytes => codes.map(|code| code?.try_into().ok()).collect(),
            Strings::Characters => {
                let character = |code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                codes.map(|code| code.map(character)).collect::<Option<String>>().map(Into::into)
            }
        }
    }
}

/// A float of 32 bits stands for its shortest digits, as 0.1 does, unless it is a whole number.
fn float(word: &str, is_single: bool) -> Option<Number> {
    Number::from_f64(match word.parse::<f32>().ok()? {
        _ if !is_single => word.parse().ok()?,
        single if single.fract() == 0.0 => single.into(),
        single => single.to_string().parse().ok()?,
    })
}

fn entry(pair: Option<Value>) -> Option<(String, Value)> {
    let [key, item] = pair?.as_array()?.clone().try_into().ok()?;
    Some((key.as_str().map_or_else(|| key.to_string(), Into::into), item))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str, strings: Strings) -> Option<Value> {
        let returned = Reader::new(line, strings, 2).value()?;
        returned.value.filter(|_| !returned.has_more)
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
