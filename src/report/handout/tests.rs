//! A worksheet's length, and its key.

use super::*;
use crate::report::tests::{signed, stored};
use crate::session::{Document, Outcome, Passage, Speech, Status};

fn guide() -> Guide {
    Guide::load("nowhere".as_ref()).unwrap()
}

/// With this many more passages, and every text this many sentences long.
fn lengthened(passages: usize, sentences: usize) -> Check {
    let text = "The council said that fares would stay as they are. ".repeat(sentences).trim_end().to_owned();
    let mut check = stored();
    let passage = |number| Passage { source: Document::new(format!("Item {number}. {text}")), ..Passage::default() };
    let added = check.ledger.number_new((0..passages).map(passage).collect());
    check.ledger.revise(&added, &check.ledger.struck());
    for step in Step::turns() {
        let speech = Speech { text: text.clone(), ..Speech::default() };
        check.steps.get_mut(&step).unwrap().status = Status::Done(Outcome::Speech(speech));
    }
    check
}

#[test]
fn turns_give_way_before_evidence_does_and_the_sheet_says_what_is_missing() {
    let is_cut = |text: &String| text.ends_with("are. […]");
    let cuts = |check: &Check| {
        let sheet = Sheet::of(check, guide()).unwrap();
        let has_cut_passage = sheet.passages.iter().any(|passage| is_cut(&passage.text));
        [is_cut(&sheet.rounds[0].turns[0].text), has_cut_passage, !sheet.left_out.is_empty()]
    };
    assert_eq!(cuts(&lengthened(2, 4)), [false; 3]);
    assert_eq!(cuts(&lengthened(3, 18)), [true, false, false]);
    assert_eq!(cuts(&lengthened(30, 18)), [true; 3]);

    let page = worksheet(&lengthened(30, 18), "nowhere".as_ref()).unwrap();
    assert!(page.contains("shortened to fit") && page.contains("no room for [") && page.contains(" 34]"), "{page}");
}

#[test]
fn the_key_answers_every_question_on_the_worksheet() {
    let check = stored();
    let page = worksheet(&check, "nowhere".as_ref()).unwrap();
    let asked = page.split(r#"<div class="question"><b>"#).skip(1).map(|rest| rest.split("</b>").next().unwrap());
    let asked: Vec<_> = asked.map(html_escape::decode_html_entities).collect();

    let key = key::values(&check, &Sheet::of(&check, guide()).unwrap());
    let answers = key["answers"].as_array().unwrap();
    assert_eq!(Vec::from_iter(answers.iter().map(|answer| answer["question"].as_str().unwrap())), asked);
    assert_eq!(asked.len(), 8);
    for answer in answers {
        assert!(answer["look_for"].is_string() && answer["points"][0].is_string(), "{answer}");
    }
    let ticks = answers[2]["points"].to_string();
    assert!(ticks.contains("[1] Neither (satire)") && ticks.contains("[2] Against") && !ticks.contains("[3]"));
}

#[test]
fn a_models_answer_is_called_neither_the_teachers_nor_a_persons() {
    use crate::report::{Format, plain, tests::render};
    let check = signed(stored(), "Mixed", "a language model");
    let pages = [Format::AnswerKey, Format::Md, Format::Html, Format::Brief].map(|format| render(format, &check));
    for text in pages.into_iter().chain([plain::blocks(&check).concat(), plain::finding(&check).unwrap()]) {
        let text = html_escape::decode_html_entities(&text).to_lowercase();
        assert!(!text.contains("teacher") && !text.contains("person's verdict"), "{text}");
        assert!(text.contains("language model's verdict") || text.contains("written by a language model"));
    }
    assert_eq!(lesson::answer_title(&signed(stored(), "Mixed", "Ana")), "The answer, signed by Ana");
}
