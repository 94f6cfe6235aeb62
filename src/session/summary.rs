//! What a list shows of a session, read without folding it.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::file::{FOREIGN, Header};
use super::{Ending, Event, Happening, Signature};

#[derive(Clone, Debug)]
pub struct Summary {
    pub created: Timestamp,
    pub claim: String,
    /// `None` if the check was interrupted.
    pub ending: Option<Ending>,
    pub signature: Option<Signature>,
}

impl Summary {
    /// Reads the first two lines, and back from the last only as far as the check's ending.
    pub fn read(source: impl Read + Seek) -> Result<Self> {
        let mut reader = BufReader::new(source);
        let (mut header, mut first) = (Vec::new(), Vec::new());
        reader.read_until(b'\n', &mut header)?;
        let created = Header::parse(&header)?.context(FOREIGN)?.created;
        reader.read_until(b'\n', &mut first)?;
        let Ok(Event { what: Happening::CheckStarted { claim, .. }, .. }) = serde_json::from_slice(&first) else {
            anyhow::bail!("it holds no claim");
        };
        let length = reader.seek(SeekFrom::End(0))?;
        let mut summary = Self { created, claim: claim.text, ending: None, signature: None };
        let mut revised = None;
        for reach in [4096, length] {
            let mut tail = Vec::new();
            reader.seek(SeekFrom::Start(length.saturating_sub(reach)))?;
            reader.read_to_end(&mut tail)?;
            for event in
                tail.rsplit(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Event>(line).ok())
            {
                match event.what {
                    Happening::VerdictSigned { signature } => _ = summary.signature.get_or_insert(signature),
                    Happening::EvidenceRevised { revision } => {
                        _ = revised.get_or_insert(Ending::Finished { label: revision.verdict.label })
                    }
                    Happening::CheckEnded { ending } => {
                        return Ok(Self { ending: revised.or(Some(ending)), ..summary });
                    }
                    Happening::TextAdded { .. } | Happening::CheckResumed { .. } => return Ok(summary),
                    _ => {}
                }
            }
        }
        Ok(summary)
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
