//! Commands for the user to paste into a shell.

use std::ffi::OsStr;
use std::path::Path;

use caddie_judge::entry::Settings;
use caddie_judge::judge::{BARE, Channel, Counterexample, Report};
use caddie_lang::files;
use caddie_lang::text::quote_for_shell;

/// A longer input is not written into a command; its seed repeats it.
const LONGEST_INLINE_INPUT: usize = 1200;

/// The start of a command that judges `path` with the options that were `given`.
pub fn judge(challenge: &OsStr, path: &Path, given: &Settings, sandbox: bool) -> String {
    let path = path.as_os_str().as_encoded_bytes();
    let not_an_option = if path.starts_with(b"-") && path.len() > 1 { &b"./"[..] } else { b"" };
    let words =
        [challenge.as_encoded_bytes(), &[not_an_option, path].concat()].map(quote_for_shell);
    let valued = [
        ("--lang", given.language.clone()),
        ("--chars", given.chars.clone()),
        ("--flags", given.flags.as_ref().map(|_| given.flags_line().unwrap_or_default())),
        ("--encoding", given.encoding.map(|encoding| encoding.to_string())),
        ("--time-limit", given.time_limit.map(|limit| limit.duration().as_secs_f64().to_string())),
        ("--memory-limit", given.memory_limit.map(|limit| limit.to_string())),
    ];
    let options = valued
        .into_iter()
        .filter_map(|(name, value)| Some(format!(" {name} {}", quote_for_shell(value?))));
    let unconfined = if sandbox { "" } else { " --no-sandbox" };
    format!("caddie judge {}{}{unconfined}", words.join(" "), options.collect::<String>())
}

/// A line that repeats a failure, if one can. `start` comes from [`judge`].
pub fn repeat(start: &str, report: &Report, failed: &Counterexample) -> Option<String> {
    let (convention, options) = (report.convention.as_ref()?, &report.options);
    let channel = match &convention.channel {
        Channel::Stdin => "--input stdin".into(),
        Channel::Argv | Channel::Arguments => "--input argv".into(),
        Channel::Function(name) if name == BARE => "--as function".into(),
        Channel::Function(name) => format!("--function {}", quote_for_shell(name)),
    };
    let newline = if convention.keeps_newline { " --newline yes" } else { " --newline no" };
    let choices = match convention.style {
        Some(_) => format!(" --convention {}", quote_for_shell(convention.words().join(" "))),
        None => if report.newline_is_optional { newline } else { "" }.into(),
    };
    let command = format!("{start} {channel}{choices}");
    let input = convention.alphabet.encode(failed.case().input.clone());
    let is_alone = failed.calls.iter().all(|case| case == failed.case());
    if is_alone
        && !convention.is_endless()
        && input.len() <= LONGEST_INLINE_INPUT
        && !files::is_stdin(&report.path)
    {
        let format: String = input.iter().map(|&byte| printf_escape(byte)).collect();
        return Some(format!("printf -- '{format}' | {command} --case -\n"));
    }
    let exhaustive = if options.exhaustive { " --exhaustive" } else { "" };
    let skipping = if options.skip_slow { " --skip-slow" } else { "" };
    options.is_suite().then(|| format!("{command} --seed {}{exhaustive}{skipping}\n", options.seed))
}

/// A byte inside printf's format, in single quotes.
fn printf_escape(byte: u8) -> String {
    match byte {
        b'\n' => r"\n".into(),
        b' '..=b'~' if !b"%'\\".contains(&byte) => char::from(byte).into(),
        _ => format!(r"\{byte:03o}"),
    }
}
