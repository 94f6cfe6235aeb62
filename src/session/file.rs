//! The session file: a versioned header line, then one event a line.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Check, Claim, Ending, Event, Happening, Setup, Status, Warning, format_1};
use crate::base::storage;

const FORMAT: &str = "crossexam-session";
const VERSION: u32 = 2;
/// A check takes about 100 kB.
pub const MAX_SESSION_BYTES: u64 = 200_000_000;
pub(super) const FOREIGN: &str = "it is not a crossexam session. `crossexam sessions` lists yours";

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    format: String,
    version: u32,
    #[serde(default)]
    pub created: Timestamp,
    #[serde(default)]
    app: String,
}

impl Header {
    /// `None` if the line is no header. A newer one is an error, whatever else in it has changed.
    pub(super) fn parse(line: &[u8]) -> Result<Option<Self>> {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
        let header: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
        let Some(version) = header["version"].as_u64().filter(|_| header["format"] == FORMAT) else { return Ok(None) };
        ensure!(
            version <= u64::from(VERSION),
            "it is in session format {version}, and this crossexam reads up to format {VERSION}. Upgrade crossexam"
        );
        Ok(serde_json::from_value(header).ok())
    }
}

pub struct Writer {
    file: File,
    pub path: PathBuf,
}

/// A session has one writer at a time. Windows' locks would keep readers out too, so none is taken there.
fn hold(file: &File) -> io::Result<()> {
    if cfg!(unix) && matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        return Err(io::Error::other("a running crossexam is writing to it. Wait for that to end"));
    }
    Ok(())
}

/// Names sort by time, so a list can show the newest without opening the rest.
fn file_stem(claim: &Claim, created: Timestamp) -> String {
    let words = claim.text.split(|c: char| !c.is_ascii_alphanumeric());
    let mut stem = created.strftime("%Y%m%d-%H%M%S").to_string();
    for word in words.filter(|word| (1..20).contains(&word.len())).take(4) {
        stem.push('-');
        stem.push_str(&word.to_lowercase());
    }
    stem
}

impl Writer {
    pub fn create(folder: &Path, claim: &Claim, created: Timestamp) -> io::Result<Self> {
        let mut options = storage::private_in(folder)?;
        let stem = file_stem(claim, created);
        let mut path = folder.join(format!("{stem}.jsonl"));
        let mut copy = 1;
        let file = loop {
            match options.create_new(true).open(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copy += 1,
                opened => break opened?,
            }
            path = folder.join(format!("{stem}-{copy}.jsonl"));
        };
        hold(&file)?;
        let mut writer = Self { file, path };
        writer.write_line(&Header {
            format: FORMAT.into(),
            version: VERSION,
            created,
            app: env!("CARGO_PKG_VERSION").into(),
        })?;
        Ok(writer)
    }

    /// Opens a saved session to add to it. A torn last line is ended first, so that it costs only itself.
    pub fn reopen(path: &Path) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).open(path)?;
        hold(&file)?;
        let mut last = [0];
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
        if last != *b"\n" {
            file.write_all(b"\n")?;
        }
        Ok(Self { file, path: path.into() })
    }

    pub fn append(&mut self, event: &Event) -> io::Result<()> {
        self.write_line(event)?;
        let is_final = event.is_amendment() || matches!(event.what, Happening::CheckEnded { .. });
        if is_final { self.file.sync_data() } else { Ok(()) }
    }

    /// One unbuffered write a line, so that a killed process loses at most the line in hand.
    fn write_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.file.write_all(&line)
    }
}

#[derive(Clone, Debug)]
pub struct Recording {
    pub events: Vec<Event>,
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_part(path, |bytes| bytes)
    }

    /// A last line that was torn is no damage here, since its work is about to be done again.
    pub fn read_to_resume(path: &Path) -> Result<Self> {
        Self::read_part(path, without_torn_end)
    }

    fn read_part(path: &Path, part: fn(&[u8]) -> &[u8]) -> Result<Self> {
        let read = || Self::parse(part(&storage::read_bytes(path, MAX_SESSION_BYTES)?));
        read().with_context(|| format!("could not open {}", path.display()))
    }

    pub fn check(&self) -> Check {
        Check::fold(&self.events)
    }

    /// A line that cannot be read costs only that line, and leaves a warning.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let mut lines = lines.filter(|line| !line.is_empty()).peekable();
        let has_header = Header::parse(lines.peek().copied().unwrap_or_default())?.is_some();
        let mut events = Vec::new();
        let mut damaged = 0;
        let mut follows_damage = false;
        for line in lines.skip(usize::from(has_header)) {
            let read = events_on(line);
            // A line that was torn as the check was cut off has lost nothing once the check is resumed.
            let resumes = read.iter().flatten().any(|event| matches!(event.what, Happening::CheckResumed { .. }));
            damaged = damaged + usize::from(read.is_none()) - usize::from(resumes && follows_damage);
            follows_damage = read.is_none();
            events.extend(read.into_iter().flatten());
        }
        if !events.iter().any(|event| matches!(event.what, Happening::CheckStarted { .. })) {
            let has_steps = events.iter().any(|event| event.step().is_some());
            ensure!(has_header || has_steps, FOREIGN);
            ensure!(has_steps, "it was cut off before its check began. Check the claim again");
            let what = Happening::CheckStarted { claim: Claim::lost(), setup: Setup::default() };
            events.insert(0, Event { t: 0, what });
        }
        // A replay searches the times, so they must never run backwards.
        let mut t = 0;
        for event in &mut events {
            t = event.t.max(t);
            event.t = t;
        }
        if damaged > 0 {
            events.push(Event { t, what: Happening::Warned { warning: Warning::DamagedLines { lines: damaged } } });
        }
        if let Some(cause) = why_incomplete(&events, damaged > 0) {
            let reason = format!("This recording is incomplete: {cause}.");
            events.push(Event { t, what: Happening::CheckEnded { ending: Ending::Failed { reason } } });
        }
        Ok(Self { events })
    }
}

fn without_torn_end(bytes: &[u8]) -> &[u8] {
    let bytes = bytes.trim_ascii_end();
    match memchr::memrchr(b'\n', bytes) {
        Some(end) if events_on(&bytes[end + 1..]).is_none() => &bytes[..end],
        _ => bytes,
    }
}

/// A session's file without its private notes. A damaged line may be a part of one, so only its place is kept.
pub fn public_copy(bytes: &[u8]) -> Vec<u8> {
    let mut copy = Vec::new();
    for line in bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()) {
        let is_header = copy.is_empty() && Header::parse(line).is_ok_and(|header| header.is_some());
        match events_on(line).as_deref() {
            Some([Event { what: Happening::PrivateNoteAdded { .. }, .. }]) => continue,
            None if !is_header => copy.extend(b"damaged"),
            _ => copy.extend(line),
        }
        copy.push(b'\n');
    }
    copy
}

/// `None` if the line is damaged. One of format 1 can stand for two events.
pub(super) fn events_on(line: &[u8]) -> Option<Vec<Event>> {
    serde_json::from_slice(line).ok().map(|event| vec![event]).or_else(|| format_1::events(line))
}

fn why_incomplete(events: &[Event], is_damaged: bool) -> Option<&'static str> {
    let mut latest_run = events.iter().rev().take_while(|event| !matches!(event.what, Happening::CheckResumed { .. }));
    if !latest_run.any(|event| matches!(event.what, Happening::CheckEnded { .. })) {
        return Some("the check was interrupted, or is still running");
    }
    let check = is_damaged.then(|| Check::fold(events))?;
    let lost_a_step = check.steps.values().any(|state| state.status == Status::Stopped);
    (lost_a_step && matches!(check.ending, Some(Ending::Finished { .. })))
        .then_some("the result of a step was on a damaged line")
}
