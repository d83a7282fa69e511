//! The arguments that `judge` and `shorten` share.

use std::path::Path;

use anyhow::Result;
use caddie_judge::entry::{Form, Input, Settings};
use caddie_judge::judge::Options;
use caddie_judge::run::Seconds;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::options::{ChallengeArgs, EncodingArgs, one_of};
use crate::render::command;

/// How to run a source against a challenge.
#[derive(clap::Args)]
pub struct JudgingArgs {
    #[command(flatten)]
    pub challenge: ChallengeArgs,
    /// The language, if the extension or a shebang does not tell it
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    lang: Option<String>,
    /// Flags for the interpreter or compiler, such as -p0
    #[arg(long, allow_hyphen_values = true, help_heading = "Source")]
    flags: Option<String>,
    #[command(flatten)]
    counting: EncodingArgs,
    /// Judge the source only as this [default: find out]
    #[arg(long = "as", value_name = "FORM", value_parser = one_of::<Form>(), help_heading = "Source")]
    form: Option<Form>,
    /// Where a program takes its input [default: find out]
    #[arg(long, value_name = "CHANNEL", value_parser = one_of::<Input>(), conflicts_with = "function", help_heading = "Source")]
    input: Option<Input>,
    /// The function that is the answer [default: the one that no other calls]
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    function: Option<String>,
    /// Try only conventions with these words, such as 'curried order=2,1' [default: find out]
    #[arg(long, value_name = "WORDS", help_heading = "Source")]
    convention: Option<String>,
    /// Whether the input ends in a newline [default: try both]
    #[arg(long, value_name = "WHETHER", help_heading = "Source",
          value_parser = PossibleValuesParser::new(["yes", "no"]).map(|word| word == "yes"))]
    newline: Option<bool>,
    /// Add the challenge's full set of small cases
    #[arg(long, help_heading = "Cases")]
    exhaustive: bool,
    /// The seed of the random cases [default: a new one]
    #[arg(long, value_name = "N", help_heading = "Cases")]
    pub seed: Option<u64>,
    /// How many cases to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), help_heading = "Running")]
    jobs: Option<u16>,
    /// CPU time for each case [default: the challenge's]
    #[arg(long, value_name = "SECONDS", help_heading = "Running")]
    time_limit: Option<Seconds>,
    /// Memory for each case [default: the challenge's]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=1 << 24), help_heading = "Running")]
    memory_limit: Option<u64>,
    /// Skip a case that runs out of time, if it is larger than the cases that passed
    #[arg(long, help_heading = "Running")]
    skip_slow: bool,
    /// Start a new process for every case, with no warm runner
    #[arg(long, help_heading = "Running")]
    cold: bool,
    /// Run the source with all your own rights
    #[arg(long, help_heading = "Running")]
    pub no_sandbox: bool,
}

impl JudgingArgs {
    /// The options that a sidecar could also give.
    pub fn settings(&self) -> Result<Settings> {
        let conflict = match self.form {
            Some(Form::Function) => {
                self.input.is_some().then_some("--input is for programs, not --as function")
            }
            Some(Form::Program) => {
                self.function.is_some().then_some("--function cannot go with --as program")
            }
            None => None,
        };
        if let Some(message) = conflict {
            anyhow::bail!(message);
        }
        Ok(Settings {
            language: self.lang.clone(),
            chars: self.challenge.chars.clone(),
            flags: self.flags.as_deref().map(Settings::split_flags).transpose()?,
            function: self.function.clone(),
            convention: self.convention.clone(),
            encoding: self.counting.encoding,
            time_limit: self.time_limit,
            form: self.form,
            input: self.input,
            newline: self.newline,
            memory_limit: self.memory_limit,
            ..Settings::default()
        })
    }

    pub fn options(&self) -> Options {
        Options {
            exhaustive: self.exhaustive,
            cold: self.cold,
            skip_slow: self.skip_slow,
            ..Options::new(self.seed, self.jobs)
        }
    }

    /// The start of a command that judges `path` as this one does.
    pub fn command_for(&self, path: &Path) -> String {
        let given = self.settings().unwrap_or_default();
        command::judge(&self.challenge.challenge, path, &given, !self.no_sandbox)
    }
}
