//! Hex dumps, in which bytes that are not text are posted.

use std::sync::LazyLock;

use regex::Regex;

/// The bytes of a dump in the format of `xxd`, `hexdump -C` or `od -t x1`. Its offsets must be right.
pub fn read(text: &str) -> Option<Vec<u8>> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        let xxd = r"([0-9a-f]{2,16}):((?: (?:[0-9a-f]{2})+)+)(?:  .*| ?)";
        let others = r"([0-9a-f]{6,16})((?:  ?[0-9a-f]{2})*) *(?:[|>].*)?";
        Regex::new(&format!("(?i)^ *(?:{xxd}|{others})$")).expect("a pattern")
    });
    let mut bytes = Vec::new();
    for line in text.trim_matches('\n').lines() {
        let (_, [offset, digits]) = LINE.captures(line)?.extract();
        let is_here = |radix| usize::from_str_radix(offset, radix) == Ok(bytes.len());
        if !is_here(16) && !is_here(8) {
            return None;
        }
        bytes.extend(read_bare(digits)?);
    }
    Some(bytes).filter(|bytes| !bytes.is_empty())
}

/// The bytes of a text that is nothing but pairs of hex digits, as `xxd -p` writes it.
pub fn read_bare(text: &str) -> Option<Vec<u8>> {
    let words = text.split([' ', ',', '\n']).map(|word| word.strip_prefix("0x").unwrap_or(word));
    let byte = |pair: &[u8]| {
        let digit = |at: usize| char::from(*pair.get(at)?).to_digit(16);
        Some((digit(0)? * 16 + digit(1)?) as u8)
    };
    words.flat_map(|word| word.as_bytes().chunks(2)).map(byte).collect()
}

/// A dump as `xxd` writes it, and as `xxd -r` reads it.
pub fn write(bytes: &[u8]) -> String {
    let line = |(row, bytes): (usize, &[u8])| {
        let group = |pair: &[u8]| pair.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let digits = bytes.chunks(2).map(group).collect::<Vec<_>>().join(" ");
        let shown = |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
        format!("{:08x}: {digits:39}  {}", row * 16, bytes.iter().map(shown).collect::<String>())
    };
    bytes.chunks(16).enumerate().map(line).collect::<Vec<_>>().join("\n")
}
