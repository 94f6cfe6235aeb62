//! Paste a headline, watch two teams debate it over the evidence, and get a verdict that shows what it rests on.
//!
//! The stable interface is the `crossexam` command and its JSON. This library only runs that command.
//!
//! # The map
//!
//! Data flows one way. A layer may import only what its row names, and `tests/layers.rs` holds the code to this table.
//!
//! | layer      | job                                        | may import                              |
//! | ---------- | ------------------------------------------ | --------------------------------------- |
//! | `cli`      | arguments and printing                     | all below                               |
//! | `tui`      | the screen                                 | all below but lab                       |
//! | `config`   | flags and the settings file become options | all below                               |
//! | `lab`      | measuring and training                     | all below                               |
//! | `desk`     | saved checks, signing and batches          | all below                               |
//! | `check`    | `Checker`, and the order of steps          | all below                               |
//! | `methods`  | the debate, FactAgent, RoE and the verdict | evidence, llm, models, session, base    |
//! | `evidence` | finding and ranking passages               | models, session, base                   |
//! | `llm`      | chat models, built in or on a server       | models, base                            |
//! | `models`   | the hub, encoders and kernels              | session, base                           |
//! | `report`   | a check as text, JSON, pages and slides    | session, base                           |
//! | `session`  | events, the fold and the file              | base                                    |
//! | `base`     | text, days, files, HTTP and the log        | nothing                                 |
//!
//! To follow one check, start at `check::Checker`, then read `check/order.rs` and `session/fold.rs`.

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
