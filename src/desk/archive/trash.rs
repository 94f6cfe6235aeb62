//! Deleted sessions, which wait in a folder until the app ends, so that deleting can be undone.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::base::paths::Paths;
use crate::base::storage::private_in;
use crate::evidence::library::Library;
use crate::session::Writer;

fn waiting_place(session: &Path) -> PathBuf {
    session.with_file_name("deleted").join(session.file_name().unwrap_or_default())
}

pub fn delete(session: &Path) -> Result<()> {
    let delete = || {
        // A check that is still running holds its file. An empty file fails otherwise, and may go.
        if let Err(error) = Writer::reopen(session) {
            ensure!(error.kind() != std::io::ErrorKind::Other, error);
        }
        private_in(&session.with_file_name("deleted"))?;
        Ok(std::fs::rename(session, waiting_place(session))?)
    };
    delete().with_context(|| format!("could not delete {}", session.display()))
}

pub fn restore(session: &Path) -> Result<()> {
    std::fs::rename(waiting_place(session), session)
        .with_context(|| format!("could not bring back {}", session.display()))
}

/// Removes a deleted session for good, and its signed verdict from the library.
pub fn purge(session: &Path, paths: &Paths) -> Result<()> {
    // It was brought back, or another crossexam has removed it.
    if std::fs::remove_file(waiting_place(session)).is_err() {
        return Ok(());
    }
    let Some(mut library) = Library::existing(&paths.library())? else { return Ok(()) };
    if let Some((folder, name)) = session.parent().zip(session.file_name()) {
        library.remove(&folder.canonicalize()?.join(name))?;
    }
    Ok(())
}
