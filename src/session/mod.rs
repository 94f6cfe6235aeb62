//! What happened in a check: events, the fold that turns them into a state, and their file.
//!
//! Nothing here knows about models or screens, which is why a replay needs neither.

mod amendment;
mod check;
pub mod citations;
mod event;
mod evidence;
mod file;
mod findings;
mod fold;
mod step;
mod summary;
#[cfg(test)]
mod tests;
mod verdict;

pub use amendment::*;
pub use check::{Check, NO_OPINION, Status};
pub use event::{Answer, Claim, Ending, Event, Happening, Outcome, Setup, ToolInfo};
pub use evidence::*;
pub use file::{Recording, Writer};
pub use findings::*;
pub use step::{Side, Stage, Step};
pub use summary::Summary;
pub use verdict::*;
