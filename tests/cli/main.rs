//! Drives the `caddie` binary as a user would.

mod boards;
mod support;
mod verify;
