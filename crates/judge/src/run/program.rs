//! A source made ready to run: stored in a folder of its own, and compiled once.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use caddie_lang::files::MIB;
use caddie_lang::table::{Language, Stdin};

use super::cache::Slot;
use super::calls::{Callers, NoFunctions, Outline, Signature, SuiteTypes, Translator};
use super::host::Host;
use super::kept_build::compile_once;
use super::protocol::{Action, Limits, Outcome, Request, Verb};
use super::sandbox;
use super::toolchain::Toolchain;
use super::worker::Worker;

pub struct Program {
    toolchain: Arc<Toolchain>,
    /// For a source with functions that are called through its language's template.
    callers: Option<Arc<Callers>>,
}

pub enum Build {
    Ready(Box<Program>),
    /// The compiler's run.
    Failed(Outcome),
}

impl Program {
    /// Builds an entry. An `Err` means that the fault is not the source's.
    pub fn build(
        host: &Host,
        language: &Language,
        source: &[u8],
        flags: &[String],
    ) -> Result<Build> {
        let toolchain = Toolchain::new(host, language, source, flags)?;
        match toolchain.compile_program()? {
            Some(compiler) => toolchain.ensure_sound().map(|()| Build::Failed(compiler)),
            None => Ok(Self::ready(toolchain.into(), None)),
        }
    }

    /// Builds an entry that may be a function. `types` is asked only if a template will call it.
    pub fn build_callable(
        host: &Host,
        language: &Language,
        source: &[u8],
        flags: &[String],
        types: impl FnOnce() -> Result<SuiteTypes>,
    ) -> Result<Build> {
        let table = language.call.as_ref().filter(|_| language.runner.is_empty());
        let Some((table, outline)) =
            table.and_then(|table| Some((table, Outline::of(source, table)?)))
        else {
            return Self::build(host, language, source, flags);
        };
        let toolchain = Arc::new(Toolchain::new(host, language, source, flags)?);
        if outline.may_be_program
            && let Some(compiler) = toolchain.compile_program()?
        {
            return toolchain.ensure_sound().map(|()| Build::Failed(compiler));
        }
        let callers = Callers::new(toolchain.clone(), table.clone(), outline, types()?);
        Ok(Self::ready(toolchain, Some(callers.into())))
    }

    /// Builds one of a challenge's own programs, or takes an earlier build of it. Each of the
    /// other files that it needs is given by its relative path and content.
    pub fn build_beside(
        host: &Host,
        language: &Language,
        source: &[u8],
        flags: &[String],
        companions: &[(PathBuf, Vec<u8>)],
    ) -> Result<Build> {
        let toolchain = Toolchain::new(host, language, source, flags)?;
        toolchain.store(toolchain.folder.path(), companions)?;
        let mut slot = (!language.compile.is_empty()).then(|| Slot::new(host)).flatten();
        if let Some(slot) = &mut slot {
            slot.add_language(host, language);
            slot.add(flags);
        }
        let failure = compile_once(slot, toolchain.folder.path(), || toolchain.compile_program())?;
        Ok(failure.map_or_else(|| Self::ready(toolchain.into(), None), Build::Failed))
    }

    fn ready(toolchain: Arc<Toolchain>, callers: Option<Arc<Callers>>) -> Build {
        Build::Ready(Box::new(Self { toolchain, callers }))
    }

    fn language(&self) -> &Language {
        &self.toolchain.language
    }

    /// The types that its functions are built for, if a template calls them.
    pub fn types(&self) -> Option<&SuiteTypes> {
        self.callers.as_ref().map(|callers| &callers.types)
    }

    /// Takes note of the calls that may follow, if a template makes them.
    pub fn expect(&self, signatures: impl Iterator<Item = Signature>) {
        if let Some(callers) = &self.callers {
            callers.expect(signatures);
        }
    }

    /// Puts another source in this one's place, and is false if that would take a new build.
    pub fn replace_source(&mut self, source: &[u8]) -> Result<bool> {
        let Language { compile, name_pattern, .. } = self.language();
        let is_read_as_it_is = compile.is_empty() && name_pattern.is_none();
        // Callers share the toolchain, so a source that has them is never replaced.
        let Some(toolchain) = Arc::get_mut(&mut self.toolchain).filter(|_| is_read_as_it_is) else {
            return Ok(false);
        };
        toolchain.code = toolchain.language.stored(source);
        let code = &toolchain.code;
        // Emptying the file first would make some file systems write it out to disk.
        let file = fs::OpenOptions::new().write(true).open(&toolchain.source);
        file.and_then(|file| file.write_all_at(code, 0).and(file.set_len(code.len() as u64)))
            .context("cannot store the source")?;
        Ok(true)
    }

    /// The run of a compiler or a syntax check that the source fails, to explain a first crash.
    pub fn syntax_error(&self) -> Result<Option<Outcome>> {
        let refusal = match &self.callers {
            Some(callers) if callers.were_needed() => callers.refusal(),
            _ => return self.toolchain.check(),
        };
        refusal.map(|compiler| self.toolchain.ensure_sound().map(|()| compiler)).transpose()
    }

    /// A worker for this program's requests, with an empty scratch folder.
    pub fn worker(&self) -> Result<Worker> {
        let mut worker = self.toolchain.worker()?;
        worker.adapter = match self.callers.clone() {
            Some(callers) => Some(Box::new(Translator::new(callers))),
            None if self.language().runner.is_empty() => Some(Box::new(NoFunctions)),
            None => None,
        };
        Ok(worker)
    }

    /// The first of `paths` that the sandbox would let the program read.
    pub fn first_readable<'a>(&self, paths: &'a [PathBuf]) -> Option<&'a PathBuf> {
        if !self.toolchain.confines || paths.is_empty() {
            return None;
        }
        let system = sandbox::SYSTEM.iter().map(PathBuf::from);
        let open = system.chain(self.toolchain.runtime.readable.iter().cloned());
        let open: Vec<PathBuf> = open.flat_map(fs::canonicalize).collect();
        let is_open = |path: PathBuf| open.iter().any(|folder| path.starts_with(folder));
        paths.iter().find(|path| fs::canonicalize(path).is_ok_and(is_open))
    }

    /// Runs the program once in a new process.
    pub fn cold_run(&self, arguments: &[&[u8]], stdin: Vec<u8>, limits: &Limits) -> Request {
        let mut command = self.expand(&self.language().run, limits);
        let stdin = match self.language().stdin {
            Stdin::Input => stdin,
            Stdin::Source => self.toolchain.code.clone(),
            Stdin::Arguments => {
                arguments.iter().flat_map(|word| [word, &b"\0"[..]].concat()).collect()
            }
        };
        if self.language().stdin != Stdin::Arguments {
            command.extend(arguments.iter().map(|argument| OsString::from_vec(argument.to_vec())));
        }
        Request {
            action: Action::Run(command),
            stdin,
            limits: self.with_allowance(limits, true),
            fresh: true,
            hash_seed: 0,
            terminal: false,
            keeps_errors: false,
            signature: None,
        }
    }

    /// Starts the language's runner, which compiles the source and waits.
    pub fn start_runner(&self, limits: &Limits) -> Request {
        let action = Action::Start(self.expand(&self.language().runner, limits));
        Request {
            action,
            stdin: Vec::new(),
            limits: self.with_allowance(limits, true),
            fresh: true,
            hash_seed: 0,
            terminal: false,
            keeps_errors: false,
            signature: None,
        }
    }

    /// A request to the runner. Only a call shares the scratch folder with the request before.
    pub fn ask(&self, verb: Verb, payload: Vec<u8>, stdin: Vec<u8>, limits: &Limits) -> Request {
        let action = Action::Ask { verb, payload };
        let fresh = !matches!(verb, Verb::Call | Verb::Apply | Verb::Invoke);
        Request {
            action,
            stdin,
            limits: self.with_allowance(limits, false),
            fresh,
            hash_seed: 0,
            terminal: false,
            keeps_errors: false,
            signature: None,
        }
    }

    /// Adds what the runtime needs for itself.
    fn with_allowance(&self, limits: &Limits, starts: bool) -> Limits {
        let start_up =
            Duration::from_secs(if starts { self.language().extra_seconds.into() } else { 0 });
        Limits {
            time: limits.time + start_up,
            memory: limits.memory + u64::from(self.language().extra_mib) * MIB,
            ..*limits
        }
    }

    fn expand(&self, command: &[String], limits: &Limits) -> Vec<OsString> {
        self.toolchain.expand(command, self.toolchain.folder.path(), limits)
    }
}
