//! `contest.toml`: what the host allows. Every key is optional.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use caddie_judge::entry::{Metric, Settings};
use caddie_judge::judge::Options;
use caddie_lang::files::SavedText;
use caddie_lang::table::{Language, Languages};
use caddie_lang::text;
use serde::Deserialize;
use toml::Spanned;

use super::schedule::{Moment, Schedule};

pub const FILE: &str = "contest.toml";
const FORMAT: u32 = 1;

/// What `forbid` calls the flags that are not free, and a bonus in a post's header.
pub const CODE_FLAGS: &str = "code-flags";
pub const BONUS: &str = "bonus";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rules {
    #[serde(skip)]
    pub path: Option<PathBuf>,
    format: Option<u32>,
    pub title: Option<String>,
    /// Where entrants reach the server, if that is not where it listens.
    pub url: Option<String>,
    start: Option<Spanned<toml::Value>>,
    freeze: Option<Spanned<toml::Value>>,
    end: Option<Spanned<toml::Value>>,
    /// Those three, once they are read.
    #[serde(skip)]
    pub schedule: Schedule,
    pub count: Metric,
    /// With none, every language is allowed.
    languages: Option<Vec<Spanned<String>>>,
    /// Keys of a sidecar, [`CODE_FLAGS`] and [`BONUS`].
    forbid: Vec<Spanned<String>>,
    seed: u64,
    exhaustive: bool,
    cold: bool,
    skip_slow: bool,
    pub limits: Limits,
}

/// What a server takes.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Limits {
    pub source_bytes: usize,
    /// Of a pasted input, and of a pasted output.
    pub practice_bytes: usize,
    /// Submissions from one entrant.
    pub per_minute: u32,
    /// Submissions without a verdict: from one entrant, and from all.
    pub waiting: u32,
    pub queue: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            source_bytes: 64 << 10,
            practice_bytes: 16 << 10,
            per_minute: 60,
            waiting: 30,
            queue: 5000,
        }
    }
}

impl Rules {
    /// The rules in a folder, if it has any.
    pub fn read(folder: &Path, languages: &Languages) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let file = SavedText::read(&path)?;
        let mut rules: Self = file.parse_versioned_toml(FORMAT)?;
        for name in rules.languages.iter_mut().flatten() {
            let known = languages.named(name.get_ref());
            let known = known.map_err(|cause| file.error_at(name.span().start, cause))?;
            name.get_mut().clone_from(&known.name);
        }
        let keys = settings_by_key(&Settings::default())?;
        let known: Vec<&str> = keys.keys().map(String::as_str).chain([CODE_FLAGS, BONUS]).collect();
        if let Some(key) = rules.forbid.iter().find(|key| !known.contains(&key.get_ref().as_str()))
        {
            let shown = text::escape(key.get_ref());
            let known = known.join(", ");
            let cause = format!("there is no '{shown}' to forbid\n  `forbid` takes: {known}");
            return Err(file.error_at(key.span().start, cause));
        }
        Ok(Some(Self { path: Some(path), schedule: rules.read_schedule(&file)?, ..rules }))
    }

    fn read_schedule(&self, file: &SavedText) -> Result<Schedule> {
        let mut latest = None;
        let mut read = |time: &Spanned<toml::Value>| {
            let fault = |cause: &dyn Display| file.error_at(time.span().start, cause);
            let text = time.get_ref().as_str().map_or(time.get_ref().to_string(), Into::into);
            let moment = Moment::parse(&text).map_err(|cause| fault(&cause))?;
            let is_in_order = latest.replace(moment) <= Some(moment);
            ensure!(is_in_order, fault(&"`start`, `freeze` and `end` must come in this order"));
            Ok(moment)
        };
        let [start, freeze, end] = [&self.start, &self.freeze, &self.end]
            .map(|time| time.as_ref().map(&mut read).transpose());
        Ok(Schedule { start: start?, freeze: freeze?, end: end? })
    }

    pub fn allows(&self, language: &Language) -> bool {
        let is_it = |name: &Spanned<String>| *name.get_ref() == language.name;
        self.languages.as_ref().is_none_or(|names| names.iter().any(is_it))
    }

    pub fn forbids(&self, key: &str) -> bool {
        self.forbid.iter().any(|forbidden| forbidden.get_ref() == key)
    }

    /// How the contest is judged, where a command line says nothing else.
    pub fn options(&self, jobs: Option<u16>) -> Options {
        let Self { seed, exhaustive, cold, skip_slow, .. } = *self;
        Options { exhaustive, cold, skip_slow, ..Options::new(Some(seed), jobs) }
    }
}

/// Every key that a sidecar can have, with null for one that is not set.
pub fn settings_by_key(settings: &Settings) -> Result<serde_json::Map<String, serde_json::Value>> {
    Ok(serde_json::from_value(serde_json::to_value(settings)?)?)
}
