//! Where sentences end.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::is_among;

/// A full stop after one of these ends no sentence.
const SHORT_FORMS: &[&str] = &[
    "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Sen", "Rep", "Gov", "Gen", "Lt", "Col", "Rev", "Jr", "Sr", "Mt", "vs",
    "Ft", "Capt", "Sgt", "Maj", "Adm", "Hon", "Cllr", "Supt", "Insp", "approx", "Jan", "Feb", "Aug", "Sept", "Oct",
    "Nov", "Dec",
];
/// A full stop after one of these, or after initials, ends a sentence only if one plainly starts next.
const MAY_END: &str = "Corp Inc Ltd Co Bros Ave Blvd Rd Dept Univ Assn Jr Sr etc al";
/// Before a number, these end none.
const NUMBERED: &str = "No Nos Fig Art Sec Vol pp Ch Mar Apr Jun Jul Sep";
const OPENERS: &str = "The A An It Its He She They We I His Her Their Our This That These Those There But And However \
    Yet In On At As If When After Since Some Many Most";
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

/// As `ends_sentence`, where the text that comes `next` is known.
fn parts_sentences(piece: &str, next: &str) -> bool {
    let last_word =
        piece.trim_end().strip_suffix('.').and_then(|before| before.rsplit([' ', '(']).next()).unwrap_or_default();
    let next_word =
        next.split_whitespace().next().unwrap_or_default().trim_start_matches(['"', '“']).trim_end_matches(',');
    // One initial is a name's, whatever follows it.
    let are_initials = last_word.contains('.') && !ends_sentence(piece) && !["e.g", "i.e"].contains(&last_word);
    if are_initials || is_among(last_word, MAY_END) {
        return is_among(next_word, OPENERS);
    }
    ends_sentence(piece) && !(is_among(last_word, NUMBERED) && next_word.starts_with(char::is_numeric))
}

/// As a heading or an item begins: "4." or "2.1.".
fn is_numbering(text: &str) -> bool {
    let is_a_number = |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    text.strip_suffix('.').is_some_and(|numbers| numbers.split('.').all(is_a_number))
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
        let is_whole = parts_sentences(piece, &text[end..]) && !is_numbering(&text[start..end]);
        if is_whole || piece.ends_with('\n') || end == last_end {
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
    fn a_short_form_ends_a_sentence_only_where_another_plainly_starts() {
        let whole = [
            "Esk Corp. Holdings met at Ft. Lund.",
            "Jobs went to the U.S.",
            "The firm is Roe Inc.",
            "It lives at No. 10.",
        ];
        let text = whole.join(" ");
        assert_eq!(sentences(&text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(), whole);
    }

    #[test]
    fn a_heading_keeps_its_number() {
        let whole = ["4. Library hours.", "They fell to 12.", "4.1. The vote was lost.", "It lives at No. 10.", "Yes."];
        let text = whole.join(" ");
        assert_eq!(sentences(&text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(), whole);
    }

    #[test]
    fn a_dangling_fragment_is_dropped_or_marked() {
        assert_eq!(whole_sentences("It says \"no.\" And then"), "It says \"no.\"");
        assert_eq!(whole_sentences("And then"), "And then…");
    }
}
