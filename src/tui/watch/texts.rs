//! A check's texts, to search and to copy.

use super::{Target, words};
use crate::base::text::one_line;
use crate::report::{plain, wording};
use crate::session::{Check, Step};

pub struct Text {
    pub target: Target,
    pub title: String,
    /// On one line.
    pub body: String,
}

impl Text {
    fn new(target: Target, title: impl Into<String>, body: &str) -> Self {
        Self { target, title: title.into(), body: one_line(body) }
    }
}

fn written_in(check: &Check, step: Step) -> Option<&str> {
    let spoken = check.speech(step).map(|speech| speech.text.as_str());
    let observed = check.observation(step).map(|observation| observation.text.as_str());
    let reasoned = check.opinion(step).map(|opinion| opinion.text.as_str());
    spoken.or(observed).or(reasoned)
}

pub fn all(check: &Check) -> Vec<Text> {
    let mut texts = vec![Text::new(Target::About, "The claim", &check.claim.text)];
    for (title, detail) in [("The speaker", &check.claim.speaker), ("The claim's address", &check.claim.url)] {
        texts.extend(detail.as_ref().map(|detail| Text::new(Target::About, title, detail)));
    }

    for (index, earlier) in check.earlier_checks().iter().enumerate() {
        texts.push(Text::new(Target::Earlier(index), "Earlier fact-check", &wording::earlier_check(earlier)));
    }
    for entry in check.ledger.entries() {
        let source = &entry.passage.source;
        let address = source.url.as_deref().unwrap_or_default();
        let body = format!("{} ({}) {address}", source.text, wording::source(source));
        texts.push(Text::new(Target::Passage(entry.id), format!("Passage {}", entry.id), &body));
    }

    for &step in check.steps.keys() {
        if let Some(body) = written_in(check, step) {
            texts.push(Text::new(Target::Step(step), words::step_title(check, step), body));
        }
    }
    if let Some(retrieval) = check.retrieval() {
        for (index, experience) in retrieval.experiences.iter().enumerate() {
            let body = format!("{}. {}", experience.keyword, experience.explanation);
            texts.push(Text::new(Target::Experience(index), "Experience", &body));
        }
    }

    for (index, exchange) in check.exchanges.iter().enumerate() {
        let body = format!("{} Answer: {}", wording::question(exchange), exchange.answer.text);
        texts.push(Text::new(Target::Exchange(index), "Your question", &body));
    }
    let signatures = check.signatures.iter().map(|signature| ("Signed verdict", wording::signature(signature)));
    let notes = check.notes.iter().map(|note| ("Note", wording::note(note)));
    let private_notes = check.private_notes.iter().map(|note| ("Private note", wording::private_note(note)));
    for (title, body) in signatures.chain(notes).chain(private_notes) {
        texts.push(Text::new(Target::Step(Step::Verdict), title, &body));
    }
    texts
}

/// What goes on the clipboard. Wherever it is pasted, it says whose words it holds.
pub fn copy(check: &Check, target: Target) -> Option<String> {
    match target {
        Target::Source(id) => copy(check, Target::Passage(id)),
        Target::Step(Step::Verdict) => plain::finding(check),
        Target::Step(step @ (Step::Turn(..) | Step::Synthesis)) => {
            let speech = plain::speech(check, step).join("\n");
            (!speech.is_empty()).then_some(speech)
        }
        _ => {
            let text = all(check).into_iter().find(|text| text.target == target)?;
            Some(format!("{}: {}", text.title, text.body))
        }
    }
}
