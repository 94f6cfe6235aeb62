//! Cuts a document into passages of whole sentences.

use unicode_segmentation::UnicodeSegmentation;

use super::tables;
use crate::base::text::{ends_sentence, one_line, sentences};
use crate::session::Document;

/// Short enough for one stance and one glance.
const MAX_BYTES: usize = 480;
/// A text this short was probably chosen as a quotation, and stays whole.
const WHOLE_BYTES: usize = 640;
/// A paragraph shorter than this, with no full stop, is a heading.
const HEADING_BYTES: usize = 80;

pub fn cut(document: &Document) -> Vec<Document> {
    let text = tables::written_out(&document.text);
    let whole = one_line(&text);
    let texts = if whole.len() <= WHOLE_BYTES {
        vec![whole]
    } else {
        paragraphs(&text).iter().flat_map(|text| pack(text)).collect()
    };
    // Field by field, as a clone of the whole document would copy all its text for each passage.
    let passage = |text: String| Document {
        text,
        title: document.title.clone(),
        url: document.url.clone(),
        date: document.date.clone(),
        publisher: document.publisher.clone(),
        origin: document.origin.clone(),
    };
    texts.into_iter().filter(|text| text.contains(char::is_alphanumeric)).map(passage).collect()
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

/// Sentences, each with the space before it. One that is too long comes as words, and such a word as letters.
fn pieces(paragraph: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for range in sentences(paragraph) {
        let sentence = &paragraph[start..range.end];
        start = range.end;
        if sentence.len() <= MAX_BYTES {
            pieces.push(sentence);
            continue;
        }
        for word in sentence.split_word_bounds() {
            if word.len() <= MAX_BYTES {
                pieces.push(word);
            } else {
                pieces.extend(word.graphemes(true));
            }
        }
    }
    pieces
}

/// Fills each passage with as many pieces as fit.
fn pack(paragraph: &str) -> Vec<String> {
    let mut packed: Vec<String> = Vec::new();
    for piece in pieces(paragraph) {
        match packed.last_mut() {
            Some(last) if last.len() + piece.len() <= MAX_BYTES => last.push_str(piece),
            _ => packed.push(piece.to_owned()),
        }
    }
    packed.iter().map(|text| text.trim().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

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
}
