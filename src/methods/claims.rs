//! Reads a text by its form alone: whether it may be no claim, and which separate claims it holds.
//! Splitting only cuts, so each claim is in the author's words.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::{capitalise, is_among, one_line, pattern, sentences, words};
use crate::session::Kind;

const MAX_CLAIMS: usize = 12;
/// Fewer words make a caption or a fragment.
const FEWEST_WORDS: usize = 3;
/// The most words that may stand before the verb of a clause.
const LONGEST_SUBJECT: usize = 6;

/// In bytes. Anything longer is a list or a dump, and no sentence.
const LONGEST_SENTENCE: usize = 2000;

const VERBS: &str = "is are was were has have had will won't isn't aren't wasn't doesn't didn't does did can cannot could must \
    became began bought brought built came chose cut drove fell fought found gave got grew held kept led left lost made met paid put ran \
    rose sent shut sold spent stole struck took went won wrote approves bans becomes buys causes closes contains costs cures cuts doubles \
    ends fires gets gives kills loses makes opens pays prevents raises resigns scraps sells signs takes wins";
/// What follows one of these is a single reported statement.
const REPORTING: &str = "say says said claim claims claimed show shows showed that between both if because";

pub fn is_question(text: &str) -> bool {
    const OPENERS: &str =
        "who what when where why how which is are was were do does did can could will would should has have had";
    let text = text.trim_end_matches(['"', '”', '\'', '’', '!', ' ']);
    let opens = words(text).first().is_some_and(|word| is_among(word, OPENERS));
    sentences(text).len() == 1 && (text.ends_with('?') && opens || text.ends_with("吗？"))
}

/// Whether the wording has the marks of this kind of text. Figures and reported speech give something to check.
pub fn could_be(kind: Kind, text: &str) -> bool {
    const JUDGING: &str = "should shouldn't ought deserve deserves think believe feel opinion best worst better worse nicer greatest \
        finest favourite favorite good bad great wrong immoral evil awful terrible horrible disgusting disgrace disgraceful shameful \
        stupid idiot ridiculous boring ugly beautiful lovely wonderful amazing delicious overrated underrated love hate sucks belongs";
    const FORECASTING: &str = "will won't shall going gonna likely probably bound soon someday";
    let words = words(text);
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    let reports = has("say says said announces announced according study");
    match kind {
        Kind::Claim => true,
        Kind::Opinion => has(JUDGING) && !reports && !text.contains(char::is_numeric),
        Kind::Question => text.contains('?'),
        Kind::Prediction => has(FORECASTING) && !reports,
    }
}

/// Where the first word that looks like a finite verb stands.
fn verb_at(clause: &[&str]) -> Option<usize> {
    let is_past = |word: &str| {
        word.len() > 4 && word.ends_with("ed") && !word.ends_with("eed") && word.starts_with(char::is_lowercase)
    };
    clause.iter().position(|word| is_past(word) || is_among(&word.to_lowercase().replace('’', "'"), VERBS))
}

/// The sentence cut where one statement ends and another begins. A second verb gets the first one's subject.
fn clauses(sentence: &str) -> Vec<String> {
    static JOINT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:;(?: and| but)?|,? (?:and|but)|, while) (?:also )?"));
    for joint in JOINT.find_iter(sentence).filter(|_| sentence.len() <= LONGEST_SENTENCE) {
        let (before, after) = (&sentence[..joint.start()], &sentence[joint.end()..]);
        let [left, right] = [before, after].map(|half| half.split(' ').collect::<Vec<_>>());
        let is_quoted = before.matches(['"', '“', '”']).count() % 2 == 1;
        let is_reported = joint.as_str().starts_with(' ') && words(before).iter().any(|word| is_among(word, REPORTING));
        let Some(subject) =
            verb_at(&left).filter(|&at| at > 0 && left.len() >= FEWEST_WORDS && !is_quoted && !is_reported)
        else {
            continue;
        };
        let rest = match verb_at(&right) {
            // After "was jailed and", the next participle needs the "was" as well, so the two stay together.
            Some(0) if verb_at(&left[subject + 1..]) == Some(0) => continue,
            Some(0) if right.len() > 1 => format!("{} {after}", left[..subject].join(" ")),
            Some(1..=LONGEST_SUBJECT) if right.len() >= FEWEST_WORDS => capitalise(after),
            _ => continue,
        };
        return [vec![before.to_owned()], clauses(&rest)].concat();
    }
    vec![sentence.to_owned()]
}

/// Figures and names make a sentence worth checking.
fn worth(claim: &str) -> usize {
    let count = |test: fn(char) -> bool| claim.split(' ').skip(1).filter(|word| word.starts_with(test)).count().min(3);
    2 * count(|c| c.is_numeric() || "$€£".contains(c)) + count(char::is_uppercase)
}

/// In the order of the text. Of a long one, the first and those most worth checking.
pub fn claims(text: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for paragraph in text.split("\n\n").map(one_line) {
        for sentence in
            sentences(&paragraph).into_iter().map(|range| &paragraph[range]).filter(|sentence| !sentence.ends_with('?'))
        {
            let is_new = |clause: &String| words(clause).len() >= FEWEST_WORDS && !found.contains(clause);
            let new: Vec<String> = clauses(sentence).into_iter().filter(is_new).collect();
            found.extend(new);
        }
    }
    let mut ranked: Vec<(usize, String)> = found.into_iter().enumerate().collect();
    ranked.sort_by_cached_key(|(place, claim)| (*place > 0, std::cmp::Reverse(worth(claim))));
    ranked.truncate(MAX_CLAIMS);
    ranked.sort();
    ranked.into_iter().map(|(_, claim)| claim).collect()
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
        assert_eq!(
            (found.len(), &*found[0], &*found[MAX_CLAIMS - 1]),
            (MAX_CLAIMS, "Buses go free", "Riverton will spend $4 million.")
        );
    }

    #[test]
    fn a_plain_or_reported_statement_can_only_be_a_claim() {
        let kinds = |text| [Kind::Opinion, Kind::Prediction].map(|kind| could_be(kind, text));
        let texts =
            ["Vaccines cause autism", "Fares will rise, the mayor says", "Tea is the best drink", "Brazil will win"];
        assert_eq!(texts.map(kinds), [[false, false], [false, false], [true, false], [false, true]]);
    }

    #[test]
    fn only_a_lone_question_is_a_question() {
        let texts = ["Are buses free?", "Buses are free?!", "Who pays? The mayor does.", "Will Smith won an Oscar"];
        assert_eq!(texts.map(is_question), [true, false, false, false]);
    }
}
