//! Real syntax trees, from tree-sitter, and the variables in them.
//!
//! What a node means is data: a language's `syntax.scm` gives each node its [`Mark`]s.

mod grammar;
mod scopes;
mod tree;

pub use grammar::{Grammar, GrammarFile};
pub use scopes::{Variable, variables};
pub use tree::{Mark, Node, Tree};
