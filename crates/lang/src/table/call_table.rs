//! The table `[call]` of a language. `docs/languages.md` describes the keys.

use serde::Deserialize;

use super::pattern::Pattern;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct CallTable {
    pub ignore: Option<Pattern>,
    pub named: Vec<Pattern>,
    pub bare: Vec<Pattern>,
    pub program: Option<Pattern>,
    pub not_program: Option<Pattern>,
    pub files: Vec<String>,
    pub units: Vec<String>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    pub strings: Strings,
}

impl CallTable {
    /// Whether one build can hold the callers of many signatures.
    pub fn has_units(&self) -> bool {
        self.run.iter().any(|word| word.contains("{unit}"))
    }
}

/// What a caller takes a string to be made of.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strings {
    #[default]
    Characters,
    Bytes,
}
