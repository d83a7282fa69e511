//! The one way in which a folder decides on an output, whatever its author chose.

use std::sync::Arc;

use anyhow::Result;

use super::checker::{Checker, Question};
use super::definition::Checking;
use super::kattis;
use super::source::Source;
use super::tool::{Lazy, Tool};
use crate::challenge::compare::Comparison;
use crate::challenge::verdict::Rejection;
use crate::run::Host;

pub trait Check: Send + Sync {
    /// Why the output is not right, if it is not. An `Err` means that it could not be decided.
    fn decide(&self, question: Question) -> Result<Option<Rejection>>;
}

/// The checks that an output must all pass.
pub fn all(checking: &Checking, host: &Arc<Lazy<Host>>) -> Vec<Box<dyn Check>> {
    match *checking {
        Checking::Compare(comparison) => vec![Box::new(comparison)],
        Checking::KattisDefault { reads_hex } => vec![Box::new(KattisDefault { reads_hex })],
        Checking::Checkers(ref checkers) => {
            let build = |(source, protocol): &(Source, _)| {
                Box::new(Checker::new(Tool::new(source.clone(), host), *protocol)) as _
            };
            checkers.iter().map(build).collect()
        }
    }
}

impl Check for Comparison {
    fn decide(&self, question: Question) -> Result<Option<Rejection>> {
        Ok(self.check(question.output, question.answer))
    }
}

impl Check for Checker {
    fn decide(&self, question: Question) -> Result<Option<Rejection>> {
        self.check(question)
    }
}

struct KattisDefault {
    reads_hex: bool,
}

impl Check for KattisDefault {
    fn decide(&self, question: Question) -> Result<Option<Rejection>> {
        kattis::default_validator(question.flags, self.reads_hex)?.decide(question)
    }
}
