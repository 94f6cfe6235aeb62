//! Measuring and training, on labelled claims. No check depends on it.

pub mod eval;
pub mod training;
pub mod trial;
