//! One claim, ready to be checked.

use crate::evidence::earlier;
use crate::session::{Check, Claim, Document, Event, Happening};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    pub claim: Claim,
    pub documents: Vec<Document>,
    /// Check it even if it reads as an opinion, a question or a prediction.
    pub anyway: bool,
}

impl Case {
    /// A recording's claim, with the evidence that was brought to it, or else the passages that it used.
    pub fn from_recording(events: &[Event]) -> Self {
        let check = Check::fold(events);
        let brought = events.iter().find_map(|event| {
            if let Happening::EvidenceBrought { documents } = &event.what { Some(documents.clone()) } else { None }
        });
        let used = || {
            check
                .standing_passages()
                .map(|passage| passage.source.clone())
                .filter(|source| source.origin != earlier::ORIGIN)
                .collect()
        };
        // Once a person has changed the evidence, that is the evidence.
        let documents = brought.filter(|_| check.revisions.is_empty()).unwrap_or_else(used);
        Self { documents, anyway: check.uncheckable().is_some(), claim: check.claim }
    }
}
