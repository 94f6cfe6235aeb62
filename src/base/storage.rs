//! Reads files within a limit, and writes the user's own so that only they can read them.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, absolute};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, ErrorCode};
use tempfile::NamedTempFile;

use super::text::byte_size;

/// How long to wait for another process's write.
const PATIENCE: Duration = Duration::from_secs(20);

/// Makes `folder`, and gives the options for a private file in it.
pub fn private_in(folder: &Path) -> io::Result<OpenOptions> {
    let mut folders = DirBuilder::new();
    let mut options = File::options();
    #[cfg(unix)]
    {
        folders.mode(0o700);
        options.mode(0o600);
    }
    folders.recursive(true).create(folder)?;
    options.append(true);
    Ok(options)
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    within(file.metadata()?.len(), limit)?;
    read_all(file, limit)
}

/// For a pipe too, whose length cannot be known beforehand.
pub fn read_all(source: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    within(bytes.len() as u64, limit)?;
    Ok(bytes)
}

fn within(length: u64, limit: u64) -> Result<()> {
    ensure!(length <= limit, "it is over the limit of {}. Give a smaller file", byte_size(limit));
    Ok(())
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Writes a private file where there is none, whole or not at all.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let whole_path = absolute(path)?;
    let mut file = NamedTempFile::new_in(whole_path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.persist_noclobber(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// Puts what `fill` writes in place of `path`, and only once it is whole.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    // Following a link first keeps a file that lives among someone's dotfiles linked.
    let path = path.canonicalize().or_else(|_| absolute(path))?;
    let folder = path.parent().context("it has no folder")?;
    private_in(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    fill(file.as_file_mut())?;
    file.as_file().sync_data()?;
    file.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
}

/// Waits for any other holder, and holds until it is dropped. The lock is a file of its own, as `path` gets replaced.
pub fn lock_beside(path: &Path) -> Result<File> {
    let path = absolute(path)?;
    let folder = path.parent().context("it has no folder")?;
    let name = path.file_name().context("it has no folder")?;
    let lock_path = folder.join(format!(".{}.lock", name.to_string_lossy()));
    let lock = private_in(folder)?.create(true).read(true).open(lock_path)?;
    lock.lock()?;
    Ok(lock)
}

/// A SQLite file that several processes can use at once.
pub fn database(path: &Path) -> Result<Connection> {
    let folder = path.parent().context("it has no folder")?;
    // Closing any handle on the file drops this process's locks on it, so one that exists is left alone.
    if let Err(error) = private_in(folder)?.create_new(true).open(path)
        && error.kind() != io::ErrorKind::AlreadyExists
    {
        return Err(error.into());
    }
    let database = Connection::open(path)?;
    database.busy_timeout(PATIENCE)?;
    // If two processes switch a new file at once, one is refused, and the other's switch holds for both.
    if let Err(error) = database.execute_batch("PRAGMA journal_mode = WAL")
        && error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)
    {
        return Err(error.into());
    }
    database.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
    Ok(database)
}
