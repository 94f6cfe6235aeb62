//! Reads a text by its form alone: whether it may be no claim, and which separate claims it holds.
//! Splitting only cuts, so each claim is in the author's words.

mod pronouns;
pub mod worth;

use std::sync::LazyLock;

use regex::{Match, Regex};

use self::worth::Worth;
use crate::base::text::{capitalise, is_among, pattern, sentences, words};
use crate::evidence::formats::plain;
use crate::evidence::speech::speaker_label;
use crate::session::{Kind, Role};

/// Fewer words make a caption or a fragment.
const FEWEST_WORDS: usize = 3;
/// The most words that may stand before the verb of a clause.
const LONGEST_SUBJECT: usize = 6;

/// In bytes. Anything longer is a list or a dump, and no sentence.
const LONGEST_SENTENCE: usize = 2000;

/// A text with fewer claims keeps them in its own order.
pub const FEWEST_TO_RANK: usize = 4;
/// How much of the text before a claim may explain its pronoun.
const CONTEXT_BYTES: usize = 500;
/// A verb's object starts with one of these, a figure or a name. "Smoked fish" has none, and is no statement.
const OBJECT_STARTS: &str = "a an the its his her their our all every some no more most half one two three four five \
    six seven eight nine ten hundreds thousands millions to by from in on at for over up down out off it them not been";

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

fn starts_an_object(word: &str) -> bool {
    !word.starts_with(char::is_lowercase) || is_among(word, OBJECT_STARTS)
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
        0 if right.len() > 1 && (!is_past_tense(right[0]) || starts_an_object(right[1])) => {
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

/// A claim in its author's words.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub text: String,
    before: String,
    speaker: Option<String>,
}

/// In the order of the text. A speaker's label holds until the next.
fn statements(text: &str, speaker: Option<&str>) -> Vec<Statement> {
    let document = plain::read(text);
    let mut found: Vec<Statement> = Vec::new();
    // One label alone is as likely to be "Breaking:" or "Study:".
    let is_a_speech = document.text.split("\n\n").filter_map(speaker_label).count() > 1;
    let mut speaker = speaker;
    let mut before = String::new();
    for (place, (mut paragraph, mark)) in document.text.split("\n\n").zip(&document.paragraph_marks).enumerate() {
        if let Some((name, said)) = speaker_label(paragraph).filter(|_| is_a_speech) {
            (speaker, paragraph) = (Some(name), said);
        }
        for sentence in sentences(paragraph).into_iter().map(|range| &paragraph[range]) {
            let is_no_claim = sentence.ends_with('?')
                || (mark.role == Role::Heading
                    && place > 0
                    && verb_at(&sentence.split(' ').collect::<Vec<_>>()).is_none());
            for text in clauses(sentence) {
                if !is_no_claim && words(&text).len() >= FEWEST_WORDS && found.iter().all(|known| known.text != text) {
                    found.push(Statement {
                        text: text.clone(),
                        before: before.trim().into(),
                        speaker: speaker.map(String::from),
                    });
                }
                before += &format!(" {text}");
                before.drain(..before.ceil_char_boundary(before.len().saturating_sub(CONTEXT_BYTES)));
            }
        }
    }
    found
}

/// All of them, with those most worth checking first. `speaker` is whose text it is, if that is known.
/// `by_meaning` gives what a sentence's embedding adds to the log-odds of that.
pub fn claims(text: &str, speaker: Option<&str>, by_meaning: impl Fn(&str) -> f32) -> Vec<Statement> {
    let mut found = statements(text, speaker);
    if found.len() >= FEWEST_TO_RANK {
        let model = Worth::shipped();
        found.sort_by_cached_key(|Statement { text, .. }| {
            ((model.of(&worth::of_words(text)) + by_meaning(text)) * -1000.0) as i32
        });
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claims(text: &str) -> Vec<String> {
        super::claims(text, None, |_| 0.0).iter().map(Statement::plainly_resolved).collect()
    }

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
            "The council banned the sale of fresh and smoked fish on the quay",
            "The mayor was arrested and charged with fraud",
            "The sign read \"rents are high and wages are low\"",
        ];
        for claim in whole {
            assert_eq!(claims(claim), [claim]);
        }
    }

    #[test]
    fn an_article_gives_what_is_most_worth_checking_first_and_no_notices() {
        let filler: String = (1..20).map(|index| format!("We must all work together{} ", "!".repeat(index))).collect();
        let found =
            claims(&format!("We use cookies on 40 pages.\n\nWho pays? {filler}Riverton spent $4 million last year."));
        assert_eq!((found.len(), found[0].as_str()), (20, "Riverton spent $4 million last year."));
        assert!(!found.concat().contains("cookies"));
    }

    #[test]
    fn a_speakers_claims_name_the_speaker() {
        let found = claims("Tom Roe: I cut fares by half.\nAna Quill: My schools are the best.");
        assert_eq!(found, ["Tom Roe cut fares by half.", "Ana Quill's schools are the best."]);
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
