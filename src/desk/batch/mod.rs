//! Many headlines, each a saved check.

mod rows;

pub use self::rows::{Order, Row, read};
