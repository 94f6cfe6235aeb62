//! Paste a headline, watch two teams debate it over the evidence, and get a verdict that shows what it rests on.
//!
//! The stable interface is the `crossexam` command and its JSON. This library only runs that command.

mod base;
mod check;
mod cli;
mod config;
mod desk;
mod evidence;
#[cfg(test)]
mod fuzzing;
mod lab;
mod llm;
mod methods;
mod models;
mod report;
mod session;
#[cfg(test)]
mod test_support;
mod tui;

pub use cli::run;
#[cfg(feature = "benchmarks")]
#[doc(hidden)]
pub use {evidence::library::rig::LibraryRig, tui::rig::Rig};
