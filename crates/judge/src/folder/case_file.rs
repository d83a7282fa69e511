//! A file of many cases, with one JSON object on each line.

use std::path::Path;

use anyhow::Result;
use caddie_lang::files::SavedText;
use caddie_lang::text;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::challenge::Case;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with an `input` and an `answer`")]
struct Line<'a> {
    name: Option<String>,
    #[serde(borrow)]
    input: Vec<&'a RawValue>,
    answer: &'a RawValue,
    #[serde(default)]
    hidden: bool,
}

pub fn read(path: &Path) -> Result<Vec<Case>> {
    let file = SavedText::read(path)?;
    let lines = file.lines().filter(|line| !line.text.trim_ascii().is_empty());
    let cases = lines.map(|line| {
        let Line { name, input, answer, hidden } =
            serde_json::from_slice(line.text).map_err(|error| {
                file.error(
                    line.number,
                    error.column().max(1),
                    crate::challenge::json::cause(&error),
                )
            })?;
        let name = name.map_or_else(|| format!("{}:{}", file.name(), line.number), text::escape);
        let input: String = input.iter().flat_map(|argument| [argument.get(), "\n"]).collect();
        Ok(Case { name, expected: Some(format!("{answer}\n").into()), hidden, ..Case::new(input) })
    });
    cases.collect()
}
