//! Values as text: in a program's input, and in what an entry prints.

use caddie_lang::table::Literals;
use caddie_lang::value::{Literal, Value};

use super::form::bare;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Notation {
    /// A string or a number stands bare, and a list is JSON.
    #[default]
    Plain,
    /// The same, with a list as the language writes it.
    Lists,
    Json,
    /// As the language writes a value, with strings in quotes.
    Literal,
    /// The items of a list have the second text between them. Those of a list of lists have the
    /// first. Where that is not enough, the innermost lists are literals.
    Separated(
        #[serde(deserialize_with = "read_separator")] Separator,
        #[serde(deserialize_with = "read_separator")] Separator,
    ),
    /// A list's length comes before its items, which have spaces between them.
    Counted,
}

/// The name of each separator, for a convention's words.
const NAMES: [(&str, &str); 10] = [
    ("\n", "newline"),
    ("\n\n", "blank-line"),
    (" ", "space"),
    (",", "comma"),
    (", ", "comma-space"),
    (";", "semicolon"),
    ("\t", "tab"),
    ("|", "bar"),
    ("", "nothing"),
    (Notation::LITERALS, "literals"),
];

/// One of those in [`NAMES`].
pub type Separator = &'static str;

pub fn read_separator<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Separator, D::Error> {
    let text: String = serde::Deserialize::deserialize(input)?;
    let known = NAMES.iter().find(|pair| pair.0 == text).map(|pair| pair.0);
    known.ok_or_else(|| serde::de::Error::custom("an unknown separator"))
}

pub fn name(separator: &str) -> &'static str {
    NAMES.iter().find(|pair| pair.0 == separator).map_or("", |pair| pair.1)
}

impl Notation {
    /// In place of the inner separator: the inner lists are literals.
    pub const LITERALS: &str = "[]";

    /// Its word in a convention, and its description. `depth` is that of the deepest value.
    pub fn words(self, depth: usize) -> (String, String) {
        let fixed = |word: &str, phrase: &str| (word.into(), phrase.into());
        match self {
            Self::Plain => fixed("plain", ""),
            Self::Lists => fixed("lists", "lists in its language's notation"),
            Self::Json => fixed("json", "JSON"),
            Self::Literal => fixed("literal", "literals"),
            Self::Counted => fixed("counted", "each list after its length"),
            Self::Separated(_, inner) if depth < 2 => {
                (name(inner).into(), format!("items separated by {}", article(inner)))
            }
            Self::Separated(outer, Self::LITERALS) => (
                format!("{}/literals", name(outer)),
                format!("literals separated by {}", article(outer)),
            ),
            Self::Separated(outer, inner) => (
                format!("{}/{}", name(outer), name(inner)),
                format!("rows separated by {} and items by {}", article(outer), article(inner)),
            ),
        }
    }

    /// What stands between the items of a list that is this many levels deep.
    pub fn outermost(self, levels: usize) -> Option<&'static str> {
        match self {
            Self::Separated(outer, Self::LITERALS) => Some(outer),
            Self::Separated(outer, inner) => Some([inner, inner, outer, "\n\n"][levels.min(3)]),
            _ => None,
        }
    }

    /// `levels` is how deep such a value can be, which an empty list does not show.
    pub fn write(self, value: &Value, levels: usize, literals: &Literals) -> String {
        let items = |items: &[Value], notation: Self, between: &str| {
            Vec::from_iter(
                items.iter().map(|item| notation.write(item, levels.saturating_sub(1), literals)),
            )
            .join(between)
        };
        match (self, value) {
            (Self::Json, _)
            | (Self::Plain, Value::Array(_))
            | (_, Value::Object(_))
            | (Self::Literal, Value::String(_)) => value.to_string(),
            (Self::Lists | Self::Literal, Value::Array(list)) => {
                let [open, between, close] = &literals.list;
                format!("{open}{}{close}", items(list, Self::Literal, between))
            }
            (Self::Separated(outer, Self::LITERALS), Value::Array(list)) => {
                items(list, Self::Lists, outer)
            }
            (Self::Separated(..), Value::Array(list)) => {
                items(list, self, self.outermost(levels).unwrap_or_default())
            }
            (Self::Counted, Value::Array(list)) => format!(
                "{}\n{}",
                list.len(),
                items(list, self, if levels > 1 { "\n" } else { " " })
            ),
            (_, Value::Bool(true)) => literals.r#true.clone(),
            (_, Value::Bool(false)) => literals.r#false.clone(),
            (_, Value::Null) => literals.null.clone(),
            (_, scalar) => bare(scalar).unwrap_or_default(),
        }
    }

    /// The value in a text, with every scalar as a string. `like` is the right answer, and `levels`
    /// is how deep an answer can be.
    pub fn read(self, text: &str, like: &Value, levels: usize) -> Option<Value> {
        let (Self::Separated(_, inner), Value::Array(likes)) = (self, like) else {
            let is_literal =
                like.is_array() || like.is_object() || like.is_string() && self == Self::Literal;
            return match is_literal {
                true => Literal::printed(text)
                    .filter(|_| self != Self::Plain)
                    .map(|literal| literal.to_strings(levels)),
                false => Some(text.into()),
            };
        };
        let separator = self.outermost(levels)?;
        let rest = if inner == Self::LITERALS || levels <= 1 { Self::Lists } else { self };
        let like = |index| likes.get(index).or(likes.last()).unwrap_or(&Value::Null);
        let pieces = split(text, separator, likes.len()).into_iter().enumerate();
        pieces
            .map(|(index, piece)| rest.read(piece, like(index), levels.saturating_sub(1)))
            .collect()
    }
}

/// The pieces between separators. A last separator may follow them, where `wanted` allows that.
pub fn split<'a>(text: &'a str, separator: &str, wanted: usize) -> Vec<&'a str> {
    let mut pieces: Vec<&str> = match separator {
        " " => text.trim_end_matches('\n').split(' ').filter(|piece| !piece.is_empty()).collect(),
        "" => text.trim_end_matches('\n').split_inclusive(|_| true).collect(),
        "\n" | "\n\n" => text.split(separator).collect(),
        _ => text.trim_end_matches('\n').split(separator).collect(),
    };
    while pieces.len() > wanted
        && pieces.pop_if(|last| last.trim().is_empty() && !separator.is_empty()).is_some()
    {}
    pieces
}

fn article(separator: &str) -> String {
    match separator {
        "" => "nothing".into(),
        ", " => "a comma and a space".into(),
        _ => format!("a {}", name(separator).replace('-', " ")),
    }
}
