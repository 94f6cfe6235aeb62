//! The passages and speeches that the Analysis Agent reads, before any model has turned them into features.

use std::ops::Range;

use crate::base::text::{one_line, sentences};
use crate::session::citations::{cited, without_footnotes};
use crate::session::{Check, Document, Entry, Ledger, Node, Passage, PassageId, Sentence, Speech, Step, Support};

const MAX_SENTENCES: usize = 8;
/// A quotation takes in the sentence before its own only if it stays within this.
const QUOTATION_BYTES: usize = 320;

/// What a node other than the claim says.
#[derive(Clone, Debug)]
pub enum Text {
    /// The whole entry, so that its source and date can count as well as its words.
    Passage(Box<Entry>),
    /// A turn, or the report.
    Speech(Node, String),
}

/// The sentences that passages which count bear out. Line breaks stand for the rest, so that highlights keep their
/// places. A speech from before sentences were checked is kept whole.
fn borne_out(speech: &Speech, ledger: &Ledger) -> String {
    if speech.sentences.is_empty() {
        return speech.text.clone();
    }
    let counts = |id: &PassageId| ledger.counting().any(|entry| entry.id == *id);
    let mut words = "\n".repeat(speech.text.len());
    for (place, sentence) in Sentence::places(&speech.sentences, &speech.text) {
        if sentence.check == Support::BorneOut && sentence.against.iter().all(counts) {
            words.replace_range(place, &sentence.text);
        }
    }
    words
}

impl Text {
    /// A passage that no check has gathered.
    pub fn of_document(id: PassageId, source: Document) -> Self {
        let passage = Passage { source, ..Passage::default() };
        Self::Passage(Box::new(Entry::new(id, passage, Step::Evidence)))
    }

    /// Every node of a check but its claim, passages that do not count, and speeches of which nothing is borne out.
    pub fn all_of(check: &Check) -> Vec<Self> {
        let mut texts = Vec::new();
        for entry in check.ledger.counting() {
            texts.push(Self::Passage(Box::new(entry.clone())));
        }
        let turns = check.turns().map(|(stage, side, speech)| (Node::Turn(stage, side), speech));
        for (node, speech) in turns.chain(check.speech(Step::Synthesis).map(|report| (Node::Report, report))) {
            let words = borne_out(speech, &check.ledger);
            if !words.trim().is_empty() {
                texts.push(Self::Speech(node, words));
            }
        }
        texts
    }

    pub fn node(&self) -> Node {
        match self {
            Self::Passage(entry) => Node::Passage(entry.id),
            Self::Speech(node, _) => *node,
        }
    }

    pub fn is_passage(&self) -> bool {
        matches!(self, Self::Passage(_))
    }

    pub(super) fn passage(&self) -> Option<&Passage> {
        match self {
            Self::Passage(entry) => Some(&entry.passage),
            Self::Speech(..) => None,
        }
    }

    /// What highlights are placed in.
    pub fn words(&self) -> &str {
        match self {
            Self::Passage(entry) => &entry.passage.source.text,
            Self::Speech(_, words) => words,
        }
    }

    pub fn without(&self, range: Range<usize>) -> Self {
        let mut rest = self.clone();
        let words = match &mut rest {
            Self::Passage(entry) => &mut entry.passage.source.text,
            Self::Speech(_, words) => words,
        };
        words.replace_range(range, "");
        rest
    }

    /// A passage's `sentence` with its neighbours, if it has any. The next is always among them, since a page that
    /// quotes a rumour rejects it straight after.
    pub(super) fn around(&self, sentence: &Range<usize>) -> Option<String> {
        let ranges = self.sentence_ranges();
        let place = ranges.iter().position(|range| range == sentence).filter(|_| self.is_passage())?;
        let end = ranges.get(place + 1).unwrap_or(sentence).end;
        let earlier_start = ranges[place.saturating_sub(1)].start;
        let is_last = end == sentence.end;
        let start = if is_last || end - earlier_start <= QUOTATION_BYTES { earlier_start } else { sentence.start };
        ((start..end) != *sentence).then(|| self.words()[start..end].to_owned())
    }

    /// What the models are given.
    pub fn as_read(&self) -> String {
        match self {
            Self::Passage(entry) => entry.passage.as_read(),
            Self::Speech(_, words) => one_line(&without_footnotes(words)),
        }
    }

    /// What the entailment model is given.
    pub(super) fn as_judged(&self) -> String {
        self.passage().map_or_else(|| self.as_read(), Passage::as_judged)
    }

    pub(super) fn cites(&self) -> Vec<PassageId> {
        match self {
            Self::Passage(_) => Vec::new(),
            Self::Speech(_, words) => cited(words),
        }
    }

    /// At least one range, and at most `MAX_SENTENCES`: the last takes in the rest.
    pub(super) fn sentence_ranges(&self) -> Vec<Range<usize>> {
        let words = self.words();
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for range in sentences(words) {
            match ranges.last_mut() {
                // In evidence, a question shows nothing without its answer.
                Some(question) if self.is_passage() && words[question.clone()].ends_with('?') => {
                    question.end = range.end;
                }
                _ => ranges.push(range),
            }
        }
        let end = ranges.last().map_or(0, |last| last.end);
        ranges.truncate(MAX_SENTENCES);
        let start = ranges.pop().map_or(0, |last| last.start);
        ranges.push(start..end);
        ranges
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quotations(passage: &str) -> Vec<Option<String>> {
        let text = Text::of_document(1, Document::new(passage));
        text.sentence_ranges().iter().map(|sentence| text.around(sentence)).collect()
    }

    #[test]
    fn a_sentence_is_quoted_with_the_one_that_takes_it_back() {
        let speech = "Some people tell me that parks are a waste of money. I think they are completely wrong.";
        assert_eq!(quotations(speech), [Some(speech.into()), Some(speech.into())]);
        assert_eq!(quotations("Fares stay as they are."), [None]);

        let long = format!("It was {}late.", "very ".repeat(70));
        let page = format!("{long} Posts say the dam burst. It did not. Tours go on.");
        assert_eq!(quotations(&page)[1].as_deref(), Some("Posts say the dam burst. It did not."));
    }
}
