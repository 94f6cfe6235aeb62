//! Reads a text by its form alone: whether it may be no claim, and which separate claims it holds.
//! Splitting only cuts, so each claim is in the author's words.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::{Match, Regex};

use crate::base::text::{capitalise, is_among, one_line, pattern, sentences, words};
use crate::session::Kind;

const MAX_CLAIMS: usize = 12;
/// Fewer words make a caption or a fragment.
const FEWEST_WORDS: usize = 3;
/// The most words that may stand before the verb of a clause.
const LONGEST_SUBJECT: usize = 6;

/// In bytes. Anything longer is a list or a dump, and no sentence.
const LONGEST_SENTENCE: usize = 2000;

/// Figures or names past this many add nothing to a sentence's worth.
const MOST_DETAILS: usize = 3;

const VERBS: &str = "is are was were has have had will won't isn't aren't wasn't doesn't didn't does did can cannot \
    could must became began bought brought built came chose cut drove fell fought found gave got grew held kept led \
    left lost made met paid put ran rose sent shut sold spent stole struck took went won wrote approves bans becomes \
    buys causes closes contains costs cures cuts doubles ends fires gets gives kills loses makes opens pays prevents \
    raises resigns scraps sells signs takes wins";
/// What follows one of these is a single reported statement.
const REPORTING: &str = "say says said claim claims claimed show shows showed that between both if because";
const OPENERS: &str = "who what when where why how which is are was were do does did can could will would should has \
    have had";
const JUDGING: &str = "should shouldn't ought deserve deserves think believe feel opinion best worst better worse \
    nicer greatest finest favourite favorite good bad great wrong immoral evil awful terrible horrible disgusting \
    disgrace disgraceful shameful stupid idiot ridiculous boring ugly beautiful lovely wonderful amazing delicious \
    overrated underrated love hate sucks belongs";
const FORECASTING: &str = "will won't shall going gonna likely probably bound soon someday";
const ATTRIBUTING: &str = "say says said announces announced according study";

pub fn is_question(text: &str) -> bool {
    let text = text.trim_end_matches(['"', '”', '\'', '’', '!', ' ']);
    let opens_as_one = words(text).first().is_some_and(|word| is_among(word, OPENERS));
    let asks = (opens_as_one && text.ends_with('?')) || text.ends_with("吗？");
    asks && sentences(text).len() == 1
}

fn has_any(text: &str, list: &str) -> bool {
    words(text).iter().any(|word| is_among(word, list))
}

/// Whether the wording has the marks of this kind of text. Figures and reported speech give something to check.
pub fn could_be(kind: Kind, text: &str) -> bool {
    let reports = has_any(text, ATTRIBUTING);
    match kind {
        Kind::Claim => true,
        Kind::Opinion => has_any(text, JUDGING) && !reports && !text.contains(char::is_numeric),
        Kind::Question => text.contains('?'),
        Kind::Prediction => has_any(text, FORECASTING) && !reports,
    }
}

fn is_past_tense(word: &str) -> bool {
    word.len() > 4 && word.ends_with("ed") && !word.ends_with("eed") && word.starts_with(char::is_lowercase)
}

/// Where the first word that looks like a finite verb stands.
fn verb_at(clause: &[&str]) -> Option<usize> {
    clause.iter().position(|word| is_past_tense(word) || is_among(&word.to_lowercase().replace('’', "'"), VERBS))
}

/// What follows `joint` as a statement of its own, if both sides of it are statements.
fn statement_after(sentence: &str, joint: Match<'_>) -> Option<String> {
    let before = &sentence[..joint.start()];
    let after = &sentence[joint.end()..];
    let left: Vec<&str> = before.split(' ').collect();
    let right: Vec<&str> = after.split(' ').collect();

    let is_quoted = before.matches(['"', '“', '”']).count() % 2 == 1;
    let is_reported = joint.as_str().starts_with(' ') && has_any(before, REPORTING);
    let verb = verb_at(&left)?;
    if verb == 0 || left.len() < FEWEST_WORDS || is_quoted || is_reported {
        return None;
    }
    match verb_at(&right)? {
        // After "was jailed and", the next participle needs the "was" as well, so the two stay together.
        0 if verb_at(&left[verb + 1..]) == Some(0) => None,
        0 if right.len() > 1 => {
            let subject = left[..verb].join(" ");
            Some(format!("{subject} {after}"))
        }
        1..=LONGEST_SUBJECT if right.len() >= FEWEST_WORDS => Some(capitalise(after)),
        _ => None,
    }
}

/// The sentence cut where one statement ends and another begins. A second verb gets the first one's subject.
fn clauses(sentence: &str) -> Vec<String> {
    static JOINT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:;(?: and| but)?|,? (?:and|but)|, while) (?:also )?"));
    if sentence.len() > LONGEST_SENTENCE {
        return vec![sentence.to_owned()];
    }
    for joint in JOINT.find_iter(sentence) {
        if let Some(rest) = statement_after(sentence, joint) {
            let mut found = vec![sentence[..joint.start()].to_owned()];
            found.extend(clauses(&rest));
            return found;
        }
    }
    vec![sentence.to_owned()]
}

/// Figures and names make a sentence worth checking.
fn worth(claim: &str) -> usize {
    // The first word has a capital anyway.
    let later_words = || claim.split(' ').skip(1);
    let figures = later_words().filter(|word| word.starts_with(|c: char| c.is_numeric() || "$€£".contains(c))).count();
    let names = later_words().filter(|word| word.starts_with(char::is_uppercase)).count();
    2 * figures.min(MOST_DETAILS) + names.min(MOST_DETAILS)
}

/// In the order of the text. Of a long one, the first and those most worth checking.
pub fn claims(text: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for paragraph in text.split("\n\n").map(one_line) {
        for range in sentences(&paragraph) {
            let sentence = &paragraph[range];
            if sentence.ends_with('?') {
                continue;
            }
            let mut new = clauses(sentence);
            new.retain(|clause| words(clause).len() >= FEWEST_WORDS && !found.contains(clause));
            found.extend(new);
        }
    }
    let mut places: Vec<usize> = (0..found.len()).collect();
    places.sort_by_cached_key(|&place| (place > 0, Reverse(worth(&found[place]))));
    places.truncate(MAX_CLAIMS);
    places.sort();
    places.into_iter().map(|place| found[place].clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compound_claim_is_cut_between_its_statements() {
        assert_eq!(
            claims("The mayor made buses free and closed two schools"),
            ["The mayor made buses free", "The mayor closed two schools"]
        );
        assert_eq!(
            claims("Fares rose by 5%, but ridership has doubled; the deficit is gone."),
            ["Fares rose by 5%", "Ridership has doubled", "The deficit is gone."]
        );
    }

    #[test]
    fn one_statement_stays_whole() {
        let whole = [
            "Buses and trams are free",
            "The mayor closed two schools and a library",
            "Study says that tea is good and coffee is better",
            "The mayor was arrested and charged with fraud",
            "The sign read \"rents are high and wages are low\"",
        ];
        for claim in whole {
            assert_eq!(claims(claim), [claim]);
        }
    }

    #[test]
    fn an_article_gives_its_headline_and_its_most_concrete_sentences() {
        let filler: String =
            (0..20).map(|index| format!("People had much to say about it{}. ", "!".repeat(index))).collect();
        let found = claims(&format!("Buses go free\n\nWho pays? {filler}Riverton will spend $4 million."));
        assert_eq!(found.len(), MAX_CLAIMS);
        assert_eq!(found[0], "Buses go free");
        assert_eq!(found[MAX_CLAIMS - 1], "Riverton will spend $4 million.");
    }

    #[test]
    fn a_plain_or_reported_statement_can_only_be_a_claim() {
        for text in ["Vaccines cause autism", "Fares will rise, the mayor says"] {
            assert!(!could_be(Kind::Opinion, text), "{text}");
            assert!(!could_be(Kind::Prediction, text), "{text}");
        }
        assert!(could_be(Kind::Opinion, "Tea is the best drink"));
        assert!(!could_be(Kind::Prediction, "Tea is the best drink"));
        assert!(could_be(Kind::Prediction, "Brazil will win"));
        assert!(!could_be(Kind::Opinion, "Brazil will win"));
    }

    #[test]
    fn only_a_lone_question_is_a_question() {
        assert!(is_question("Are buses free?"));
        for text in ["Buses are free?!", "Who pays? The mayor does.", "Will Smith won an Oscar"] {
            assert!(!is_question(text), "{text}");
        }
    }
}
