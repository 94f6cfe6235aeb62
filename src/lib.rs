//! Paste a headline, watch two teams debate it over the evidence, and get a verdict that shows what it rests on.
//!
//! The stable interface is the `crossexam` command and its JSON. This library only runs that command.

mod agents;
mod analysis;
mod archive;
mod bank;
mod batch;
mod bundled;
mod cache;
mod cli;
mod compute;
mod config;
mod eval;
mod evidence;
mod export;
#[cfg(test)]
mod fuzzing;
mod hashing;
mod intake;
mod language;
mod lesson;
mod library;
mod llm;
mod media;
mod models;
mod network;
mod panics;
mod pipeline;
mod progress;
mod session;
mod signals;
mod signing;
mod storage;
mod table;
#[cfg(test)]
mod test_support;
mod text;
mod tui;

pub use cli::run;
#[cfg(feature = "benchmarks")]
#[doc(hidden)]
pub use {library::rig::LibraryRig, tui::rig::Rig};
