//! Reads files within a limit, and writes the user's own so that only they can read them.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;
use tempfile::NamedTempFile;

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

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    within(file.metadata()?.len(), limit)?;
    read_all(file, limit)
}

/// For a pipe too, whose length cannot be known beforehand.
pub fn read_all(source: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    within(bytes.len() as u64, limit).map(|()| bytes)
}

fn within(length: u64, limit: u64) -> Result<()> {
    ensure!(length <= limit, "it is over the limit of {}. Give a smaller file", crate::base::text::byte_size(limit));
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
    let mut file = NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

/// Puts what `fill` writes in place of `path`, and only once it is whole.
pub fn replace(path: &Path, fill: impl FnOnce(&mut NamedTempFile) -> Result<()>) -> Result<()> {
    // Following a link first keeps a file that lives among someone's dotfiles linked.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().context("it has no folder")?;
    private_in(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    fill(&mut file)?;
    file.as_file().sync_data()?;
    Ok(file.persist(&path).map(drop).map_err(|failure| failure.error)?)
}

/// Waits for any other holder, and holds until it is dropped. The lock is a file of its own, as `path` gets replaced.
pub fn lock_beside(path: &Path) -> Result<File> {
    let path = std::path::absolute(path)?;
    let (folder, name) = path.parent().zip(path.file_name()).context("it has no folder")?;
    let lock =
        private_in(folder)?.create(true).read(true).open(folder.join(format!(".{}.lock", name.to_string_lossy())))?;
    lock.lock()?;
    Ok(lock)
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
