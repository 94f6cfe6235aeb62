//! The sentences of a speech, each with its citations and the whole of its quotation.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::{self, QUOTATION_MARKS, pattern, words};
use crate::session::citations::marks;

/// A mark that is still being written is no longer than this.
const LONGEST_MARK: usize = 12;

fn has_open_quotation(text: &str) -> bool {
    text.matches('"').count() % 2 == 1 || text.matches('“').count() > text.matches('”').count()
}

/// The length of a mark at the start of `sentence` that belongs to the one before, as in "Fares stay. [2] They…".
fn stray_mark(sentence: &str) -> usize {
    let mut end = 0;
    for mark in marks(sentence) {
        if !sentence[end..mark.start].trim().is_empty() {
            break;
        }
        end = mark.end;
    }
    let is_subject =
        sentence[end..].trim_start().starts_with(|next: char| next.is_lowercase() || ",:'’".contains(next));
    if is_subject { 0 } else { end }
}

/// Unicode's rules see no new sentence in "Fares stay. [2] says so", since its first letter is a small one.
fn rough_sentences(speech: &str) -> Vec<Range<usize>> {
    let follows_sentence = |&start: &usize| speech[..start].ends_with(' ') && text::ends_sentence(&speech[..start]);
    let starts = marks(speech).map(|mark| mark.start).filter(follows_sentence);
    let mut found = Vec::new();
    let mut from = 0;
    for to in starts.chain([speech.len()]) {
        found.extend(text::sentences(&speech[from..to]).into_iter().map(|range| from + range.start..from + range.end));
        from = to;
    }
    found
}

pub fn sentences(speech: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for mut range in rough_sentences(speech) {
        if let Some(last) = found.last_mut() {
            let is_closed_later = speech[range.start..].contains(['"', '”']);
            let is_quoting = has_open_quotation(&speech[last.clone()]) && is_closed_later;
            let taken = if is_quoting { range.len() } else { stray_mark(&speech[range.clone()]) };
            if taken > 0 {
                last.end = range.start + taken;
                range.start = range.end - speech[last.end..range.end].trim_start().len();
            }
        }
        if speech[range.clone()].contains(char::is_alphanumeric) {
            found.push(range);
        }
    }
    found
}

/// The start of a speech that is still being written, as far as more text can change none of its sentences.
pub fn finished(draft: &str) -> &str {
    let mut ranges = sentences(draft);
    let last = ranges.pop().map_or("", |last| &draft[last]);
    if last.starts_with('[') && last.len() <= LONGEST_MARK {
        ranges.pop();
    }
    let whole = ranges.into_iter().take_while(|range| !has_open_quotation(&draft[range.clone()]));
    &draft[..whole.last().map_or(0, |last| last.end)]
}

/// Some models put their whole speech in quotation marks, which would be flagged as an invented quotation. Small ones
/// also head it as the turns in their prompt are, and often with the other side's name.
pub fn unwrapped(text: &str) -> &str {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:Proponent|Opponent)(?:, [\w-]+)?:\s+"));
    let text = HEADING.find(text).map_or(text, |heading| &text[heading.end()..]);
    let inside = text.strip_prefix(QUOTATION_MARKS).map(|rest| rest.strip_suffix(QUOTATION_MARKS).unwrap_or(rest));
    inside.filter(|inside| !inside.contains(QUOTATION_MARKS)).unwrap_or(text)
}

/// Whether `statement` is whole sentences of `passages`, word for word. A part of one may leave out what matters.
pub fn is_copied(statement: &str, passages: &str) -> bool {
    let wordings = |text: &str| text::sentences(text).into_iter().map(|range| words(&text[range])).collect::<Vec<_>>();
    let copy = wordings(statement);
    !copy.is_empty() && wordings(passages).windows(copy.len()).any(|run| run == copy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_keeps_its_late_citation_and_all_of_its_quotation() {
        let expected =
            ["Fares stay. [1]", "It says: \"No. Never.\"", "[2] adds more.", "A 12\" pipe.", "It leaks. [2][3]"];
        let speech = expected.join(" ");
        assert_eq!(sentences(&speech).into_iter().map(|range| &speech[range]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn only_marks_round_a_whole_speech_are_dropped() {
        let speeches = ["\"I concede.\"", "“I concede.", "\"Free\" is not \"cheap\""];
        assert_eq!(speeches.map(unwrapped), ["I concede.", "I concede.", speeches[2]]);
    }

    #[test]
    fn a_heading_copied_from_the_prompt_is_dropped() {
        let speeches = ["Opponent, Cross-examination: Why?", "Proponent: \"Why?\"", "Opponent, tell me: why?"];
        assert_eq!(speeches.map(unwrapped), ["Why?", "Why?", speeches[2]]);
    }

    #[test]
    fn a_sentence_is_finished_only_once_nothing_more_can_join_it() {
        let cases = [
            ("Fares are $2.", ""),
            ("Fares stay. They", "Fares stay."),
            ("Fares stay. [1", ""),
            ("Yes. It says \"No. Never", "Yes."),
        ];
        for (draft, expected) in cases {
            assert_eq!(finished(draft), expected);
        }
    }
}
