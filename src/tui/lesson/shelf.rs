//! What the list of lessons says of each: its topic, the age that it suits, and how long it takes.

use anyhow::Result;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use crate::base::bundled;
use crate::base::paths::Paths;
use crate::desk::archive::{Listed, Source};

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
    #[serde(default, deserialize_with = "whole_number")]
    pub age: Option<u8>,
    #[serde(default, deserialize_with = "whole_number")]
    pub minutes: Option<u16>,
}

/// The parser's own complaint would name a type of ours.
fn whole_number<'de, Input: Deserializer<'de>, Number: DeserializeOwned>(input: Input) -> Result<Number, Input::Error> {
    let value = serde_json::Value::deserialize(input)?;
    serde_json::from_value(value.clone())
        .map_err(|_| Error::custom(format!("{value} is no age or length. Write a whole number in digits, such as 14")))
}

pub struct Shelf {
    cards: Vec<Card>,
    /// What the teacher should be told of their own file.
    pub trouble: Option<String>,
}

impl Shelf {
    pub fn bundled() -> Self {
        Self { cards: serde_yaml::from_str(BUNDLED).expect("it is compiled in, and tested"), trouble: None }
    }

    /// The teacher's own come first.
    pub fn load(paths: &Paths) -> Result<Self> {
        let own: Vec<Card> = bundled::layers::<Vec<Card>>(&paths.config, FILE, |_| Ok(()))?.concat();
        let ids: Vec<String> =
            Source::saved(&paths.sessions())?.into_iter().chain(Source::samples()).map(|source| source.id()).collect();
        let missing: Vec<&str> =
            own.iter().filter(|card| !ids.contains(&card.session)).map(|card| card.session.as_str()).collect();
        let trouble = (!missing.is_empty()).then(|| {
            format!("{FILE} names no session by “{}”. Give a whole id from `crossexam sessions`.", missing.join("”, “"))
        });
        Ok(Self { cards: [own, Self::bundled().cards].concat(), trouble })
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
