//! Calls a function in a language that has no warm runner.
//!
//! The language's call template wraps the source in a *caller*: a program that reads arguments,
//! calls the function and writes the result, again and again. All else that a runner does is done
//! here, so that a template is short and the judge sees no difference.
//!
//! ```text
//! judge --a runner's requests--> Translator --words--> caller
//!                                    |                   ^
//!                                 Callers --renders and builds, once for each signature
//! ```

mod callers;
mod no_functions;
mod outline;
mod render;
mod translator;
mod types;
mod words;

pub use callers::Callers;
pub use no_functions::NoFunctions;
pub use outline::Outline;
pub use translator::Translator;
pub use types::{Signature, SuiteTypes};

pub use render::template_environment;
