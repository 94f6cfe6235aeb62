//! Cuts a document into passages of whole sentences.

mod pack;
mod points;

use self::pack::{WHOLE_BYTES, pack};
use super::formats::plain::with_rows_written_out;
use crate::base::text::{ends_sentence, one_line};
use crate::session::{Document, Locator};

/// A paragraph shorter than this, with no full stop, is a heading.
const HEADING_BYTES: usize = 80;

pub fn cut(document: &Document) -> Vec<Document> {
    // Field by field, as a clone of the whole document would copy all its text for each passage.
    let passage = |text: String, locator: &Locator| Document {
        text,
        title: document.title.clone(),
        url: document.url.clone(),
        date: document.date.clone(),
        publisher: document.publisher.clone(),
        origin: document.origin.clone(),
        locator: locator.clone(),
        claim_reviews: document.claim_reviews.clone(),
        is_retracted: document.is_retracted,
        paragraph_marks: Vec::new(),
    };
    let mut passages = Vec::new();
    match points::of(document) {
        Some(points) => {
            for point in points {
                passages.extend(point.passages().into_iter().map(|text| passage(text, &point.locator)));
            }
        }
        None => {
            let paragraphs = unmarked(&document.text);
            let is_cut = paragraphs.iter().flatten().count() > 1;
            for (number, texts) in (1..).zip(paragraphs) {
                let mut locator = document.locator.clone();
                if is_cut && locator.is_empty() {
                    locator.paragraph = Some(number);
                }
                passages.extend(texts.into_iter().map(|text| passage(text, &locator)));
            }
        }
    }
    passages.retain(|passage| passage.text.contains(char::is_alphanumeric));
    passages
}

/// The passages of each paragraph, for a text that was pasted, given in JSON or found as a snippet.
fn unmarked(text: &str) -> Vec<Vec<String>> {
    let text = with_rows_written_out(text);
    let whole = one_line(&text);
    if whole.len() <= WHOLE_BYTES {
        vec![vec![whole]]
    } else {
        paragraphs(&text).iter().map(|text| pack(text)).collect()
    }
}

/// A heading joins the paragraph under it, since it proves nothing alone.
fn paragraphs(text: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for paragraph in text.split("\n\n").map(one_line).filter(|paragraph| !paragraph.is_empty()) {
        match found.last_mut() {
            Some(heading) if heading.len() < HEADING_BYTES && !ends_sentence(heading) => {
                *heading = format!("{}: {paragraph}", heading.trim_end_matches(':'));
            }
            _ => found.push(paragraph),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::pack::MAX_BYTES;
    use super::*;
    use crate::evidence::formats::plain;

    fn texts(text: &str) -> Vec<String> {
        cut(&Document { text: text.into(), ..Document::default() }).into_iter().map(|passage| passage.text).collect()
    }

    #[test]
    fn passages_end_on_sentences_and_lose_no_word() {
        let body: Vec<String> = (0..60).map(|number| format!("Line {number} runs\nevery hour.")).collect();
        let found = texts(&format!("Timetable\n\n{}", body.join(" ")));
        assert!(found.len() > 2);
        assert!(found.iter().all(|text| text.len() <= MAX_BYTES && text.ends_with("hour.")));
        assert_eq!(found.join(" "), format!("Timetable: {}", one_line(&body.join(" "))));
    }

    #[test]
    fn text_without_sentences_or_spaces_is_still_cut() {
        for text in ["公交".repeat(900), "x".repeat(3000)] {
            let found = texts(&text);
            assert!(found.iter().all(|text| text.len() <= MAX_BYTES));
            assert_eq!(found.concat(), text);
        }
    }

    fn of_notes(notes: &str) -> Vec<String> {
        cut(&plain::read(notes)).into_iter().map(|passage| passage.text).collect()
    }

    #[test]
    fn wherever_a_speech_is_cut_a_view_keeps_its_answer_and_its_speaker() {
        let view = "Some people tell me that pools are a waste. I think they are wrong.";
        for before in 15..40 {
            let found = of_notes(&format!(
                "MAYOR: {}{view} {}",
                "Buses run on time. ".repeat(before),
                "Trams run too. ".repeat(30)
            ));
            assert!(found.iter().any(|text| text.contains(view)), "{found:?}");
            assert!(found.len() > 1 && found.iter().all(|text| text.starts_with("MAYOR: ")), "{found:?}");
        }
    }

    #[test]
    fn a_paragraph_stands_alone_unless_it_needs_its_neighbour() {
        let cases: [(&str, &[&str]); 6] = [
            (
                "A leaflet says it is shut.\n\nThe office says it is open.",
                &["A leaflet says it is shut.", "The office says it is open."],
            ),
            (
                "rang the office about the bridge\n\nno reply from the mayor yet",
                &["rang the office about the bridge", "no reply from the mayor yet"],
            ),
            ("A leaflet says it is shut.\n\nThat is not true.", &["A leaflet says it is shut. That is not true."]),
            (
                "Ana Quill said it was safe.\n\n“I cross it daily.”",
                &["Ana Quill said it was safe.", "Ana Quill: “I cross it daily.”"],
            ),
            ("The post read:\n\n> It is shut.", &["The post read: “It is shut.”"]),
            (
                "The council rejected:\n- a new pool\n- free buses",
                &["The council rejected: a new pool", "The council rejected: free buses"],
            ),
        ];
        for (notes, expected) in cases {
            assert_eq!(of_notes(notes), expected);
        }
    }
}
