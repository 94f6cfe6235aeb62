//! Measuring and training. No check depends on it.
//!
//! `eval` scores a `trial` of one method on labelled claims, `training` fits the Analysis Agent, and `learning` fills
//! RoE's bank. `bench` times a check, and `recall` tests the library's search.

pub mod bench;
pub mod eval;
mod failures;
pub mod learning;
pub mod recall;
pub mod training;
pub mod trial;

pub use self::failures::Failures;
