//! The names of people and places in English text, going by their capitals.

use std::sync::LazyLock;

use regex::{Match, Regex};

use super::keywords::{keywords, stems};
use crate::base::address::site;
use crate::base::text::{ends_sentence, is_among, pattern, words};
use crate::session::Document;

static CAPITALISED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+)*"));

/// They are written with a capital, and tell no one from anyone else.
const NO_NAMES: &str = "mr mrs ms miss dr sir dame lord lady jr president vice mayor councillor councilor governor \
    gov senator sen rep minister prime secretary chief judge justice professor prof pope king queen prince princess \
    general sheriff former cllr councilman councilwoman alderman congressman congresswoman chancellor premier speaker \
    leader chair chairman chairwoman commissioner director manager coach captain capt officer constable sergeant sgt \
    inspector insp detective superintendent supt colonel col lt gen doctor nurse principal headteacher reverend rev \
    father bishop archbishop rabbi imam pastor spokesman spokeswoman attorney coroner candidate \
    every many several one two three four five six seven eight nine ten \
    january february march april may june july august september october november december \
    monday tuesday wednesday thursday friday saturday sunday";
/// They have a capital for opening a sentence, and often stand just before a surname.
const OPENERS: &str = "yes yesterday today tonight tomorrow later earlier meanwhile however afterwards instead then \
    now once since although though while despite until unless unlike under before after recently finally initially \
    previously eventually still also even only when says";
/// A shorter name could start a site's name by chance.
const SHORTEST_IN_A_SITE: usize = 4;

/// Its telling words, in small letters.
pub type Name = Vec<String>;

fn telling(run: &str) -> Name {
    keywords(run).into_iter().filter(|word| !is_among(word, NO_NAMES) && !is_among(word, OPENERS)).collect()
}

pub fn names(text: &str) -> Vec<Name> {
    CAPITALISED.find_iter(text).map(|run| telling(run.as_str())).filter(|name| !name.is_empty()).collect()
}

pub fn is_in(name: &Name, words: &[String]) -> bool {
    name.iter().all(|part| words.iter().any(|word| word.trim_end_matches("'s") == part))
}

/// In a headline whose every word has a capital, nothing shows which are names.
pub fn is_in_title_case(claim: &str) -> bool {
    claim.split_whitespace().filter(|word| word.starts_with(char::is_lowercase)).all(|word| keywords(word).is_empty())
}

/// The claim's names that no source gives, in its text or its address. A longer name may lack one word, as "Ada Quill"
/// does in "Ms Quill".
pub fn unmentioned(claim: &str, sources: &[&Document]) -> Vec<Name> {
    if is_in_title_case(claim) {
        return Vec::new();
    }
    let given =
        stems(&sources.iter().flat_map(|source| names(&source.titled())).flatten().collect::<Vec<_>>().join(" "));
    let outlets = sources.iter().flat_map(|source| [&source.url, &source.publisher]).flatten();
    let outlets = outlets.map(|outlet| outlet.to_lowercase()).collect::<Vec<_>>().join(" ");
    let is_given = |word: &String| stems(word).is_subset(&given) || outlets.contains(word);
    let is_unmentioned = |name: &Name| {
        let lacking = name.iter().filter(|word| !is_given(word)).count();
        lacking > 1 || (lacking == 1 && name.len() == 1)
    };
    certain_names(claim).into_iter().filter(is_unmentioned).collect()
}

/// Those that say which one is meant, as in "the Odeon in Oakby". In "the Odeon is in Oakby", the place is the claim.
pub fn identifying_places(claim: &str) -> Vec<Name> {
    static PLACED: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\p{{Lu}}\p{{Ll}}+ in ({})", *CAPITALISED)));
    PLACED.captures_iter(claim).map(|found| telling(&found[1])).collect()
}

/// A name of the claim's that only the passage's site or publisher gives.
///
/// A town's own site says "the council", and the entailment model will not take that for the town's.
pub fn left_to_the_site(claim: &str, source: &Document) -> Option<String> {
    let text = source.titled();
    // A town's paper also reports on other towns.
    if certain_names(&text).iter().any(|name| !is_in(name, &words(claim))) {
        return None;
    }
    let host = source.url.as_deref().and_then(site).unwrap_or_default().replace(['.', '-'], " ");
    let labels = words(&format!("{host} {}", source.publisher.as_deref().unwrap_or_default()));
    let text_words = words(&text);
    let is_only_there = |name: &String| {
        let letters = words(name).concat();
        let starts_a_label = (0..labels.len()).any(|first| labels[first..].concat().starts_with(&letters));
        letters.len() >= SHORTEST_IN_A_SITE && starts_a_label && !is_in(&telling(name), &text_words)
    };
    let candidates = CAPITALISED.find_iter(claim).flat_map(|run| stretches(run.as_str()));
    candidates.filter(is_only_there).max_by_key(String::len)
}

/// Every stretch of its words, since "Former Port Ellery" holds "Port Ellery".
fn stretches(run: &str) -> Vec<String> {
    let parts: Vec<&str> = run.split(' ').collect();
    (1..=parts.len()).flat_map(|length| parts.windows(length).map(|stretch| stretch.join(" "))).collect()
}

/// Without a lone word whose capital has another cause, as at the start of a sentence or in a table's label.
pub fn certain_names(text: &str) -> Vec<Name> {
    let has_other_cause = |run: &Match<'_>| {
        let before = text[..run.start()].trim_end();
        let opens = before.is_empty() || before.ends_with([':', '"', '“', '\'', '‘']) || ends_sentence(before);
        let is_a_label = text[run.end()..].starts_with(':');
        (opens || is_a_label) && !run.as_str().contains(' ')
    };
    CAPITALISED.find_iter(text).filter(|run| !has_other_cause(run)).map(|run| telling(run.as_str())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_to(site: &str, text: &str) -> Option<String> {
        let source = Document { url: Some(format!("https://{site}.example/a")), ..Document::new(text) };
        left_to_the_site("Former Port Lorne pier shuts in May", &source)
    }

    #[test]
    fn a_name_is_unmentioned_if_no_source_has_it_or_most_of_it() {
        let text = "Ms Quill shut Summit Dental in Lorne. Check your savings at the bank.";
        let source = Document { url: Some("https://eskvalley.example".into()), ..Document::new(text) };
        let cases = [
            ("Ada Quill shut a clinic in Lorne", false),
            ("A clinic has shut in Eskvalley", false),
            ("Dentists Shut Clinic in Oakby", false),
            ("Ada Quill shut a clinic in Oakby", true),
            ("Summit Savings Bank has shut", true),
        ];
        for (claim, expected) in cases {
            assert_eq!(!unmentioned(claim, &[&source]).is_empty(), expected, "{claim}");
        }
    }

    #[test]
    fn a_site_names_the_subject_only_of_a_passage_that_names_none() {
        let unnamed = "The pier will stay open. Tickets are sold until June.";
        for site in ["portlorne", "port-lorne-council", "piers.portlornegazette"] {
            assert_eq!(left_to(site, unnamed).as_deref(), Some("Port Lorne"), "{site}");
        }
        assert_eq!(left_to("forlornest", unnamed), None);
        assert_eq!(left_to("portlorne", "Port Lorne's pier will stay open."), None);
        assert_eq!(left_to("portlornegazette", "The pier at Oakby will shut."), None);

        let notice = Document { publisher: Some("The Port Lorne Trust".into()), ..Document::new(unnamed) };
        assert_eq!(left_to_the_site("Port Lorne pier shuts", &notice).as_deref(), Some("Port Lorne"));
    }
}
