//! What the verifier says about a wrong output or a bad input.

use std::fmt;

/// A place in a text. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub row: usize,
    /// The character within the line.
    pub column: usize,
}

impl Position {
    pub(crate) fn from_indices(row: usize, column: usize) -> Self {
        Self { row: row + 1, column: column + 1 }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.column)
    }
}

/// The rule that an output breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// The answer is right, but printed in a forbidden form.
    Presentation,
    /// A character is not in the alphabet.
    StrayCharacter,
    /// A cell that must be covered is not.
    BareCell,
    /// A cell that must stay empty is covered.
    CoveredEmptyCell,
    /// A brick lacks one of its cells.
    BrokenBrick,
    /// The bricks do not all sit in one coarse grid.
    OffGrid,
    /// Two bricks sit in one coarse cell.
    SharedCoarseCell,
    /// Something was printed for an input that has no covering.
    NoCoveringExists,
    /// Nothing was printed for an input that has an answer.
    NothingPrinted,
    /// The count or score of a board is wrong.
    WrongNumber,
    /// The output ends before the last board.
    MissingAnswer,
    /// The output goes on after the last board.
    ExtraOutput,
    /// A piece has a shape that the challenge lacks.
    UnknownPiece,
    /// A piece that exists once is placed twice.
    RepeatedPiece,
    /// A cell is covered twice.
    Overlap,
    /// Two pieces that may only meet at corners share an edge.
    SharedEdge,
    /// A piece is not joined to the first one.
    DetachedPiece,
}

/// Why an output is not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rejection {
    /// The rule broken.
    pub rule: Rule,
    /// Where in the output, if the fault has a place.
    pub position: Option<Position>,
    /// One sentence, without the position. It holds no control characters.
    pub message: String,
}

impl Rejection {
    pub(crate) fn new(rule: Rule, message: impl Into<String>) -> Self {
        Self { rule, position: None, message: message.into() }
    }

    /// A rejection at a row and column counted from 0.
    pub(crate) fn at(rule: Rule, row: usize, column: usize, message: impl Into<String>) -> Self {
        Self { position: Some(Position::from_indices(row, column)), ..Self::new(rule, message) }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_placed(f, self.position, &self.message)
    }
}

impl std::error::Error for Rejection {}

/// Why an input or an alphabet cannot be used. It says nothing about any output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// Where in the input, if the fault has a place.
    pub position: Option<Position>,
    /// One sentence, without the position.
    pub message: String,
}

impl InputError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { position: None, message: message.into() }
    }

    /// An error at a row and column counted from 0.
    pub(crate) fn at(row: usize, column: usize, message: impl Into<String>) -> Self {
        Self { position: Some(Position::from_indices(row, column)), message: message.into() }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_placed(f, self.position, &self.message)
    }
}

impl std::error::Error for InputError {}

fn write_placed(f: &mut fmt::Formatter<'_>, at: Option<Position>, message: &str) -> fmt::Result {
    match at {
        Some(position) => write!(f, "{position}: {message}"),
        None => f.write_str(message),
    }
}

/// Names the character that starts `text`, so that it cannot be taken for another.
pub(crate) fn name_first_character(text: &[u8]) -> String {
    let head = &text[..text.len().min(4)];
    let first = head.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    match first {
        Some(' ') => "a space".into(),
        Some('\t') => r"a tab (\t)".into(),
        Some('\r') => r"a carriage return (\r)".into(),
        Some(c) if c.is_ascii_graphic() => format!("'{c}'"),
        Some(c) if !c.is_ascii() => format!("the character U+{:04X}", u32::from(c)),
        _ => format!(r"the byte \x{:02x}", head.first().unwrap_or(&0)),
    }
}
