//! This machine, as a place to run submissions.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use caddie_lang::sync::lock;
use caddie_lang::table::{Language, Languages};

use super::own_folder::{self, is_version};
use super::runtime::Runtime;
use super::workspace::Workspace;
use super::{resources, sandbox};

/// A language's name, commands and installation. Its variants share the name.
type RuntimeKey = (String, Vec<String>, Option<PathBuf>);

pub struct Host {
    pub languages: Languages,
    pub(super) workspace: Arc<Workspace>,
    /// Whether to confine submissions as far as the system can.
    pub(super) confines: bool,
    /// How many files this process may have open at once.
    pub descriptor_limit: u64,
    runtimes: Mutex<HashMap<RuntimeKey, Arc<Runtime>>>,
    /// Languages that are tied to one installation, by the address of the original and its folder.
    tied: Mutex<HashMap<(usize, PathBuf), &'static Language>>,
}

impl Host {
    pub fn new(confines: bool) -> Result<Self> {
        let host = Self {
            descriptor_limit: resources::raise_descriptor_limit()?,
            languages: Languages::load()?,
            workspace: Arc::new(Workspace::new()?),
            confines,
            runtimes: Mutex::default(),
            tied: Mutex::default(),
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

    /// The language on the runtime in one folder.
    pub(super) fn in_folder(&self, language: &Language, folder: &Path) -> &'static Language {
        let mut tied = lock(&self.tied);
        let new = || {
            let copy = Box::leak(Box::new(language.clone()));
            copy.installation = Some(folder.into());
            &*copy
        };
        tied.entry((std::ptr::from_ref(language).addr(), folder.into())).or_insert_with(new)
    }

    /// The language in this version if that is installed, and else in the usual one.
    pub fn in_version<'a>(&self, language: &'a Language, wanted: &str) -> &'a Language {
        let installed = own_folder::all(language);
        match installed.iter().find(|(_, actual)| is_version(actual, wanted)) {
            Some((folder, _)) if self.other_version(language, wanted).is_some() => {
                self.in_folder(language, folder)
            }
            _ => language,
        }
    }

    /// The version of the language's runtime, unless that is the wanted one. It is empty if it is
    /// not known.
    pub fn other_version(&self, language: &Language, wanted: &str) -> Option<String> {
        let actual = self.runtime(language).ok().and_then(|runtime| runtime.version(language));
        Some(actual.unwrap_or_default()).filter(|actual| !is_version(actual, wanted))
    }

    pub(super) fn forget_runtimes(&self) {
        lock(&self.runtimes).clear();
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
        let mut known = lock(&self.runtimes);
        let key = (language.name.clone(), language.commands.clone(), language.installation.clone());
        if let Some(runtime) = known.get(&key) {
            return Ok(runtime.clone());
        }
        let runtime = Arc::new(Runtime::find(language, &self.languages)?);
        known.insert(key, runtime.clone());
        Ok(runtime)
    }
}
