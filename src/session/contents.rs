//! The words of a session that a search looks through, read without folding it.

use super::file::events_on;
use super::{Document, Happening, Note};

/// The kinds of line that hold any, as they are written. In format 1, passages were a step's outcome.
const MARKS: [&str; 7] = [
    r#""kind":"check_started""#,
    r#""kind":"passages_admitted""#,
    r#""kind":"step_finished","step":"evidence""#,
    r#""kind":"evidence_revised""#,
    r#""kind":"note_added""#,
    r#""kind":"private_note_added""#,
    r#""kind":"verdict_signed""#,
];
/// How a line starts that we wrote: its time, and then its kind.
const OPENING: &[u8] = br#"{"t":"#;

#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// Who made the claim, and where.
    pub speaker: String,
    pub address: String,
    /// The passages, and the names and addresses of their sources.
    pub evidence: String,
    /// Private ones too, and who wrote each.
    pub notes: String,
    /// Corrected ones too: each one's rating, reason and signer.
    pub signatures: String,
}

/// Most lines are pieces of speeches and prompts, and parsing them all would take ten times as long. A line that
/// another program has written again may have its fields in any order.
fn may_hold_words(line: &[u8]) -> bool {
    let Some(rest) = line.strip_prefix(OPENING) else { return true };
    let kind = &rest[rest.iter().take_while(|byte| byte.is_ascii_digit()).count()..];
    !kind.starts_with(br#","kind":""#) || MARKS.iter().any(|mark| kind[1..].starts_with(mark.as_bytes()))
}

fn add<'a>(text: &mut String, pieces: impl IntoIterator<Item = Option<&'a String>>) {
    for piece in pieces.into_iter().flatten() {
        text.push_str(piece);
        text.push('\n');
    }
}

impl Contents {
    pub fn read(bytes: &[u8]) -> Self {
        let mut contents = Self::default();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]) {
            let line = &bytes[start..end];
            start = end + 1;
            if may_hold_words(line) {
                events_on(line).into_iter().flatten().for_each(|event| contents.take(event.what));
            }
        }
        contents
    }

    fn take(&mut self, what: Happening) {
        match what {
            Happening::CheckStarted { claim, .. } => {
                self.speaker = claim.speaker.unwrap_or_default();
                self.address = claim.url.unwrap_or_default();
            }
            Happening::PassagesAdmitted { passages, .. } => {
                passages.iter().for_each(|numbered| self.add_source(&numbered.passage.source));
            }
            Happening::EvidenceRevised { revision } => {
                revision.added.iter().for_each(|numbered| self.add_source(&numbered.passage.source));
                revision.corrected.iter().for_each(|corrected| self.add_source(&corrected.passage.source));
            }
            Happening::NoteAdded { note } | Happening::PrivateNoteAdded { note } => {
                let Note { text, by, .. } = &note;
                add(&mut self.notes, [Some(text), by.as_ref()]);
            }
            Happening::VerdictSigned { signature } => {
                add(&mut self.signatures, [Some(&signature.rating), signature.note.as_ref(), signature.by.as_ref()]);
            }
            _ => {}
        }
    }

    fn add_source(&mut self, Document { text, title, url, publisher, origin, .. }: &Document) {
        let origin = origin.to_string();
        add(&mut self.evidence, [Some(text), title.as_ref(), url.as_ref(), publisher.as_ref(), Some(&origin)]);
    }
}
