//! Drives the `caddie` binary as a user would.

mod boards;
mod encodings;
mod posts;
mod score;
mod checker;
mod export;
mod support;
mod verify;
mod watch;
