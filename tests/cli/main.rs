//! The real binary, run as a user runs it.

mod batch;
mod commands;
mod desk;
mod evaluation;
mod evidence;
mod learning;
mod other_input;
mod persons_work;
mod real_weights;
#[cfg(unix)]
mod terminal;
