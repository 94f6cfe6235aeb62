//! The log file, for finding out why something went wrong.
//!
//! It must be safe to attach to a bug report, so it holds no key and no claim. Messages can hold either: a server may
//! repeat its prompt, and a session's file is named after its claim. So nothing is logged as free text. A line holds
//! fixed words, names of steps, numbers, and the `Cause` of an error. Other crates' lines are left out.

use std::fmt;
use std::panic::Location;
use std::path::Path;

use anyhow::{Result, anyhow};
use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::storage::private_in;

/// Adds this process's lines to the file at `path`. The last of them are written when the guard is dropped.
pub fn start(path: &Path) -> Result<WorkerGuard> {
    let open = || {
        let path = std::path::absolute(path)?;
        private_in(path.parent().unwrap_or(&path))?.create(true).open(&path)
    };
    let file = open().map_err(|error: std::io::Error| {
        anyhow!("could not open the log {}: {error}. Name a file that you can write", path.display())
    })?;
    let (writer, guard) = NonBlockingBuilder::default().lossy(false).finish(file);
    let only_ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::DEBUG);
    let lines = tracing_subscriber::fmt::layer().with_writer(writer);
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(only_ours).with(lines))?;
    Ok(guard)
}

/// The kind of an error, with none of its message.
pub struct Cause<'a>(pub &'a anyhow::Error);

impl fmt::Display for Cause<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for error in self.0.chain() {
            if let Some(error) = error.downcast_ref::<std::io::Error>() {
                return write!(out, "io:{:?}", error.kind());
            }
            if let Some(code) = error.downcast_ref::<rusqlite::Error>().and_then(rusqlite::Error::sqlite_error_code) {
                return write!(out, "sqlite:{code:?}");
            }
            if let Some(error) = error.downcast_ref::<serde_json::Error>() {
                return write!(out, "json:{:?}", error.classify());
            }
        }
        write!(out, "other")
    }
}

/// For a failure that the work can go on without.
pub trait Logged<T> {
    /// As `Result::ok`, and the log says what was being attempted, and where.
    fn or_log(self, attempt: &'static str) -> Option<T>;
}

impl<T, Error: Into<anyhow::Error>> Logged<T> for Result<T, Error> {
    #[track_caller]
    fn or_log(self, attempt: &'static str) -> Option<T> {
        let place = Location::caller();
        self.map_err(|error| tracing::warn!(cause = %Cause(&error.into()), %place, "could not {attempt}")).ok()
    }
}
