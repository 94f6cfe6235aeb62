//! Passages about a namesake: South Averley for North Averley, or Peter Maddern for Priya Maddern.
//!
//! The entailment model reads one as refuting the claim, or misses the difference, and either way it says nothing.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::text::{pattern, words};
use crate::evidence::keywords::{coverage, stems};
use crate::evidence::names::{Name, is_in, is_in_title_case, names};
use crate::session::Stance;

/// As in "Lund, Ohio" or "Ada Quill, a roofer".
static DESCRIBED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) \b(?<name> \p{Lu}\p{Ll}+ (?:\ \p{Lu}\p{Ll}+)* ) ,\s
        (?<description> (?:an?|the|in|on)\ [^,.]{3,40} , | \p{Lu}\p{Ll}+ (?:\ \p{Lu}\p{Ll}+)* (?:,|\ (?:is|has|was)\b) )",
    )
});

/// Names that start alike may be one name, shortened or misspelt.
const SAME_START: usize = 2;
const LONGEST_CONTRACTION: usize = 3;
/// Words that share this many first letters look alike, as "Wendle" and "Wendleford" do.
const ALIKE_START: usize = 5;
/// Endings shorter than this make a plural or an adjective, as in "Germany" and "German".
const OWN_ENDING: usize = 4;

/// As "Mt" is of "Mount", and "St" of "Saint".
fn is_contraction(short: &str, long: &str) -> bool {
    let mut rest = long.chars();
    let ends = |word: &str| (word.chars().next(), word.chars().next_back());
    short.len() <= LONGEST_CONTRACTION && ends(short) == ends(long) && short.chars().all(|it| rest.any(|own| own == it))
}

fn may_be_one(ours: &str, theirs: &str) -> bool {
    let start_alike = ours.chars().take(SAME_START).eq(theirs.chars().take(SAME_START));
    start_alike || is_contraction(ours, theirs) || is_contraction(theirs, ours)
}

/// The word of a two-word `name` that `other` lacks, if it has the other.
fn own_part<'a>(name: &'a Name, other: &Name) -> Option<&'a str> {
    let [first, second] = name.as_slice() else { return None };
    (other.contains(first) != other.contains(second))
        .then(|| if other.contains(first) { second } else { first }.as_str())
}

/// Two words each, of which they share just one. Longer names must part at the first, as "East Lorne High School" and
/// "West Lorne Primary" do, since a town's council and its transit office are no namesakes.
fn are_namesakes(ours: &Name, theirs: &Name) -> bool {
    let differing = match (ours.as_slice(), theirs.as_slice()) {
        ([_, _], [_, _]) => own_part(ours, theirs).zip(own_part(theirs, ours)),
        ([one, second, ..], [other, also, ..]) if second == also => Some((one.as_str(), other.as_str())),
        _ => None,
    };
    let share_no_word = !ours.iter().any(|word| theirs.contains(word));
    let have_alike_words = || ours.iter().any(|one| theirs.iter().any(|other| only_look_alike(one, other)));
    differing.is_some_and(|(ours, theirs)| !may_be_one(ours, theirs)) || (share_no_word && have_alike_words())
}

fn only_look_alike(one: &str, other: &str) -> bool {
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let longest = one.chars().count().max(other.chars().count());
    let is_of_a_people = [one, other].iter().any(|word| ["ese", "ans", "ish"].iter().any(|end| word.ends_with(end)));
    shared >= ALIKE_START && longest - shared >= OWN_ENDING && !is_of_a_people && stems(one) != stems(other)
}

/// Whether `passage` lacks a name in `claim`, and has a namesake in its place.
pub fn names_another(claim: &str, passage: &str, stance: Stance) -> bool {
    let [claim_words, passage_words] = [claim, passage].map(words);
    let (shared, lacking): (Vec<Name>, Vec<Name>) =
        names(claim).into_iter().partition(|name| is_in(name, &passage_words));
    // With a name in common, it may be saying that someone else did the very thing.
    let opens_the_claim = |name: &Name| name.len() == 1 && claim_words.first() == name.first();
    if is_in_title_case(claim) || (stance == Stance::Refutes && !shared.iter().all(opens_the_claim)) {
        return false;
    }
    has_a_namesake_of(&lacking, &claim_words, passage)
}

/// Whether `passage` has a namesake, be it in the place of the claim's name or beside it.
pub fn mentions_another(claim: &str, passage: &str) -> bool {
    !is_in_title_case(claim) && has_a_namesake_of(&names(claim), &words(claim), passage)
}

fn has_a_namesake_of(ours: &[Name], claim_words: &[String], passage: &str) -> bool {
    let others: Vec<Name> = names(passage).into_iter().filter(|name| !is_in(name, claim_words)).collect();
    ours.iter().any(|ours| others.iter().any(|theirs| are_namesakes(ours, theirs)))
}

/// Whether each says, after one name, who or where that is, and the two have nothing in common.
pub fn describes_another(claim: &str, passage: &str) -> bool {
    let in_passage = stems(passage);
    DESCRIBED.captures_iter(claim).any(|ours| {
        let wanted = stems(&ours["description"]);
        let introduces =
            |theirs: Captures<'_>| theirs["name"] == ours["name"] && !theirs["description"].starts_with("the ");
        !wanted.is_empty() && coverage(&wanted, &in_passage) == 0.0 && DESCRIBED.captures_iter(passage).any(introduces)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_name_with_another_description_is_another() {
        let cases = [
            ("Perth, Scotland has banned scooters", "Perth, in Western Australia, has banned scooters.", true),
            ("Ada Quill, the bishop, was fined", "Ada Quill, a roofer from Lorne, was fined.", true),
            ("Ada Quill, the bishop, was fined", "Ada Quill, a bishop since 2019, was cleared.", false),
            ("Ada Quill, the bishop, was fined", "Ada Quill, the head of the diocese, was cleared.", false),
            ("Ada Quill, the bishop, was fined", "Ada Quill, 54, was cleared.", false),
            ("Ada Quill was fined", "Ada Quill, a roofer, was cleared.", false),
        ];
        for (claim, passage, expected) in cases {
            assert_eq!(describes_another(claim, passage), expected, "{claim} | {passage}");
        }
    }

    #[test]
    fn a_namesake_is_noticed_beside_the_claims_own_name() {
        let claim = "A school shut in East Lorne";
        assert!(mentions_another(claim, "A school shut in West Lorne, ten miles from East Lorne."));
        assert!(!mentions_another(claim, "No school shut in East Lorne, ten miles from Upper Toll."));
    }

    #[test]
    fn a_namesake_is_another_and_a_title_a_short_name_or_a_rival_is_not() {
        let cases = [
            ("Rents fell in East Lorne", "Rents rose in West Lorne.", true),
            ("Senator Ada Quill was fined", "Tom Quill, a roofer, was cleared.", true),
            ("Schools in Upper Toll shut in May", "Every school in Toll Bridge was open in May.", true),
            ("Rents fell in East Lorne", "Rents fell in West Lorne, but rose in East Lorne's centre.", false),
            ("Ada Quill was fined", "Did Senator Quill pay? Ms Quill was cleared.", false),
            ("Ada Quill was fined", "Cllr Quill was cleared, and so was Sgt Quill.", false),
            ("Ada Quill was fined", "Yesterday Quill was cleared.", false),
            ("Christopher Quill was fined", "Chris Quill was cleared.", false),
            ("A fire shut East Lorne High School", "A fire shut West Lorne Primary.", true),
            ("A fire shut Lorne Town Hall", "No fire was reported, says Lorne Fire Brigade.", false),
            ("A fire shut Upper Oakle Primary", "A fire shut Oakleford High School.", true),
            ("Rents rose in Portugal", "Rents fell, say Portuguese officials.", false),
            ("Rents rose in Canada", "Rents fell, say Canadian officials.", false),
            ("A fire shut Ft Lorne", "No fire has shut Fort Lorne.", false),
            ("Ada Quill won the Lorne Marathon", "Tom Quill won the Lorne Marathon.", false),
            ("No Swift coach has failed a test", "Seven Swift coaches failed tests.", false),
            ("Lorne Bans the Cars", "Lorne Council has no such plan.", false),
        ];
        for (claim, passage, expected) in cases {
            assert_eq!(names_another(claim, passage, Stance::Refutes), expected, "{claim} | {passage}");
        }
        assert!(names_another(
            "Ada Quill won the Lorne Marathon",
            "Tom Quill won the Lorne Marathon.",
            Stance::Supports
        ));
    }
}
