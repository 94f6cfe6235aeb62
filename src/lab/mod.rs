//! Measuring and training. No check depends on it.
//!
//! `eval` scores a `trial` of one method on labelled claims, `training` fits the Analysis Agent, and `learning` fills
//! RoE's bank. `bench` times a check, `devices` compares a GPU with the CPU, and `recall` tests the library's search.

pub mod bench;
pub mod devices;
pub mod eval;
pub mod learning;
pub mod recall;
pub mod training;
pub mod trial;
pub mod worth;
