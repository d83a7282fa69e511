//! What an entry asks for besides its source. Each such thing is free, counted, shown or forbidden.

use anyhow::{Result, ensure};
use caddie_judge::challenge::Spec;
use caddie_judge::entry::{Encoding, Entry, Surcharge};
use caddie_lang::table::Language;
use serde::Serialize;
use serde_json::Value;

use super::rules::{BONUS, CODE_FLAGS, FILE, Rules, settings_by_key};

/// The keys that gain nothing, or that a leaderboard shows in a column of their own. Any other is
/// listed, so a key that sidecars gain later cannot go unseen.
const UNLISTED: [&str; 7] =
    ["language", "chars", "flags", "encoding", "author", "votes", "explanation"];

#[derive(Clone, Default, Serialize)]
pub struct Terms {
    /// The flags, after a space, if they count towards the score.
    #[serde(skip)]
    pub counted_flags: String,
    /// What a post's header adds to the score besides those, or takes from it.
    #[serde(skip)]
    pub adjustment: f64,
    /// The settings that a leaderboard lists, by their keys.
    pub settings: serde_json::Map<String, Value>,
}

impl Terms {
    /// An error if the rules forbid any of them.
    pub fn of(entry: &Entry, language: &Language, spec: &Spec, rules: &Rules) -> Result<Self> {
        ensure!(rules.allows(language), "{FILE} does not allow {}", language.title);
        let mut given = entry.settings.clone();
        given.flags.take_if(|flags| flags.is_empty());
        given.time_limit.take_if(|limit| limit.duration() == spec.time);
        given.memory_limit.take_if(|limit| *limit == spec.memory_mib);
        given
            .encoding
            .take_if(|encoding| *encoding == Encoding::Utf8 || entry.own_page(language).is_some());
        let mut settings = settings_by_key(&given)?;
        settings.retain(|_, value| !value.is_null() && *value != "");
        for key in settings.keys() {
            ensure!(!rules.forbids(key), "it sets `{key}`, which {FILE} forbids");
        }
        settings.retain(|key, _| !UNLISTED.contains(&key.as_str()));

        let Surcharge { counted_flags, adjustment } = entry.surcharge(Some(language), rules.count);
        ensure!(
            counted_flags.is_empty() || !rules.forbids(CODE_FLAGS),
            "its flags are more than plain switches, which {FILE} forbids"
        );
        ensure!(
            adjustment >= 0.0 || !rules.forbids(BONUS),
            "it claims a bonus, which {FILE} forbids"
        );
        Ok(Self { counted_flags, adjustment, settings })
    }

    /// Each listed setting as `key = value`, on one line.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.settings.iter().map(|(key, value)| match value.as_f64() {
            Some(number) => format!("{key} = {number}"),
            None => format!("{key} = {value}"),
        })
    }

    /// Like [`Self::lines`], but of a setting that could hold code, only that it is set.
    pub fn lines_without_code(&self) -> impl Iterator<Item = String> {
        let lines = self.settings.iter().zip(self.lines());
        lines.map(
            |((key, value), line)| if value.is_number() { line } else { format!("sets {key}") },
        )
    }
}
