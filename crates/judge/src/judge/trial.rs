//! What is run for one case, and how that can fail.

use crate::challenge::Case;
use crate::challenge::verdict::Rejection;

/// What is run for one case, starting from a fresh state.
#[derive(Clone)]
pub struct Trial {
    /// The case. A function, which must work more than once, then gets further calls.
    pub calls: Vec<Case>,
    pub must_be_cold: bool,
    /// What the runtime seeds its hashes with.
    pub hash_seed: u32,
}

/// A case that an entry got wrong.
#[derive(Clone)]
pub struct Failure {
    pub rejection: Rejection,
    pub case: Case,
    pub output: Vec<u8>,
    /// The end of standard error.
    pub stderr: Vec<u8>,
    /// The inputs that a function had been called on before, in the same process.
    pub earlier: Vec<Case>,
    /// Whether the same case has also been seen to pass.
    pub is_unsteady: bool,
    pub hash_seed: u32,
}

/// The position of the first trial that fails, and how it does.
pub type FirstFailure = Option<(usize, Failure)>;

impl Failure {
    /// The calls that lead to the failure, in their order.
    pub fn calls(&self) -> Vec<Case> {
        [&self.earlier[..], std::slice::from_ref(&self.case)].concat()
    }

    /// The trial that repeats it in a new process.
    pub fn trial(&self) -> Trial {
        Trial { calls: self.calls(), must_be_cold: true, hash_seed: self.hash_seed }
    }
}
