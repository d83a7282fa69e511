//! Reads a grid file into clean rows of `.` and `0`.

use anyhow::Result;
use caddie_lang::files::{Line, SavedText};
use caddie_lang::text;

use super::shape::SYMBOLS;
use crate::challenge::alphabet::Alphabet;

struct Fault {
    line: usize,
    column: usize,
    cause: String,
}

/// Reads the grid in `alphabet`, or in `.0` if it is valid only in that.
pub fn read(file: &SavedText, alphabet: &Alphabet) -> Result<Vec<u8>> {
    let fault = match read_in(file, alphabet.chars()) {
        Ok(grid) => return Ok(grid),
        Err(fault) if alphabet.is_standard() => fault,
        Err(fault) => match read_in(file, SYMBOLS) {
            Ok(grid) => return Ok(grid),
            // The reading that got further is the one that the file was written in.
            Err(other) if (other.line, other.column) > (fault.line, fault.column) => other,
            Err(_) => fault,
        },
    };
    Err(file.error(fault.line, fault.column, fault.cause))
}

fn read_in(file: &SavedText, chars: &[u8]) -> Result<Vec<u8>, Fault> {
    let (empty, filled) = (chars[0], chars[1]);
    let is_padding = |byte: &&u8| b" \t".contains(byte) && !chars.contains(byte);
    let is_cell = |byte: u8| (byte == empty) | (byte == filled);
    let mut grid = Vec::with_capacity(file.bytes().len() + 1);
    let mut first: Option<Line> = None;
    let mut last_number = 0;
    for Line { number, text } in file.lines() {
        let row = &text[..text.len() - text.iter().rev().take_while(is_padding).count()];
        if row.is_empty() {
            continue;
        }
        // Without an early exit this loop is vectorised.
        if !row.iter().fold(true, |all, &byte| all & is_cell(byte)) {
            let good = row.iter().take_while(|&&byte| is_cell(byte)).count();
            return Err(Fault {
                line: number,
                column: good + 1,
                cause: stray(&row[good..], chars),
            });
        }
        let first = *first.get_or_insert(Line { number, text: row });
        if number != first.number && number != last_number + 1 {
            let cause = "a blank line splits the grid\n  a file holds one grid; write an empty row out in full";
            return Err(Fault { line: last_number + 1, column: 1, cause: cause.into() });
        }
        let width = first.text.len();
        if row.len() != width {
            let cells = text::count(row.len(), "cell");
            let cause =
                format!("ragged rows: this row has {cells}, but line {} has {width}", first.number);
            return Err(Fault { line: number, column: row.len().min(width) + 1, cause });
        }
        grid.extend(row.iter().map(|&byte| if byte == filled { b'0' } else { b'.' }));
        grid.push(b'\n');
        last_number = number;
    }
    match first {
        None => Err(Fault { line: 1, column: 1, cause: "the file holds no grid".into() }),
        Some(_) if !grid.contains(&b'0') => {
            let cause = format!("the grid has no filled cell ('{}')", char::from(filled));
            Err(Fault { line: last_number, column: first.map_or(1, |line| line.text.len()), cause })
        }
        Some(_) => Ok(grid),
    }
}

fn stray(rest: &[u8], chars: &[u8]) -> String {
    let unit =
        text::units(&rest[..rest.len().min(4)]).next().map(|unit| unit.ascii()).unwrap_or_default();
    let (empty, filled) = (char::from(chars[0]), char::from(chars[1]));
    let advice = match rest.first() {
        Some(byte) if chars[2..].contains(byte) => {
            "that is a brick: is this an output, not an input?"
        }
        _ => "if the grid uses other characters, pass them with --chars",
    };
    format!("'{unit}' is neither '{empty}' nor '{filled}'\n  {advice}")
}
