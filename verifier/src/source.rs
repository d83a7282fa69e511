//! This crate's own source, for `caddie export`.

macro_rules! with_text {
    ($($path:literal,)*) => { &[$(($path, include_str!($path))),*] };
}

/// Every file in `src` but this one: its path, and its text.
pub const FILES: &[(&str, &str)] = with_text![
    "boards/answers.rs",
    "boards/board.rs",
    "boards/mod.rs",
    "boards/witness.rs",
    "bricks/alphabet.rs",
    "bricks/coverage.rs",
    "bricks/form.rs",
    "bricks/grid.rs",
    "bricks/masonry.rs",
    "bricks/mod.rs",
    "bricks/wall.rs",
    "lib.rs",
    "rejection.rs",
];
