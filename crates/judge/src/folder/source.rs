//! One of a challenge's own programs as it is stored, and how to build it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use caddie_lang::files;
use caddie_lang::table::Language;

use super::stored::{files_below, has_extension};
use crate::run::{Build, Host, Program};

const TIME: Duration = Duration::from_secs(10);

/// The sandbox forbids `chmod`, on which a build script would stop. It has no need of it,
/// because all that a build leaves is made executable.
const IDLE_CHMOD: (&str, &str) = ("caddie-bin/chmod", "#!/bin/sh\n");

type Files = Vec<(PathBuf, Vec<u8>)>;

#[derive(Clone)]
pub struct Source {
    /// What it is for, such as "checker".
    pub role: &'static str,
    /// A file, or a folder of them.
    pub path: PathBuf,
    /// Its files, with the headers that lie beside a single one.
    files: Vec<PathBuf>,
    pub language: Option<String>,
    /// For the interpreter or the compiler.
    pub flags: Vec<String>,
    /// For the program itself.
    pub args: Vec<String>,
    pub time: Duration,
}

impl Source {
    pub fn new(role: &'static str, path: PathBuf) -> Result<Self> {
        let metadata =
            path.metadata().with_context(|| format!("cannot read {}", files::name(&path)))?;
        let files = if metadata.is_dir() {
            files_below(&path)?
        } else {
            let siblings = path.parent().into_iter().flat_map(Path::read_dir).flatten().flatten();
            let headers = siblings.map(|entry| entry.path()).filter(|file| is_header(file));
            [path.clone()].into_iter().chain(headers.filter(|file| file.is_file())).collect()
        };
        let (flags, args) = Default::default();
        Ok(Self { role, path, files, language: None, flags, args, time: TIME })
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }

    /// How messages name the program.
    pub fn title(&self) -> String {
        format!("the {} {}", self.role, files::name(&self.path))
    }

    /// The program, or what its compiler said.
    pub fn build(&self, host: &Host) -> Result<Build> {
        let is_folder = self.path.is_dir();
        let root = if is_folder { &self.path } else { self.path.parent().unwrap_or(&self.path) };
        let read = |path: &PathBuf| {
            Ok((path.strip_prefix(root)?.into(), files::read(path, files::FILE_LIMIT)?))
        };
        let mut all: Files = self.files.iter().map(read).collect::<Result<_>>()?;
        let named = self.language.as_ref().map(|name| host.languages.named(name)).transpose()?;
        let language_of =
            |(name, text): &(PathBuf, Vec<u8>)| host.languages.detect(name, text).ok();
        if !is_folder {
            let language = named.or(language_of(&all[0])).context(
                "cannot tell its language from the extension or a shebang\n  in challenge.toml, `language` names it",
            )?;
            return Program::build_beside(host, language, &all[0].1, &self.flags, &all[1..]);
        }

        let is_script = |name: &Path| name == "build" || name == "run";
        let sources = all.iter().filter(|(name, _)| !is_script(name));
        let language = named.or_else(|| sources.clone().find_map(language_of));
        if all.iter().any(|(name, _)| is_script(name)) {
            // With no other source, it is a program of the shell.
            let language = language
                .map_or_else(|| host.languages.detect(root, IDLE_CHMOD.1.as_bytes()), Ok)?;
            let language = scripted(host, language, &all)?;
            all.push((IDLE_CHMOD.0.into(), IDLE_CHMOD.1.into()));
            return Program::build_beside(host, &language, b"", &[], &all);
        }
        let language = language.context("it holds no source in a known language")?;
        let is_in_language = |file: &&_| {
            language_of(file).is_some_and(|other| other.extensions == language.extensions)
        };
        let sources: Vec<_> = sources.filter(is_in_language).collect();
        let is_main = |name: &Path| {
            let stem = name.file_stem().unwrap_or_default();
            stem.eq_ignore_ascii_case("main") || stem == "__main__"
        };
        // A linker finds the entry point by itself, but only among the files that it is given.
        let main = match sources.iter().find(|(name, _)| is_main(name)) {
            Some(main) => main,
            None if sources.len() == 1 || language.links && !sources.is_empty() => &sources[0],
            None => bail!("cannot tell which of its files starts it\n  name that one main"),
        };
        let others = sources.iter().filter(|file| language.links && file.0 != main.0);
        let others = others.map(|(name, _)| format!("./{}", name.display()));
        let flags: Vec<String> = self.flags.iter().cloned().chain(others).collect();
        let companions: Files = all.iter().filter(|file| file.0 != main.0).cloned().collect();
        Program::build_beside(host, language, &main.1, &flags, &companions)
    }
}

pub fn is_header(path: &Path) -> bool {
    has_extension(path, "h") || has_extension(path, "hpp")
}

/// A language in which the scripts `build` and `run` do the work, with `base`'s runtime at hand.
fn scripted(host: &Host, base: &Language, all: &Files) -> Result<Language> {
    let command = |script: &str| {
        let text = all.iter().find(|(name, _)| name == script).map(|(_, text)| text);
        if let Some(text) = text {
            let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
            ensure!(!line.ends_with(b"\r"), "its {script} script has CRLF line ends");
        }
        let is_plain = text.is_some_and(|text| !text.starts_with(b"#!") && !text.contains(&0));
        let shell = is_plain.then(|| "/bin/sh".into());
        Ok(shell.into_iter().chain([format!("{{dir}}/{script}")]).collect())
    };
    let mut language = base.clone();
    let has_build = all.iter().any(|(name, _)| name == "build");
    language.compile = if has_build { command("build")? } else { Vec::new() };
    language.run = command("run")?;
    (language.check, language.files) = Default::default();
    language.extensions = vec!["unused".into()];
    let runtime = host.runtime(base)?;
    let bin = runtime.executable.with_file_name("");
    let path = format!("caddie-bin:{}:/usr/local/bin:/usr/bin:/bin", bin.display());
    language.env.insert("PATH".into(), path);
    Ok(language)
}
