//! Installs runtimes by calling package managers, and checks that they work.

mod managers;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use caddie_lang::files;
use caddie_lang::table::{Language, Languages, Manager};
use itertools::Itertools;

use super::host::Host;
use super::inventory::try_sample;
use super::own_folder;
use super::runtime::Runtime;

/// A language to install, and by what.
pub struct Order<'a> {
    pub language: &'a Language,
    version: Option<String>,
    pub manager: Manager,
}

/// A runtime that has run its language's sample.
pub struct Installed {
    pub executable: PathBuf,
    pub version: Option<String>,
    pub was_there: bool,
}

impl<'a> Order<'a> {
    /// The order for `NAME` or `NAME@VERSION`. `prefers_debian` is for a language that has a choice.
    pub fn new(languages: &'a Languages, wanted: &str, prefers_debian: bool) -> Result<Self> {
        let (language, version) = languages.with_version(wanted)?;
        let is_number = |version: &str| {
            version
                .split('.')
                .all(|part| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit()))
        };
        ensure!(version.is_none_or(is_number), "a version is written as in python@3.8");
        let mut managers = language.packages.keys().copied().collect_vec();
        ensure!(!managers.is_empty(), "{} has no package\n  {}", language.title, language.remedy());
        managers.retain(|manager| version.is_none() || *manager != Manager::Apt);
        managers.sort_by_key(|&manager| {
            (managers::program(manager).is_err(), (manager == Manager::Apt) != prefers_debian)
        });
        let manager = *managers.first().with_context(|| {
            format!("only Debian has {}, in one version\n  leave out the version", language.title)
        })?;
        Ok(Self { language, version: version.map(Into::into), manager })
    }

    pub fn name(&self) -> String {
        [Some(&self.language.name), self.version.as_ref()].into_iter().flatten().join("@")
    }

    fn packages(&self) -> Vec<String> {
        let packages = &self.language.packages[&self.manager];
        managers::at_version(self.manager, packages, self.version.as_deref())
    }

    /// Installs it into a folder of caddie's own. If that fails, nothing is left of the folder.
    pub fn install(&self, host: &Host, on_line: &dyn Fn(&str)) -> Result<Installed> {
        let root = own_folder::root()?;
        fs::create_dir_all(&root)
            .with_context(|| format!("cannot create {}", files::name(&root)))?;
        // Another caddie may be at work on the same folder.
        let lock = File::open(&root)?;
        lock.lock()?;
        let folder = root.join(self.name());
        if own_folder::is_whole(&folder)
            && let Ok(installed) = self.check(host, Some(&folder))
        {
            return Ok(Installed { was_there: true, ..installed });
        }
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        let make = || {
            for command in managers::commands(self.manager, &self.packages(), &folder)? {
                managers::run(command, on_line)?;
            }
            // The runtime of the failed check above must not be taken for the new one.
            host.forget_runtimes();
            let installed = self.check(host, Some(&folder))?;
            let version = installed.version.as_ref().or(self.version.as_ref());
            own_folder::mark(&folder, version.map_or("", String::as_str))?;
            Ok(installed)
        };
        make().inspect_err(|_| drop(fs::remove_dir_all(&folder)))
    }

    /// Runs the language's sample, on the runtime in `folder` if one is given.
    pub fn check(&self, host: &Host, folder: Option<&Path>) -> Result<Installed> {
        let language = folder.map_or(self.language, |folder| host.in_folder(self.language, folder));
        let runtime = host.runtime(language).context("its package did not bring its runtime")?;
        if let Some(sample) = language.sample()? {
            try_sample(host, language, &sample).context("it was installed, but does not work")?;
        }
        let (executable, version) = (runtime.executable.clone(), runtime.version(language));
        Ok(Installed { executable, version, was_there: false })
    }
}

/// Whether the language's own runtime is there, whatever that runs on.
pub fn is_there(language: &Language) -> bool {
    Runtime::find_alone(language).is_ok()
}

/// Has Debian install these, all at once. For a user who is not root, the error gives the command.
pub fn from_debian(orders: &[&Order], on_line: &dyn Fn(&str)) -> Result<()> {
    let packages = orders.iter().flat_map(|order| order.packages()).unique().collect_vec();
    let commands = managers::commands(Manager::Apt, &packages, "".as_ref())?;
    if !rustix::process::geteuid().is_root() {
        bail!("Debian's packages need root\n  run: sudo apt-get install {}", packages.join(" "));
    }
    commands.into_iter().try_for_each(|command| managers::run(command, on_line))
}
