//! The encodings in which a source can be counted.
//!
//! A source that is valid UTF-8 is text, and is converted. Any other is taken to be stored
//! in the encoding already, so a count is never less than some real file's size.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, anyhow, bail, ensure};
use caddie_lang::files::SavedText;
use caddie_lang::text::{Unit, escape};
use serde::{Deserialize, Serialize};

use super::pages::Page;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum Encoding {
    #[default]
    Utf8,
    Utf16,
    Page(&'static Page),
}

impl Encoding {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Utf8, Self::Utf16].into_iter().chain(Page::all().iter().map(Self::Page))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Page(page) => &page.name,
        }
    }

    pub fn aliases(self) -> Vec<&'static str> {
        match self {
            Self::Utf8 => vec!["utf8"],
            Self::Utf16 => vec!["utf16"],
            Self::Page(page) => page.aliases.iter().map(String::as_str).collect(),
        }
    }

    /// The code page that was made for a language, or that its interpreter reads.
    pub fn of_language(name: &str) -> Option<Self> {
        let is_its_own = |page: &&Page| {
            page.languages.iter().any(|language| language.eq_ignore_ascii_case(name))
        };
        Page::all().iter().find(is_its_own).map(Self::Page)
    }

    /// The character of each byte, for an encoding that has one byte to a character.
    pub fn page(self) -> Option<Vec<char>> {
        if let Self::Page(page) = self { Some(page.characters()) } else { None }
    }

    /// The bytes of a source in this encoding. An error names a character that it lacks.
    pub fn encode(self, source: &[u8]) -> Result<Vec<u8>> {
        let Some(text) = str::from_utf8(source).ok().filter(|_| self != Self::Utf8) else {
            return self.decode(source).map(|_| source.into());
        };
        let Self::Page(page) = self else {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        };
        let characters = page.characters();
        let byte = |(offset, character)| {
            let byte =
                characters.iter().position(|&known| known == character).map(|byte| byte as u8);
            byte.or(page.synonym(character)).ok_or_else(|| self.lacks(character, &text[..offset]))
        };
        text.char_indices().map(byte).collect()
    }

    /// A source as UTF-8. Under UTF-8 itself, stray bytes stay.
    pub fn decode(self, source: &[u8]) -> Result<Vec<u8>> {
        if self == Self::Utf8 || str::from_utf8(source).is_ok() {
            return Ok(source.into());
        }
        let Some(page) = self.page() else {
            ensure!(is_utf16(source), "the source is neither UTF-8 nor UTF-16 with a BOM");
            return Ok(SavedText::new("the source", source.into())?.bytes().into());
        };
        if is_utf16(source) {
            bail!("the source is stored as UTF-16\n  to count it in {self}, save it as UTF-8");
        }
        Ok(source.iter().map(|&byte| page[usize::from(byte)]).collect::<String>().into())
    }

    fn lacks(self, character: char, before: &str) -> Error {
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        let remedy = match character {
            '\u{feff}' => "save the source without a BOM",
            '\r' => "save the source with LF line ends",
            _ => "replace it, or count the source with --encoding utf-8",
        };
        anyhow!(
            "line {line}, column {column} of the source: '{}' (U+{:04X}) is not in the {self} \
             code page\n  {remedy}",
            Unit::Char(character).visible(),
            u32::from(character)
        )
    }
}

/// Whether the bytes start with a UTF-16 byte order mark.
pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Encoding {
    type Err = String;

    /// Case, spaces, hyphens and underscores do not matter.
    fn from_str(name: &str) -> Result<Self, String> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        let is_named = |encoding: &Self| {
            encoding
                .aliases()
                .into_iter()
                .chain([encoding.name()])
                .any(|known| plain(known) == plain(name))
        };
        Self::all().find(is_named).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            format!("there is no encoding '{}'; there are {}", escape(name), names.join(", "))
        })
    }
}

impl TryFrom<String> for Encoding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl From<Encoding> for &str {
    fn from(encoding: Encoding) -> Self {
        encoding.name()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_page_gives_every_byte_a_character_of_its_own() {
        let every_byte: Vec<u8> = (0..=u8::MAX).collect();
        for encoding in Encoding::all() {
            assert_eq!(encoding.name().parse(), Ok(encoding));
            if let Some(page) = encoding.page() {
                assert_eq!(page.len(), 256, "{encoding}");
                let text = encoding.decode(&every_byte).unwrap();
                assert_eq!(encoding.encode(&text).unwrap(), every_byte, "{encoding}");
            }
        }
    }
}
