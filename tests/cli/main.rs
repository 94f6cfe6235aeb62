//! The real binary, run as a user runs it.

mod batch;
mod batch_results;
mod commands;
mod corrections;
mod desk;
mod doctor;
mod evaluation;
mod evidence;
mod exports;
mod files;
mod formats;
mod learning;
mod mishaps;
mod other_input;
mod persons_work;
mod privacy;
#[cfg(unix)]
mod pty;
mod reading;
mod real_weights;
mod small_context;
mod sources;
#[cfg(unix)]
mod terminal;
