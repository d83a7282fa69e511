//! The judge: an entry and a challenge go in, and a [`Report`] comes out.
//!
//! 1. Build the source, and list the conventions that it could have (`discover`).
//! 2. Run the suite under each until one passes it all (`attempt`, on a `pool` of threads).
//! 3. If none does, take the one that got furthest, and `shrink` its failure.
//!
//! An `executor` runs trials, `warm` where it can, and `verdict` turns a run into a verdict.

mod answer;
mod answerer;
mod attempt;
mod convention;
pub mod cross_check;
mod delivery;
mod demo;
mod discover;
mod endless;
mod evidence;
mod executor;
mod extended;
mod functions;
mod harness;
mod hints;
mod kept;
mod looper;
mod luck;
mod options;
mod own_input;
mod plan;
mod pool;
mod quick;
mod random;
mod reference;
mod report;
mod request;
mod settle;
mod setup;
mod shrink;
mod site;
mod slow;
mod source;
mod style;
mod trial;
mod verdict;
mod verify;
mod warm;
mod watch;

pub use answerer::Amount;
pub use convention::{Channel, Convention};
pub use demo::demo;
pub use extended::Extended;
pub use functions::BARE;
pub use harness::alone_or_in_harness;
pub use looper::{Fate, Fates, Looper, Sources, Tracing};
pub use options::{OnProgress, Options, Progress};
pub use own_input::OwnRun;
pub use plan::Shard;
pub use pool::first_stop;
pub use quick::{Miss, QuickJudge};
pub use reference::Reference;
pub use report::{Bytes, Counterexample, Report};
pub use shrink::{Shrunk, shrink};
pub use source::{Judge, judge};
pub use style::strings;
pub use verify::{Puzzle, Verification, verify};
pub use watch::{Version, Watch};
