//! What a list shows of a session, read without folding it.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail};
use jiff::Timestamp;

use super::file::{FOREIGN, Header, events_on};
use super::{Ending, Event, Happening, Label, Signature};

/// Enough for an ending and a signature.
const USUAL_TAIL_BYTES: u64 = 4096;

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub created: Timestamp,
    pub claim: String,
    /// `None` if the check was interrupted.
    pub ending: Option<Ending>,
    pub signature: Option<Signature>,
    /// Whether a person changed the evidence, and had it scored again.
    pub is_rescored: bool,
    pub row_id: Option<String>,
}

fn next_line(reader: &mut impl BufRead) -> Result<Vec<u8>> {
    let mut line = Vec::new();
    reader.read_until(b'\n', &mut line)?;
    Ok(line)
}

impl Summary {
    /// Reads the first two lines, and back from the last only as far as the check's ending.
    pub fn read(source: impl Read + Seek) -> Result<Self> {
        let mut reader = BufReader::new(source);
        let created = Header::parse(&next_line(&mut reader)?)?.context(FOREIGN)?.created;
        let first = events_on(&next_line(&mut reader)?).and_then(|mut events| events.pop());
        let Some(Event { what: Happening::CheckStarted { claim, .. }, .. }) = first else {
            bail!("it holds no claim");
        };
        let mut summary = Self { created, claim: claim.text, row_id: claim.row_id, ..Self::default() };
        let length = reader.seek(SeekFrom::End(0))?;
        for reach in [USUAL_TAIL_BYTES, length] {
            let mut tail = Vec::new();
            reader.seek(SeekFrom::Start(length.saturating_sub(reach)))?;
            reader.read_to_end(&mut tail)?;
            if summary.read_backwards(&tail) {
                break;
            }
        }
        Ok(summary)
    }

    /// Whether `tail` reaches back far enough to show how the check stands.
    fn read_backwards(&mut self, tail: &[u8]) -> bool {
        let mut revised = None;
        for event in tail.rsplit(|&byte| byte == b'\n').filter_map(events_on).flatten() {
            match event.what {
                Happening::VerdictSigned { signature } => {
                    self.signature.get_or_insert(signature);
                }
                Happening::EvidenceRevised { revision } => {
                    self.is_rescored = true;
                    revised.get_or_insert(Ending::Finished { label: revision.verdict.label });
                }
                Happening::CheckEnded { ending } => {
                    self.ending = revised.or(Some(ending));
                    return true;
                }
                Happening::TextAdded { .. } | Happening::CheckResumed { .. } => return true,
                _ => {}
            }
        }
        false
    }

    /// The machine's answer, if the check got that far.
    pub fn label(&self) -> Option<Label> {
        match self.ending {
            Some(Ending::Finished { label }) => Some(label),
            _ => None,
        }
    }

    pub fn result(&self) -> &'static str {
        match &self.ending {
            Some(Ending::Finished { label }) => label.title(),
            Some(Ending::Failed { .. }) => "failed",
            Some(Ending::Cancelled) => "cancelled",
            None => "incomplete",
        }
    }
}
