//! Slips that the entailment model passes over in a long sentence: a name from nowhere, a plan told as a deed, an
//! event given the date of its report, and a passage said to leave out what it has.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::day::dates_in;
use crate::base::text::{is_among, pattern, words};
use crate::evidence::dating::{tells_of_another_day, tells_of_its_own_day};
use crate::evidence::keywords::stems;
use crate::evidence::names::certain_names;
use crate::session::{Check, Document, PassageId};

/// A debater may give these a capital.
const OF_THE_DEBATE: &str = "proponent opponent passage passages evidence source sources claim true false unproven";

static PLANNED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:(?:will|would|to) be (?<passive>\w+)|(?:will|would) (?<active>\w+))"));
static LOOKS_AHEAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:will|would|could|may|might|be|being|not|plan\w*|propos\w+|intend\w*|due|expected)\b")
});

/// Whether `sentence` names someone or somewhere that neither the claim, nor a passage, nor its source does.
pub fn has_a_new_name(sentence: &str, check: &Check) -> bool {
    let mut known = vec![check.claim.text.clone()];
    known.extend([&check.claim.speaker, &check.claim.url, &check.claim.body].into_iter().flatten().cloned());
    for source in check.ledger.citable().map(|entry| &entry.passage.source) {
        known.push(source.titled());
        known.extend([&source.publisher, &source.url].into_iter().flatten().cloned());
    }
    let known = known.join(" ").to_lowercase();
    let known_stems = stems(&known);
    // A site runs its words together, so a name is looked for inside them too.
    let is_known = |word: &str| known.contains(word) || stems(word).is_subset(&known_stems);
    certain_names(sentence).iter().flatten().any(|word| !is_known(word) && !is_among(word, OF_THE_DEBATE))
}

/// The passage that `sentence` says does not mention some words, though it has them as they stand.
pub fn said_to_lack_its_own_words(sentence: &str, check: &Check) -> Option<PassageId> {
    static UNMENTIONED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\[(?<id>[0-9]+)\] does not mention (?:the |an? |any )?(?<words>[^,.]+?)(?: n?or | at all|[,.])")
    });
    let found = UNMENTIONED.captures(sentence)?;
    let entry = check.ledger.get(found["id"].parse().ok()?)?;
    let spaced = |text: &str| format!(" {} ", words(text).join(" "));
    let has_them = spaced(&entry.passage.source.text).contains(&spaced(&found["words"]));
    (has_them && !stems(&found["words"]).is_empty()).then_some(entry.id)
}

/// Whether `fact` has as done what `premise` has only as still to come.
pub fn tells_a_plan_as_done(fact: &str, premise: &str) -> bool {
    let [said, given] = [fact, premise].map(words);
    let times_given = |word: &str| given.iter().filter(|given| *given == word).count();
    let is_told_as_done = |plan: regex::Captures<'_>| match plan.name("passive") {
        Some(done) => {
            is_a_participle(done.as_str()) && times_given(done.as_str()) == 1 && said.contains(&done.as_str().into())
        }
        None => {
            let done = format!("{}ed", plan["active"].trim_end_matches('e'));
            times_given(&done) == 0 && said.contains(&done)
        }
    };
    !LOOKS_AHEAD.is_match(fact) && PLANNED.captures_iter(premise).any(is_told_as_done)
}

/// Whether `fact` dates by its report what `source` puts on another day, such as "yesterday".
pub fn takes_the_day_of_the_report(fact: &str, source: &Document) -> bool {
    let gives_the_day = |text: &str| dates_in(text, None).iter().any(|(_, date)| source.date.as_ref() == Some(date));
    let is_of_another_day = tells_of_another_day(&source.text) && !gives_the_day(&source.text);
    is_of_another_day && gives_the_day(fact) && !may_give_the_day_of_writing(fact, &source.text)
}

/// Whether `fact` dates a statement, or `premise` tells of its own day. An event is otherwise earlier than its report.
pub fn may_give_the_day_of_writing(fact: &str, premise: &str) -> bool {
    static OF_A_STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)\b(?:as of|dated|publish|report|article|notice|minutes|said|says|state[ds]\b|announc|correct)")
    });
    OF_A_STATEMENT.is_match(fact) || tells_of_its_own_day(premise)
}

fn is_a_participle(word: &str) -> bool {
    word.ends_with("ed") || is_among(word, "sold built rebuilt paid held made spent given taken shut cut torn sent")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::day::Dated;
    use crate::session::Passage;
    use crate::test_support::check_on;

    #[test]
    fn an_event_does_not_take_the_date_of_its_report() {
        let fact = "The mill burned on 15 April 2026";
        assert!(!may_give_the_day_of_writing(fact, "The mill burned on Tuesday."));
        assert!(may_give_the_day_of_writing(fact, "The mill burned this morning."));
        assert!(may_give_the_day_of_writing(
            "The Post reported the fire on 15 April 2026",
            "The mill burned on Tuesday."
        ));
    }

    #[test]
    fn what_happened_yesterday_did_not_happen_on_the_day_of_writing() {
        let source = |text| Document { date: Dated::read("2026-04-15"), ..Document::new(text) };
        let yesterday = source("The mill burned yesterday.");
        assert!(takes_the_day_of_the_report("The mill burned on April 15, 2026", &yesterday));
        assert!(!takes_the_day_of_the_report("The mill burned in April 2026", &yesterday));
        assert!(!takes_the_day_of_the_report("The mill was shut on April 15, 2026", &source("The mill is shut.")));
    }

    #[test]
    fn a_name_must_come_from_the_claim_a_passage_or_its_source() {
        let source = Document {
            url: Some("https://oakbygazette.example/a".into()),
            ..Document::new("The ministry's wiki says that Vikings built it.")
        };
        let check = check_on("Ada Quill built the Lorne pier", [Passage { source, ..Passage::default() }]);

        let sound = [
            "However, the Oakby Gazette credits a Viking, not Quill.",
            "In May the Ministry said, \"Nobody knows\", as my Opponent admits.",
        ];
        assert!(!sound.iter().any(|sentence| has_a_new_name(sentence, &check)));
        assert!(has_a_new_name("Why does Wikipedia credit the Vikings?", &check));
    }

    #[test]
    fn a_passage_mentions_its_own_words() {
        let source = Document::new("The Lorne pier was sold.");
        let check = check_on("The pier was sold for $1", [Passage { source, ..Passage::default() }]);
        assert_eq!(said_to_lack_its_own_words("But [1] does not mention Lorne or a pier.", &check), Some(1));
        assert_eq!(said_to_lack_its_own_words("But [1] does not mention the pier's price.", &check), None);
    }

    #[test]
    fn a_plan_is_no_deed() {
        let premise = "The pool was cancelled. The site will be sold, and the gym will close.";
        for fact in ["The council sold the site", "The gym closed"] {
            assert!(tells_a_plan_as_done(fact, premise), "{fact}");
        }
        for fact in ["The site is to be sold", "The pool was cancelled", "The gym has not closed"] {
            assert!(!tells_a_plan_as_done(fact, premise), "{fact}");
        }
    }
}
