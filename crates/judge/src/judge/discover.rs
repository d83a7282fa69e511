//! Finds the channels through which a source may take its input.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::convention::{Channel, Convention};
use super::executor::Executor;
use super::setup::Setup;
use super::{assess, functions};
use crate::challenge::verdict::{Rejection, Verdict};
use crate::challenge::{Alphabet, Case};
use crate::entry::{Form, Input};
use crate::run::{Ending, Outcome, Reply};

/// Where the input may be in many styles, a first look gets no longer than this.
pub const GLANCE: Duration = Duration::from_millis(500);

/// A verdict on the source as a whole, with its runtime's message.
pub type Refusal = (Rejection, Vec<u8>);

/// The channels to try, the likeliest first.
pub fn channels(
    executor: &mut Executor,
    alphabet: &Alphabet,
    example: &Case,
) -> Result<Result<Vec<Channel>, Refusal>> {
    let Setup { challenge, language, settings, .. } = executor.setup;
    let spec = challenge.spec();
    let (setup, time) = (executor.setup, spec.has_styles().then_some(GLANCE));
    let argv = if spec.customs.lines_are_arguments { Channel::Arguments } else { Channel::Argv };
    let [on_stdin, on_argv] =
        [Channel::Stdin, argv.clone()].map(|it| Convention::new(it, true, alphabet));
    let wants_function = settings.form == Some(Form::Function) || settings.function.is_some();
    let wants_program = settings.form == Some(Form::Program) || settings.input.is_some();
    // A sidecar's `function` gives way to the command line's `--as program` or `--input`.
    let wants_function = wants_function && !wants_program;
    ensure!(!wants_function || spec.function, "this challenge takes only programs, not functions");
    ensure!(
        !wants_function || language.functions,
        "caddie judges only programs in {}, not functions",
        language.title
    );

    let allowed = [(Channel::Stdin, spec.stdin, Input::Stdin), (argv, spec.argv, Input::Argv)];
    let chosen = |input| settings.input.is_none_or(|it| it == input);
    let mut channels: Vec<_> =
        allowed.into_iter().filter(|it| it.1 && chosen(it.2)).map(|it| it.0).collect();
    let may_be_function = spec.function && language.functions && !wants_program;
    if let Some(name) =
        spec.customs.function_name.as_ref().filter(|_| may_be_function && channels.is_empty())
    {
        return Ok(Ok(vec![Channel::Function(name.clone())]));
    }
    if may_be_function || channels.len() > 1 {
        let on_stdin = executor.probe(&on_stdin, example, time)?;
        let mut is_program = on_stdin.read_stdin || !on_stdin.stdout.is_empty();
        if !on_stdin.read_stdin && on_argv.obstacle(&setup, example).is_some() {
            // The suite will say why this case cannot be an argument.
            channels.reverse();
        } else if !on_stdin.read_stdin && spec.argv {
            let printed = executor.probe(&on_argv, example, time)?.stdout;
            is_program |= !printed.is_empty();
            if printed != on_stdin.stdout {
                channels.reverse();
            }
        }
        if is_program && (wants_function || channels.is_empty()) {
            let reason = "the source reads input or prints when it is loaded, so it is a program, not a function";
            return Ok(Err((Rejection::new(Verdict::WrongAnswer, reason), Vec::new())));
        }
        if may_be_function
            && !is_program
            && (time.is_some() || !matches!(on_stdin.ending, Ending::Over(_)))
        {
            let loaded = executor.list_functions()?;
            let wanted = spec.customs.function_name.as_deref().or(settings.function.as_deref());
            // Where conventions are searched for, the function can be too.
            let names = match spec.has_styles() {
                true => functions::likely(&loaded, wanted)?,
                false => functions::choose(&loaded, wanted)?.into_iter().collect(),
            };
            if !names.is_empty() {
                channels = names.into_iter().map(Channel::Function).collect();
            } else if wants_function || channels.is_empty() {
                return no_function(executor, loaded).map(Err);
            }
        }
    }
    Ok(Ok(channels))
}

/// Whether the input keeps its final newline, the likelier first.
pub fn newlines(setup: &Setup) -> Result<&'static [bool]> {
    let is_optional = setup.challenge.spec().newline_is_optional;
    Ok(match setup.settings.newline {
        None if is_optional => &[true, false],
        Some(false) if is_optional => &[false],
        Some(false) => bail!("this challenge's input always keeps its final newline"),
        _ => &[true],
    })
}

fn no_function(executor: &Executor, loaded: Outcome) -> Result<Refusal> {
    let rejection = match loaded.ending {
        Ending::Replied(Reply::Cold) => bail!("a function cannot be run with these flags"),
        Ending::Replied(Reply::Text(_)) => {
            Rejection::new(Verdict::WrongAnswer, "the source defines no function")
        }
        _ => assess::abnormal_end(&executor.setup, &loaded, "loading the source"),
    };
    Ok((rejection, loaded.stderr))
}
