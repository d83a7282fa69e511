//! What the kinds of node in a language's tree are like: the `[tree]` of its `rewrites.toml`.

use std::collections::HashMap;

use caddie_lang::syntax::GrammarFile;
use serde::Deserialize;

/// How tightly an expression binds: its place among the levels of precedence.
pub type Level = u8;
pub const TIGHTEST: Level = Level::MAX;

/// Words in one string.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub struct Words(Vec<String>);

impl From<String> for Words {
    fn from(words: String) -> Self {
        Self(words.split_whitespace().map(Into::into).collect())
    }
}

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|it| it == word)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Shape {
    pub grammar: GrammarFile,
    /// Whether blocks are marked by indentation. If not, the space between tokens is kept.
    #[serde(default)]
    pub indents: bool,
    /// Whether a rule's code parses only within braces.
    #[serde(default)]
    pub needs_braces: bool,
    /// What a variable's name starts with.
    #[serde(default)]
    pub sigil: String,
    /// Kinds of expression, or binary operators, from the loosest to the tightest. The first
    /// level needs brackets everywhere except as the only argument of a `call`.
    levels: Vec<Words>,
    pub call: String,
    /// The expressions that never need brackets.
    pub atoms: Words,
    /// The loosest level that each child of a kind may have, the last for all that remain.
    /// Other kinds go by `default`, and binary operators by their own level.
    operands: HashMap<String, Words>,
    /// Kinds whose round brackets only group, and kinds whose children count as their parent's.
    pub grouping: Words,
    #[serde(default)]
    pub transparent: Words,
    /// Tokens that a pattern ignores.
    pub punctuation: Words,
    /// Kinds that a pattern does not tell from another.
    #[serde(default)]
    same: HashMap<String, String>,
    /// Kinds that end like a simple statement, without being one.
    #[serde(default)]
    pub ended: Words,
    /// Kinds that stand for any run of their siblings, if they start with a `$$` hole.
    #[serde(default)]
    pub runs: Words,
    /// The statements that a loop nest is made of, the loop first, and the clause that the
    /// head of one becomes.
    #[serde(default)]
    pub nests: Words,
    #[serde(default)]
    pub clause: String,
    /// Binary operators whose chains may be cut anywhere.
    pub associative: Words,
    /// Kinds that the rest of their parent can do without.
    pub optional: Words,
}

impl Shape {
    /// The level of a kind or a binary operator, if it has one.
    pub fn level(&self, name: &str) -> Option<Level> {
        self.levels.iter().position(|level| level.has(name)).map(|it| it as Level)
    }

    /// The loosest level for a child, numbered among those that are not tokens.
    pub fn operand(&self, parent: &str, number: usize) -> Option<Level> {
        let name = self.operands.get(parent)?.iter().take(number + 1).last()?;
        Some(self.level(name).unwrap_or(TIGHTEST))
    }

    pub fn usual<'a>(&'a self, kind: &'a str) -> &'a str {
        self.same.get(kind).map_or(kind, String::as_str)
    }
}
