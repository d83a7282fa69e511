//! This machine, as a place to run submissions.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use caddie_lang::table::{Language, Languages};

use super::runtime::Runtime;
use super::workspace::Workspace;
use super::{resources, sandbox};

/// A language's name and commands. Its variants share the name.
type RuntimeKey = (String, Vec<String>);

pub struct Host {
    pub languages: Languages,
    pub(super) workspace: Arc<Workspace>,
    /// Whether to confine submissions as far as the system can.
    pub(super) confines: bool,
    /// How many files this process may have open at once.
    pub descriptor_limit: u64,
    runtimes: Mutex<HashMap<RuntimeKey, Arc<Runtime>>>,
}

impl Host {
    pub fn new(confines: bool) -> Result<Self> {
        let host = Self {
            descriptor_limit: resources::raise_descriptor_limit()?,
            languages: Languages::load()?,
            workspace: Arc::new(Workspace::new()?),
            confines,
            runtimes: Mutex::default(),
        };
        ensure!(
            !(confines && host.can_read(None, &host.workspace.root)),
            "submissions could read each other's files in the temporary folder\n  \
             set TMPDIR to a folder that is not among the system's"
        );
        Ok(host)
    }

    /// Why the sandbox is wanted but not whole, if that is so.
    pub fn sandbox_shortcoming(&self) -> Option<&'static str> {
        sandbox::shortcoming().filter(|_| self.confines)
    }

    pub fn is_sandboxed(&self) -> bool {
        self.confines && sandbox::shortcoming().is_none()
    }

    /// Whether the sandbox lets any program, or one in this language, read what lies at `path`.
    pub fn can_read(&self, language: Option<&Language>, path: &Path) -> bool {
        let own = language
            .and_then(|language| Some(self.runtime(language).ok()?.readable.clone()))
            .unwrap_or_default();
        let mut open = sandbox::SYSTEM.iter().map(Into::into).chain(own).flat_map(fs::canonicalize);
        fs::canonicalize(path).is_ok_and(|path| open.any(|folder| path.starts_with(folder)))
    }

    /// A runtime's message without the names of temporary folders, which change on each run.
    pub fn without_folders(&self, message: &[u8]) -> Vec<u8> {
        let root = regex::escape(&self.workspace.root.to_string_lossy());
        let folder = regex::bytes::Regex::new(&format!("{root}/[[:alnum:]]+/"));
        folder.map_or(message.into(), |folder| folder.replace_all(message, &b""[..]).into())
    }

    /// An error if this machine is too short of descriptors, processes or memory to find out.
    pub fn is_installed(&self, language: &Language) -> Result<bool> {
        match self.runtime(language) {
            Err(error) if error.is::<std::io::Error>() => Err(error),
            found => Ok(found.is_ok()),
        }
    }

    /// The language's runtime, which is looked for once.
    pub fn runtime(&self, language: &Language) -> Result<Arc<Runtime>> {
        let mut known = self.runtimes.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (language.name.clone(), language.commands.clone());
        if let Some(runtime) = known.get(&key) {
            return Ok(runtime.clone());
        }
        let runtime = Arc::new(Runtime::find(language, &self.languages)?);
        known.insert(key, runtime.clone());
        Ok(runtime)
    }
}
