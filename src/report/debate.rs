//! Words for what the teams searched for, and for how their sentences stood up.

use super::wording;
use crate::base::text::shorten;
use crate::session::{Check, Entry, PassageId, Research, Sentence, Side, Stage, Status, Step, Support};

const QUOTED_CHARACTERS: usize = 80;

/// A passage's source, and the team that found it.
pub fn found_where(entry: &Entry) -> String {
    let source = wording::source(&entry.passage.source);
    match entry.found_by() {
        Some(side) => format!("found by the {side} · {source}"),
        None => source,
    }
}

/// The same, and what a person set on it.
pub fn source(entry: &Entry) -> String {
    match wording::corrected(entry) {
        Some(corrected) => format!("{} · {corrected}", found_where(entry)),
        None => found_where(entry),
    }
}

pub fn finds(check: &Check, stage: Stage, side: Side) -> Vec<PassageId> {
    let found = check.ledger.entries().iter().filter(|entry| entry.found_in == Step::Search(stage, side));
    found.map(|entry| entry.id).collect()
}

/// `found [5]`, or why nothing was.
pub fn result(research: &Research, finds: &[PassageId]) -> String {
    let searches = &research.gathering.searches;
    if !finds.is_empty() {
        format!("found {finds:?}")
    } else if !searches.is_empty() && searches.iter().all(|search| search.failure.is_some()) {
        "the search failed".into()
    } else {
        "nothing new".into()
    }
}

/// Which words of a query went to whom.
pub fn sent(research: &Research) -> Option<String> {
    let asked = research.gathering.searches.iter().map(|search| search.provider);
    let providers: Vec<String> = asked.filter(|id| id.is_remote()).map(|id| id.to_string()).collect();
    Some(format!("Sent to {}: {}.", providers.join(", "), research.sent.as_ref()?))
}

/// A team's search, if it made one before that turn.
pub fn search(check: &Check, stage: Stage, side: Side) -> Option<String> {
    if let Some(Status::Failed(reason)) = check.status(Step::Search(stage, side)) {
        return Some(format!("The {side}'s search failed. {reason}"));
    }
    let research = check.research(stage, side)?;
    let result = result(research, &finds(check, stage, side));
    let told = format!("The {side} searched for “{}”: {result}.", research.query);
    Some([Some(told), sent(research)].into_iter().flatten().collect::<Vec<_>>().join(" "))
}

/// What follows a sentence where it is shown. One that states nothing has none.
pub fn mark(sentence: &Sentence) -> Option<String> {
    match sentence.check {
        Support::NoClaim => None,
        Support::BorneOut if sentence.cites.is_empty() => Some(format!("✓ {:?}", sentence.against)),
        Support::BorneOut => Some("✓".into()),
        Support::NotInPassage if sentence.cites.is_empty() => Some("⚑ in no passage".into()),
        Support::NotInPassage => Some("⚑ not in the passage".into()),
        Support::Contradicted => Some(format!("✗ contradicted by {:?}", sentence.against)),
    }
}

/// `text` with each sentence's mark after it.
pub fn marked(text: &str, sentences: &[Sentence]) -> String {
    let mut marked = text.to_owned();
    for (place, sentence) in Sentence::places(sentences, text).into_iter().rev() {
        if let Some(mark) = mark(sentence) {
            marked.insert_str(place.end, &format!(" ({mark})"));
        }
    }
    marked
}

/// What a sentence that failed does wrong, to follow "it".
pub fn fault(sentence: &Sentence) -> Option<String> {
    let why = match sentence.check {
        Support::NoClaim | Support::BorneOut => return None,
        Support::NotInPassage if sentence.cites.is_empty() || sentence.against.is_empty() => {
            "no passage bears out".into()
        }
        Support::NotInPassage => format!("{:?} does not bear out", sentence.against),
        Support::Contradicted => format!("{:?} contradicts", sentence.against),
    };
    Some(format!("says “{}”, which {why}", shorten(&sentence.text, QUOTED_CHARACTERS)))
}

/// Until there is a verdict.
pub fn first_reading(check: &Check) -> Option<String> {
    let (label, p_true) = check.first_reading.filter(|_| check.verdict().is_none() && check.ending.is_none())?;
    let odds = label.truth().map(|_| format!(" ({:.0}% true)", (p_true * 100.0).clamp(1.0, 99.0)));
    Some(format!("First reading, provisional: {}{}.", label.name(), odds.unwrap_or_default()))
}
