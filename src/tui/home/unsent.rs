//! A form that was left unchecked is kept, and offered at the next start. It is never filled in unasked, since its
//! evidence would then join another headline.

use std::path::Path;

use anyhow::Result;

use super::{Field, Focus, Home};
use crate::base::log::Logged;
use crate::base::storage;
use crate::session::Claim;

/// The order of the texts in the file. A new field goes last, so that an older file still fills the right ones.
const STORED: [Focus; 5] = [Focus::Headline, Focus::Address, Focus::Date, Focus::Evidence, Focus::Speaker];

#[derive(Default)]
pub struct Unsent {
    /// The fields' texts, until they are brought back or another claim is checked.
    pub offer: Option<Vec<String>>,
    was_found: bool,
}

fn read(path: &Path) -> Result<Vec<String>> {
    Ok(serde_json::from_slice(&std::fs::read(path)?)?)
}

impl Home {
    pub fn find_unsent(&mut self, path: &Path) {
        let offer = if path.exists() { read(path).or_log("read the unsent form") } else { None };
        self.unsent = Unsent { was_found: offer.is_some(), offer };
    }

    fn is_blank(&self) -> bool {
        self.fields.iter().all(Field::is_empty)
    }

    /// The first words of the form that is on offer, while there is room for it.
    pub fn offered(&self) -> Option<&String> {
        if !self.is_blank() {
            return None;
        }
        self.unsent.offer.as_ref()?.iter().find(|text| !text.is_empty())
    }

    pub fn take_offer(&mut self) {
        let texts = self.unsent.offer.take().unwrap_or_default();
        for (part, text) in STORED.into_iter().zip(texts) {
            self.fields[part as usize].set(&text);
        }
    }

    /// `checked` has a session already.
    pub fn keep_unsent(&self, path: &Path, checked: Option<&Claim>) -> Result<()> {
        let was_checked = checked.is_some_and(|claim| self.holds_only(claim));
        if !self.is_blank() && !was_checked {
            let texts = STORED.map(|part| self.fields[part as usize].text());
            storage::replace(path, |file| Ok(serde_json::to_writer(file, &texts)?))?;
        } else if self.unsent.was_found && self.unsent.offer.is_none() {
            std::fs::remove_file(path)?;
        }
        Ok(())
    }
}
