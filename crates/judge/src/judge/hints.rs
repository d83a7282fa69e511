//! Looks for the cause when a source fails at once, as the likely ones are not in its code.

use anyhow::Result;
use caddie_lang::table::{Manager, Stdin};
use caddie_lang::text;

use super::convention::{Channel, Convention};
use super::executor::Executor;
use super::functions;
use super::report::Report;
use super::setup::Setup;
use crate::challenge::verdict::Verdict;
use crate::entry::Entry;
use crate::run::{Build, Ending, Program};

/// Whether a source that printed nothing is a function, in a challenge that takes none.
pub fn is_unwanted_function(executor: &mut Executor, report: &Report) -> Result<bool> {
    let Setup { challenge, language, .. } = executor.setup;
    let (Some(failed), Some(convention)) = (&report.counterexample, &report.convention) else {
        return Ok(false);
    };
    if challenge.spec().function
        || !language.functions
        || !failed.output.0.is_empty()
        || report.verdict != Verdict::WrongAnswer
    {
        return Ok(false);
    }
    let on_stdin = Convention::new(Channel::Stdin, true, &convention.alphabet);
    if language.stdin == Stdin::Input && executor.probe(&on_stdin, failed.case(), None)?.read_stdin
    {
        return Ok(false);
    }
    // An error says that there are several functions to choose from.
    Ok(!matches!(functions::choose(&executor.list_functions()?, None), Ok(None)))
}

/// Advice on the alphabet, if the entry's own has its characters in the wrong places.
pub fn other_alphabet(setup: &Setup, report: &Report) -> Option<String> {
    let (failed, own) = (report.counterexample.as_ref()?, &report.convention.as_ref()?.alphabet);
    let input = &failed.case().input;
    let other = (!own.is_standard())
        .then(|| setup.challenge.infer_alphabet(failed.case(), &failed.output.0, own))??;
    (other != *own && other.encode(input.clone()) == own.encode(input.clone()))
        .then(|| format!("this output would be right with {}", other.as_option()))
}

/// A note that the entry names a version other than the one on which it ran.
pub fn other_version(setup: &Setup, entry: &Entry) -> Option<String> {
    let Setup { host, language, .. } = *setup;
    let wanted = entry.version(&host.languages)?;
    let actual = host.other_version(language, &wanted).filter(|actual| !actual.is_empty())?;
    let can_be_installed = language.packages.keys().any(|manager| *manager != Manager::Apt);
    let remedy =
        can_be_installed.then(|| format!("; to get it: caddie install {}@{wanted}", language.name));
    let note = format!(
        "it is written for version {wanted}, and ran on {actual}{}",
        remedy.unwrap_or_default()
    );
    Some(text::escape(note))
}

/// Advice to name another language, if the source could be in one that shares its extension.
pub fn other_language(setup: &Setup, source: &[u8], report: &Report) -> Result<Option<String>> {
    let Setup { host, language, settings, .. } = *setup;
    let Some(name) = language.retry_as.as_ref().filter(|_| settings.language.is_none()) else {
        return Ok(None);
    };
    let other = host.languages.named(name)?;
    let fits = match (report.verdict, &report.counterexample) {
        (Verdict::CompileError, _) if host.runtime(other).is_err() => true,
        (Verdict::CompileError | Verdict::RuntimeError, failed)
            if report.cases <= 1 && host.runtime(other).is_ok() =>
        {
            let Build::Ready(program) = Program::build(host, other, source, setup.flags())? else {
                return Ok(None);
            };
            match failed {
                None => program.syntax_error()?.is_none(),
                Some(failed) => {
                    let request = program.cold_run(&[], failed.input.0.clone(), &setup.limits());
                    let outcome = program.worker()?.run(request)?;
                    outcome.ending == Ending::Exited(0) && !outcome.stdout.is_empty()
                }
            }
        }
        _ => false,
    };
    Ok(fits.then(|| {
        format!(
            "if this is {}, pass --lang {}",
            text::escape(&other.title),
            text::quote_for_shell(name)
        )
    }))
}
