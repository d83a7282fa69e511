//! Keeps signals in where Landlock cannot, which is before Linux 6.12.
//!
//! A filter sees only numbers, so it lets through what is aimed at the run's first process, its
//! threads or its process group. The number of that process cannot go to another while the run lasts.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::BpfProgram;
use seccompiler::SeccompCmpOp::{Eq, Ne};

use super::filter::{refusing, when};
use crate::run::sys::OWN_PID;

/// Ways to choose who gets `SIGIO`, which the libc crate lacks.
const F_SETOWN_EX: u64 = 15;
const FIOSETOWN: u64 = 0x8901;
const SIOCSPGRP: u64 = 0x8902;

/// The filter for each child. The supervisor is not bound by it, as it must end them.
pub fn filter() -> Result<BpfProgram> {
    let (own, own_group) = (OWN_PID.into(), OWN_PID.wrapping_neg().into());
    let mut refused = BTreeMap::from([
        (SYS_kill, vec![when(&[(0, Ne, 0), (0, Ne, own), (0, Ne, own_group)])?]),
        (SYS_pidfd_send_signal, Vec::new()),
        // `kill(0)` would reach a stranger's group from a process that had joined it.
        (SYS_setpgid, vec![when(&[(1, Ne, 0), (1, Ne, own)])?]),
        (SYS_fcntl, vec![when(&[(1, Eq, F_SETOWN as u64)])?, when(&[(1, Eq, F_SETOWN_EX)])?]),
        (SYS_ioctl, vec![when(&[(1, Eq, FIOSETOWN)])?, when(&[(1, Eq, SIOCSPGRP)])?]),
    ]);
    for call in [SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo] {
        refused.insert(call, vec![when(&[(0, Ne, own)])?]);
    }
    refusing(refused)
}
