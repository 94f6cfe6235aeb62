//! A check in forms that other programs and people read.

pub mod json;
pub mod plain;
pub mod wording;
