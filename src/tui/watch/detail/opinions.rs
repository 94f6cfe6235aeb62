//! The steps of the two second opinions in full, each with a note on what it is for.

use super::evidence::cited_in;
use super::unfinished;
use crate::report::wording;
use crate::session::{Rating, Step};
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, bold};

pub fn tool(painter: Painter<'_>, step: Step) -> Vec<Lines> {
    let Painter { check, width, .. } = painter;
    let Some(observation) = check.observation(step) else { return unfinished(painter, step) };

    let mark = painter.signal(observation.signal);
    let signal = bold(format!(" {} · ", wording::signal(observation.signal)));
    let text = painter.checked(&observation.text, None, &observation.sentences);
    let mut paragraphs = vec![mark.join(signal).join(text).wrap(width)];

    if check.tools().any(|(own, tool)| own == step && tool.cue) {
        let note = "This is a cue: it comes from the claim's wording or the model's memory, and not from evidence.";
        paragraphs.push(painter.muted(note));
    }
    paragraphs.extend(cited_in(painter, &observation.text));
    paragraphs
}

/// A step's opinion, `note`, and the passages that the opinion cites.
fn explained(painter: Painter<'_>, step: Step, note: &str) -> Vec<Lines> {
    let mut paragraphs = vec![painter.opinion(step).wrap(painter.width), painter.muted(note)];
    if let Some(opinion) = painter.check.opinion(step) {
        paragraphs.extend(cited_in(painter, &opinion.text));
    }
    paragraphs
}

pub fn checklist(painter: Painter<'_>) -> Vec<Lines> {
    let note = "FactAgent weighs its tools' observations against a checklist. \
        This is a second opinion; it plays no part in the verdict.";
    explained(painter, Step::Checklist, note)
}

pub fn intuitive(painter: Painter<'_>) -> Vec<Lines> {
    let analyses = Step::INTUITIVE.map(|step| painter.opinion(step).wrap(painter.width));
    let mut paragraphs = Vec::from(analyses);
    paragraphs.push(painter.muted("RoE analyses the claim three times, and goes by the majority."));
    paragraphs
}

pub fn informed(painter: Painter<'_>) -> Vec<Lines> {
    let note = "This analyst was assigned the label that the first thought did not choose, and made its best case.";
    explained(painter, Step::Informed, note)
}

pub fn advisor(painter: Painter<'_>) -> Vec<Lines> {
    let Painter { check, width, .. } = painter;
    let Some(retrieval) = check.retrieval() else { return unfinished(painter, Step::Advisor) };

    let mut paragraphs = Vec::new();
    for (name, query) in ["Query ", "Asked again "].into_iter().zip(&retrieval.queries) {
        paragraphs.push(bold(name).plain(query).wrap(width));
    }
    for experience in &retrieval.experiences {
        let name = bold(format!("{}. ", experience.keyword));
        let likeness = format!(" Similarity to the query: {:.2}.", experience.similarity);
        paragraphs.push(name.plain(&experience.explanation).and(likeness, painter.theme.muted).wrap(width));
    }

    let note = if retrieval.close {
        "These are the experiences in the bank most like the query."
    } else {
        "No experience in the bank is close to the query; these are the nearest."
    };
    paragraphs.push(painter.muted(note));
    paragraphs
}

pub fn experience(painter: Painter<'_>, index: usize) -> Vec<Lines> {
    let Painter { check, width, .. } = painter;
    let Some(experience) = check.retrieval().and_then(|retrieval| retrieval.experiences.get(index)) else {
        return Vec::new();
    };

    let text = bold(&experience.keyword).plain("\n").plain(&experience.explanation);
    let mut paragraphs = vec![text.wrap(width)];
    if let Some(judgement) = check.judgement() {
        paragraphs.push(score(painter, "first thought", &judgement.intuitive, index));
        paragraphs.push(score(painter, "opposite case", &judgement.informed, index));
    }

    let similarity = format!("Similarity to the Advisor's query: {:.2}.", experience.similarity);
    paragraphs.push(painter.muted(&format!("{similarity} Origin: {}.", experience.origin)));
    paragraphs
}

/// What one analysis scored against the experience at `index`, and why.
fn score(painter: Painter<'_>, analysis: &str, rating: &Rating, index: usize) -> Lines {
    let score = rating.scores.get(index).copied().unwrap_or_default();
    let reason = rating.reasons.get(index).map_or("", String::as_str);
    bold(format!("{score} of 10"))
        .plain(format!(" for the {analysis} ("))
        .join(painter.label(rating.label))
        .plain(format!("). {reason}"))
        .wrap(painter.width)
}

pub fn judger(painter: Painter<'_>) -> Vec<Lines> {
    let Painter { check, width, .. } = painter;
    let Some(judgement) = check.judgement() else { return unfinished(painter, Step::Judger) };

    let mut scores = Vec::new();
    for (name, rating) in [("First thought ", &judgement.intuitive), ("Opposite case ", &judgement.informed)] {
        let analysis = bold(name).join(painter.label(rating.label));
        scores.extend(analysis.plain(format!(": {}", wording::scorecard(rating))).wrap(width));
    }

    let rule = "Each analysis is scored against each experience. \
        One whose reasoning contradicts its own label loses; \
        otherwise the first thought stands unless the opposite case leads by more than one point an experience. \
        This is a second opinion; it plays no part in the verdict.";
    vec![painter.opinion(Step::Judger).wrap(width), scores, painter.muted(rule)]
}
