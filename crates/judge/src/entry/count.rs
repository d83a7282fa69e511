//! Counts a source as it is stored, or as an encoding would store it.

use anyhow::Result;
use caddie_lang::text;

use super::encoding::Encoding;
use super::size::{Metric, Size};

#[derive(Clone, serde::Serialize)]
pub struct Count {
    pub bytes: usize,
    pub chars: usize,
    pub encoding: Encoding,
    /// What could be saved without touching the code, and other things worth knowing.
    pub notes: Vec<String>,
}

impl Count {
    pub fn of(&self, metric: Metric) -> Size {
        Size::from(if metric == Metric::Bytes { self.bytes } else { self.chars })
    }

    pub fn describe(&self) -> String {
        describe_size(self.bytes, self.encoding)
    }
}

/// As in "71 bytes" or "30 bytes in vyxal".
pub fn describe_size(bytes: usize, encoding: Encoding) -> String {
    let bytes = text::count(bytes, "byte");
    if encoding == Encoding::default() { bytes } else { format!("{bytes} in {encoding}") }
}

pub fn count(source: &[u8], encoding: Encoding) -> Result<Count> {
    let bytes = encoding.encode(source)?.len();
    let decoded = encoding.decode(source)?;
    let mut notes = savings(&decoded, encoding);
    if str::from_utf8(source).is_err() {
        notes.push(match encoding {
            Encoding::Utf8 if super::encoding::is_utf16(source) => {
                "the file is stored as UTF-16, which takes two bytes for each ASCII character"
                    .into()
            }
            Encoding::Utf8 => {
                "the file is not valid UTF-8; each stray byte counts as one character".into()
            }
            _ => format!("the file is not UTF-8, so it is taken to be stored in {encoding}"),
        });
    }
    Ok(Count { bytes, chars: Metric::Chars.count(&decoded), encoding, notes })
}

fn savings(source: &[u8], encoding: Encoding) -> Vec<String> {
    let mut notes = Vec::new();
    let mut saving = |times: usize, character: &str, how: &str| {
        let bytes = times * encoding.encode(character.as_bytes()).map_or(0, |bytes| bytes.len());
        if bytes > 0 {
            notes.push(format!("{how} would save {}", text::count(bytes, "byte")));
        }
    };
    saving(
        usize::from(caddie_lang::files::without_bom(source) != source),
        "\u{feff}",
        "dropping the BOM",
    );
    saving(memchr::memmem::find_iter(source, b"\r\n").count(), "\r", "LF in place of CRLF");
    // The CR of a final CRLF is counted above.
    let line_ends = source.iter().rev().take_while(|byte| b"\r\n".contains(byte));
    match line_ends.filter(|&&byte| byte == b'\n').count() {
        1 => saving(1, "\n", "dropping the final newline"),
        several => saving(several, "\n", "dropping the final newlines"),
    }
    notes
}
