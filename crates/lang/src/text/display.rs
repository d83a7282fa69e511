//! Shows any bytes as text that a terminal cannot act on and a reader cannot miss.

use unicode_width::UnicodeWidthChar;

/// A character, or a byte that is not part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Char(char),
    Byte(u8),
}

/// Splits bytes into characters, so that a cut never falls inside one.
pub fn units(bytes: &[u8]) -> impl Iterator<Item = Unit> + '_ {
    bytes.utf8_chunks().flat_map(|chunk| {
        let broken = chunk.invalid().iter().copied().map(Unit::Byte);
        chunk.valid().chars().map(Unit::Char).chain(broken)
    })
}

impl Unit {
    /// The character itself if it can be seen, otherwise an escape.
    pub fn visible(self) -> String {
        match self {
            Self::Char(c) if c.width().is_some_and(|width| width > 0) && !c.is_whitespace() => {
                c.into()
            }
            _ => self.ascii(),
        }
    }

    /// Printable ASCII as it is and all else as an escape, so no two units look alike.
    pub fn ascii(self) -> String {
        match self {
            Self::Char(c @ ' '..='~') => c.into(),
            Self::Char(c @ ('\n' | '\r' | '\t')) => c.escape_default().collect(),
            Self::Char(c) if c.is_ascii() => format!(r"\x{:02x}", u32::from(c)),
            Self::Char(c) => c.escape_unicode().collect(),
            Self::Byte(byte) => format!(r"\x{byte:02x}"),
        }
    }
}

/// Bytes as one safe line.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    units(bytes.as_ref()).map(Unit::visible).collect()
}

/// Like [`escape`], but line breaks stay.
pub fn escape_lines(bytes: impl AsRef<[u8]>) -> String {
    bytes.as_ref().split(|&byte| byte == b'\n').map(escape).collect::<Vec<_>>().join("\n")
}

/// A word for a command that the user may paste into a shell.
pub fn quote_for_shell(word: impl AsRef<[u8]>) -> String {
    let word = word.as_ref();
    let shown = escape(word);
    if shown.as_bytes() == word
        && let Ok(quoted) = shlex::try_quote(&shown)
    {
        return quoted.into_owned();
    }
    let escaped: String = word.escape_ascii().map(char::from).collect();
    format!("$'{escaped}'")
}

/// A number with its noun, as in "1 row" or "74,938 cases".
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", indicatif::HumanCount(number as u64))
}

/// A limit in bytes, as in "128 KiB" or "8 MiB".
pub fn size(bytes: u64) -> String {
    if bytes < 1 << 20 { format!("{} KiB", bytes >> 10) } else { format!("{} MiB", bytes >> 20) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_seen_is_escaped() {
        assert_eq!(escape(b"a b\x1b[0m\0\xff\r\n"), r"a b\x1b[0m\x00\xff\r\n");
        assert_eq!(escape("é\u{202e}\u{a0}\u{9b}\u{feff}"), r"é\u{202e}\u{a0}\u{9b}\u{feff}");
    }

    #[test]
    fn a_quoted_word_holds_no_control_character() {
        assert_eq!(quote_for_shell("a b"), "'a b'");
        assert_eq!(quote_for_shell("a'\x1b\n"), r"$'a\'\x1b\n'");
    }
}
