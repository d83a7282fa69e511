//! What stays the same from one candidate to the next.

use anyhow::Result;
use caddie_lang::files::MIB;
use caddie_lang::table::Language;

use super::options::OnProgress;
use crate::challenge::{Challenge, Suite};
use crate::entry::{Form, Settings};
use crate::run::{Build, Host, Limits, Program, Seconds, SuiteTypes};

/// How many cases types are inferred from. A later case that needs wider ones gets a second build.
const TYPING_CASES: usize = 1000;

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub host: &'a Host,
    pub challenge: &'a dyn Challenge,
    pub language: &'a Language,
    pub settings: &'a Settings,
    pub progress: OnProgress<'a>,
}

impl Setup<'_> {
    pub fn limits(&self) -> Limits {
        let (spec, settings) = (self.challenge.spec(), self.settings);
        let time = settings.time_limit.map_or(spec.time, Seconds::duration);
        let memory = settings.memory_limit.unwrap_or(spec.memory_mib) * MIB;
        Limits { time, memory, output: spec.output_limit }
    }

    /// Builds a source as a program, and also as a function if it may be one.
    pub fn build(&self, source: &[u8], suite: &Suite) -> Result<Build> {
        let (Self { host, language, settings, .. }, spec) = (self, self.challenge.spec());
        if !spec.function || settings.form == Some(Form::Program) || settings.input.is_some() {
            return Program::build(host, language, source, self.flags());
        }
        Program::build_callable(host, language, source, self.flags(), || {
            let mut types = SuiteTypes::default();
            for index in (0..suite.len().min(TYPING_CASES)).filter(|_| spec.has_json_values()) {
                let case = suite.case(index)?;
                types.add_json(&case.input, case.expected.as_deref());
            }
            Ok(types)
        })
    }

    pub fn flags(&self) -> &[String] {
        self.settings.flags.as_deref().unwrap_or_default()
    }
}
