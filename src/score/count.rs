//! Counts a source as it is stored.

use crate::text;

pub struct Count {
    pub bytes: usize,
    /// A byte that is not part of a UTF-8 character counts as one.
    pub chars: usize,
    pub encoding: &'static str,
    /// What could be saved without touching the code, and other things worth knowing.
    pub notes: Vec<String>,
}

pub fn count(source: &[u8]) -> Count {
    let mut notes = Vec::new();
    let mut saving = |bytes: usize, how: &str| {
        if bytes > 0 {
            notes.push(format!("{how} would save {}", text::count(bytes, "byte")));
        }
    };
    saving(source.len() - text::without_bom(source).len(), "dropping the BOM");
    saving(memchr::memmem::find_iter(source, b"\r\n").count(), "LF in place of CRLF");
    // The CR of a final CRLF is counted above.
    let line_ends = source.iter().rev().take_while(|byte| b"\r\n".contains(byte));
    match line_ends.filter(|&&byte| byte == b'\n').count() {
        1 => saving(1, "dropping the final newline"),
        several => saving(several, "dropping the final newlines"),
    }
    if source.starts_with(b"\xff\xfe") || source.starts_with(b"\xfe\xff") {
        notes.push(
            "the file is stored as UTF-16, which takes two bytes for each ASCII character".into(),
        );
    } else if str::from_utf8(source).is_err() {
        notes.push("the file is not valid UTF-8; each stray byte counts as one character".into());
    }
    Count { bytes: source.len(), chars: text::units(source).count(), encoding: "utf-8", notes }
}
