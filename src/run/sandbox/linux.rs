//! The files that a submission may touch, and the privileges that it loses.

use std::os::fd::OwnedFd;

use anyhow::Result;
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::filter;
use crate::run::protocol::Setup;

/// The first version that can keep signals in. It came with Linux 6.12.
const NEEDED: ABI = ABI::V6;

/// Where systems keep programs and libraries. `/usr/src` and `/usr/local/src` hold users' work.
pub const SYSTEM: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/local/include",
    "/usr/local/share",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

/// Why this system cannot give the whole sandbox, if it cannot.
pub fn shortcoming() -> Option<&'static str> {
    if rules(CompatLevel::HardRequirement).and_then(Ruleset::create).is_err() {
        Some("the sandbox needs Linux 6.12 or later with Landlock turned on")
    } else if !filter::is_available() {
        Some("the sandbox needs seccomp on x86-64, AArch64 or RISC-V")
    } else {
        None
    }
}

/// Confines this process as far as the system can, and gives the ruleset for its children.
pub fn enter(setup: &Setup) -> Result<Option<OwnedFd>> {
    let read = AccessFs::from_read(NEEDED);
    let write = AccessFs::from_all(NEEDED)
        & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock);
    let ruleset = rules(CompatLevel::BestEffort)?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM, read))?
        .add_rules(path_beneath_rules(&setup.readable, read))?
        .add_rules(path_beneath_rules([&*setup.scratch, "/dev/null".as_ref()], write))?;

    // With no new privileges, not even root gets its capabilities back from `exec`.
    rustix::thread::set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    if filter::is_available() {
        filter::install()?;
    }
    Ok(ruleset.into())
}

fn rules(level: CompatLevel) -> Result<Ruleset, RulesetError> {
    let ruleset = Ruleset::default().set_compatibility(level);
    ruleset.handle_access(AccessFs::from_all(NEEDED))?.scope(Scope::from_all(NEEDED))
}
