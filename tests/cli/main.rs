//! Drives the `caddie` binary as a user would.

mod support;
mod verify;
