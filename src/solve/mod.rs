//! The reference solvers: pure functions that share nothing with the verifier.

pub mod bricks;
