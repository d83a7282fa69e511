//! The system calls that no safe crate offers. All of caddie's `unsafe` is here.

use std::ffi::{CString, OsString, c_char, c_int};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit};

/// A list of strings as `execve` takes it.
pub struct CStrings {
    _strings: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl CStrings {
    pub fn new(words: &[OsString]) -> io::Result<Self> {
        let strings = words
            .iter()
            .map(|word| CString::new(word.as_bytes()))
            .collect::<Result<Vec<_>, _>>()?;
        let pointers =
            strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self { _strings: strings, pointers })
    }
}

/// Stands for the child's own number in a filter, and its negation for the child's group.
#[cfg(target_os = "linux")]
pub const OWN_PID: u32 = 0x7fff_fff0;

/// What each child enters, on top of what it inherits.
#[derive(Default)]
pub struct Confinement {
    /// A Landlock ruleset.
    #[cfg(target_os = "linux")]
    pub ruleset: Option<std::os::fd::OwnedFd>,
    /// Paths below `/proc/self`, which the child adds to that ruleset as readable.
    #[cfg(target_os = "linux")]
    pub own_files: Vec<CString>,
    /// A seccomp filter, or nothing.
    #[cfg(target_os = "linux")]
    pub filter: seccompiler::BpfProgram,
}

#[cfg(target_os = "linux")]
impl Confinement {
    /// Confines this process without allocating. If it is false, `errno` says why.
    fn enter(&self) -> bool {
        let pid = rustix::process::getpid().as_raw_nonzero().get().unsigned_abs();
        let mut steps = [const { seccompiler::sock_filter { code: 0, jt: 0, jf: 0, k: 0 } }; 256];
        let Some(filter) = steps.get_mut(..self.filter.len()) else { return false };
        filter.clone_from_slice(&self.filter);
        for step in filter.iter_mut() {
            if step.k == OWN_PID || step.k == OWN_PID.wrapping_neg() {
                step.k = if step.k == OWN_PID { pid } else { pid.wrapping_neg() };
            }
        }
        let restrict = |ruleset: RawFd| {
            self.own_files.iter().for_each(|path| allow_reading(ruleset, path));
            // SAFETY: the call takes only numbers.
            unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) }
        };
        self.ruleset.as_ref().is_none_or(|ruleset| restrict(ruleset.as_raw_fd()) == 0)
            && (filter.is_empty() || seccompiler::apply_filter(filter).is_ok())
    }
}

/// Lets a Landlock ruleset read the files at or below `path`. The `landlock` crate would allocate.
///
/// The path stays open, also after `exec`. A rule holds for one inode, and `/proc` may make a new
/// inode for a path that nobody has open.
#[cfg(target_os = "linux")]
fn allow_reading(ruleset: RawFd, path: &std::ffi::CStr) {
    const RULE_PATH_BENEATH: c_int = 1;
    /// `struct landlock_path_beneath_attr`
    #[repr(C, packed)]
    struct PathBeneath(u64, RawFd);
    // SAFETY: both calls are async-signal-safe, and both pointers outlive them. If the path cannot
    // be opened, the kernel refuses the rule, and the path stays unreadable.
    unsafe {
        let opened = libc::open(path.as_ptr(), libc::O_PATH);
        let rule = PathBeneath(landlock::AccessFs::ReadFile as u64, opened);
        libc::syscall(libc::SYS_landlock_add_rule, ruleset, RULE_PATH_BENEATH, &raw const rule, 0);
    }
}

/// Everything that a child needs between `fork` and `exec`, where it may not allocate.
pub struct Launch<'a> {
    /// Its first word is the path of the program.
    pub command: &'a CStrings,
    pub environment: &'a CStrings,
    /// These become descriptors 0, 1, 2 and so on. See [`reserve_low_descriptors`].
    pub descriptors: &'a [BorrowedFd<'a>],
    pub resource_limits: &'a [(Resource, u64)],
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub confinement: &'a Confinement,
}

impl Launch<'_> {
    /// Becomes the program. It returns only on failure, with the error number.
    fn exec(&self) -> c_int {
        let errno = || io::Error::last_os_error().raw_os_error().unwrap_or(libc::EINVAL);
        for &(resource, value) in self.resource_limits {
            // This fails only where a stricter limit is already in force.
            let _ = rustix::process::setrlimit(
                resource,
                Rlimit { current: Some(value), maximum: Some(value) },
            );
        }
        // SAFETY: each call is async-signal-safe, and takes only numbers or the
        // null-terminated lists that `CStrings` keeps alive.
        unsafe {
            libc::setpgid(0, 0);
            // Rust ignores SIGPIPE, and a child would inherit that.
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            for (number, descriptor) in (0..).zip(self.descriptors) {
                if libc::dup2(descriptor.as_raw_fd(), number) < 0 {
                    return errno();
                }
            }
            #[cfg(target_os = "linux")]
            {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                if !self.confinement.enter() {
                    return errno();
                }
            }
            let command = self.command.pointers.as_ptr();
            libc::execve(*command, command, self.environment.pointers.as_ptr());
        }
        errno()
    }

    /// Starts the child as the leader of a new process group.
    ///
    /// The child borrows this process's memory until its `exec`, as in `posix_spawn`,
    /// which saves copying page tables but, unlike `posix_spawn`, can enter a sandbox.
    #[cfg(target_os = "linux")]
    pub fn spawn(&self) -> io::Result<Pid> {
        struct Shared<'a>(&'a Launch<'a>, c_int);
        extern "C" fn child(shared: *mut libc::c_void) -> c_int {
            // SAFETY: this is the `Shared` below, whose owner is suspended until we exec or exit.
            let shared = unsafe { &mut *shared.cast::<Shared>() };
            shared.1 = shared.0.exec();
            127
        }
        let mut stack = std::mem::MaybeUninit::<[u128; 4096]>::uninit();
        let mut shared = Shared(self, 0);
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the stack is aligned, grows down from its end, and outlives the child's
        // use of it, because CLONE_VFORK suspends this thread until then.
        let pid = unsafe {
            libc::clone(child, stack.as_mut_ptr().add(1).cast(), flags, (&raw mut shared).cast())
        };
        let pid = checked_pid(pid)?;
        if shared.1 != 0 {
            rustix::process::waitpid(Some(pid), rustix::process::WaitOptions::empty())?;
            return Err(io::Error::from_raw_os_error(shared.1));
        }
        Ok(pid)
    }

    /// Starts the child as the leader of a new process group.
    #[cfg(not(target_os = "linux"))]
    pub fn spawn(&self) -> io::Result<Pid> {
        use std::io::Read;
        let (mut failures, report) = io::pipe()?;
        // SAFETY: the child makes only async-signal-safe calls before it execs or exits.
        let pid = unsafe { libc::fork() };
        if pid == 0 {
            let _ = rustix::io::write(&report, &self.exec().to_ne_bytes());
            // SAFETY: `_exit` runs none of the parent's clean-up.
            unsafe { libc::_exit(127) }
        }
        let pid = checked_pid(pid)?;
        drop(report);
        let mut errno = [0; 4];
        if failures.read_exact(&mut errno).is_ok() {
            rustix::process::waitpid(Some(pid), rustix::process::WaitOptions::empty())?;
            return Err(io::Error::from_raw_os_error(c_int::from_ne_bytes(errno)));
        }
        Ok(pid)
    }
}

fn checked_pid(pid: libc::pid_t) -> io::Result<Pid> {
    Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)
}

/// A child that has ended, with what it and the children it waited for had used.
pub struct Reaped {
    pub pid: Pid,
    pub status: std::process::ExitStatus,
    pub cpu: Duration,
    pub peak_memory: u64,
}

pub enum Wait {
    Reaped(Reaped),
    StillRunning,
    NoChildren,
}

/// Collects any one child that has ended, without blocking.
pub fn reap() -> Wait {
    use std::os::unix::process::ExitStatusExt;
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
    };
    let time = |t: libc::timeval| {
        Duration::from_secs(t.tv_sec as u64) + Duration::from_micros(t.tv_usec as u64)
    };
    let memory_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    match checked_pid(pid) {
        Ok(pid) => Wait::Reaped(Reaped {
            pid,
            status: ExitStatusExt::from_raw(status),
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            peak_memory: usage.ru_maxrss as u64 * memory_unit,
        }),
        Err(_) if pid == 0 => Wait::StillRunning,
        Err(_) => Wait::NoChildren,
    }
}

/// Keeps what caddie's caller left open from every submission, and fills descriptors 3
/// and 4, so that setting up a child's 0 to 4 overwrites none that is opened after this.
pub fn reserve_low_descriptors() -> io::Result<()> {
    let open = std::fs::read_dir("/dev/fd")?.flatten();
    let open = open.filter_map(|entry| entry.file_name().to_str()?.parse::<RawFd>().ok());
    for descriptor in open.filter(|&descriptor| descriptor > 2) {
        // SAFETY: this only marks the descriptor to close on `exec`. Its owner can still use it.
        unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    for _ in 3..=4 {
        std::mem::forget(rustix::io::fcntl_dupfd_cloexec(io::stdin(), 3)?);
    }
    Ok(())
}
