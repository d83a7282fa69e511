//! Confines a submission without root. `docs/sandbox.md` says what that stops.
//!
//! A supervisor gives up its capabilities and filters its own system calls once, and its
//! children inherit both. Each child then enters a Landlock domain of its own, which
//! keeps it from other files and from every other process, the supervisor too.

#[cfg(target_os = "linux")]
mod filter;
#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
pub use linux::{SYSTEM, enter, shortcoming};

#[cfg(not(target_os = "linux"))]
pub const SYSTEM: &[&str] = &[];

/// Why this system cannot give the whole sandbox, if it cannot.
#[cfg(not(target_os = "linux"))]
pub fn shortcoming() -> Option<&'static str> {
    Some("the sandbox needs Linux")
}

/// Confines this process as far as the system can, and gives the ruleset for its children.
#[cfg(not(target_os = "linux"))]
pub fn enter(_: &super::protocol::Setup) -> anyhow::Result<Option<std::os::fd::OwnedFd>> {
    Ok(None)
}
