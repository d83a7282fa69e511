//! Puts a folder's own programs into a package, behind scripts that speak the Kattis protocol.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use caddie_lang::files;
use caddie_lang::table::{Language, Languages};

use super::package::Package;
use crate::folder::{Protocol, Source};

pub fn add_checker(
    package: &mut Package,
    number: usize,
    source: &Source,
    protocol: Protocol,
    languages: &Languages,
) -> Result<()> {
    let folder = PathBuf::from(format!("output_validators/checker{number}"));
    let run = match protocol {
        Protocol::Kattis if is_plain(source) => return add_files(package, &folder, source, None),
        Protocol::Kattis => include_str!("scripts/kattis.sh"),
        Protocol::Testlib => include_str!("scripts/testlib.sh"),
        Protocol::Oj => include_str!("scripts/oj.sh"),
    };
    let scripts = Scripts::of(source, languages).with_context(|| {
        format!(
            "another judge could not start {}\n  make it a single file in a language that needs no launcher, or use the protocol \"kattis\" with no flags or args",
            source.title()
        )
    })?;
    scripts.add(package, &folder, source, run)
}

/// The format demands an input validator. caddie has checked the cases before it writes them.
pub fn add_input_validator(
    package: &mut Package,
    source: Option<&Source>,
    languages: &Languages,
) -> Result<()> {
    let folder = Path::new("input_validators/validator");
    match source.map(|source| (source, Scripts::of(source, languages))) {
        Some((source, Some(scripts))) => {
            return scripts.add(package, folder, source, include_str!("scripts/input.sh"));
        }
        Some((source, None)) => package.losses.push(format!(
            "another judge could not start {}, so the package's accepts every input",
            source.title()
        )),
        None => package
            .losses
            .push("there is no [validator], so the package's accepts every input".into()),
    }
    package.add(folder.join("build"), "#!/bin/sh\n");
    package.add(folder.join("run"), "#!/bin/sh\nexit 42\n");
    Ok(())
}

pub fn add_accepted(
    package: &mut Package,
    source: Option<&Source>,
    languages: &Languages,
) -> Result<()> {
    let folder = Path::new("submissions/accepted");
    match source {
        Some(source) if source.flags.is_empty() && source.args.is_empty() => {
            // A submission is one file, or else a folder of its own.
            let is_alone = source.path.is_file() && source.files().len() == 1;
            let folder = if is_alone { folder.into() } else { folder.join("reference") };
            let name = language(source, languages).and_then(|language| file_name(source, language));
            return add_files(package, &folder, source, name.as_deref());
        }
        Some(source) => package.losses.push(format!("{} needs flags or arguments", source.title())),
        None => package.losses.push("there is no [reference]".into()),
    }
    let advice =
        ", so add a right program to submissions/accepted/, where verifyproblem demands one";
    package.losses.last_mut().into_iter().for_each(|loss| *loss += advice);
    Ok(())
}

/// Whether a judge can build and start it as it does any program of a package.
fn is_plain(source: &Source) -> bool {
    source.language.is_none() && source.flags.is_empty() && source.args.is_empty()
}

/// Copies its files into `folder`. A single file may get a new `name`.
fn add_files(
    package: &mut Package,
    folder: &Path,
    source: &Source,
    name: Option<&str>,
) -> Result<()> {
    let root = if source.path.is_dir() {
        &source.path
    } else {
        source.path.parent().unwrap_or(&source.path)
    };
    for path in source.files() {
        let renamed = name.filter(|_| path == source.path).map(Path::new);
        package.add(
            folder.join(renamed.unwrap_or(path.strip_prefix(root)?)),
            files::read(&path, files::FILE_LIMIT)?,
        );
    }
    Ok(())
}

/// The language of a program that is a single file.
fn language<'a>(source: &Source, languages: &'a Languages) -> Option<&'a Language> {
    let text = files::read(&source.path, files::FILE_LIMIT).ok()?;
    source
        .language
        .as_ref()
        .map_or_else(|| languages.detect(&source.path, &text), |name| languages.named(name))
        .ok()
}

/// A name that the format allows, with an extension from which a judge can tell the language.
fn file_name(source: &Source, language: &Language) -> Option<String> {
    let stem = source.path.file_stem().and_then(OsStr::to_str);
    let stem = stem.filter(|stem| regex::regex!("^[a-zA-Z0-9][a-zA-Z0-9_-]*$").is_match(stem));
    Some(format!("{}.{}", stem.unwrap_or("main"), language.extensions.first()?))
}

/// The commands of a language's table, as scripts that work in any folder.
struct Scripts {
    source: String,
    build: String,
    start: String,
}

impl Scripts {
    /// `None` if the commands need something that only caddie has.
    fn of(source: &Source, languages: &Languages) -> Option<Self> {
        let language = language(source, languages)?;
        let name = file_name(source, language)?;
        let quoted = |word: &str| shlex::try_quote(word).ok().map(String::from);
        let all_quoted =
            |words: &[String]| words.iter().map(|word| quoted(word)).collect::<Option<Vec<_>>>();
        let word = |word: &String| match word.as_str() {
            "{exe}" => quoted(language.commands.first()?),
            "{flags}" => Some(all_quoted(&source.flags)?.join(" ")),
            _ if language.files.iter().any(|file| word.contains(file)) => None,
            _ => {
                let word = word.replace("{source}", &format!("{{dir}}/{name}"));
                let parts = word.split("{dir}").map(|part| match part {
                    "" => Some(String::new()),
                    _ => quoted(part).filter(|_| !regex::regex!(r"\{[a-z]+\}").is_match(part)),
                });
                Some(parts.collect::<Option<Vec<_>>>()?.join("\"$here\""))
            }
        };
        let command =
            |words: &[String]| Some(words.iter().map(word).collect::<Option<Vec<_>>>()?.join(" "));
        let opening = "#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\n";
        let arguments = all_quoted(&source.args)?.join(" ");
        let build = format!("{opening}{}\n", command(&language.compile)?);
        let start = format!("{opening}exec {} \"$@\" {arguments}\n", command(&language.run)?);
        Some(Self { source: name, build, start })
    }

    fn add(self, package: &mut Package, folder: &Path, source: &Source, run: &str) -> Result<()> {
        for (name, script) in [("build", &*self.build), ("start", &self.start), ("run", run)] {
            package.add(folder.join(name), script);
        }
        add_files(package, folder, source, Some(&self.source))
    }
}
