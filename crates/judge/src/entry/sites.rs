//! What each site needs in a link, from `languages/_shared/links.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use caddie_lang::table::{Pattern, embedded};
use serde::Deserialize;

/// Where flags must stand in a TIO link to reach the interpreter or compiler.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FlagPlace {
    Options,
    Cflags,
    Arguments,
    Input,
    Nowhere,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Need {
    languages: Vec<String>,
    pattern: Pattern,
    #[serde(default)]
    pub flags: Vec<String>,
    pub language: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Sites {
    tio_flags: BTreeMap<FlagPlace, Vec<String>>,
    needs: Vec<Need>,
}

static SITES: LazyLock<Sites> = LazyLock::new(|| {
    let (path, text) = embedded::matching("_shared/links.toml").next().expect("a built-in file");
    toml::from_slice(text).expect(path)
});

/// The place for one of TIO's languages, unless it is the usual one.
pub fn flag_place(language: &str) -> Option<FlagPlace> {
    let mut places = SITES.tio_flags.iter();
    places.find(|(_, names)| names.iter().any(|name| name == language)).map(|(place, _)| *place)
}

pub fn needs(language: &str, code: &[u8]) -> Vec<&'static Need> {
    let applies = |need: &&Need| {
        need.languages.iter().any(|name| name == language) && need.pattern.is_match(code)
    };
    SITES.needs.iter().filter(applies).collect()
}
