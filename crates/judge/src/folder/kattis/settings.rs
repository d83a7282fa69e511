//! The parts of a package's YAML files that decide how an output is judged.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use caddie_lang::{files, text};
use regex::{Captures, regex};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::folder::definition::read_prose;
use crate::run::Seconds;

/// `problem.yaml`
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProblemYaml {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Option<Words>,
    validation: Option<String>,
    pub validator_flags: Option<Words>,
    pub limits: Option<Limits>,
    constants: Option<BTreeMap<String, Constant>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub time_limit: Option<Seconds>,
    pub memory: Option<NonZero<u32>>,
    pub output: Option<NonZero<u32>>,
    pub validation_time: Option<Seconds>,
}

/// The file of a group or of a case.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Group {
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Words>,
    /// For the submission.
    pub args: Option<Words>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a string, a list, or a map with `flags`")]
pub enum Words {
    Spaced(String),
    Listed(Vec<Scalar>),
    Named { flags: String },
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a string or a number")]
pub enum Scalar {
    Text(String),
    Whole(i64),
    Real(f64),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a constant is a string, a number, or a map with `value`")]
enum Constant {
    Plain(Scalar),
    Variants(BTreeMap<String, Scalar>),
}

impl ProblemYaml {
    pub fn is_legacy(&self) -> bool {
        self.problem_format_version.as_ref().is_none_or(|version| version.starts_with("legacy"))
    }

    pub fn reads_hex(&self) -> bool {
        self.problem_format_version.as_ref().is_none_or(|version| !version.starts_with("2025-09"))
    }

    /// Whether it says `validation: custom`, as only the legacy format does.
    pub fn asks_for_validator(&self) -> bool {
        self.validation.as_deref().is_some_and(|kind| kind.trim() == "custom")
    }

    /// An error for a problem that would be judged wrongly.
    pub fn require_known(&self) -> Result<()> {
        let version = self.problem_format_version.as_deref().unwrap_or("legacy");
        ensure!(
            ["legacy", "legacy-icpc", "2023-07", "2025-09"]
                .contains(&version.trim_end_matches("-draft")),
            "problem_format_version: caddie reads the formats legacy, 2023-07 and 2025-09, not '{}'",
            text::escape(version)
        );
        if let Some(kind) = self.kind.iter().flat_map(Words::split).find(|kind| kind != "pass-fail")
        {
            bail!("type: caddie judges pass-fail problems, not '{}'", text::escape(kind));
        }
        let validation = self.validation.as_deref().unwrap_or("default").trim();
        ensure!(
            ["default", "custom"].contains(&validation),
            "validation: caddie judges 'default' and 'custom', not '{}'",
            text::escape(validation)
        );
        Ok(())
    }

    /// The text with the problem's constants in place of `{{name}}` and `{{name.variant}}`.
    pub fn with_constants(&self, text: &str) -> String {
        let value = |found: &Captures| {
            let variant = found.get(2).map_or("value", |variant| variant.as_str());
            match self.constants.as_ref()?.get(&found[1])? {
                Constant::Plain(value) => (variant == "value").then(|| value.text()),
                Constant::Variants(values) => values.get(variant).map(Scalar::text),
            }
        };
        let replaced = |found: &Captures| value(found).unwrap_or_else(|| found[0].into());
        regex!(r"\{\{(\w+)(?:\.(\w+))?\}\}").replace_all(text, replaced).into()
    }

    /// Another YAML file of the package. An empty one sets nothing.
    pub fn read_yaml<T: DeserializeOwned + Default>(&self, path: &Path) -> Result<T> {
        serde_saphyr::from_str::<Option<T>>(&self.with_constants(&read_prose(path)?))
            .map(Option::unwrap_or_default)
            .map_err(|error| anyhow!("{}: {}", files::name(path), error.without_snippet()))
    }
}

impl Words {
    pub fn split(&self) -> Vec<String> {
        match self {
            Self::Spaced(text) | Self::Named { flags: text } => {
                text.split_whitespace().map(Into::into).collect()
            }
            Self::Listed(words) => words.iter().map(Scalar::text).collect(),
        }
    }
}

impl Scalar {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Whole(number) => number.to_string(),
            Self::Real(number) => format!("{number:?}"),
        }
    }
}
