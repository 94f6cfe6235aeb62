//! The real binary, run as a user runs it.

mod commands;
mod desk;
#[cfg(unix)]
mod terminal;
