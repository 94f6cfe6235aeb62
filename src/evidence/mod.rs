//! Finding evidence, and choosing the passages that bear on a claim.
//!
//! The user's `files` and each `source` give documents. `rank` sifts them, cuts them into passages, and keeps the best.
//! Nothing here numbers a passage or records one: a check admits them to its ledger.

pub mod claim_review;
mod copies;
pub mod dating;
pub mod earlier;
pub mod fetch;
mod figures;
pub mod files;
pub mod formats;
pub mod keywords;
pub mod library;
pub mod names;
mod options;
mod outline;
pub mod passages;
pub mod rank;
pub mod rating;
pub mod reputation;
pub mod research;
mod review_stream;
pub mod roles;
mod rows;
pub mod search;
pub mod sift;
mod source;
mod sources;
pub mod speech;
pub mod texts;
pub mod timing;
pub mod typed;

pub use self::options::{SearchOptions, Usage};
pub use self::source::{Found, Purpose, Query, Source};
pub use self::sources::{Searched, Sources};
