//! From the text of cells to values. Nothing is evaluated.

pub mod arguments;
pub mod column;
pub mod remark;
pub mod split;
pub mod tolerance;
