//! Which languages this machine has, and whether they work.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use caddie_lang::files::MIB;
use caddie_lang::table::{Language, Languages};
use rayon::prelude::*;
use serde::Serialize;

use super::host::Host;
use super::program::{Build, Program};
use super::protocol::{Ending, Limits, Outcome};
use super::runtime::Runtime;

const LIMITS: Limits = Limits { time: Duration::from_secs(10), memory: 1024 * MIB, output: MIB };

#[derive(Serialize)]
pub struct Installation<'a> {
    pub language: &'a str,
    pub title: &'a str,
    pub extensions: &'a [String],
    pub functions: bool,
    pub installed: bool,
    pub version: Option<String>,
    pub runtime: Option<String>,
    pub install: String,
    /// Whether it runs its sample, if that was tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub works: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// Looks for the languages with these names, or for all. On a `host`, each also runs its sample.
pub fn take<'a>(
    languages: &'a Languages,
    names: &[String],
    host: Option<&Host>,
) -> Result<Vec<Installation<'a>>> {
    let named = names.iter().map(|name| languages.named(name)).collect::<Result<Vec<_>>>()?;
    let wanted = if names.is_empty() { languages.all().iter().collect() } else { named };
    let base_of = |language: &Language| {
        language.runs_on.as_ref().map(|name| languages.named(name)).transpose()
    };
    let bases = wanted.iter().map(|language| base_of(language)).collect::<Result<Vec<_>>>()?;
    // Asking a runtime where it is can be slow, so each is asked once.
    let all = wanted.iter().chain(bases.iter().flatten());
    let all: HashMap<&str, &Language> = all.map(|language| (&*language.name, *language)).collect();
    let found: HashMap<_, _> = all
        .into_par_iter()
        .map(|(name, language)| (name, Runtime::find_alone(language).ok()))
        .collect();
    let describe = |(language, base): (&'a Language, Option<&Language>)| {
        let runtime = found[&*language.name].as_ref();
        match base.filter(|base| runtime.is_some() && found[&*base.name].is_none()) {
            Some(lacking) => describe(language, None, lacking.remedy(), host),
            None => describe(language, runtime, language.remedy(), host),
        }
    };
    wanted.into_par_iter().zip(bases).map(describe).collect()
}

fn describe<'a>(
    language: &'a Language,
    runtime: Option<&Runtime>,
    install: String,
    host: Option<&Host>,
) -> Result<Installation<'a>> {
    let trial = match host.filter(|_| runtime.is_some()) {
        Some(host) => language.sample()?.map(|sample| try_sample(host, language, &sample)),
        None => None,
    };
    Ok(Installation {
        language: &language.name,
        title: &language.title,
        extensions: &language.extensions,
        functions: language.functions,
        installed: runtime.is_some(),
        version: runtime.and_then(|runtime| runtime.version(language)),
        runtime: runtime.map(|runtime| runtime.executable.to_string_lossy().into()),
        install,
        works: trial.as_ref().map(Result::is_ok),
        problem: trial.and_then(Result::err).map(|error| format!("{error:#}")),
    })
}

pub(super) fn try_sample(host: &Host, language: &Language, sample: &str) -> Result<()> {
    let said = |run: &Outcome| {
        let said = host.without_folders(&[&run.stderr[..], &run.stdout].concat());
        String::from_utf8_lossy(said.trim_ascii()).into_owned()
    };
    let program = match Program::build(host, language, sample.as_bytes(), &[])? {
        Build::Ready(program) => program,
        Build::Failed(compiler) => bail!("its sample does not compile\n{}", said(&compiler)),
    };
    let run = program.worker()?.run(program.cold_run(&[], b"42\n".into(), &LIMITS))?;
    ensure!(!matches!(run.ending, Ending::Over(_)), "its sample went over a limit");
    ensure!(run.ending == Ending::Exited(0), "its sample crashed\n{}", said(&run));
    ensure!(run.stdout.trim_ascii() == b"420", "its sample did not print 420\n{}", said(&run));
    Ok(())
}
