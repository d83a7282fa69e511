//! The order of the search: first the program's structure, and last its characters.
//!
//! Golf hides structure. Once `range` has an alias, or an `if` has become an `and`, no rule
//! sees the loop that could have gone. So the moves that do such things wait.

use super::moves::Family::{self, *};

pub struct Stage {
    /// The share of the search after which it ends.
    pub until: f64,
    /// The moves that are tried in full, the likeliest to keep the meaning first.
    pub listed: &'static [Family],
    /// Those that are tried after a rule has made a sideways step.
    pub sequels: &'static [Family],
    /// The kinds of sideways step: how likely each is, and how much it may cost.
    pub sidesteps: &'static [(Family, u32, usize)],
    pub repeats_steps: bool,
    pub ventures: bool,
    /// Between two sweeps of all the listed moves, sideways steps get this many times the tries.
    pub sweeps_apart: usize,
    /// After this many sideways steps without one new candidate, there is none left.
    pub most_idle_steps: usize,
}

/// For a language that has syntax trees.
pub const STRUCTURAL: [Stage; 2] = [
    Stage {
        until: 0.3,
        listed: &[Layout, Rename, Rewrite, Prune, Observed],
        sequels: &[Rewrite, Prune],
        sidesteps: &[(Rewrite, 1, 16)],
        repeats_steps: false,
        ventures: true,
        sweeps_apart: 4,
        most_idle_steps: 4,
    },
    Stage {
        until: 0.7,
        listed: &[
            Layout, Rename, Rewrite, Prune, Idiom, Inline, Unwrap, Simplify, Swap, Constant,
            Observed,
        ],
        sequels: &[Rewrite, Idiom, Prune, Inline],
        sidesteps: &[
            (Rewrite, 8, 14),
            (Rephrase, 3, 5),
            (Idiom, 1, 0),
            (Inline, 1, 8),
            (Graft, 2, 0),
            (Observed, 1, 1),
        ],
        repeats_steps: false,
        ventures: true,
        sweeps_apart: 2,
        most_idle_steps: 30,
    },
];

pub const GOLF: Stage = Stage {
    until: 0.93,
    listed: &[
        Layout, Rename, Idiom, Inline, Alias, Rewrite, Unwrap, Swap, Alphabet, Delete, Constant,
        Trim, Prune, Simplify, Observed,
    ],
    sequels: &[Layout, Rename, Idiom, Inline, Alias, Rewrite, Unwrap],
    sidesteps: &[
        (Idiom, 3, 0),
        (Rephrase, 10, 5),
        (Rewrite, 4, 8),
        (Inline, 1, 8),
        (Alias, 1, 2),
        (Unwrap, 1, 0),
        (Swap, 2, 0),
        (Constant, 1, 0),
        (Alphabet, 1, 0),
        (Substitute, 3, 0),
        (Graft, 2, 0),
        (Scramble, 5, 0),
    ],
    repeats_steps: true,
    ventures: false,
    sweeps_apart: 1,
    most_idle_steps: 200,
};

pub const CLOSING: Stage = Stage {
    until: 1.0,
    listed: &[
        Closing, Layout, Rename, Idiom, Inline, Alias, Rewrite, Unwrap, Swap, Alphabet, Delete,
        Constant, Trim, Prune, Simplify, Observed,
    ],
    ..GOLF
};
