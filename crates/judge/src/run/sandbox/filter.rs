//! The system calls that reach past Landlock.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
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

/// Calls that open a file, and which argument has the flags.
const OPENING: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

/// Calls that make a folder, and which argument has the mode.
const MAKING_A_FOLDER: &[(c_long, u8)] = &[
    (SYS_mkdirat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_mkdir, 1),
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

/// `guards_truncation` says whether Landlock does, as it has since Linux 6.2.
pub fn install(guards_truncation: bool) -> Result<()> {
    let always = [NETWORK, METADATA, OLD_METADATA, SHARED, KERNEL].concat();
    let mut refused: BTreeMap<_, _> = always.into_iter().map(|call| (call, Vec::new())).collect();
    for &call in ON_A_PROCESS {
        refused.insert(call, vec![when(&[(0, Ne, 0)])?]);
    }
    // Runtimes use a connected pair as a pipe. Only a datagram pair could send elsewhere.
    let of_type = |kind: c_int| when(&[(1, MaskedEq(0xf), kind as u64)]);
    let other_family = when(&[(0, Ne, AF_UNIX as u64)])?;
    refused.insert(SYS_socketpair, vec![other_family, of_type(SOCK_DGRAM)?, of_type(SOCK_RAW)?]);
    #[allow(clippy::unnecessary_cast, reason = "the type differs between C libraries")]
    let commands = [FS_IOC_SETFLAGS as u64, SET_EXTENDED_FLAGS, TIOCSETD as u64, TIOCSTI as u64];
    let commands = commands.into_iter().map(|number| when(&[(1, Eq, number)]));
    refused.insert(SYS_ioctl, commands.collect::<Result<_>>()?);

    for &(call, flags) in OPENING {
        let with = |mask: c_int, set: c_int| when(&[(flags, MaskedEq(mask as u64), set as u64)]);
        // Access mode 3 is neither reading nor writing, so Landlock lets it open any file.
        let mut rules = vec![with(3, 3)?];
        if !guards_truncation {
            rules.push(with(3 | O_TRUNC, O_RDONLY | O_TRUNC)?);
        }
        refused.insert(call, rules);
    }
    if !guards_truncation {
        refused.insert(SYS_truncate, Vec::new());
    }
    // What is written into a folder that cannot be listed could not be measured.
    let listing = u64::from(S_IRUSR);
    for &(call, mode) in MAKING_A_FOLDER {
        refused.insert(call, vec![when(&[(mode, MaskedEq(listing), 0)])?]);
    }
    refused.insert(SYS_umask, vec![when(&[(0, MaskedEq(listing), listing)])?]);
    seccompiler::apply_filter(&refusing(refused)?)?;

    let step =
        |code: u32, k: u32, jf: u8| seccompiler::sock_filter { code: code as u16, jt: 0, jf, k };
    let fail = |errno: c_int| step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | errno as u32, 0);
    // Programs take these errors as a sign to use an older way.
    seccompiler::apply_filter(&[
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JGT | BPF_K, LAST_KNOWN_CALL, 1),
        fail(ENOSYS),
        // Its flags lie in memory, where a filter cannot see them.
        step(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat2 as u32, 1),
        fail(ENOSYS),
        // It could fill the disk between two measurements.
        step(BPF_JMP | BPF_JEQ | BPF_K, SYS_fallocate as u32, 1),
        fail(EOPNOTSUPP),
        step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0),
    ])?;
    Ok(())
}

/// A rule that holds if each argument, given by its index, compares so with its value.
pub fn when(conditions: &[(u8, SeccompCmpOp, u64)]) -> Result<SeccompRule> {
    let conditions = conditions.iter().cloned().map(|(argument, operation, value)| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operation, value)
    });
    Ok(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?)
}

/// A filter that refuses each call if one of its rules holds, or if it has none.
pub fn refusing(calls: BTreeMap<c_long, Vec<SeccompRule>>) -> Result<BpfProgram> {
    let refuse = SeccompAction::Errno(EPERM as u32);
    let architecture = std::env::consts::ARCH;
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, refuse, architecture.try_into()?)?;
    Ok(filter.try_into()?)
}
