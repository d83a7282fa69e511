//! What a source costs.

pub mod count;
