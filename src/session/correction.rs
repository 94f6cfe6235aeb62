//! What a person says of one passage, in place of what the machine made of it. These types are part of the session
//! format.

use serde::{Deserialize, Serialize};

use super::{Document, Passage, PassageId, Stance};
use crate::base::address::is_link;
use crate::base::day::{Dated, Day};
use crate::base::text::one_line;

/// Whether a person takes a passage's source at its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Credit {
    Trusted,
    Distrusted,
}

/// Each `None` leaves that as it was gathered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Correction {
    pub stance: Option<Stance>,
    pub publisher: Option<String>,
    pub url: Option<String>,
    pub date: Option<Day>,
    pub trust: Option<Credit>,
}

impl Correction {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A link is the passage's address, and any other text its publisher. A blank takes both back.
    pub fn set_source(&mut self, source: &str) {
        let source = one_line(source);
        if source.is_empty() {
            self.publisher = None;
            self.url = None;
        } else if is_link(&source) {
            self.url = Some(source);
        } else {
            self.publisher = Some(source);
        }
    }

    pub fn applied_to(&self, mut source: Document) -> Document {
        source.publisher = self.publisher.clone().or(source.publisher);
        source.url = self.url.clone().or(source.url);
        source.date = self.date.map(Dated::On).or(source.date);
        source
    }

    /// A person who has read a passage overrules the machine's guess that it is too old. A date of their own is given
    /// so that it may be judged.
    pub fn overrules_timing(&self) -> bool {
        self.stance.is_some() && self.date.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Corrected {
    pub id: PassageId,
    /// All that a person has set on it so far. An empty one gives the passage back to the machine.
    pub correction: Correction,
    /// As it was then judged, so that a replay needs no model and no list of sites.
    pub passage: Passage,
}
