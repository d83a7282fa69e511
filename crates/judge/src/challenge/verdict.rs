//! What is said of an output or a submission.

use std::fmt;

use caddie_verifier::Rule;
use serde::Serialize;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::IntoStaticStr, serde::Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    #[default]
    Accepted,
    WrongAnswer,
    PresentationError,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    CompileError,
    /// It disagrees with another answer on an input that may not be legal.
    Difference,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&<&str>::from(self).replace('-', " "))
    }
}

/// Any verdict but `Accepted`, with its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub verdict: Verdict,
    /// One line that is safe to print. It includes the place, if there is one.
    pub reason: String,
    /// The place in the output, counted from 1.
    pub row: Option<usize>,
    pub column: Option<usize>,
}

impl Rejection {
    /// With the name of the case after its reason, if the case has one.
    pub fn in_case(mut self, name: &str) -> Self {
        self.reason.extend((!name.is_empty()).then(|| format!(" (case {name})")));
        self
    }

    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { verdict, reason: reason.into(), row: None, column: None }
    }
}

impl From<caddie_verifier::Rejection> for Rejection {
    fn from(rejection: caddie_verifier::Rejection) -> Self {
        Self {
            verdict: match rejection.rule {
                Rule::Presentation => Verdict::PresentationError,
                _ => Verdict::WrongAnswer,
            },
            reason: rejection.to_string(),
            row: rejection.position.map(|at| at.row),
            column: rejection.position.map(|at| at.column),
        }
    }
}
