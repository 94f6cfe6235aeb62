//! Opens the user's own files so that only they can read them.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use rusqlite::Connection;

/// How long to wait for another process's write.
const PATIENCE: Duration = Duration::from_secs(20);

/// Makes `folder`, and gives the options for a private file in it.
pub fn private_in(folder: &Path) -> io::Result<OpenOptions> {
    let (mut folders, mut options) = (DirBuilder::new(), File::options());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    folders.recursive(true).create(folder)?;
    options.append(true);
    Ok(options)
}

/// A SQLite file that several processes can use at once.
pub fn database(path: &Path) -> Result<Connection> {
    // Closing any handle on the file drops this process's locks on it, so one that exists is left alone.
    match private_in(path.parent().context("it has no folder")?)?.create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error.into()),
        _ => {}
    }
    let database = Connection::open(path)?;
    database.busy_timeout(PATIENCE)?;
    // If two processes switch a new file at once, one is refused, and the other's switch holds for both.
    match database.execute_batch("PRAGMA journal_mode = WAL") {
        Err(error) if error.sqlite_error_code() != Some(rusqlite::ErrorCode::DatabaseBusy) => return Err(error.into()),
        _ => database.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?,
    }
    Ok(database)
}
