//! What a diff sets beside a wrong output.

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
