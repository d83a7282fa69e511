//! The reference solvers: pure functions that share nothing with the verifier.

pub mod blokus;
pub mod board;
pub mod boardcover;
pub mod bricks;
