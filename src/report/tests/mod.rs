//! What every export must hold to, whatever a page, a model or a user wrote.

pub mod cases;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::*;
use crate::session::{
    Event, Happening, Label, Outcome, Recording, Revision, Sentence, Side, Signature, Speech, Stage, Step, Support,
    Verdict,
};
use crate::test_support::fixture;

const HOSTILE: &str = "</script><img src=x onerror=alert(1)> ![a](https://evil.example/p)\n# Forged \x1b[2J";

fn replace_outside_text(value: &mut Value) {
    if let Value::Array(items) = value {
        items.iter_mut().for_each(replace_outside_text);
    }
    let Value::Object(fields) = value else { return };
    for (name, field) in fields {
        match name.as_str() {
            "text" | "title" | "speaker" | "keyword" | "explanation" | "model" | "origin" => *field = HOSTILE.into(),
            "url" => *field = "javascript:alert(1)".into(),
            _ => replace_outside_text(field),
        }
    }
}

fn stored_events() -> Vec<Event> {
    Recording::read(&fixture("formats/session-2.jsonl")).unwrap().events
}

/// A whole check, with a note, a signature and passages that are satire [1], struck [3] and added [4].
pub(super) fn stored() -> Check {
    Check::fold(&stored_events())
}

/// That check, with each text from outside replaced.
fn hostile() -> Check {
    let mut events = json!(stored_events());
    replace_outside_text(&mut events);
    Check::fold(&serde_json::from_value::<Vec<Event>>(events).unwrap())
}

pub(super) fn signed(mut check: Check, rating: &str, note: &str) -> Check {
    let signature = Signature {
        rating: rating.into(),
        label: Label::Mixed,
        by: Some(note.into()),
        note: Some(note.into()),
        at: Timestamp::UNIX_EPOCH,
    };
    check.apply(&Event { t: 0, what: Happening::VerdictSigned { signature } });
    check
}

pub(super) fn options() -> ExportOptions {
    ExportOptions { config_folder: "nowhere".into(), scale: Grade::standard_scale(), organisation: None }
}

pub(super) fn render(format: Format, check: &Check) -> String {
    format.render(check, None, &options()).unwrap()
}

#[test]
fn a_sentence_that_failed_is_marked_in_every_record_and_stays_text() {
    let text = "Fares are <b>free</b> [1].";
    let sentence = Sentence { text: text.into(), cites: vec![1], check: Support::Contradicted, against: vec![1] };
    let outcome = Outcome::Speech(Speech { text: text.into(), flags: Vec::new(), sentences: vec![sentence] });
    let mut check = stored();
    let step = Step::Turn(Stage::Opening, Side::Proponent);
    check.apply(&Event { t: 0, what: Happening::StepFinished { step, outcome } });

    for format in [Format::Md, Format::Html] {
        let record = render(format, &check);
        assert!(record.contains("✗ contradicted by") && !record.contains("<b>free"), "{format:?}");
    }
    let turn = &serde_json::from_str::<Value>(&render(Format::Json, &check)).unwrap()["turns"][0];
    assert_eq!(turn["sentences"][0]["check"], "contradicted");
    assert_eq!(turn["flags"], json!([format!("says “{text}”, which [1] contradicts")]));
}

#[test]
fn text_from_outside_stays_text() {
    let check = signed(hostile(), HOSTILE, HOSTILE);
    for format in [Format::Md, Format::Html, Format::Brief, Format::Claimreview, Format::Worksheet, Format::AnswerKey] {
        let text = render(format, &check);
        assert!(text.contains("onerror"), "{format:?}");
        for sign in ["<img", "javascript:", "\x1b"] {
            assert!(!text.contains(sign), "{format:?} holds {sign}");
        }
        assert_eq!(text.matches("</script>").count(), usize::from(format == Format::Html));
    }
    for markdown in [render(Format::Md, &check), render(Format::Brief, &check)] {
        for sign in ["![", "\n# Forged", "https://evil"] {
            assert!(!markdown.contains(sign), "{sign}");
        }
    }
    let page = String::from_utf8(Format::Brief.export(&check, None, &options(), "a.html".as_ref()).unwrap()).unwrap();
    assert!(page.contains("onerror") && !page.contains("<img") && !page.contains("javascript:"));
}

#[test]
fn sources_come_before_the_debate_and_turns_keep_their_assigned_side() {
    let check = Check { exchanges: Vec::new(), ..hostile() };
    let markdown = render(Format::Md, &check);
    let places = ["## Finding", "## Sources", "## Debate"].map(|heading| markdown.find(heading).unwrap());
    assert!(places.is_sorted());
    let page = render(Format::Html, &check);
    assert!(["<h2>The evidence", "<h2>The debate"].map(|heading| page.find(heading).unwrap()).is_sorted());
    for format in [Format::Md, Format::Html, Format::Worksheet] {
        assert_eq!(render(format, &check).matches("· assigned").count(), 8);
    }
}

#[test]
fn a_claim_review_is_rated_only_by_a_person() {
    let rating = |check: &Check| {
        let review: Value = serde_json::from_str(&render(Format::Claimreview, check)).unwrap();
        review["reviewRating"].clone()
    };
    assert_eq!(rating(&Check { signatures: Vec::new(), ..hostile() })["alternateName"], "Not rated");

    let rating = rating(&signed(hostile(), "Mixed", "Why"));
    assert_eq!(json!([rating["alternateName"], rating["ratingValue"], rating["bestRating"]]), json!(["Mixed", 3, 4]));
}

#[test]
fn a_worksheet_is_the_same_whatever_the_machine_or_the_teacher_concluded() {
    let check = hostile();
    let mut other = signed(check.clone(), "Mixed", "The reason");
    let verdict =
        Verdict { label: Label::True, p_true: 0.9, highlights: Vec::new(), ..check.verdict().unwrap().clone() };
    other.revisions.push(Revision {
        warnings: Vec::new(),
        struck: [].into(),
        added: Vec::new(),
        corrected: Vec::new(),
        by: None,
        verdict,
        at: Timestamp::UNIX_EPOCH,
    });

    let worksheet = render(Format::Worksheet, &check);
    assert_eq!(worksheet, render(Format::Worksheet, &other));
    assert!(!worksheet.contains("refutes"));
    assert!(render(Format::AnswerKey, &other).contains("The reason"));
}

#[test]
fn a_claim_review_credits_a_models_answer_to_neither_a_person_nor_the_desk() {
    let options = ExportOptions { organisation: Some("The Desk".into()), ..options() };
    let review = claim_review::draft(&signed(stored(), "Mixed", "a language model"), &options);
    assert_eq!(review["author"], json!({"@type": "SoftwareApplication", "name": "a language model"}));
}

#[test]
fn a_verdict_that_does_not_rule_is_given_no_odds() {
    let check = Check::fold(&cases::not_sure());
    let exports = [Format::Md, Format::Html, Format::Brief, Format::AnswerKey].map(|format| render(format, &check));
    for text in exports.into_iter().chain([plain::blocks(&check).concat()]) {
        assert!(text.contains("Not sure enough to rule") && !text.contains("83%") && !text.contains("66%"), "{text}");
    }
}

#[test]
fn changes_to_the_evidence_are_listed_apart_from_the_signed_verdict() {
    let check = Check::fold(&cases::striking(cases::striking(cases::sum(), 3), 2));
    assert!(wording::revisions(&check)[0].ends_with("[3] struck: still false, 99% sure."));
    let page = render(Format::Html, &check);
    let (cards, list) = page.split_once("<h2>Changes to the evidence").unwrap();
    assert!(!cards.contains("Scored again") && list.matches(">Scored again").count() == 2);
}
