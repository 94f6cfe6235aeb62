//! Labelled claims, and how well rulings match them.

mod attention;
mod layouts;
mod records;
mod report;
mod scores;

pub use records::{Record, Turn};
pub use report::Report;
pub use scores::Scores;
