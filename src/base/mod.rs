//! What every other layer stands on: text, dates, files and HTTP. It knows nothing of checks.

pub mod address;
pub mod bundled;
pub mod cache;
pub mod day;
pub mod environment;
pub mod hashing;
pub mod language;
pub mod log;
pub mod media;
pub mod network;
pub mod panics;
pub mod paths;
pub mod progress;
pub mod signals;
pub mod storage;
pub mod table;
pub mod text;
