//! Confines a submission without root. `docs/sandbox.md` says what that stops.
//!
//! A supervisor gives up its capabilities and filters its own system calls once, and its
//! children inherit both. Each child then enters a Landlock domain of its own, which
//! keeps it from other files and from every other process, the supervisor too.
//! Seccomp closes what an older Landlock leaves open.

#[cfg(target_os = "linux")]
mod filter;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(target_os = "linux")]
mod signals;

#[cfg(target_os = "linux")]
pub use linux::{SYSTEM, enter, renew, shortcoming};

#[cfg(not(target_os = "linux"))]
pub const SYSTEM: &[&str] = &[];

/// Why this system cannot give the whole sandbox, if it cannot.
#[cfg(not(target_os = "linux"))]
pub fn shortcoming() -> Option<&'static str> {
    Some("they can use your files, the network and your other programs, as the sandbox needs Linux")
}

/// Confines this process as far as the system can, and gives what its children are to enter.
#[cfg(not(target_os = "linux"))]
pub fn enter(_: &super::protocol::Setup) -> anyhow::Result<super::sys::Confinement> {
    Ok(Default::default())
}

#[cfg(not(target_os = "linux"))]
pub fn renew(_: &mut super::sys::Confinement, _: &super::protocol::Setup) -> anyhow::Result<()> {
    Ok(())
}
