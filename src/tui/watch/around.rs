//! The text around a passage, from the copy of its document that the session holds.

use crate::evidence::passages::cut;
use crate::session::{Document, Event, Happening};

/// How many passages on each side are kept, so that a book is as quick to draw as a letter.
const REACH: usize = 40;

pub struct Around {
    /// In the document's order.
    pub before: Vec<Document>,
    pub after: Vec<Document>,
    /// How many more lie beyond those, at the start and at the end.
    pub beyond: [usize; 2],
}

impl Around {
    /// A session holds the documents that were brought to it, and of a search's pages only the chosen passages.
    pub fn find(passage: &Document, events: &[Event]) -> Option<Self> {
        let brought = events.iter().find_map(|event| match &event.what {
            Happening::EvidenceBrought { documents } => Some(documents),
            _ => None,
        })?;
        let mut of_its_origin = brought.iter().filter(|document| document.origin == passage.origin);
        of_its_origin.find_map(|document| Self::within(document, passage))
    }

    fn within(document: &Document, passage: &Document) -> Option<Self> {
        let passages = cut(document);
        let place = passages.iter().position(|other| other.text == passage.text)?;
        let first = place.saturating_sub(REACH);
        let end = (place + 1 + REACH).min(passages.len());
        Some(Self {
            before: passages[first..place].to_vec(),
            after: passages[place + 1..end].to_vec(),
            beyond: [first, passages.len() - end],
        })
    }

    /// Whether the passage is all of its document.
    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}
