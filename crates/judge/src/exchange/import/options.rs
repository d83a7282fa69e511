//! What the user says where a text could be read in two ways.

use std::ops::RangeInclusive;

use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

/// Line numbers, counted from 1.
pub type Lines = RangeInclusive<usize>;

#[derive(Clone, Default)]
pub struct Options {
    pub kind: Option<Kind>,
    pub customs: Option<Customs>,
    /// The only lines to take cases from, unless it is empty.
    pub lines: Vec<Lines>,
    pub separator: Option<String>,
    /// What each column of a row is, unless it is empty.
    pub columns: Vec<Role>,
    pub input: Option<Reading>,
    pub output: Option<Reading>,
    pub tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Value,
    Decision,
    Sequence,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString, VariantNames)]
pub enum Customs {
    #[strum(serialize = "cgse")]
    Cgse,
    #[strum(serialize = "code.golf")]
    CodeGolf,
    #[strum(serialize = "google-2025")]
    Google2025,
    /// A program on standard input, as at a programming contest.
    #[strum(serialize = "none")]
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    In,
    Out,
    Skip,
}

/// What a cell such as `1 2 3` stands for.
#[derive(Clone, Copy, Debug, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Reading {
    String,
    List,
    Arguments,
}
