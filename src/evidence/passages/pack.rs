//! Cuts one long paragraph into pieces of whole sentences.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::base::text::sentences;
use crate::evidence::speech::{belongs_with, is_in_quotation};

/// Short enough for one stance and one glance.
pub const MAX_BYTES: usize = 480;
/// A text this short was probably chosen as a quotation, and stays whole. So do sentences that need each other.
pub const WHOLE_BYTES: usize = 640;

/// Runs of sentences that must not be parted, each with the space before it.
fn runs(paragraph: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut last = 0..0;
    for sentence in sentences(paragraph) {
        let needs = |run: &Range<usize>| {
            is_in_quotation(&paragraph[run.clone()])
                || belongs_with(&paragraph[last.clone()], &paragraph[sentence.clone()])
        };
        match runs.last_mut() {
            Some(run) if sentence.end - run.start <= WHOLE_BYTES && needs(run) => run.end = sentence.end,
            _ => runs.push(last.end..sentence.end),
        }
        last = sentence;
    }
    runs
}

/// A sentence that is too long comes as words, and such a word as letters.
fn pieces(paragraph: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for run in runs(paragraph).into_iter().map(|run| &paragraph[run]) {
        if run.len() <= WHOLE_BYTES {
            pieces.push(run);
            continue;
        }
        for word in run.split_word_bounds() {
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
pub fn pack(paragraph: &str) -> Vec<String> {
    let mut packed: Vec<String> = Vec::new();
    for piece in pieces(paragraph) {
        match packed.last_mut() {
            Some(last) if last.len() + piece.len() <= MAX_BYTES => last.push_str(piece),
            _ => packed.push(piece.to_owned()),
        }
    }
    packed.iter().map(|text| text.trim().to_owned()).collect()
}
