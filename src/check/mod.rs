//! Runs one check from claim to verdict, and records it as events.
//!
//! Every front end goes through a `Checker`. It reads a `Draft` of what was typed, and starts a `Job`. Each job gets a
//! `Run`, which is its recorder and its models. `order` says which step waits for which, and the steps themselves are
//! in `gather`, `research`, `debate`, `verdict`, `fact_agent` and `roe`. A `Plan` leaves some of them out.

mod amend;
mod article;
mod asker;
mod brought;
pub mod calibration;
mod chat_model;
mod checker;
mod debate;
mod draft;
mod fact_agent;
mod failures;
mod gather;
mod job;
pub mod learn;
pub mod offers;
mod options;
mod order;
pub mod plan;
mod reading;
mod recorder;
mod referee;
mod research;
mod roe;
mod run;
mod running;
#[cfg(test)]
mod tests;
mod toolkit;
mod verdict;
mod weighing;

pub use self::amend::{Amendment, append, typed};
pub use self::brought::Brought;
pub use self::checker::Checker;
pub use self::draft::{Draft, Input, MAX_ARTICLE_CHARACTERS, MAX_CLAIM_CHARACTERS};
pub use self::failures::Failures;
pub use self::job::{Case, Job};
pub use self::options::{Options, RoeOptions};
pub use self::running::{Record, Running};
pub use self::toolkit::Need;
