//! What happened in a check: events, the fold that turns them into a state, and their file.
//!
//! Nothing here knows about models or screens, which is why a replay needs neither. Nor does it word anything for
//! people: flags, warnings and caveats are values, and `report` puts them into sentences.

mod amendment;
mod bearing;
mod check;
pub mod citations;
mod claim;
mod conflicts;
mod contents;
mod correction;
mod event;
mod evidence;
mod file;
mod findings;
mod fold;
mod format_1;
mod grounds;
mod layout;
mod ledger;
mod origin;
mod quotation;
mod sentences;
mod step;
mod summary;
#[cfg(test)]
mod tests;
mod verdict;
mod warning;

pub use self::amendment::*;
pub use self::bearing::{Bearing, SLIGHT_EFFECT};
pub use self::check::{Check, Status};
pub use self::claim::Claim;
pub use self::contents::Contents;
pub use self::correction::{Corrected, Correction, Credit};
pub use self::event::{Answer, Ending, Event, Happening, Outcome, Setup, ToolInfo};
pub use self::evidence::*;
pub use self::file::{MAX_SESSION_BYTES, Recording, Writer, public_copy};
pub use self::findings::*;
pub use self::grounds::*;
pub use self::layout::{Locator, Mark, Role};
pub use self::ledger::{Entry, Ledger, Numbered, PassageId, Standing};
pub use self::origin::{Origin, SourceId};
pub use self::quotation::{Choice, Quotation};
pub use self::sentences::{Sentence, Support};
pub use self::step::{Side, Stage, Step};
pub use self::summary::Summary;
pub use self::verdict::*;
pub use self::warning::{SecondOpinion, Warning};
