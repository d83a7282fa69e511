//! The files that a submission may touch, and the privileges that it loses.

use anyhow::Result;
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::processes::Readable;
use super::{filter, signals};
use crate::run::protocol::Setup;
use crate::run::sys::Confinement;

/// The newest version of Landlock that is used. It came with Linux 6.12.
const NEWEST: ABI = ABI::V6;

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

/// What this system leaves open to a submission and why, if anything.
pub fn shortcoming() -> Option<&'static str> {
    Some(match (has_landlock(ABI::V1), filter::is_available()) {
        (true, true) => return None,
        (false, true) => {
            "they can read and change your files and your programs' memory, as this kernel has no \
             Landlock (it came with Linux 5.13, and must be turned on)"
        }
        (true, false) => {
            "they can use the network, signal your programs and alter your files, as there is no \
             seccomp for x86-64, AArch64 or RISC-V here"
        }
        (false, false) => {
            "they can use your files, the network and your other programs, as there is neither \
             Landlock nor seccomp here"
        }
    })
}

/// Whether the kernel has all that this version of Landlock brought, as far as it is used here.
fn has_landlock(version: ABI) -> bool {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let ruleset = ruleset.handle_access(AccessFs::from_all(version));
    ruleset
        .and_then(
            |ruleset| if version == NEWEST { ruleset.scope(Scope::Signal) } else { Ok(ruleset) },
        )
        .is_ok()
}

/// Gives `confinement` a new Landlock ruleset.
fn set_rules(confinement: &mut Confinement, setup: &Setup) -> Result<()> {
    let Readable { shared, own } = Readable::new(&setup.readable);
    let read = AccessFs::from_read(NEWEST);
    let write = AccessFs::from_all(NEWEST)
        & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock);
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM, read))?
        .add_rules(path_beneath_rules(shared, read))?
        .add_rules(path_beneath_rules([&*setup.scratch, "/dev/null".as_ref()], write))?;
    confinement.ruleset = ruleset.into();
    confinement.own_files = own;
    Ok(())
}

/// Makes ready for the next child. One that adds rules of its own must not leave them to the next.
pub fn renew(confinement: &mut Confinement, setup: &Setup) -> Result<()> {
    if confinement.own_files.is_empty() { Ok(()) } else { set_rules(confinement, setup) }
}

/// Confines this process as far as the system can, and gives what its children are to enter.
pub fn enter(setup: &Setup) -> Result<Confinement> {
    let mut confinement = Confinement::default();
    set_rules(&mut confinement, setup)?;

    // With no new privileges, not even root gets its capabilities back from `exec`.
    rustix::thread::set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    if filter::is_available() {
        filter::install(has_landlock(ABI::V3))?;
        if !has_landlock(NEWEST) {
            confinement.filter = signals::filter()?;
        }
    }
    Ok(confinement)
}
