//! What every child of a supervisor is started with.

use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::os::fd::BorrowedFd;
use std::sync::Arc;

use anyhow::{Context, Result};
use caddie_lang::files::MIB;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::stdin::StdinFile;
use super::tree::{ProcessTree, adopt_orphans};
use crate::run::protocol::{Request, Setup};
use crate::run::resources::FILE_SIZE_LIMIT;
use crate::run::sandbox;
use crate::run::sys::{CStrings, Confinement, Launch};

/// Memory is measured, not capped, because runtimes reserve far more than they use. This
/// much above the limit, a cap protects the machine in case measuring falls behind.
const MEMORY_BACKSTOP: u64 = 4096 * MIB;

pub struct Launcher {
    setup: Setup,
    confinement: Confinement,
    /// Becomes readable when a child ends.
    pub child_signals: PipeReader,
    pub stdin: StdinFile,
}

impl Launcher {
    pub fn new(setup: Setup) -> Result<Self> {
        std::env::set_current_dir(&setup.scratch)?;
        adopt_orphans()?;
        let (child_signals, on_child_signal) = io::pipe()?;
        signal_hook::low_level::pipe::register(SIGCHLD, on_child_signal)?;
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            // A signal for every caddie process must leave this one time to clean up.
            signal_hook::flag::register(signal, Arc::default())?;
        }
        let stdin = StdinFile::new()?;
        lift_stack_limit()?;
        let confinement = setup.sandbox.then(|| sandbox::enter(&setup)).transpose();
        let confinement = confinement.context("cannot set up the sandbox")?.unwrap_or_default();
        Ok(Self { setup, confinement, child_signals, stdin })
    }

    /// To be called before each [`Self::spawn`].
    pub fn renew_sandbox(&mut self) -> Result<()> {
        sandbox::renew(&mut self.confinement, &self.setup)
    }

    pub fn spawn(
        &self,
        command: &[OsString],
        request: &Request,
        descriptors: &[BorrowedFd],
    ) -> Result<ProcessTree> {
        let launch = Launch {
            command: &CStrings::new(command)?,
            environment: &CStrings::new(&self.environment(request.hash_seed))?,
            descriptors,
            resource_limits: &[
                (Resource::Core, 0),
                (Resource::Fsize, FILE_SIZE_LIMIT),
                (Resource::Data, request.limits.memory.saturating_add(MEMORY_BACKSTOP)),
            ],
            confinement: &self.confinement,
        };
        let name = || command.first().map(|path| path.display().to_string()).unwrap_or_default();
        launch.spawn().map(ProcessTree::new).with_context(|| format!("cannot start {}", name()))
    }

    fn environment(&self, hash_seed: u32) -> Vec<OsString> {
        let seeded = self.setup.seeded.iter().filter(|_| hash_seed != 0).map(|(name, value)| {
            format!("{name}={}", value.replace("{seed}", &hash_seed.to_string())).into()
        });
        self.setup.environment.iter().cloned().chain(seeded).collect()
    }
}

/// Leaves the stack to the memory limit, as far as this user may. A large number would not do:
/// the C library gives each new thread a stack of that size.
fn lift_stack_limit() -> io::Result<()> {
    let up_to = |most| setrlimit(Resource::Stack, Rlimit { current: most, maximum: most });
    Ok(up_to(None).or_else(|_| up_to(getrlimit(Resource::Stack).maximum))?)
}
