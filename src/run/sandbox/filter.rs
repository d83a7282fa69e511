//! The system calls that reach past Landlock.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch,
};

const NETWORK: &[c_long] = &[SYS_socket, SYS_connect, SYS_bind, SYS_io_uring_setup];

/// Landlock does not guard a file's mode, owner, times or attributes.
const METADATA: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
];
#[cfg(target_arch = "x86_64")]
const OLD_METADATA: &[c_long] =
    &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: &[c_long] = &[];

/// Objects that other processes share, that outlive a run, or that hold memory unseen.
const SHARED: &[c_long] = &[
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_add_key,
    SYS_request_key,
    SYS_keyctl,
    SYS_memfd_create,
    SYS_inotify_add_watch,
    SYS_fanotify_init,
];

const KERNEL: &[c_long] = &[
    SYS_ptrace,
    SYS_unshare,
    SYS_setns,
    SYS_bpf,
    SYS_perf_event_open,
    SYS_userfaultfd,
    SYS_syslog,
    SYS_setpriority,
    SYS_ioprio_set,
];

/// Calls whose first argument is a process. Only 0, the caller itself, is allowed.
const ON_A_PROCESS: &[c_long] = &[
    SYS_prlimit64,
    SYS_sched_setaffinity,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    SYS_sched_setattr,
];

/// The last call of Linux 6.1. Later ones, and the x32 numbering, get "not implemented",
/// so a new kernel cannot open a way around the lists above.
const LAST_KNOWN_CALL: u32 = 450;

/// `FS_IOC_FSSETXATTR`, which the libc crate lacks.
const SET_EXTENDED_FLAGS: u64 = 0x401c_5820;

pub fn is_available() -> bool {
    TargetArch::try_from(std::env::consts::ARCH).is_ok()
        && rustix::thread::secure_computing_mode().is_ok()
}

pub fn install() -> Result<()> {
    let when = |argument, operation, value| -> Result<SeccompRule> {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operation, value)?;
        Ok(SeccompRule::new(vec![condition])?)
    };
    let always = [NETWORK, METADATA, OLD_METADATA, SHARED, KERNEL].concat();
    let mut refused: BTreeMap<_, _> = always.into_iter().map(|call| (call, Vec::new())).collect();
    for &call in ON_A_PROCESS {
        refused.insert(call, vec![when(0, SeccompCmpOp::Ne, 0)?]);
    }
    // Runtimes use a connected pair as a pipe. Only a datagram pair could send elsewhere.
    let of_type = |kind: c_int| when(1, SeccompCmpOp::MaskedEq(0xf), kind as u64);
    let other_family = when(0, SeccompCmpOp::Ne, AF_UNIX as u64)?;
    refused.insert(SYS_socketpair, vec![other_family, of_type(SOCK_DGRAM)?, of_type(SOCK_RAW)?]);
    let command = |number: u64| when(1, SeccompCmpOp::Eq, number);
    #[allow(clippy::unnecessary_cast, reason = "the type differs between C libraries")]
    refused.insert(SYS_ioctl, vec![command(FS_IOC_SETFLAGS as u64)?, command(SET_EXTENDED_FLAGS)?]);

    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(
        refused,
        SeccompAction::Allow,
        SeccompAction::Errno(EPERM as u32),
        architecture,
    )?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?;

    let step =
        |code: u32, k: u32, jf: u8| seccompiler::sock_filter { code: code as u16, jt: 0, jf, k };
    seccompiler::apply_filter(&[
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JGT | BPF_K, LAST_KNOWN_CALL, 1),
        step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS as u32, 0),
        step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0),
    ])?;
    Ok(())
}
