//! What came of checking each sentence that a model wrote. These types are part of the session format.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::PassageId;
use crate::base::text::one_line;

/// In the order in which one of a sentence's statements outranks another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Support {
    /// A question, a concession, a plea or an inference.
    NoClaim,
    BorneOut,
    NotInPassage,
    Contradicted,
}

impl Support {
    pub fn fails(self) -> bool {
        self >= Self::NotInPassage
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    pub text: String,
    pub cites: Vec<PassageId>,
    pub check: Support,
    /// The passages that it was compared with. They are the likeliest ones if it cites none.
    pub against: Vec<PassageId>,
}

impl Sentence {
    /// Where each stands in `text`. One that is not there is passed over.
    pub fn places<'a>(sentences: &'a [Self], text: &str) -> Vec<(Range<usize>, &'a Self)> {
        let mut places = Vec::new();
        let mut from = 0;
        for sentence in sentences {
            if let Some(offset) = text[from..].find(&sentence.text) {
                let start = from + offset;
                from = start + sentence.text.len();
                places.push((start..from, sentence));
            }
        }
        places
    }

    /// Whether some fail, and none is borne out.
    pub fn are_unfounded(sentences: &[Self]) -> bool {
        let checks = || sentences.iter().map(|sentence| sentence.check);
        checks().any(Support::fails) && !checks().any(|check| check == Support::BorneOut)
    }

    /// `text` as other agents are given it.
    pub fn without_failed(sentences: &[Self], text: &str) -> String {
        let mut rest = text.to_owned();
        for (place, _) in Self::places(sentences, text).into_iter().rev().filter(|(_, each)| each.check.fails()) {
            rest.replace_range(place, "");
        }
        one_line(&rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_sentence_is_left_out_and_one_from_a_damaged_file_is_harmless() {
        let checks = [("Yes.", Support::BorneOut), ("Gone.", Support::Contradicted), ("Yes.", Support::NotInPassage)];
        let sentences =
            checks.map(|(text, check)| Sentence { text: text.into(), check, cites: Vec::new(), against: Vec::new() });
        assert_eq!(Sentence::without_failed(&sentences, "Yes. Why? Yes. 公交"), "Yes. Why? 公交");
        assert_eq!(Sentence::without_failed(&[], "Unchecked."), "Unchecked.");
    }
}
