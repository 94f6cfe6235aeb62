//! What happened in a check: events, the fold that turns them into a state, and their file.
//!
//! Nothing here knows about models or screens, which is why a replay needs neither.

mod amendment;
mod event;
mod evidence;
mod file;
mod findings;
mod fold;
mod step;
#[cfg(test)]
mod tests;
mod verdict;

pub use amendment::*;
pub use event::{Answer, Claim, Ending, Event, Happening, Outcome, Setup, ToolInfo};
pub use evidence::*;
pub use file::{Recording, Summary, Writer};
pub use findings::*;
pub use fold::{Check, NO_OPINION, Status};
pub use step::{Side, Stage, Step};
pub use verdict::*;
