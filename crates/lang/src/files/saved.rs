//! Reads a text file as people and their editors save it.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Error, Result, anyhow};
use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::disk;
use crate::text;

/// A user's text file, without its BOM. Only a BOM tells UTF-16, which becomes UTF-8.
pub struct SavedText {
    name: String,
    bytes: Vec<u8>,
}

/// A line without its line end.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a [u8],
}

impl SavedText {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::new(disk::name(path), disk::read(path, disk::FILE_LIMIT)?)
    }

    /// `name` is what errors call the text.
    pub fn new(name: impl Into<String>, mut bytes: Vec<u8>) -> Result<Self> {
        let name = name.into();
        match Encoding::for_bom(&bytes) {
            Some((encoding, _)) if encoding != UTF_8 => {
                let (text, is_broken) = encoding.decode_with_bom_removal(&bytes);
                let file = Self { name, bytes: text.as_bytes().into() };
                match text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_broken) {
                    Some(at) => Err(file.error_at(at, "the file is UTF-16, but this is cut short")),
                    None => Ok(file),
                }
            }
            bom => {
                bytes.drain(..bom.map_or(0, |(_, length)| length));
                Ok(Self { name, bytes })
            }
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The lines, whether they end in LF, CRLF or CR.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut rest = &self.bytes[..];
        (1..).map_while(move |number| {
            if rest.is_empty() {
                return None;
            }
            let (text, tail) =
                rest.split_at(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
            rest = tail.strip_prefix(b"\r\n").or(tail.get(1..)).unwrap_or_default();
            Some(Line { number, text })
        })
    }

    pub fn text(&self) -> Result<&str> {
        str::from_utf8(&self.bytes).map_err(|error| {
            self.error_at(error.valid_up_to(), "this is not UTF-8\n  save the file as UTF-8")
        })
    }

    /// Reads the text as TOML. An error gives the line and shows it, so the key is named.
    pub fn parse_toml<T: DeserializeOwned>(&self) -> Result<T> {
        let text = self.text()?;
        // A lone CR, which TOML does not allow, keeps its length as an LF.
        let text = if text.contains('\n') { text.into() } else { text.replace('\r', "\n") };
        toml::from_str(&text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = text.lines().nth(self.place(start).0 - 1).unwrap_or_default().trim();
            self.error_at(start, format!("{}\n  in: {line:.100}", error.message().trim_end()))
        })
    }

    /// Like [`Self::parse_toml`], but first refuses a `format` other than 1 to `newest`.
    pub fn parse_versioned_toml<T: DeserializeOwned>(&self, newest: u32) -> Result<T> {
        #[derive(Deserialize)]
        struct Versioned {
            format: Option<toml::Spanned<u32>>,
        }
        match self.parse_toml::<Versioned>()?.format {
            Some(format) if !(1..=newest).contains(format.get_ref()) => {
                let cause = format!(
                    "this caddie reads format {newest}, not format {}\n  a newer caddie may read it",
                    format.get_ref()
                );
                Err(self.error_at(format.span().start, cause))
            }
            _ => self.parse_toml(),
        }
    }

    /// The line and column of a byte offset in [`Self::bytes`].
    fn place(&self, offset: usize) -> (usize, usize) {
        let before = &self.bytes[..offset.min(self.bytes.len())];
        let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1);
        let ends = memchr::memchr2_iter(b'\n', b'\r', before);
        let line = ends.filter(|&end| !self.bytes[end..].starts_with(b"\r\n")).count() + 1;
        (line, text::units(&before[start..]).count() + 1)
    }

    /// A byte offset as `file:line:column`.
    pub fn position(&self, offset: usize) -> String {
        let (line, column) = self.place(offset);
        format!("{}:{line}:{column}", self.name)
    }

    pub fn error_at(&self, offset: usize, cause: impl Display) -> Error {
        anyhow!("{}: {cause}", self.position(offset))
    }

    /// An error in the form `file:line:column: cause`. Both numbers count from 1.
    pub fn error(&self, line: usize, column: usize, cause: impl Display) -> Error {
        anyhow!("{}:{line}:{column}: {cause}", self.name)
    }
}

/// The bytes after a leading UTF-8 byte order mark, or all of them.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
