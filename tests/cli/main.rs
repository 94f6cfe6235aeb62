//! The real binary, run as a user runs it.

mod commands;
mod desk;
mod evaluation;
mod evidence;
mod real_weights;
#[cfg(unix)]
mod terminal;
