//! A source in a folder of its own, and the language's commands on it.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use caddie_lang::files::MIB;
use caddie_lang::table::Language;
use caddie_lang::text;
use tempfile::TempDir;

use super::host::Host;
use super::protocol::{Action, Ending, Limits, Outcome, Request, Setup};
use super::resources::scarce_room;
use super::runtime::Runtime;
use super::worker::Worker;
use super::workspace::Workspace;

const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(30), memory: 2048 * MIB, output: 16 * MIB };

/// Files, each as a relative path and a content.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

pub struct Toolchain {
    pub language: Language,
    pub runtime: Arc<Runtime>,
    pub folder: TempDir,
    /// After `folder`, which lies in it and so must be dropped first.
    workspace: Arc<Workspace>,
    pub confines: bool,
    pub source: PathBuf,
    flags: Vec<String>,
    /// The content of `source`.
    pub code: Vec<u8>,
}

impl Toolchain {
    /// Stores the source, with the language's support files.
    pub fn new(host: &Host, language: &Language, source: &[u8], flags: &[String]) -> Result<Self> {
        let (runtime, workspace) = (host.runtime(language)?, host.workspace.clone());
        Self::with(runtime, workspace, host.confines, language, source, flags)
    }

    fn with(
        runtime: Arc<Runtime>,
        workspace: Arc<Workspace>,
        confines: bool,
        language: &Language,
        source: &[u8],
        flags: &[String],
    ) -> Result<Self> {
        let named = language.name_pattern.as_ref().and_then(|pattern| pattern.first_group(source));
        let stem = named
            .and_then(|name| str::from_utf8(name).ok())
            .filter(|name| name.len() < 200 && !name.contains(['/', '\0']));
        let extension = language.extension();
        let folder = workspace.folder()?;
        for name in &language.files {
            let base_name = Path::new(name).file_name().context("a support file needs a name")?;
            fs::write(folder.path().join(base_name), language.support_file(name)?)?;
        }
        let path = folder.path().join(format!("{}.{extension}", stem.unwrap_or("answer")));
        let code = language.stored(source);
        fs::write(&path, &code).context("cannot store the source")?;
        let flags = language.passed_flags(flags);
        let language = language.clone();
        Ok(Self { language, runtime, folder, workspace, confines, source: path, flags, code })
    }

    /// Writes files below `folder`. None of them takes the source's place.
    pub fn store(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
        for (name, content) in files.iter().filter(|(name, _)| folder.join(name) != self.source) {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, content)?;
            fs::set_permissions(&path, fs::Permissions::from_mode(0o700))?;
        }
        Ok(())
    }

    /// Compiles the source as a program, and gives the compiler's run if that fails.
    pub fn compile_program(&self) -> Result<Option<Outcome>> {
        let Language { compile, retry_flags, .. } = &self.language;
        let failure = self.compile(compile, self.folder.path(), false)?;
        match compile.iter().position(|word| word == "{flags}") {
            Some(at) if failure.is_some() && !retry_flags.is_empty() => {
                let again = [&compile[..at], retry_flags, &compile[at..]].concat();
                self.compile(&again, self.folder.path(), false)
            }
            _ => Ok(failure),
        }
    }

    /// Runs a compiler, if `command` is one, that may write `folder`. It gives a run that fails.
    pub fn compile(
        &self,
        command: &[String],
        folder: &Path,
        keeps_errors: bool,
    ) -> Result<Option<Outcome>> {
        if command.is_empty() {
            return Ok(None);
        }
        let failure = self.run_tool(command, folder, self.worker_in(folder)?, keeps_errors)?;
        // In the sandbox a linker cannot mark its own output as executable.
        for entry in fs::read_dir(folder)?.flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_file()) {
                fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o700))?;
            }
        }
        Ok(failure)
    }

    /// The run of the language's syntax check, if it has one and the source fails it.
    pub fn check(&self) -> Result<Option<Outcome>> {
        match self.language.check.as_slice() {
            [] => Ok(None),
            check => self.run_tool(check, self.folder.path(), self.worker()?, false),
        }
    }

    /// An error if the compiler fails on the language's own sample too, so no source is to blame.
    pub fn ensure_sound(&self) -> Result<()> {
        let Self { runtime, workspace, confines, language, .. } = self;
        // A disk that had room for the sample may have filled since.
        if runtime.has_built_sample.load(Relaxed) && scarce_room(&workspace.root).is_none() {
            return Ok(());
        }
        let Some(sample) = language.sample()? else { return Ok(()) };
        let sample = Self::with(
            runtime.clone(),
            workspace.clone(),
            *confines,
            language,
            sample.as_bytes(),
            &[],
        )?;
        let Some(Outcome { stdout, stderr, .. }) = sample.compile_program()? else {
            runtime.has_built_sample.store(true, Relaxed);
            return Ok(());
        };
        let message = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
        let lines = message.lines().take(4).map(|line| format!("\n  {}", text::escape(line)));
        Err(anyhow!(
            "{} cannot build even the simplest program in {}{}",
            caddie_lang::files::name(&runtime.executable),
            language.title,
            lines.collect::<String>()
        ))
    }

    fn run_tool(
        &self,
        command: &[String],
        folder: &Path,
        mut worker: Worker,
        keeps_errors: bool,
    ) -> Result<Option<Outcome>> {
        let action = Action::Run(self.expand(command, folder, &COMPILER_LIMITS));
        let outcome = worker.run(Request {
            action,
            stdin: Vec::new(),
            limits: COMPILER_LIMITS,
            fresh: false,
            hash_seed: 0,
            terminal: false,
            keeps_errors,
            signature: None,
        })?;
        Ok(Some(outcome).filter(|outcome| outcome.ending != Ending::Exited(0)))
    }

    /// A worker with an empty scratch folder.
    pub fn worker(&self) -> Result<Worker> {
        let scratch = self.workspace.folder()?;
        Ok(self.worker_in(scratch.path())?.owning(scratch))
    }

    fn worker_in(&self, scratch: &Path) -> Result<Worker> {
        let mut readable = self.runtime.readable.clone();
        readable.push(self.folder.path().into());
        let path = self.runtime.path();
        let home = scratch.display().to_string();
        let basics = [("PATH", &*path), ("HOME", &home), ("TMPDIR", &home), ("LANG", "C.UTF-8")];
        let basics = basics.into_iter().filter(|(name, _)| !self.language.env.contains_key(*name));
        let variables =
            basics.chain(self.language.env.iter().map(|(name, value)| (&**name, &**value)));
        let environment = variables.map(|(name, value)| format!("{name}={value}").into()).collect();
        let readable = readable.into_iter().map(Into::into).collect();
        let scratch = scratch.into();
        let seeded = self.language.seed_env.clone();
        let setup = Setup { sandbox: self.confines, scratch, readable, environment, seeded };
        Worker::start(setup, self.language.noise.clone())
    }

    /// Fills in a command from the table. No shell sees it, and no value is expanded again.
    pub fn expand(&self, template: &[String], folder: &Path, limits: &Limits) -> Vec<OsString> {
        let value = |name: &str| -> Option<OsString> {
            Some(match name {
                "exe" => self.runtime.executable.clone().into(),
                "bin" => self.runtime.bin().into(),
                "base" => self.runtime.base.as_ref()?.executable.clone().into(),
                "real" => self.runtime.real_folder.clone().into(),
                "dir" => folder.into(),
                "source" => self.source.clone().into(),
                "name" => self.source.file_stem()?.into(),
                "flags" => self.flags.concat().into(),
                "memory" => (limits.memory / MIB).to_string().into(),
                "code" => OsString::from_vec(self.code.clone()),
                "encoding" => str::from_utf8(&self.code).map_or("ISO-8859-1", |_| "UTF-8").into(),
                _ => return None,
            })
        };
        let fill = |word: &str| {
            let mut pieces = word.split('{');
            let mut filled = OsString::from(pieces.next().unwrap_or_default());
            for piece in pieces {
                match piece.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
                    Some((value, rest)) => filled.extend([&*value, rest.as_ref()]),
                    None => filled.push(format!("{{{piece}")),
                }
            }
            filled
        };
        // Some compilers refuse an option that is given twice, so `--name=value` gives way.
        let is_overridden = |at: usize, word: &str| {
            let name =
                word.split_once('=').map(|(name, _)| name).filter(|name| name.starts_with("--"));
            let mut later = template[at + 1..].iter().chain(&self.flags);
            name.is_some() && later.any(|other| other.split('=').next() == name)
        };
        let words = template.iter().enumerate().flat_map(|(at, word)| match word.as_str() {
            word if is_overridden(at, word) => Vec::new(),
            "{flags}" => self.flags.iter().map(Into::into).collect(),
            word => vec![fill(word)],
        });
        let mut command: Vec<OsString> = words.collect();
        // A bare name, as a user's table may give, is looked for as a shell would.
        if let Some(first) =
            command.first_mut().filter(|first| !first.as_encoded_bytes().contains(&b'/'))
        {
            *first = which::which(&*first).map_or(first.clone(), Into::into);
        }
        command
    }
}
