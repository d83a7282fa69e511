//! Finds the channels through which a source may take its input.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::convention::{Channel, Convention};
use super::executor::Executor;
use super::setup::Setup;
use super::{functions, verdict};
use crate::challenge::verdict::{Rejection, Verdict};
use crate::challenge::{Alphabet, Case};
use crate::entry::{Form, Input};
use crate::run::{Ending, Outcome, Reply};

/// A first look at a source gets no longer than this.
pub const GLANCE: Duration = Duration::from_millis(250);

pub const IGNORES_INPUT: &str = "it prints the same whatever its input is";

/// A verdict on the source as a whole, with its runtime's message.
pub type Refusal = (Rejection, Vec<u8>);

/// What the first runs of a source show.
#[derive(Default)]
pub struct Discovery {
    /// The channels to try, the likeliest first.
    pub channels: Vec<Channel>,
    /// A run that used all its time before it read its standard input, whatever that held.
    pub hang: Option<Outcome>,
    /// Whether it ends without a look at its standard input, and whether it also prints the same
    /// with an argument as without.
    pub ignores_stdin: bool,
    pub ignores_input: bool,
}

pub fn channels(
    executor: &mut Executor,
    alphabet: &Alphabet,
    example: &Case,
) -> Result<Result<Discovery, Refusal>> {
    let Setup { challenge, language, settings, .. } = executor.setup;
    let spec = challenge.spec();
    let setup = executor.setup;
    let argv = if spec.customs.lines_are_arguments { Channel::Arguments } else { Channel::Argv };
    let [on_stdin, on_argv] =
        [Channel::Stdin, argv.clone()].map(|channel| Convention::new(channel, true, alphabet));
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
    let chosen = |input| settings.input.is_none_or(|chosen| chosen == input);
    let mut channels: Vec<_> = allowed
        .into_iter()
        .filter(|choice| choice.1 && chosen(choice.2))
        .map(|choice| choice.0)
        .collect();
    let may_be_function = spec.function && language.functions && !wants_program;
    if let Some(name) =
        spec.customs.function_name.as_ref().filter(|_| may_be_function && channels.is_empty())
    {
        let channels = vec![Channel::Function(name.clone())];
        return Ok(Ok(Discovery { channels, ..Discovery::default() }));
    }
    let mut found = Discovery::default();
    if may_be_function || channels.len() > 1 {
        let mut run = executor.probe(&on_stdin, example, Some(GLANCE))?;
        let is_stuck = |run: &Outcome| run.is_timeout() && !run.read_stdin && run.stdout.is_empty();
        let mut is_program = false;
        if !run.read_stdin && on_argv.obstacle(&setup, example).is_some() {
            // The suite will say why this case cannot be an argument.
            channels.reverse();
        } else if !run.read_stdin && spec.argv {
            let time = (spec.has_styles() || run.is_timeout()).then_some(GLANCE);
            let other = executor.probe(&on_argv, example, time)?;
            is_program = !other.stdout.is_empty();
            found.ignores_input = is_program && other.stdout == run.stdout;
            if other.stdout != run.stdout || other.is_timeout() && !run.is_timeout() {
                channels.reverse();
            }
        }
        if is_stuck(&run) && !is_program {
            run = executor.probe(&on_stdin, example, None)?;
            found.hang = is_stuck(&run).then(|| run.clone());
        }
        found.ignores_stdin = !run.read_stdin && !matches!(run.ending, Ending::Over(_));
        is_program |= run.read_stdin || !run.stdout.is_empty();
        if is_program && (wants_function || channels.is_empty()) {
            let reason = "the source reads input or prints when it is loaded, so it is a program, not a function";
            return Ok(Err((Rejection::new(Verdict::WrongAnswer, reason), Vec::new())));
        }
        let must_be_function = wants_function || channels.is_empty();
        if let Some(hang) = found.hang.as_ref().filter(|_| must_be_function) {
            return no_function(executor, hang.clone()).map(Err);
        }
        if may_be_function && !is_program && found.hang.is_none() {
            let loaded = executor.list_functions()?;
            let wanted = spec.customs.function_name.as_deref().or(settings.function.as_deref());
            // Where conventions are searched for, the function can be too.
            let names = match spec.has_styles() {
                true => functions::likely(&loaded, wanted)?,
                false => functions::choose(&loaded, wanted)?.into_iter().collect(),
            };
            if !names.is_empty() {
                channels = names.into_iter().map(Channel::Function).collect();
            } else if must_be_function {
                return no_function(executor, loaded).map(Err);
            }
        }
    }
    Ok(Ok(Discovery { channels, ..found }))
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
        _ => verdict::abnormal_end(&executor.setup, &loaded, "loading the source"),
    };
    Ok((rejection, loaded.stderr))
}
