//! The characters that a submission uses in place of a challenge's own.

use crate::text::{self, Unit};
use anyhow::{Result, bail, ensure};

/// Distinct printable ASCII characters, one for each of a challenge's symbols.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Alphabet {
    symbols: Vec<u8>,
    chars: Vec<u8>,
}

impl Alphabet {
    /// The challenge's own characters.
    pub fn standard(symbols: &[u8]) -> Self {
        Self { symbols: symbols.into(), chars: symbols.into() }
    }

    pub fn new(symbols: &[u8], chars: &[u8]) -> Result<Self> {
        if let Some(unit) = text::units(chars).find(|unit| !matches!(unit, Unit::Char(' '..='~'))) {
            bail!("'{}' is not a printable ASCII character", unit.visible());
        }
        ensure!(
            chars.len() == symbols.len(),
            "it takes {}, to stand for \"{}\", but has {}",
            text::count(symbols.len(), "character"),
            text::escape(symbols),
            chars.len()
        );
        if let Some(index) = (0..chars.len()).find(|&index| chars[..index].contains(&chars[index]))
        {
            bail!("'{}' is in it twice; the characters must be distinct", char::from(chars[index]));
        }
        Ok(Self { symbols: symbols.into(), chars: chars.into() })
    }

    pub fn chars(&self) -> &[u8] {
        &self.chars
    }

    pub fn is_standard(&self) -> bool {
        self.chars == self.symbols
    }

    /// Rewrites a text from the challenge's characters into these.
    pub fn encode(&self, mut text: Vec<u8>) -> Vec<u8> {
        if !self.is_standard() {
            let mut table: [u8; 256] = std::array::from_fn(|byte| byte as u8);
            for (&symbol, &character) in self.symbols.iter().zip(&self.chars) {
                table[usize::from(symbol)] = character;
            }
            text.iter_mut().for_each(|byte| *byte = table[usize::from(*byte)]);
        }
        text
    }

    /// The reverse of [`Self::encode`]. The error is a symbol that has no place in these.
    pub fn decode(&self, text: &[u8]) -> Result<Vec<u8>, char> {
        let decode = |byte: &u8| match self.chars.iter().position(|own| own == byte) {
            Some(index) => Ok(self.symbols[index]),
            None if self.symbols.contains(byte) => Err(char::from(*byte)),
            None => Ok(*byte),
        };
        text.iter().map(decode).collect()
    }

    /// This alphabet, changed so that each symbol of `text` becomes what `output` has in its place.
    pub fn matching(&self, text: &[u8], output: &[u8]) -> Option<Self> {
        let mut chars = self.chars.clone();
        for (symbol, &printed) in text.iter().zip(output) {
            if let Some(index) = self.symbols.iter().position(|known| known == symbol) {
                match chars.iter().position(|&own| own == printed) {
                    Some(other) => chars.swap(index, other),
                    None => chars[index] = printed,
                }
            }
        }
        Self::new(&self.symbols, &chars).ok()
    }

    /// The option that selects this alphabet, ready for a shell.
    pub fn as_option(&self) -> String {
        format!("--chars {}", text::quote_for_shell(&self.chars))
    }
}
