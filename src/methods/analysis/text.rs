//! The passages and speeches that the Analysis Agent reads, before any model has turned them into features.

use std::ops::Range;

use crate::base::text::sentences;
use crate::session::citations::{cited, without_footnotes};
use crate::session::{Check, Document, Entry, Node, Passage, PassageId, Standing, Step};

const MAX_SENTENCES: usize = 8;

/// What a node other than the claim says.
#[derive(Clone, Debug)]
pub enum Text {
    /// The whole entry, so that its source and date can count as well as its words.
    Passage(Box<Entry>),
    /// A turn, or the report.
    Speech(Node, String),
}

impl Text {
    /// A passage that no check has gathered.
    pub fn of_document(id: PassageId, source: Document) -> Self {
        let passage = Passage { source, ..Passage::default() };
        Self::Passage(Box::new(Entry { id, passage, found_in: Step::Evidence, standing: Standing::Counts }))
    }

    /// Every node of a check but its claim, and passages that do not count.
    pub fn all_of(check: &Check) -> Vec<Self> {
        let mut texts = Vec::new();
        for entry in check.ledger.counting() {
            texts.push(Self::Passage(Box::new(entry.clone())));
        }
        for (stage, side, speech) in check.turns() {
            texts.push(Self::Speech(Node::Turn(stage, side), speech.text.clone()));
        }
        if let Some(report) = check.speech(Step::Synthesis) {
            texts.push(Self::Speech(Node::Report, report.text.clone()));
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

    /// What the models are given.
    pub fn as_read(&self) -> String {
        match self {
            Self::Passage(entry) => entry.passage.source.titled(),
            Self::Speech(_, words) => without_footnotes(words),
        }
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
