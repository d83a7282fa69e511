//! Reads a text file as people and their editors save it.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Error, Result, anyhow, bail};

use crate::files;

/// A user's text file, without its BOM and converted from UTF-16 if it was that.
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
        Self::new(files::name(path), files::read(path, files::FILE_LIMIT)?)
    }

    /// `name` is what errors call the text.
    pub fn new(name: impl Into<String>, mut bytes: Vec<u8>) -> Result<Self> {
        let name = name.into();
        match bytes[..] {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                bail!("{name}:1:1: the file is UTF-32\n  save it as UTF-8")
            }
            [0xef, 0xbb, 0xbf, ..] => drop(bytes.drain(..3)),
            [0xff, 0xfe, ..] => bytes = from_utf16(&name, &bytes[2..], u16::from_le_bytes)?,
            [0xfe, 0xff, ..] => bytes = from_utf16(&name, &bytes[2..], u16::from_be_bytes)?,
            // Without a BOM, UTF-16 shows in the zero bytes of its first two characters.
            [1..0x80, 0, 1..0x80, 0, ..] => bytes = from_utf16(&name, &bytes, u16::from_le_bytes)?,
            [0, 1..0x80, 0, 1..0x80, ..] => bytes = from_utf16(&name, &bytes, u16::from_be_bytes)?,
            _ => {}
        }
        Ok(Self { name, bytes })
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

    /// An error in the form `file:line:column: cause`. Both numbers count from 1.
    pub fn error(&self, line: usize, column: usize, cause: impl Display) -> Error {
        anyhow!("{}:{line}:{column}: {cause}", self.name)
    }
}

fn from_utf16(name: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>> {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    let mut characters = char::decode_utf16(pairs.iter().copied().map(unit));
    let decoded = characters.try_for_each(|character| character.map(|c| text.push(c)));
    if decoded.is_err() || !odd_byte.is_empty() {
        let line = text.matches('\n').count() + 1;
        let column = text.chars().rev().take_while(|&c| c != '\n').count() + 1;
        bail!("{name}:{line}:{column}: the file is UTF-16, but this character is cut short");
    }
    Ok(text.into_bytes())
}
