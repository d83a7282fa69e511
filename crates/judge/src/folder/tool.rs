//! Runs a challenge's own programs in the sandbox. Whatever goes wrong here is an error.
//!
//! Every run is a new process: a warm runner may only ever pass a submission, and these
//! programs say what is right.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Error, Result, anyhow};
use caddie_lang::files::{FILE_LIMIT, MIB};
use caddie_lang::sync::lock;
use caddie_lang::text;

use super::source::Source;
use crate::challenge::compare::shortened;
use crate::run::{Build, Ending, Host, Limit, Limits, Outcome, Program, Request, Worker};

const MEMORY: u64 = 2048 * MIB;
const MESSAGE_LINES: usize = 8;
const MESSAGE_COLUMNS: usize = 200;

/// A value that is made when it is first needed. A failure may pass, as a full disk does, so it is
/// not kept.
pub struct Lazy<T> {
    value: OnceLock<T>,
    making: Mutex<()>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), making: Mutex::default() }
    }
}

impl<T> Lazy<T> {
    fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let _making = self.making.lock();
        match self.value.get() {
            Some(value) => Ok(value),
            None => make().map(|value| self.value.get_or_init(|| value)),
        }
    }
}

pub struct Tool {
    pub source: Source,
    // Fields drop in order: the workers end before the folders that they use go.
    idle: Mutex<Vec<Worker>>,
    program: Lazy<Box<Program>>,
    host: Arc<Lazy<Host>>,
}

impl Tool {
    pub fn new(source: Source, host: &Arc<Lazy<Host>>) -> Self {
        Self { source, idle: Mutex::default(), program: Lazy::default(), host: host.clone() }
    }

    /// One run on `stdin`, with `arguments` after those in `challenge.toml`.
    pub fn run(&self, arguments: &[String], stdin: &[u8]) -> Result<Outcome> {
        self.with_folder(|_, run| run(&[&self.source.args[..], arguments].concat(), stdin))
    }

    /// Lends the working folder, and a way to run the program in it with exactly these arguments.
    pub fn with_folder<T>(
        &self,
        work: impl FnOnce(&Path, &mut dyn FnMut(&[String], &[u8]) -> Result<Outcome>) -> Result<T>,
    ) -> Result<T> {
        let program = self.program()?;
        let idle = || lock(&self.idle);
        let spare = idle().pop();
        let mut worker = spare.map_or_else(|| program.worker(), Ok)?;
        let limits = Limits { time: self.source.time, memory: MEMORY, output: FILE_LIMIT };
        let result = work(&worker.folder.clone(), &mut |arguments, stdin| {
            let arguments: Vec<&[u8]> = arguments.iter().map(String::as_bytes).collect();
            let request = program.cold_run(&arguments, stdin.into(), &limits);
            let outcome = worker.run(Request { fresh: false, ..request });
            outcome.with_context(|| format!("cannot run {}", self.source.title()))
        })?;
        idle().push(worker);
        Ok(result)
    }

    /// The output of a run that must end with code 0. `task` says what it was run on.
    pub fn output_of(&self, outcome: Outcome, task: impl FnOnce() -> String) -> Result<Vec<u8>> {
        match outcome.ending {
            Ending::Exited(0) => Ok(outcome.stdout),
            _ => Err(self.failure(&outcome, &task())),
        }
    }

    /// The error for a run that did not end as it should.
    pub fn failure(&self, outcome: &Outcome, task: &str) -> Error {
        let seconds = self.source.time.as_secs_f64();
        let what = match outcome.ending {
            Ending::Exited(code) => format!("exited with code {code}"),
            Ending::Signalled(signal) => {
                let name = signal_hook::low_level::signal_name(signal);
                format!("was killed by {}", name.map_or(format!("signal {signal}"), Into::into))
            }
            Ending::Over(Limit::Cpu | Limit::Wall) => format!("did not end within {seconds} s"),
            Ending::Over(Limit::Memory) => format!("used more than {} MiB", MEMORY / MIB),
            Ending::Over(Limit::Output) => format!("printed more than {} MiB", FILE_LIMIT / MIB),
            Ending::Over(Limit::Files) => "wrote too much to files".into(),
            Ending::Over(Limit::Processes) => "started too many processes".into(),
            Ending::Replied(_) => "ended unexpectedly".into(),
        };
        anyhow!("{} {what} {task}{}", self.source.title(), self.last_words(&outcome.stderr))
    }

    /// The last lines of what the program said, each indented on a new line.
    pub fn last_words(&self, message: &[u8]) -> String {
        let lines = self.lines(message);
        lines[lines.len().saturating_sub(MESSAGE_LINES)..].concat()
    }

    /// Any language's sign counts, because a script may start a program in another.
    pub fn shows_uncaught_error(&self, stderr: &[u8]) -> bool {
        let languages = self.host().into_iter().flat_map(|host| host.languages.all());
        languages.flat_map(|language| &language.uncaught).any(|sign| sign.is_match(stderr))
    }

    fn lines(&self, message: &[u8]) -> Vec<String> {
        let message = self.host().map_or(message.into(), |host| host.without_folders(message));
        let lines = message.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        let lines = lines.filter(|line| !line.is_empty());
        lines.map(|line| format!("\n  {}", shortened(line, MESSAGE_COLUMNS))).collect()
    }

    fn host(&self) -> Result<&Host> {
        self.host.get(|| Host::new(true))
    }

    fn program(&self) -> Result<&Program> {
        let program = self.program.get(|| {
            let title = self.source.title();
            let build = self.source.build(self.host()?);
            let compiler = match build.with_context(|| format!("cannot build {title}"))? {
                Build::Failed(compiler) => compiler,
                Build::Ready(program) => match program.syntax_error()? {
                    Some(check) => check,
                    None => return Ok(program),
                },
            };
            let mut lines = self.lines(&[compiler.stdout, compiler.stderr].concat());
            lines.truncate(MESSAGE_LINES);
            Err(anyhow!("{title} does not compile{}", lines.concat()))
        })?;
        Ok(program)
    }
}

/// Says which input a program was run on.
pub fn on_input(input: &[u8]) -> String {
    let size = text::count(input.len(), "byte");
    format!("on the input '{}' ({size})", shortened(input, 80))
}
