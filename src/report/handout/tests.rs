//! A worksheet's length, and its key.

use super::*;
use crate::report::cases;
use crate::report::tests::{signed, stored};
use crate::session::{Document, Event, Origin, Outcome, Passage, Speech, Status};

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
    assert!(
        ticks.contains("does not count: satire") && ticks.contains("[2] The machine reads it as Against"),
        "{ticks}"
    );
    assert!(!ticks.contains("[3]"));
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

/// The worksheet and its key.
fn pages(events: &[Event]) -> [String; 2] {
    let check = Check::fold(events);
    [worksheet, answer_key]
        .map(|page| html_escape::decode_html_entities(&page(&check, "nowhere".as_ref()).unwrap()).into_owned())
}

#[track_caller]
fn assert_holds(page: &str, all: &[&str]) {
    for words in all {
        assert!(page.contains(words), "“{words}” is not in {page}");
    }
}

#[test]
fn the_key_credits_a_part_a_figure_and_an_old_story_and_owns_up_to_a_guess() {
    let [_, key] = pages(&cases::compound());
    assert_holds(&key, &["[1] The machine reads it as For one part: “Bats alone fly”", "counts [1] on its side"]);
    assert_holds(&key, &["[3] The machine reads it as Neither", "[4] The machine is unsure", "counts [2] on its side"]);

    let [_, key] = pages(&cases::sum());
    assert_holds(
        &key,
        &["[2] It gives a figure for the machine's sum, and the sum is Against", "counts [1, 2] on its"],
    );

    let [_, key] = pages(&cases::turned_by_a_find());
    assert_holds(&key, &["[1] The machine reads it as For, but out of date", "What it had in [1] is out of date"]);
}

#[test]
fn the_key_says_what_a_reply_rests_on_and_where_it_gives_way() {
    let [_, key] = pages(&cases::turned_by_a_find());
    assert_holds(&key, &["It gives way: “I concede that.” It rests on [3]. The machine counts [3] for the other team"]);
}

#[test]
fn a_find_comes_with_its_search_before_the_turn_that_it_was_found_for() {
    let [sheet, _] = pages(&cases::turned_by_a_find());
    let order = ["<h2>Cross-examination", "searching for “pool built”", cases::FIND, "<h2>Rebuttal"];
    assert!(order.map(|words| sheet.find(words).unwrap()).is_sorted());
}

#[test]
fn a_question_stays_in_one_block_with_its_turns() {
    let [sheet, _] = pages(&cases::sum());
    let blocks = sheet.split("<section>").filter_map(|rest| rest.split("</section>").next());
    let with_turns: Vec<&str> = blocks.filter(|block| block.contains("· assigned")).collect();
    assert!(with_turns.len() == 4 && with_turns.iter().all(|block| block.contains(r#"class="question""#)));
}

#[test]
fn a_source_has_one_name_on_both_pages_and_a_files_name_tells_no_answer() {
    let [sheet, key] = pages(&cases::compound());
    assert_holds(&sheet, &["<b>[3]</b> <small>notes.txt · undated"]);
    assert_holds(&key, &["Source: notes.txt · undated", "Source: Textbook · undated"]);

    let source = Document { origin: Origin::File("pool_HOAX2.txt".into()), ..Document::default() };
    assert_eq!(lesson::source(&Passage { source, ..Passage::default() }), "no source is named · undated");
}

#[test]
fn a_struck_passage_is_explained_where_it_was_and_where_it_is_cited() {
    let [sheet, key] = pages(&cases::striking(cases::turned_by_a_find(), 3));
    assert!(sheet.matches("[3] was struck out").count() >= 2 && !sheet.contains(cases::FIND));
    assert_holds(&key, &["[3] was struck out"]);
}
