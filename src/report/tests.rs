use std::path::Path;

use super::*;
use crate::desk::archive::Source;
use crate::session::{Event, Happening, Label, Signature};

const HOSTILE: &str = "</script><img src=x onerror=alert(1)> ![a](https://evil.example/p)\n# Forged \x1b[2J";

/// The sample, with each text from outside replaced.
fn hostile() -> Check {
    fn replace(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::Object(fields) => fields.iter_mut().for_each(|(name, field)| match name.as_str() {
                "text" | "title" | "speaker" | "keyword" | "explanation" | "model" | "origin" => {
                    *field = HOSTILE.into()
                }
                "url" => *field = "javascript:alert(1)".into(),
                _ => replace(field),
            }),
            serde_json::Value::Array(items) => items.iter_mut().for_each(replace),
            _ => {}
        }
    }
    let mut events = serde_json::json!(Source::find("free-buses", Path::new("")).unwrap().open().unwrap().events);
    replace(&mut events);
    Check::fold(&serde_json::from_value::<Vec<Event>>(events).unwrap())
}

fn signed(mut check: Check, rating: &str, note: &str) -> Check {
    let signature = Signature {
        rating: rating.into(),
        label: Label::Mixed,
        by: Some(note.into()),
        note: Some(note.into()),
        at: jiff::Timestamp::UNIX_EPOCH,
    };
    check.apply(&Event { t: 0, what: Happening::VerdictSigned { signature } });
    check
}

fn render(format: Format, check: &Check) -> String {
    format.render(check, None, &crate::test_support::settings(Path::new("nowhere"), Default::default())).unwrap()
}

#[test]
fn text_from_outside_stays_text_and_turns_keep_their_assigned_side() {
    let check = signed(hostile(), HOSTILE, HOSTILE);
    for format in [Format::Md, Format::Html, Format::Claimreview, Format::Worksheet, Format::AnswerKey] {
        let text = render(format, &check);
        assert!(
            text.contains("onerror") && ["<img", "javascript:", "\x1b"].iter().all(|sign| !text.contains(sign)),
            "{format:?}"
        );
        assert_eq!(text.matches("</script>").count(), usize::from(format == Format::Html));
    }
    let markdown = render(Format::Md, &check);
    assert!(["![", "\n# Forged", "https://evil"].iter().all(|sign| !markdown.contains(sign)));
    assert!(
        markdown.find("## Finding") < markdown.find("## Sources")
            && markdown.find("## Sources") < markdown.find("## Debate")
    );
    for format in [Format::Md, Format::Html, Format::Worksheet] {
        assert_eq!(render(format, &check).matches("· assigned").count(), 8);
    }
}

#[test]
fn a_claim_review_is_rated_only_by_a_person() {
    let rating = |check: &Check| {
        serde_json::from_str::<serde_json::Value>(&render(Format::Claimreview, check)).unwrap()["reviewRating"].clone()
    };
    assert_eq!(rating(&hostile())["alternateName"], "Not rated");
    let rating = rating(&signed(hostile(), "Mixed", "Why"));
    assert_eq!(
        serde_json::json!([rating["alternateName"], rating["ratingValue"], rating["bestRating"]]),
        serde_json::json!(["Mixed", 3, 4])
    );
}

#[test]
fn a_worksheet_is_the_same_whatever_the_machine_or_the_teacher_concluded() {
    let check = hostile();
    let mut other = signed(check.clone(), "Mixed", "The reason");
    let verdict = crate::session::Verdict {
        label: Label::True,
        p_true: 0.9,
        highlights: Vec::new(),
        ..check.verdict().unwrap().clone()
    };
    other.revisions.push(crate::session::Revision {
        struck: Default::default(),
        added: Vec::new(),
        verdict,
        at: jiff::Timestamp::UNIX_EPOCH,
    });
    let worksheet = render(Format::Worksheet, &check);
    assert!(worksheet == render(Format::Worksheet, &other) && !worksheet.contains("refutes"));
    assert!(render(Format::AnswerKey, &other).contains("The reason"));
}
