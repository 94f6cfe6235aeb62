//! Many headlines, each a saved check. `rows` reads them from a file, and a `Runner` checks them.

mod cells;
mod limits;
mod rows;
mod runner;
mod signed;

pub use self::rows::{Row, other_columns, read};
pub use self::runner::Runner;
