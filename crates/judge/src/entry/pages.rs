//! Code pages: the character that each of the 256 bytes stands for.

use std::sync::LazyLock;

use caddie_lang::table::embedded;
use serde::Deserialize;

/// One of the files `languages/*/pages/*.toml`. `docs/languages.md` describes the keys.
#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Page {
    pub name: String,
    pub aliases: Vec<String>,
    pub languages: Vec<String>,
    rows: Vec<String>,
    synonyms: Vec<(u8, String)>,
}

impl Page {
    pub fn all() -> &'static [Self] {
        static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
            let files = embedded::matching("*/pages/*.toml");
            files.map(|(path, text)| toml::from_slice(text).expect(path)).collect()
        });
        &PAGES
    }

    pub fn characters(&self) -> Vec<char> {
        self.rows.concat().chars().collect()
    }

    /// The byte of a character that has a second spelling.
    pub fn synonym(&self, character: char) -> Option<u8> {
        let mut all = self.synonyms.iter().flat_map(|(first, row)| row.chars().zip(*first..=255));
        all.find(|&(spelling, _)| spelling == character).map(|(_, byte)| byte)
    }
}
