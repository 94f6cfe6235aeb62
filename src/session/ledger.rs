//! The one numbered list of evidence in a check. Any step may add to it, and nothing is ever taken out or renumbered.
//!
//! Prompts, the decoder, flags and the verdict all ask it what may be cited and what counts.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Doubt, Passage, Stance, Step};
use crate::base::text::words;

/// Counts from 1, as turns cite it.
pub type PassageId = usize;

/// A passage as events hold it. Its number is stored, so that a damaged line shifts no other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Numbered {
    pub id: PassageId,
    #[serde(flatten)]
    pub passage: Passage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Counts,
    /// It is from well before the claimed event. It may be cited, and plays no part in the verdict.
    TooEarly,
    /// It too may be cited, and plays no part in the verdict.
    SetAside(Doubt),
    /// A person took it out. No model sees it.
    Struck,
}

impl Standing {
    fn unless_struck(passage: &Passage) -> Self {
        match passage.doubt {
            Some(doubt) => Self::SetAside(doubt),
            None if passage.predates => Self::TooEarly,
            None => Self::Counts,
        }
    }

    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Counts => "counts",
            Self::TooEarly => "too_early",
            Self::SetAside(doubt) => doubt.into(),
            Self::Struck => "struck",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: PassageId,
    pub passage: Passage,
    pub found_in: Step,
    pub standing: Standing,
}

impl Entry {
    pub fn is_struck(&self) -> bool {
        self.standing == Standing::Struck
    }

    /// Whether an `effect` on the odds of true runs against what the passage says. Of two passages that say the same,
    /// the weaker can have such an effect, as it draws attention from the stronger.
    pub fn belies(&self, effect: f32) -> bool {
        match self.passage.odds.likeliest() {
            Stance::Supports => effect < 0.0,
            Stance::Refutes => effect > 0.0,
            Stance::Neutral => false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    /// In the order of their numbers.
    entries: Vec<Entry>,
}

impl Ledger {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, id: PassageId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    /// Those that no one has struck.
    pub fn citable(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_struck())
    }

    /// Those that the verdict rests on.
    pub fn counting(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.standing == Standing::Counts)
    }

    pub fn struck(&self) -> BTreeSet<PassageId> {
        self.entries.iter().filter(|entry| entry.is_struck()).map(|entry| entry.id).collect()
    }

    /// The entry with the same words as `text`, whatever its case and punctuation.
    pub fn worded_like(&self, text: &str) -> Option<&Entry> {
        let wording = words(text);
        self.entries.iter().find(|entry| words(&entry.passage.source.text) == wording)
    }

    /// Those of `passages` that are not here yet, with the numbers that come next.
    pub fn number_new(&self, passages: Vec<Passage>) -> Vec<Numbered> {
        let mut last = self.entries.last().map_or(0, |entry| entry.id);
        let mut numbered = Vec::new();
        for passage in passages {
            if self.worded_like(&passage.source.text).is_none() {
                last = last.saturating_add(1);
                numbered.push(Numbered { id: last, passage });
            }
        }
        numbered
    }

    /// A number that is taken keeps its passage, since turns have cited it.
    pub(super) fn admit(&mut self, found_in: Step, passages: &[Numbered]) {
        for Numbered { id, passage } in passages {
            if let Err(place) = self.entries.binary_search_by_key(id, |entry| entry.id) {
                let standing = Standing::unless_struck(passage);
                self.entries.insert(place, Entry { id: *id, passage: passage.clone(), found_in, standing });
            }
        }
    }

    /// A person's change. Any passage that is not among `struck` is restored.
    pub fn revise(&mut self, added: &[Numbered], struck: &BTreeSet<PassageId>) {
        self.admit(Step::Amendment, added);
        for entry in &mut self.entries {
            let is_struck = struck.contains(&entry.id);
            entry.standing = if is_struck { Standing::Struck } else { Standing::unless_struck(&entry.passage) };
        }
    }
}
