//! The packers, and the search for shorter sources.
//!
//! This crate is internal to caddie, and any release may change it.

#![forbid(unsafe_code)]

pub mod pack;
pub mod shorten;
