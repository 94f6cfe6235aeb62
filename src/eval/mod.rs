//! Labelled claims, and how well rulings match them.

mod records;
mod scores;

pub use records::{Record, Turn};
pub use scores::Scores;
