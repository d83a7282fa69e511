//! Finds a language's real interpreter or compiler, behind any shim.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail, ensure};
use caddie_lang::files::{self, MIB};
use caddie_lang::table::{Language, Languages};
use regex::bytes::Regex;

use super::own_folder;

/// The parts of an installation that a submission may read. Others, such as `share`, are
/// left out because under `~/.local` they hold the user's own data.
const INSTALLED: [&str; 7] =
    ["bin", "lib", "lib64", "libexec", "include", "lib_pypy", "pyvenv.cfg"];

pub struct Runtime {
    pub executable: PathBuf,
    /// The folder that holds the executable, behind every link.
    pub real_folder: PathBuf,
    /// The runtime of the language that this one runs on.
    pub base: Option<Box<Runtime>>,
    /// The folders that it is installed under, such as `/usr`.
    prefixes: Vec<PathBuf>,
    /// What the sandbox must let a submission read for it to work.
    pub readable: Vec<PathBuf>,
    /// Whether its compiler has built the language's sample.
    pub has_built_sample: AtomicBool,
}

impl Runtime {
    /// Finds a runtime, and the one that it runs on. The error gives the remedy.
    pub fn find(language: &Language, languages: &Languages) -> Result<Self> {
        let mut runtime = Self::find_alone(language)?;
        if let Some(name) = &language.runs_on {
            let base = languages.named(name)?;
            ensure!(base.runs_on.is_none(), "{} cannot run on {}", language.title, base.title);
            let found = Self::find_alone(base);
            let base =
                found.with_context(|| format!("{} runs on {}", language.title, base.title))?;
            runtime.readable.extend_from_slice(&base.readable);
            runtime.base = Some(base.into());
        }
        Ok(runtime)
    }

    /// Looks in caddie's own folder, on the `PATH`, where the table says, and last among the
    /// versions that were installed by number.
    pub fn find_alone(language: &Language) -> Result<Self> {
        let on_path =
            |command: &String| which::which_all(command).into_iter().flatten().collect::<Vec<_>>();
        let beside =
            language.beside.iter().flat_map(on_path).filter_map(|tool| fs::canonicalize(tool).ok());
        let beside = beside.flat_map(|tool| {
            language.commands.iter().map(move |command| tool.with_file_name(command))
        });
        let elsewhere =
            language.search.iter().flat_map(|pattern| expand(pattern).into_iter().rev());
        // conda-forge keeps some programs in a folder of their own name, as `lib/dotnet/dotnet`.
        let inside = |folder: PathBuf| {
            let places = move |command: &String| {
                [folder.join("bin"), folder.join("lib").join(command)]
                    .map(|place| place.join(command))
            };
            language.commands.iter().flat_map(places).filter(|path| path.is_file())
        };
        let own = language.installation.clone().or_else(|| own_folder::plain(language));
        let numbered = std::iter::once_with(|| own_folder::all(language)).flatten();
        let others = (beside.chain(language.commands.iter().flat_map(on_path)).chain(elsewhere))
            .chain(numbered.flat_map(|(folder, _)| inside(folder)));
        let others = others.take_while(|_| language.installation.is_none());
        let candidates = own.into_iter().flat_map(inside).chain(others);
        for candidate in candidates {
            let located = match &language.locate[..] {
                [] => None,
                locate => match ask(&candidate, locate) {
                    Err(error) if is_shortage(&error) => {
                        return Err(error).context(format!("cannot look for {}", language.title));
                    }
                    Ok(output) if output.status.success() => Some(output),
                    _ => continue,
                },
            };
            if let Some(runtime) = Self::behind(&candidate, located, language) {
                return Ok(runtime);
            }
        }
        bail!("{} is not installed\n  to get it: {}", language.title, language.remedy())
    }

    pub fn bin(&self) -> &Path {
        self.executable.parent().unwrap_or(&self.executable)
    }

    /// The `PATH` of a submission.
    pub fn path(&self) -> String {
        let own = [Some(self), self.base.as_deref()].into_iter().flatten();
        let own: String = own.map(|runtime| format!("{}:", runtime.bin().display())).collect();
        own + "/usr/local/bin:/usr/bin:/bin"
    }

    /// Where a candidate really is, given its answer to `locate` if the language has that. A shim
    /// that leads nowhere gives `None`.
    fn behind(candidate: &Path, located: Option<Output>, language: &Language) -> Option<Self> {
        let mut prefixes = Vec::new();
        let executable = if let Some(output) = located {
            let both = [&output.stdout[..], &output.stderr].concat();
            let answer = match &language.locate_pattern {
                Some(pattern) => pattern.first_group(&both)?,
                None => &output.stdout,
            };
            let lines = answer
                .split(|&byte| byte == b'\n')
                .map(|line| PathBuf::from(OsStr::from_bytes(line)));
            let mut paths = lines.filter(|path| path.is_absolute());
            let first = paths.next()?;
            prefixes.extend(paths);
            if first.is_dir() { first.join("bin").join(candidate.file_name()?) } else { first }
        } else {
            // A stand-in that cannot be asked is passed over for the next on the PATH.
            let real = fs::canonicalize(candidate).ok()?;
            let is_shim = candidate.parent()?.ends_with("shims")
                || real.ends_with("ccache")
                || real.ends_with("sccache");
            (!is_shim).then(|| std::path::absolute(candidate).ok())??
        };
        let real = fs::canonicalize(&executable).ok()?;
        prefixes.extend(prefixes_of(&executable));
        // A script's interpreter, as in a virtual environment, need not be the one on the PATH.
        let borrowed =
            interpreter_of(&real).map(|interpreter| prefixes_of(&interpreter)).unwrap_or_default();
        let real_folder = real.parent()?.into();
        let readable = vec![executable.clone()];
        let mut runtime = Self {
            executable,
            real_folder,
            base: None,
            prefixes,
            readable,
            has_built_sample: false.into(),
        };
        let prefixes = runtime.prefixes.iter().chain(&borrowed);
        let installed = prefixes.flat_map(|prefix| INSTALLED.map(|part| prefix.join(part)));
        runtime.readable.extend(installed.chain(runtime.matching(&language.reads)));
        Some(runtime)
    }

    pub fn version(&self, language: &Language) -> Option<String> {
        let text = if language.version.is_empty() {
            // A slow runtime is not started: the number is in a file's name, or in a line of it.
            let path = self.matching(&language.version_path).pop()?;
            let is_telling = Regex::new(r"(?i)version|\bvsn\b").ok()?;
            let content = files::read(&path, MIB).unwrap_or_default();
            let lines =
                content.split(|&byte| byte == b'\n').filter(|line| is_telling.is_match(line));
            [path.file_name()?.as_bytes()].into_iter().chain(lines).collect::<Vec<_>>().join(&b' ')
        } else {
            let output = ask(&self.executable, &language.version).ok()?;
            [output.stdout, output.stderr].concat()
        };
        let number = Regex::new(r"[0-9]+(\.[0-9]+){1,2}").ok()?.find(&text)?;
        Some(String::from_utf8_lossy(number.as_bytes()).into())
    }

    /// The paths that match patterns, which may also start with `{prefix}` or `{real}`.
    fn matching(&self, patterns: &[String]) -> Vec<PathBuf> {
        // A script that lies in the home folder must not open that folder.
        let home = env::home_dir().and_then(|home| fs::canonicalize(home).ok()).unwrap_or_default();
        let real = Some(&self.real_folder).filter(|folder| !home.starts_with(folder));
        let starts = self.prefixes.iter().map(|prefix| ("{prefix}", prefix));
        let starts: Vec<_> = starts.chain(real.map(|folder| ("{real}", folder))).collect();
        let mut paths = Vec::new();
        for pattern in patterns {
            paths.extend(expand(pattern));
            for (name, folder) in &starts {
                let folder = glob::Pattern::escape(&folder.to_string_lossy());
                let whole = pattern.strip_prefix(name).map(|rest| format!("{folder}{rest}"));
                paths.extend(whole.iter().flat_map(|pattern| expand(pattern)));
            }
        }
        paths
    }
}

/// The folders above the `bin` that holds a program, as it is named and behind every link.
fn prefixes_of(program: &Path) -> Vec<PathBuf> {
    let real = fs::canonicalize(program).ok();
    let folders = [Some(program), real.as_deref()].into_iter().flatten().filter_map(Path::parent);
    folders
        .filter(|folder| folder.ends_with("bin"))
        .filter_map(Path::parent)
        .map(Into::into)
        .collect()
}

/// The full path that a script's `#!` line starts with.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    // The kernel reads no further.
    let mut start = Vec::new();
    fs::File::open(script).ok()?.take(256).read_to_end(&mut start).ok()?;
    let mut words = start.strip_prefix(b"#!")?.trim_ascii_start().split(u8::is_ascii_whitespace);
    Some(PathBuf::from(OsStr::from_bytes(words.next()?))).filter(|path| path.is_absolute())
}

/// Runs the user's own runtime in the user's own environment, which a shim needs.
fn ask(program: &Path, arguments: &[String]) -> io::Result<Output> {
    Command::new(program).args(arguments).stdin(Stdio::null()).output()
}

/// Whether a process could not start for want of descriptors, processes or memory.
fn is_shortage(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::EAGAIN | libc::ENOMEM))
}

/// The paths that match a pattern, which may start with `~` or `$VARIABLE`.
fn expand(pattern: &str) -> Vec<PathBuf> {
    let (first, rest) = pattern.split_at(pattern.find('/').unwrap_or(pattern.len()));
    let start = match if first == "~" { Some("HOME") } else { first.strip_prefix('$') } {
        Some(variable) => env::var(variable)
            .ok()
            .filter(|value| !value.is_empty())
            .map(|value| glob::Pattern::escape(&value)),
        None => Some(first.into()),
    };
    let matches = start.and_then(|start| glob::glob(&format!("{start}{rest}")).ok());
    matches.into_iter().flatten().flatten().filter(|path| path.is_absolute()).collect()
}
