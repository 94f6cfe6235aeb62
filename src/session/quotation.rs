//! The words of the evidence that a person picks for an editor. These types are part of the session format.

use std::ops::Range;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use unicode_normalization::char::decompose_canonical;

use super::PassageId;
use crate::base::text::is_harmful;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quotation {
    pub passage: PassageId,
    /// Just as the passage has it.
    pub text: String,
}

/// It takes the place of every earlier choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub quotations: Vec<Quotation>,
    pub by: Option<String>,
    pub at: Timestamp,
}

/// Without what typing a quotation changes: its case, its spaces and the shapes of its marks. Each character comes
/// with its place in `text`.
fn as_typed(text: &str) -> Vec<(char, Range<usize>)> {
    let mut typed = Vec::new();
    for (start, character) in text.char_indices() {
        let place = start..start + character.len_utf8();
        let plain = match character {
            '‘' | '’' | '“' | '”' | '„' | '"' => '\'',
            '–' | '—' | '‑' => '-',
            _ if character.is_whitespace() || is_harmful(character) => continue,
            _ => character,
        };
        decompose_canonical(plain, |part| typed.extend(part.to_lowercase().map(|small| (small, place.clone()))));
    }
    typed
}

/// Whether a word or a figure runs on across `at`. Chinese has no spaces to part its words.
fn splits_a_word(text: &str, at: usize) -> bool {
    let is_spelled = |character: char| character.is_lowercase() || character.is_uppercase() || character.is_numeric();
    let before: Vec<char> = text[..at].chars().rev().take(2).collect();
    let after: Vec<char> = text[at..].chars().take(2).collect();
    match (&before[..], &after[..]) {
        ([digit, ..], ['.' | ',', next]) | (['.' | ',', digit], [next, ..]) => digit.is_numeric() && next.is_numeric(),
        ([last, ..], [next, ..]) => is_spelled(*last) && is_spelled(*next),
        _ => false,
    }
}

impl Quotation {
    /// Where `words` stand in `passage`, as whole words. "$2" is no quotation of "$2.50".
    pub fn place(words: &str, passage: &str) -> Option<Range<usize>> {
        let wanted: Vec<char> = as_typed(words).into_iter().map(|(character, _)| character).collect();
        let last = wanted.len().checked_sub(1)?;
        let held = as_typed(passage);
        let runs = held.windows(wanted.len()).filter(|run| run.iter().map(|(character, _)| character).eq(&wanted));
        let mut places = runs.map(|run| run[0].1.start..run[last].1.end);
        places.find(|place| !splits_a_word(passage, place.start) && !splits_a_word(passage, place.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_words_find_the_passages_own_and_never_a_part_of_a_word_or_figure() {
        let passage = "The cafe\u{301}’s owner said:\n“Fares are unfair at $2.50.” 票价不变。";
        let found = |words| Quotation::place(words, passage).map(|place| &passage[place]);
        assert_eq!(found("the café's  owner"), Some("The cafe\u{301}’s owner"));
        assert_eq!(found("said: \"fares"), Some("said:\n“Fares"));
        assert_eq!(found("at $2.50"), Some("at $2.50"));
        assert_eq!(found("不变"), Some("不变"));
        for words in ["fair at", "at $2", "50", "Fares are free", " "] {
            assert_eq!(found(words), None, "{words}");
        }
    }
}
