//! The words of a text that say what it is about.

use std::collections::HashSet;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

use crate::base::language::{Language, han_pairs, is_han};
use crate::base::text::{is_among, words};

const NEGATING: &str = "no not never none nor neither cannot nobody nothing 不 没 沒 未 无 無";
/// Stop words that tell one claim from another.
const DIRECTIONS: &str = "above against below down off under";
/// The stop words include halves of contractions. We keep those whole, so here these are words: who won, vitamin D.
const HALVES: &str = "d don haven m ma o s shan t won y";
/// No stop words, but they mostly frame a claim, and a search that required them would miss the story.
/// Stored libraries left them out of their index of Chinese text.
const FRAMING: &str = "also breaking claim claims could may new said say says shall shows us would";

/// Chinese particles, at which a clause is cut into phrases.
const PARTICLES: &str = "的了是在和与與将將被把就都也吗嗎";

static COMMON: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let mut common: HashSet<&str> = stop_words::get(stop_words::Language::English).iter().copied().collect();
    common.retain(|word| !is_among(word, DIRECTIONS) && !is_among(word, HALVES));
    common.extend(FRAMING.split(' '));
    common
});

/// `keywords` leaves out only the common words of English and Chinese.
fn is_common_in(language: Language, word: &str) -> bool {
    let list = match language.measured_code() {
        Some("es") => stop_words::Language::Spanish,
        Some("fr") => stop_words::Language::French,
        Some("de") => stop_words::Language::German,
        _ => return false,
    };
    stop_words::get(list).contains(&word)
}

/// The keywords that are not Chinese, with repeats.
fn spaced_keywords(text: &str) -> impl Iterator<Item = String> {
    words(text)
        .into_iter()
        .filter(|word| !word.starts_with(is_han))
        .map(|word| word.trim_end_matches("'s").to_owned())
        .filter(|word| !COMMON.contains(word.as_str()))
}

fn chinese_phrases(text: &str) -> impl Iterator<Item = String> {
    let pieces = text.split(|character| !is_han(character) || PARTICLES.contains(character));
    pieces.filter(|phrase| phrase.chars().count() > 1).map(String::from)
}

/// In order of first use, each once. Chinese gives whole phrases, which search services cut up themselves.
pub fn keywords(text: &str) -> Vec<String> {
    let mut seen = HashSet::new();
    spaced_keywords(text).chain(chinese_phrases(text)).filter(|word| seen.insert(word.clone())).collect()
}

/// WHO, US, the May of a date and the New of New York. A capital that only starts a sentence marks no name.
pub fn names_like_common_words(text: &str) -> impl Iterator<Item = &str> {
    let written: Vec<(usize, &str)> = text.unicode_word_indices().collect();
    let is_shouted = text.matches(char::is_uppercase).count() > text.matches(char::is_lowercase).count();
    let is_name = move |&(at, word): &(usize, &str)| {
        let is_initials = word.len() > 1 && word.len() <= 4 && !word.contains(char::is_lowercase) && !is_shouted;
        let is_before_a_name =
            text[at + word.len()..].trim_start().starts_with(|next: char| next.is_uppercase() || next.is_numeric());
        let may_be_one = ["May", "New", "Will", "Don"].contains(&word) && (at > 0 || is_before_a_name);
        COMMON.contains(word.to_lowercase().as_str())
            && (is_initials || may_be_one)
            && !is_among(word, "NOT AND OR ALL NO")
    };
    written
        .into_iter()
        .map(|(at, word)| (at, word.trim_end_matches("'s").trim_end_matches("’s")))
        .filter(is_name)
        .map(|(_, word)| word)
}

/// Keywords for a search service, in their own letters, and with the names that look like common words.
pub fn search_words(text: &str, language: Language) -> Vec<String> {
    let mut wanted: HashSet<String> = keywords(text).into_iter().filter(|word| !is_common_in(language, word)).collect();
    let mut names: HashSet<&str> = names_like_common_words(text).collect();
    let written = text.unicode_words().map(|word| word.trim_end_matches("'s").trim_end_matches("’s"));
    let spaced =
        written.filter(|word| !word.starts_with(is_han) && (names.remove(word) || wanted.remove(&word.to_lowercase())));
    spaced.map(String::from).chain(chinese_phrases(text)).collect()
}

pub type Stems = HashSet<String>;

/// Keywords cut to their stems, so that "vaccinated" meets "vaccines".
pub fn stems(text: &str) -> Stems {
    let stemmer = Stemmer::create(Algorithm::English);
    spaced_keywords(text).map(|word| stemmer.stem(&word).into_owned()).chain(han_pairs(text)).collect()
}

/// How many of its words turn a statement round.
pub fn negations(text: &str) -> usize {
    words(text).iter().filter(|word| is_among(word, NEGATING) || word.ends_with("n't")).count()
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
        assert_eq!(keywords("They've done it themselves, again"), ["done"]);
        assert_eq!(keywords("河镇的5G公交将免费"), ["5g", "河镇", "公交", "免费"]);
    }

    #[test]
    fn a_search_keeps_the_names_that_look_like_common_words() {
        let sent = |text: &str| search_words(text, Language::of(text)).join(" ");
        assert_eq!(sent("WHO bans US meat in New York from May, it tells us"), "WHO bans US meat New York May tells");
        assert_eq!(sent("New rules may ban those who smoke"), "rules ban smoke");
        assert_eq!(sent("El hospital de los niños cerrará en enero"), "hospital niños cerrará enero");
    }

    #[test]
    fn figures_and_directions_stay() {
        assert_eq!(keywords("It fell below $2.50, to 1,000"), ["fell", "below", "2.50", "1,000"]);
        assert_eq!(keywords("Haven won against vitamin D"), ["haven", "won", "against", "vitamin", "d"]);
    }

    #[test]
    fn a_claim_and_its_denial_look_for_the_same_evidence() {
        for denial in ["Buses are not free", "Buses aren’t free"] {
            assert_eq!(keywords(denial), keywords("Buses are free"));
            assert_eq!(negations(denial), 1);
        }
    }

    #[test]
    fn forms_of_a_word_meet_but_words_that_only_start_alike_do_not() {
        let shared = |wanted: &str, present: &str| coverage(&stems(wanted), &stems(present));
        assert_eq!(shared("cities banned vaccines", "The city is banning vaccination."), 1.0);
        assert_eq!(shared("free transport", "A free transplant."), 0.5);
        assert_eq!(shared("1000000", "10000000"), 0.0);
    }
}
