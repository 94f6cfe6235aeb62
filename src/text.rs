//! Plain-text helpers: making text harmless to draw, and finding its sentences.

use std::ops::Range;

use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("patterns are written in the source, and tested")
}

/// Whether it could move the cursor or reorder the line.
pub fn is_harmful(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{200E}' | '\u{200F}' | '\u{061C}' | '\u{FEFF}')
}

/// Drops what is harmful, except that line breaks become newlines and tabs become spaces.
pub fn harmless(text: &str) -> String {
    let tamed = |character: char| match character {
        '\n' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\t' => Some(' '),
        _ => Some(character).filter(|&character| !is_harmful(character)),
    };
    text.chars().filter_map(tamed).collect()
}

/// A text file's content: UTF-8, UTF-16, or else Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    // UTF-16 with no mark shows itself by the zero half of each ASCII character.
    let zeros = |start: usize| bytes.iter().skip(start).step_by(2).take(500).filter(|&&byte| byte == 0).count();
    let encoding = match [zeros(0), zeros(1)] {
        [0, odd] if odd * 4 > bytes.len().min(1000) => encoding_rs::UTF_16LE,
        [even, 0] if even * 4 > bytes.len().min(1000) => encoding_rs::UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    };
    // A byte order mark overrides the guess.
    let text = encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    // Text saved from a terminal keeps its colour codes.
    if text.contains('\x1b') { pattern(r"\x1b\[[0-9;]*m").replace_all(&text, "").into_owned() } else { text }
}

/// Harmless text with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    let words: Vec<String> = text.split_whitespace().map(harmless).filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// At most `limit` characters, cut at a word where there is one, with `…` if anything was lost.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.graphemes(true).nth(limit).is_none() {
        return text.to_owned();
    }
    let kept: String = text.graphemes(true).take(limit.saturating_sub(1)).collect();
    let end = kept.rfind(' ').filter(|&space| space > kept.len() / 2).unwrap_or(kept.len());
    format!("{}…", kept[..end].trim_end())
}

/// An error with its causes, as a sentence.
pub fn explain(error: &anyhow::Error) -> String {
    // With RUST_BACKTRACE set, candle puts a backtrace into its messages.
    let text = one_line(format!("{error:#}").split("\n   0: ").next().unwrap_or_default());
    // A host, a path or a flag keeps its case.
    let is_word = text.split(' ').next().is_some_and(|word| word.chars().all(|c| c.is_ascii_lowercase()));
    let text = if is_word { capitalise(&text) } else { text };
    if text.ends_with(['.', '?', '!']) { text } else { format!("{text}.") }
}

/// A run of exclamation marks becomes a full stop, or nothing at the end.
pub fn without_exclaiming(text: &str) -> String {
    let parts: Vec<&str> = text.split('!').filter(|part| !part.trim().is_empty()).collect();
    parts.join(".")
}

pub fn capitalise(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().map(|first| first.to_uppercase().chain(characters).collect()).unwrap_or_default()
}

/// Lower-case runs of letters and digits.
pub fn words(text: &str) -> Vec<String> {
    text.unicode_words().map(|word| word.to_lowercase().replace('’', "'")).collect()
}

/// `list` has a space between its words.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// `1 passage`, `2 passages`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `3.4 GB`, `91 MB`.
pub fn byte_size(bytes: u64) -> String {
    match bytes {
        1_000_000_000.. => format!("{:.1} GB", bytes as f64 / 1e9),
        1_000_000.. => format!("{:.0} MB", bytes as f64 / 1e6),
        _ => format!("{} kB", bytes.div_ceil(1000)),
    }
}

/// Whether `text` stops at the end of a sentence rather than at an initial or a short form.
pub fn ends_sentence(text: &str) -> bool {
    const SHORT_FORMS: &[&str] = &[
        "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Sen", "Rep", "Gov", "Gen", "Lt", "Col", "Rev", "Jr", "Sr", "Mt", "vs",
        "approx", "Jan", "Feb", "Aug", "Sept", "Oct", "Nov", "Dec",
    ];
    let text = text.trim_end().trim_end_matches(['"', '”', '’', '\'', ')', '」', '』']);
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
    let (mut open, last_end) = (None, text.trim_end().len());
    for (at, piece) in text.split_sentence_bound_indices() {
        if piece.trim().is_empty() {
            continue;
        }
        let start = *open.get_or_insert(at + piece.len() - piece.trim_start().len());
        let end = at + piece.trim_end().len();
        if ends_sentence(piece) || piece.ends_with('\n') || end == last_end {
            found.push(start..end);
            open = None;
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
    fn escapes_and_direction_overrides_are_dropped() {
        assert_eq!(harmless("a\x1b[2J\u{202E}b\r\n\tc\u{9b}"), "a[2Jb\n c");
        assert_eq!(one_line(" a\r\nb\u{a0}\x07 c "), "a b c");
    }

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

    #[test]
    fn shortening_prefers_a_word_boundary_and_keeps_graphemes_whole() {
        assert_eq!(shorten("one two three", 13), "one two three");
        assert_eq!(shorten("one two three", 12), "one two…");
        assert_eq!(shorten("👩‍👩‍👧👩‍👩‍👧👩‍👩‍👧", 2), "👩‍👩‍👧…");
    }
}
