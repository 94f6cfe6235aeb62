//! Tells when two texts are copies of one story.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::keywords::negations;
use crate::base::text::{is_among, words};

/// Words to a run.
const RUN: usize = 4;
/// The share of the shorter text's runs that a copy has too.
const SHARED: f32 = 0.7;
/// In a text of fewer words, one changed figure, name or "not" is the point, and no slip of a copy editor.
const BRIEF: usize = 120;

/// Words that turn a statement round as "not" does.
const OPPOSING: &str = "against opposed rejected refused denied lost fell decreased lower fewer less below";

/// A text as its overlapping runs of words.
pub struct Shingles {
    runs: HashSet<u64>,
    figures: Vec<String>,
    negations: usize,
    names: HashSet<String>,
}

impl Shingles {
    pub fn of(text: &str) -> Self {
        let words = words(text);
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let run_length = words.len().clamp(1, RUN);
        // A dateline, or the name of a wire service, is in capitals.
        let is_a_name = |word: &&str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        Self {
            runs: words.windows(run_length).map(|run| hasher.hash_one(run)).collect(),
            figures: words.iter().filter(|word| word.contains(char::is_numeric)).cloned().collect(),
            negations: negations(text) + words.iter().filter(|word| is_among(word, OPPOSING)).count(),
            names: text.split(|mark: char| !mark.is_alphabetic()).filter(is_a_name).map(String::from).collect(),
        }
    }

    /// A long text that quotes a short one is no copy of it.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let fewer = self.runs.len().min(other.runs.len());
        let more = self.runs.len().max(other.runs.len());
        if more >= 2 * fewer {
            return false;
        }
        // A reprint may add a name, and does not put one in another's place.
        let names_agree = self.names.is_subset(&other.names) || other.names.is_subset(&self.names);
        let details_agree = names_agree && self.figures == other.figures && self.negations == other.negations;
        if fewer < BRIEF && !details_agree {
            return false;
        }
        let shared = self.runs.intersection(&other.runs).count();
        shared as f32 >= SHARED * fewer as f32
    }
}

/// The texts met so far.
#[derive(Default)]
pub struct Seen(Vec<Shingles>);

impl Seen {
    /// False if `text` is a copy of an earlier one.
    pub fn admit(&mut self, text: &str) -> bool {
        let shingles = Shingles::of(text);
        let is_new = !self.0.iter().any(|earlier| shingles.is_copy_of(earlier));
        if is_new {
            self.0.push(shingles);
        }
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reprint_is_a_copy_but_a_correction_or_a_reply_is_not() {
        let story = "The council voted on Monday to keep the fare at 2 euros for every route in the city until the \
            end of next year, the transit office said in a statement that was sent to all local papers.";
        let is_copy = |other: &str| Shingles::of(other).is_copy_of(&Shingles::of(story));
        assert!(is_copy(&format!("RIVERTON (Wire) {story} Share this.")));
        assert!(!is_copy(&story.replace("2 euros", "3 euros")));
        assert!(!is_copy(&story.replace("to keep", "not to keep")));
        assert!(!is_copy(&story.replace("Monday", "Friday")));
        assert!(!is_copy(&story.replace("to keep", "against a plan to keep")));
        let reply: String = (0..60).map(|index| "word".repeat(index) + " ").collect();
        assert!(!is_copy(&format!("{story} {reply}")));
    }
}
