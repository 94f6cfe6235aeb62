//! The words of a text that say what it is about.

use std::collections::HashSet;

use crate::base::language::{han_pairs, is_han};
use crate::base::text::words;

const COMMON: &str = "a about after all also am an and any are as at be because been before being breaking but by can claim claims could did do \
    does during for from had has have he her here him his how i if in into is it it's its just may me more most my new no not now of on only or our \
    over said say says shall she should shows so some than that the their them then there these they this those to too up us very was we were what \
    when where which while who whom why will with would you your";

/// Chinese particles, at which a clause is cut into phrases.
const PARTICLES: &str = "的了是在和与與将將被把就都也吗嗎";

/// In order of first use, each once. Chinese gives whole phrases, which search services cut up themselves.
pub fn keywords(text: &str) -> Vec<String> {
    let mut seen: HashSet<String> = COMMON.split(' ').map(String::from).collect();
    let phrases = text.split(|c| !is_han(c) || PARTICLES.contains(c)).filter(|phrase| phrase.chars().count() > 1);
    words(text)
        .into_iter()
        .filter(|word| !word.starts_with(is_han))
        .map(|word| word.trim_end_matches("'s").to_owned())
        .chain(phrases.map(String::from))
        .filter(|word| seen.insert(word.clone()))
        .collect()
}

/// Keywords cut to a rough stem, so that "vaccine" meets "vaccines".
pub fn stems(text: &str) -> HashSet<String> {
    keywords(text)
        .iter()
        .filter(|word| !word.starts_with(is_han))
        .map(|word| word.trim_end_matches(['s', 'e']).chars().take(6).collect())
        .chain(han_pairs(text))
        .collect()
}

/// How many of its words turn a statement round.
pub fn negations(text: &str) -> usize {
    const NEGATING: &str = "no not never none nor neither cannot nobody nothing 不 没 沒 未 无 無";
    words(text).iter().filter(|word| crate::base::text::is_among(word, NEGATING) || word.ends_with("n't")).count()
}

/// The share of `wanted` that is in `present`.
pub fn coverage(wanted: &HashSet<String>, present: &HashSet<String>) -> f32 {
    wanted.intersection(present).count() as f32 / wanted.len().max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_words_and_repeats_are_left_out() {
        assert_eq!(keywords("BREAKING: The mayor's buses are free, says the mayor"), ["mayor", "buses", "free"]);
        assert_eq!(keywords("河镇的5G公交将免费"), ["5g", "河镇", "公交", "免费"]);
        assert_eq!(coverage(&stems("free buses"), &stems("A bus costs $2.")), 0.5);
    }
}
