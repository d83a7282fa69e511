//! Shows how an output differs from the nearest right one. The text holds colour codes.

mod beside;
mod unified;

pub use beside::beside;
pub use unified::unified;

use anstyle::{AnsiColor, Style};

const WRONG: Style = AnsiColor::Red.on_default().bold();
const RIGHT: Style = AnsiColor::Green.on_default().bold();
const ASIDE: Style = Style::new().dimmed();

/// A right output, and how it lines up with the user's.
#[derive(Clone, Debug, Default)]
pub struct Nearest {
    pub text: Vec<u8>,
    /// The row and column of the user's output, from 0, at which `text` starts. They are
    /// negative where the user dropped something above or to the left.
    pub corner: (isize, isize),
}

impl Nearest {
    pub fn new(text: Vec<u8>) -> Self {
        Self { text, corner: (0, 0) }
    }
}
