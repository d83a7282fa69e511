//! Challenges, entries, and the judge that runs the one against the other.
//!
//! This crate is internal to caddie, and any release may change it.

#![deny(unsafe_code)]

pub mod challenge;
pub mod entry;
pub mod exchange;
pub mod folder;
pub mod judge;
pub mod run;
mod solve;
