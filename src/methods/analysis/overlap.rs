//! The stems by which the network measures how many words a text shares with the claim.
//!
//! Weights in format 1 were trained on exactly these, so neither the rule nor the common words in `overlap.txt` can
//! change without a new format. Searching and ranking use `evidence::keywords`, which is free to improve.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::base::language::{han_pairs, is_han};
use crate::base::text::words;

const STEM_LETTERS: usize = 6;

static COMMON: LazyLock<HashSet<&str>> = LazyLock::new(|| include_str!("overlap.txt").split_whitespace().collect());

pub fn stems(text: &str) -> HashSet<String> {
    let mut stems: HashSet<String> = han_pairs(text).into_iter().collect();
    for word in words(text) {
        let word = word.trim_end_matches("'s");
        if !word.starts_with(is_han) && !COMMON.contains(word) {
            stems.insert(word.trim_end_matches(['s', 'e']).chars().take(STEM_LETTERS).collect());
        }
    }
    stems
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::hashing::fingerprint;
    use crate::evidence::keywords::keywords;

    fn sorted(words: impl IntoIterator<Item = impl Into<String>>) -> String {
        let mut words: Vec<String> = words.into_iter().map(Into::into).collect();
        words.sort();
        words.join("|")
    }

    /// Stored libraries indexed Chinese text without these words, so a query for one would find nothing there.
    #[test]
    fn none_of_these_common_words_has_become_a_keyword() {
        assert_eq!(keywords(include_str!("overlap.txt")), [""; 0]);
    }

    #[test]
    fn the_stems_are_those_that_the_shipped_weights_were_trained_on() {
        let cases = [
            ("BREAKING: The mayor’s new buses are not free", "bu|fr|mayor"),
            ("Vaccination isn't 10000000 against them, we see", "|100000|agains|isn't|vaccin"),
            ("河镇的5G公交", "5g|公交|河镇|镇的"),
        ];
        for (text, expected) in cases {
            assert_eq!(sorted(stems(text)), expected);
        }
        assert_eq!(fingerprint(&[&sorted(COMMON.iter().copied())]), "8d0255fcf885784424cc2bda");
    }
}
