//! The inputs that the judge gives to submissions.

pub mod blokus;
pub mod boardcover;
mod inputs;

#[cfg(test)]
mod tests;
