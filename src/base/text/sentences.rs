//! Where sentences end.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// A full stop after one of these ends no sentence.
const SHORT_FORMS: &[&str] = &[
    "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Sen", "Rep", "Gov", "Gen", "Lt", "Col", "Rev", "Jr", "Sr", "Mt", "vs",
    "approx", "Jan", "Feb", "Aug", "Sept", "Oct", "Nov", "Dec",
];
const CLOSING_MARKS: [char; 7] = ['"', '”', '’', '\'', ')', '」', '』'];

/// Whether `text` stops at the end of a sentence rather than at an initial or a short form.
pub fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end().trim_end_matches(CLOSING_MARKS);
    let Some(before) = text.strip_suffix('.') else {
        return text.ends_with(['!', '?', '。', '！', '？']);
    };
    let word = before.rsplit(|c: char| c.is_whitespace() || c == '(').next().unwrap_or_default();
    let is_initials = word.split('.').all(|part| part.len() == 1 && part.chars().all(char::is_alphabetic));
    !is_initials && !SHORT_FORMS.contains(&word)
}

/// The byte range of each sentence, without the space around it.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut unfinished_start = None;
    let last_end = text.trim_end().len();
    for (at, piece) in text.split_sentence_bound_indices() {
        if piece.trim().is_empty() {
            continue;
        }
        let indent = piece.len() - piece.trim_start().len();
        let start = *unfinished_start.get_or_insert(at + indent);
        let end = at + piece.trim_end().len();
        if ends_sentence(piece) || piece.ends_with('\n') || end == last_end {
            found.push(start..end);
            unfinished_start = None;
        }
    }
    found
}

/// `text` up to its last full sentence; with none, all of it, marked as cut.
pub fn whole_sentences(text: &str) -> String {
    let text = text.trim();
    match sentences(text).into_iter().rfind(|range| ends_sentence(&text[range.clone()])) {
        Some(last) => text[..last.end].to_owned(),
        None if text.is_empty() => String::new(),
        None => format!("{text}…"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_run_through_titles_initials_and_prices() {
        let text = "Dr. Ito left the U.S. Senate. Fares are $2.50 [1]. Why?  公交免费。真的";
        let found: Vec<_> = sentences(text).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, ["Dr. Ito left the U.S. Senate.", "Fares are $2.50 [1].", "Why?", "公交免费。", "真的"]);
    }

    #[test]
    fn a_dangling_fragment_is_dropped_or_marked() {
        assert_eq!(whole_sentences("It says \"no.\" And then"), "It says \"no.\"");
        assert_eq!(whole_sentences("And then"), "And then…");
    }
}
