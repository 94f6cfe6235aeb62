//! Plain text: making it harmless to draw, shortening it, and wording numbers and errors.

mod decode;
mod sentences;
mod vouched;

use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

pub use self::decode::decode;
pub use self::sentences::{ends_sentence, sentences, whole_sentences};
pub use self::vouched::vouched;

pub const QUOTATION_MARKS: [char; 3] = ['"', '“', '”'];

const BYTE_ORDER_MARK: char = '\u{FEFF}';
/// With RUST_BACKTRACE set, candle puts a backtrace into its messages. It starts like this.
const FIRST_FRAME: &str = "\n   0: ";

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("patterns are written in the source, and tested")
}

/// Whether it could move the cursor or reorder the line.
pub fn is_harmful(character: char) -> bool {
    let breaks_line = matches!(character, '\u{2028}' | '\u{2029}');
    let marks_direction = matches!(character, '\u{200E}' | '\u{200F}' | '\u{061C}');
    let overrides_direction = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    character.is_control() || breaks_line || marks_direction || overrides_direction || character == BYTE_ORDER_MARK
}

/// Drops what is harmful, except that line breaks become newlines and tabs become spaces.
pub fn harmless(text: &str) -> String {
    text.chars().filter_map(tamed).collect()
}

fn tamed(character: char) -> Option<char> {
    match character {
        '\n' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\t' => Some(' '),
        _ if is_harmful(character) => None,
        _ => Some(character),
    }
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
    let late_space = kept.rfind(' ').filter(|&space| space > kept.len() / 2);
    let end = late_space.unwrap_or(kept.len());
    format!("{}…", kept[..end].trim_end())
}

/// An error with its causes, as a sentence.
pub fn explain(error: &anyhow::Error) -> String {
    let message = format!("{error:#}");
    let mut text = one_line(message.split(FIRST_FRAME).next().unwrap_or_default());
    let first_word = text.split(' ').next().unwrap_or_default();
    // A host, a path or a flag keeps its case.
    if first_word.chars().all(|character| character.is_ascii_lowercase()) {
        text = capitalise(&text);
    }
    if text.ends_with(['.', '?', '!']) { text } else { format!("{text}.") }
}

/// A claim as the models read it: no less true for being shouted, and in the small letters that they know best.
/// A run of exclamation marks becomes a full stop, or nothing at the end.
pub fn calm(text: &str) -> String {
    let parts: Vec<&str> = text.split('!').filter(|part| !part.trim().is_empty()).collect();
    let text = parts.join(".");
    let capitals = text.matches(char::is_uppercase).count();
    let small_letters = text.matches(char::is_lowercase).count();
    if capitals > 2 * small_letters { capitalise(&text.to_lowercase()) } else { text }
}

pub fn capitalise(text: &str) -> String {
    let mut characters = text.chars();
    let Some(first) = characters.next() else { return String::new() };
    first.to_uppercase().chain(characters).collect()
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
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// `3.4 GB`, `91 MB`.
pub fn byte_size(bytes: u64) -> String {
    match bytes {
        1_000_000_000.. => format!("{:.1} GB", bytes as f64 / 1e9),
        1_000_000.. => format!("{:.0} MB", bytes as f64 / 1e6),
        _ => format!("{} kB", bytes.div_ceil(1000)),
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
    fn shortening_prefers_a_word_boundary_and_keeps_graphemes_whole() {
        assert_eq!(shorten("one two three", 13), "one two three");
        assert_eq!(shorten("one two three", 12), "one two…");
        assert_eq!(shorten("👩‍👩‍👧👩‍👩‍👧👩‍👩‍👧", 2), "👩‍👩‍👧…");
    }
}
