//! What a source costs, and where that puts it.

pub mod answer;
pub mod count;
pub mod folder;
pub mod leaderboard;
pub mod post;
pub mod readme;
pub mod standing;
