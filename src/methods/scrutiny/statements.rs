//! What a debater's sentence states, apart from its argument.
//!
//! No passage entails "this shows that the claim is false", so the entailment model would refuse every sentence that
//! argues. It is given only the clauses that say something of the world, or of a passage.

use super::cues::{
    ARGUES, ASIDE, ASKS_FOR_EVIDENCE, ATTRIBUTED, CONCLUDES, CREDIT, GRANTED, IN_ORDER, IN_ROUND_BRACKETS, IT_SAYS,
    ITS_WRITER_SAID, JOINT, LEFT_OUT, NOT_THAT, OF_THE_SPEAKERS, ON_THE_CLAIM, ONLY_SAYS, OPENING, QUOTED, SILENT,
    TAKES_A_SIDE, THE_CLAIM, UNBRACKETED,
};
use crate::base::text::{QUOTATION_MARKS, capitalise, one_line, words};
use crate::evidence::keywords::{keywords, negations};
use crate::session::citations::{cited, without_footnotes};
use crate::session::{PassageId, Stance};

/// A clause of fewer words is a fragment.
const FEWEST_WORDS: usize = 2;

#[derive(Debug, PartialEq)]
pub enum Statement {
    Fact(String),
    /// The passages do not say this.
    Unsaid(String),
    /// The passages take this side on the claim.
    Takes(Stance),
}

impl Statement {
    /// What the passages are read against.
    pub fn words<'a>(&'a self, claim: &'a str) -> &'a str {
        match self {
            Self::Fact(words) | Self::Unsaid(words) => words,
            Self::Takes(_) => claim,
        }
    }
}

/// Without its citations, the marks round it, and its full stop.
fn bare(clause: &str) -> String {
    let plain =
        one_line(&without_footnotes(&IN_ORDER.replace(clause, "$had$told")).replace("()", "")).replace(" ,", ",");
    capitalise(plain.trim_matches(['"', '“', '”', '.', '?', ',', ' ']))
}

/// "(Evidence 3)" cites a passage, and gives no figure.
pub fn with_brackets(sentence: &str) -> String {
    IN_ROUND_BRACKETS
        .replace_all(&UNBRACKETED.replace_all(sentence, "$word [$number]$end"), "[$number]$end")
        .into_owned()
}

pub fn is_question(sentence: &str) -> bool {
    without_footnotes(sentence).trim_end().ends_with(['?', '？'])
}

fn clauses(sentence: &str) -> Vec<&str> {
    separately_cited(sentence).into_iter().flat_map(joined_clauses).collect()
}

/// "It rained [1], and the dam burst [2]" is two statements. With no citation of its own, the second may be a phrase.
fn separately_cited(sentence: &str) -> Vec<&str> {
    const JOIN: &str = ", and ";
    let is_joint = |&place: &usize| {
        let (before, after) = (&sentence[..place], &sentence[place + JOIN.len()..]);
        before.ends_with(']') && !before.starts_with('[') && !after.starts_with('[') && !cited(after).is_empty()
    };
    match sentence.match_indices(JOIN).map(|(place, _)| place).find(is_joint) {
        Some(place) => [vec![&sentence[..place]], separately_cited(&sentence[place + JOIN.len()..])].concat(),
        None => vec![sentence],
    }
}

/// A conclusion is left out, unless it is put as a fact or says what a passage lacks.
fn joined_clauses(sentence: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut is_conclusion = false;
    for joint in JOINT.captures_iter(sentence) {
        let place = joint.get_match();
        let is_quoted = sentence[..place.end()].matches(QUOTATION_MARKS).count() % 2 == 1;
        let is_in_a_list = joint.name("cites").is_some() && sentence[..place.start()].ends_with(']');
        if !is_quoted && !is_in_a_list {
            found.push((&sentence[start..place.start()], is_conclusion));
            let comment = joint.name("infers").or(joint.name("omits"));
            is_conclusion = comment.is_some();
            start = comment.or(joint.name("cites")).map_or(place.end(), |first_word| first_word.start());
        }
    }
    found.push((&sentence[start..], is_conclusion));
    let denies_a_passage = |clause: &str| NOT_THAT.is_match(clause) && ONLY_SAYS.is_match(sentence);
    found.retain(|(clause, is_conclusion)| !is_conclusion || CONCLUDES.is_match(clause) || denies_a_passage(clause));
    found.into_iter().map(|(clause, _)| clause).collect()
}

fn statement_in(clause: &str, is_asked: bool) -> Option<Statement> {
    let clause = LEFT_OUT.replace(clause, "$given");
    let clause = ON_THE_CLAIM.replace(&clause, "");
    let clause = OPENING.replace(&clause, "");
    if let Some(silent) = SILENT.captures(&clause).or_else(|| NOT_THAT.captures(&clause)) {
        return Some(Statement::Unsaid(bare(silent.name("words").or(silent.name("its"))?.as_str())))
            .filter(|_| !is_asked);
    }
    if let Some(side) = TAKES_A_SIDE.captures(&clause) {
        return Some(Statement::Takes(side.name("bears_out").map_or(Stance::Refutes, |_| Stance::Supports)));
    }
    if is_asked && ASKS_FOR_EVIDENCE.is_match(&clause) {
        return None;
    }
    if let Some(attributed) = ATTRIBUTED.captures(&clause) {
        let words = attributed.name("quoted").map_or(&attributed["words"], |quoted| quoted.as_str());
        return (!THE_CLAIM.is_match(words)).then(|| Statement::Fact(bare(words)));
    }
    let clause = match GRANTED.captures(&clause) {
        // "Why does no record show it?" points to a gap, which no passage could state.
        Some(granted) if is_asked && negations(&granted["words"]) == 0 => granted["words"].to_owned(),
        _ if is_asked => return None,
        _ => CONCLUDES.replace(&clause, "$words").into_owned(),
    };
    let clause = CREDIT.replace(&clause, "");
    // With no citation, the words might be anyone's.
    let clause =
        if cited(&clause).is_empty() { clause } else { ITS_WRITER_SAID.replace(&clause, "$words").into_owned().into() };
    // Someone who is quoted may say "I" or "should", and the quotation is still a fact.
    let argues = ARGUES.is_match(&bare(&QUOTED.replace_all(&clause, "…")));
    (!argues).then(|| Statement::Fact(bare(&clause)))
}

/// Each with the passages that its own clause cites. In a sentence that cites none, "it says" means the `last_cited`.
pub fn in_english(sentence: &str, last_cited: &[PassageId]) -> Vec<(Statement, Vec<PassageId>)> {
    let is_whole = |statement: &Statement| match statement {
        Statement::Fact(text) | Statement::Unsaid(text) => {
            words(text).len() >= FEWEST_WORDS && !keywords(text).is_empty()
        }
        Statement::Takes(_) => true,
    };
    let cites = |clause: &str| {
        let refers_back = cited(sentence).is_empty() && IT_SAYS.is_match(&OPENING.replace(clause, ""));
        if refers_back { last_cited.to_vec() } else { cited(clause) }
    };
    let with_cites = |clause| Some((statement_in(clause, is_question(sentence)).filter(is_whole)?, cites(clause)));
    let sentence = ASIDE.replace_all(sentence, "$marks");
    let mut clauses = clauses(&sentence);
    // "Both teams answered, but nothing came of it" is on the debate to its end.
    if clauses.first().is_some_and(|first| OF_THE_SPEAKERS.is_match(first)) {
        clauses.retain(|clause| !cited(clause).is_empty());
    }
    clauses.into_iter().filter_map(with_cites).collect()
}

/// With no cues to go by, only a citation shows that a sentence states something.
pub fn in_any_language(sentence: &str) -> Vec<(Statement, Vec<PassageId>)> {
    let cites = cited(sentence);
    if cites.is_empty() || is_question(sentence) { Vec::new() } else { vec![(Statement::Fact(bare(sentence)), cites)] }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stated(sentence: &str) -> Vec<String> {
        let describe = |(statement, cites): (Statement, Vec<PassageId>)| match statement {
            Statement::Fact(fact) => format!("{fact} {cites:?}"),
            Statement::Unsaid(fact) => format!("unsaid: {fact} {cites:?}"),
            Statement::Takes(stance) => format!("{} {cites:?}", stance.name()),
        };
        in_english(sentence, &[9]).into_iter().map(describe).collect()
    }

    #[test]
    fn what_is_stated_is_found_inside_the_argument() {
        let cases: [(&str, &[&str]); 34] = [
            ("The claim is supported by the fact that the pier was sold.", &["The pier was sold []"]),
            ("If it is true, why did the mayor resign [2], despite the vote?", &["The mayor resign [2]"]),
            ("The mayor said, “I should go” [1].", &["The mayor said, “I should go [1]"]),
            ("The page lists no sources [4].", &["The page lists no sources [4]"]),
            (
                "Diggers found archaeological evidence of a fort.",
                &["Diggers found archaeological evidence of a fort []"],
            ),
            ("The minutes (evidence [4]) mention a levy.", &["The minutes mention a levy [4]"]),
            ("The depot shut [1], indicating that the town is broke.", &["The depot shut [1]", "The town is broke []"]),
            ("This shows that the mayor knew.", &["The mayor knew []"]),
            ("The best evidence for the claim is that fares fell, according to [2].", &["Fares fell [2]"]),
            ("Their argument leaves out the fact that two depots are open.", &["Two depots are open []"]),
            ("The evidence shows the vote was lost.", &["The vote was lost []"]),
            (
                "Passage [2] clearly states that fares will stay, which suggests that buses cost.",
                &["Fares will stay [2]"],
            ),
            ("Fares stay at $2 [1], but pupils ride free [3].", &["Fares stay at $2 [1]", "Pupils ride free [3]"]),
            ("The claim is false because the dam is 40 m high [1].", &["The dam is 40 m high [1]"]),
            ("How do you explain [4], which says that the vote was lost?", &["The vote was lost [4]"]),
            ("[1] says: \"It rose, but then it fell.\"", &["It rose, but then it fell [1]"]),
            ("However, [2] does not say that the mayor knew.", &["unsaid: The mayor knew [2]"]),
            ("Passage [3] refutes the claim.", &["refutes [3]"]),
            ("[3] contradicts it by stating that the pier stands.", &["refutes [3]", "The pier stands []"]),
            ("[1] says that it rained, and [2] mentions a flood.", &["It rained [1]", "A flood [2]"]),
            ("[1], [2], and [3] say that it rained.", &["It rained [1, 2, 3]"]),
            ("[1] shows a plan, but it doesn't confirm that work began.", &["A plan [1]", "unsaid: Work began []"]),
            ("Even so, one good reason to think the claim is true is that it rained.", &["It rained []"]),
            ("[1] does indeed show that it rained.", &["It rained [1]"]),
            ("But it does not show that otters are back.", &["unsaid: Otters are back [9]"]),
            ("[2] shows that fares stay and does not rule out free buses.", &["Fares stay [2]"]),
            ("[3] only states the wall's length, not its width.", &["The wall's length [3]"]),
            ("[3] only shows the toll in 2020, not the toll in 2024.", &["The toll in 2020 [3]"]),
            ("It rained [1], and the dam burst [2].", &["It rained [1]", "The dam burst [2]"]),
            ("The firm had earlier denied it [1].", &["The firm had denied it [1]"]),
            ("The paper has admitted that the figure was wrong [2].", &["The figure was wrong [2]"]),
            ("Quill later denied it [2].", &["Quill denied it [2]"]),
            ("[1] says that they fish, without naming the place.", &["They fish [1]"]),
            ("So we hold that the pier stands, not that it is safe.", &["The pier stands []"]),
        ];
        for (sentence, expected) in cases {
            assert_eq!(stated(sentence), expected, "{sentence}");
        }
    }

    #[test]
    fn what_a_passage_is_said_to_stop_short_of_is_checked_too() {
        let sentence = "No, [1] only says that it rained, not that the dam burst.";
        assert_eq!(stated(sentence), ["It rained [1]", "unsaid: The dam burst []"]);
        assert_eq!(stated("Yes, [1] says that it rained."), ["It rained [1]"]);
    }

    #[test]
    fn a_word_on_the_claim_or_a_month_of_may_does_not_excuse_a_fact() {
        assert_eq!(stated("[1] says that fares rose, contrary to the claim."), ["Fares rose [1]"]);
        assert_eq!(stated("[1] says that fares rose 8%, which is near the claim's 9%."), ["Fares rose 8% [1]"]);
        assert_eq!(stated("Fares rose on 3 May [1]."), ["Fares rose on 3 May [1]"]);
    }

    #[test]
    fn what_is_said_to_be_implied_or_left_open_is_checked() {
        assert_eq!(stated("It rained [1], implying that the dam burst."), ["It rained [1]", "The dam burst []"]);
        assert_eq!(stated("It rained [1], meaning the dam burst."), ["It rained [1]", "The dam burst []"]);
        assert_eq!(stated("[1] does not say whether the dam burst."), ["unsaid: The dam burst [1]"]);
    }

    #[test]
    fn to_ask_what_a_passage_says_or_to_name_its_subject_is_no_misstatement() {
        assert!(stated("Does [1] actually say that the dam burst?").is_empty());
        let confronting = "How do you explain [1], which says that it rained, when [2] says that it snowed?";
        assert_eq!(stated(confronting), ["It rained [1]", "It snowed [2]"]);
        assert_eq!(stated("It only shows the dam's budget, not its cost."), ["The dam's budget [9]"]);
        assert_eq!(stated("It's about opening hours, not prices."), ["Opening hours []"]);
    }

    #[test]
    fn to_doubt_how_a_writer_knows_something_is_to_say_that_they_wrote_it() {
        assert_eq!(stated("Before you trust it, ask how its writer knows that it rained."), ["It rained [9]"]);
    }

    #[test]
    fn what_a_checklist_says_was_found_is_checked() {
        assert_eq!(stated("The claim is contradicted by the findings that jobs rose."), ["Jobs rose []"]);
    }

    #[test]
    fn a_passage_may_be_cited_without_brackets() {
        assert_eq!(stated(&with_brackets("The pier was sold (Evidence 3).")), ["The pier was sold [3]"]);
        assert_eq!(stated(&with_brackets("The pier was sold (3).")), ["The pier was sold [3]"]);
        assert_eq!(stated(&with_brackets("Passage 2 says that it rained.")), ["It rained [2]"]);
        assert_eq!(with_brackets("The passage 2,000 ships use is shut."), "The passage 2,000 ships use is shut.");
    }

    #[test]
    fn a_question_a_concession_a_plea_or_a_guess_states_nothing() {
        let sentences = [
            "Where is the record of that vote?",
            "Why does no official record confirm the vote?",
            "The story has no evidence behind it.",
            "I concede the point.",
            "Which evidence shows that the pier was sold?",
            "Nothing shows that the count was fair.",
            "Neither team proved its point, but each kept to the facts.",
            "The sources are dated, so they can be checked.",
            "The claim should be rated false.",
            "The council may yet change its mind.",
            "No passage gives a date.",
            "But that does not prove the claim, because there is no information on the dam.",
            "The dam's height is not given.",
            "It is in [1].",
            "But that does not prove the claim, because it does not compare the two towns.",
            "It is a later report from a more reliable source.",
            "Does [1] really show that the pier was sold?",
            "[3] merely provides background.",
            "We admit that nobody has shown a link.",
            "The evidence shows that the claim is false.",
            "This supports my side, as it provides a clear example of a closure.",
        ];
        for sentence in sentences {
            assert!(stated(sentence).is_empty(), "{sentence}");
        }
    }
}
