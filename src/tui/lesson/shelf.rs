//! What the list of lessons says of each: its topic, the age that it suits, and how long it takes.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use crate::base::bundled;
use crate::desk::archive::Listed;

const BUNDLED: &str = include_str!("../../../sessions/lessons.yaml");
/// A teacher's own, in the config folder.
const FILE: &str = "lessons.yaml";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Card {
    /// A session's id, or a sample's name.
    session: String,
    #[serde(default)]
    pub topic: String,
    /// The youngest that it suits.
    pub age: Option<u8>,
    pub minutes: Option<u16>,
}

pub struct Shelf {
    cards: Vec<Card>,
}

impl Shelf {
    pub fn bundled() -> Self {
        Self { cards: serde_yaml::from_str(BUNDLED).expect("it is compiled in, and tested") }
    }

    /// The teacher's own come first.
    pub fn load(config_folder: &Path) -> Result<Self> {
        let own: Vec<Vec<Card>> = bundled::layers(config_folder, FILE, |_| Ok(()))?;
        Ok(Self { cards: own.into_iter().flatten().chain(Self::bundled().cards).collect() })
    }

    fn place(&self, listed: &Listed) -> Option<usize> {
        let id = listed.source.id();
        self.cards.iter().position(|card| card.session == id)
    }

    pub fn card(&self, listed: &Listed) -> Option<&Card> {
        self.place(listed).map(|place| &self.cards[place])
    }

    /// Sorts lessons first, then sessions with a signed answer, then the rest, and samples last among each.
    pub fn rank(&self, listed: &Listed) -> impl Ord + use<> {
        let is_signed = listed.summary.as_ref().is_some_and(|summary| summary.signature.is_some());
        (self.place(listed).unwrap_or(usize::MAX), !is_signed, listed.source.is_sample())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::desk::archive::Source;

    #[test]
    fn every_sample_with_an_answer_has_a_whole_card_and_every_card_a_sample() {
        let shelf = Shelf::bundled();
        let samples = Source::samples().map(Source::listed);
        let lessons: Vec<Listed> =
            samples.filter(|sample| sample.summary.as_ref().unwrap().signature.is_some()).collect();
        for lesson in &lessons {
            let card = shelf.card(lesson).unwrap_or_else(|| panic!("add {} to lessons.yaml", lesson.source.id()));
            assert!(!card.topic.is_empty() && card.age.is_some() && card.minutes.is_some());
        }
        assert_eq!(lessons.len(), shelf.cards.len());
    }
}
