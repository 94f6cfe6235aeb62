//! The evidence in full: a passage, an earlier fact-check, or all that a step found.

use super::{attention, source, unfinished};
use crate::base::text::count;
use crate::report::{debate, wording};
use crate::session::citations::cited;
use crate::session::{Bearing, Check, Doubt, Entry, Gathering, Node, PassageId, Side, Stage, Stance, Standing, Step};
use crate::tui::watch::around::Around;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, rich};

fn quoted(painter: Painter<'_>, entry: &Entry) -> Lines {
    let heading = painter.passage_heading(entry);
    heading.plain("\n").join(painter.passage(entry)).wrap(painter.width)
}

fn quoted_if(painter: Painter<'_>, is_wanted: impl Fn(&Entry) -> bool) -> Vec<Lines> {
    let wanted = painter.check.ledger.entries().iter().filter(|entry| is_wanted(entry));
    wanted.map(|entry| quoted(painter, entry)).collect()
}

fn address(painter: Painter<'_>, url: Option<&str>) -> Lines {
    rich(url.unwrap_or_default(), painter.theme.accent).wrap(painter.width)
}

/// The passages that `text` cites.
pub fn cited_in(painter: Painter<'_>, text: &str) -> Vec<Lines> {
    let ids = cited(text);
    quoted_if(painter, |entry| ids.contains(&entry.id))
}

/// The passages that a later step added, and how far it has got.
pub fn found_in(painter: Painter<'_>, step: Step) -> Vec<Lines> {
    let mut paragraphs = quoted_if(painter, |entry| entry.found_in == step);
    paragraphs.extend(unfinished(painter, step));
    paragraphs
}

/// What a team looked for and where, and what it found.
pub fn team_search(painter: Painter<'_>, stage: Stage, side: Side) -> Vec<Lines> {
    let step = Step::Search(stage, side);
    let Some(research) = painter.check.research(stage, side) else { return found_in(painter, step) };
    let told = debate::search(painter.check, stage, side).unwrap_or_default();
    let mut paragraphs = vec![painter.prose(&told, None).wrap(painter.width)];
    paragraphs.extend(quoted_if(painter, |entry| entry.found_in == step));
    paragraphs.push(painter.muted(&wording::search_notes(&research.gathering).join(" ")));
    paragraphs
}

/// All the evidence, and how the first search went.
pub fn gathering(painter: Painter<'_>) -> Vec<Lines> {
    let Painter { check, width, .. } = painter;
    let Some(gathering) = check.gathering() else { return found_in(painter, Step::Evidence) };

    let mut paragraphs = Vec::new();
    for earlier in &gathering.earlier {
        paragraphs.push(painter.earlier(earlier).wrap(width));
    }
    for entry in check.ledger.entries() {
        paragraphs.push(quoted(painter, entry));
    }

    let mut notes = vec![choice(check, gathering)];
    notes.extend(wording::search_notes(gathering));
    paragraphs.push(painter.muted(&notes.join(" ")));

    for search in &gathering.searches {
        if let Some(failure) = &search.failure {
            paragraphs.push(painter.muted(&format!("{}: {failure}", search.provider)));
        }
    }
    paragraphs
}

/// Passages that came later were not among those that the first search chose from.
fn choice(check: &Check, gathering: &Gathering) -> String {
    if check.ledger.is_empty() {
        return wording::no_evidence(gathering);
    }
    let chosen = check.ledger.entries().iter().filter(|entry| entry.found_in == Step::Evidence).count();
    format!("{} chosen from {}.", count(chosen, "passage"), gathering.considered)
}

pub fn earlier_check(painter: Painter<'_>, index: usize) -> Vec<Lines> {
    let Some(earlier) = painter.check.earlier_checks().get(index) else { return Vec::new() };
    let role = match earlier.passage {
        Some(id) => format!("It counts as evidence, as passage [{id}]."),
        None => "It plays no part in the verdict.".into(),
    };
    vec![
        painter.earlier(earlier).wrap(painter.width),
        address(painter, earlier.check.url.as_deref()),
        painter.muted(&format!("A model matched the two claims, so compare them yourself. {role}")),
    ]
}

pub fn passage(painter: Painter<'_>, id: PassageId, around: Option<&Around>) -> Vec<Lines> {
    let Some(entry) = painter.check.ledger.get(id) else { return Vec::new() };
    vec![
        painter.bare_heading(entry).wrap(painter.width),
        source::among_neighbours(painter, entry, around),
        address(painter, entry.passage.source.url.as_deref()),
        rich(wording::corrected(entry).unwrap_or_default(), painter.theme.accent).wrap(painter.width),
        painter.muted(&standing(painter, entry)),
        citations(painter, id),
        attention(painter, Node::Passage(id)),
    ]
}

/// The heading has named its standing, so this says what follows from it.
fn standing(painter: Painter<'_>, entry: &Entry) -> String {
    match entry.standing {
        Standing::Struck => "A person struck it, so it plays no part in the verdict.".into(),
        Standing::TooEarly => {
            "It is from well before the claimed event, so it cannot refute it, and plays no part in the verdict.".into()
        }
        Standing::SetAside(Doubt::Uncorroborated) => {
            "One unknown site can neither prove a grave claim nor outweigh a known site. It will count if you add \
            another source that agrees."
                .into()
        }
        Standing::SetAside(Doubt::Satire | Doubt::UnreliableSite) => "Its source is set aside, so it plays no part in \
            the verdict. m trusts this passage, and `crossexam library import` adds your own list of sites."
            .into(),
        Standing::SetAside(Doubt::Anonymous | Doubt::Retracted) => {
            "It is set aside, and plays no part in the verdict. m trusts this passage.".into()
        }
        Standing::SetAside(_) => "It is set aside, and plays no part in the verdict.".into(),
        Standing::Counts if entry.correction.stance.is_some() => String::new(),
        Standing::Counts => reading(painter, entry),
    }
}

fn reading(painter: Painter<'_>, entry: &Entry) -> String {
    let odds = [entry.passage.odds.supports, entry.passage.odds.refutes, entry.passage.odds.neutral];
    // A chat model names a stance and gives no odds, which is stored as certainty.
    if odds.contains(&1.0) {
        return "The chat model gave this stance, as the entailment model cannot read this language.".into();
    }
    let [supports, refutes, neutral] = odds.map(wording::percent);
    let reading = if painter.numbers {
        format!("The entailment model reads it as: supports {supports}, refutes {refutes}, neutral {neutral}")
    } else {
        format!("The machine {}", in_words(painter.check.bearing(entry)))
    };
    format!("{reading}. It can misread, and does not judge whether the source is honest.")
}

fn in_words(bearing: Bearing) -> &'static str {
    match bearing {
        Bearing::Plain(Stance::Supports) => "reads it as supporting the claim",
        Bearing::Plain(Stance::Refutes) => "reads it as refuting the claim",
        Bearing::Plain(Stance::Neutral) | Bearing::SetAside => "reads it as taking no side",
        Bearing::Guessed(Stance::Supports) => "guesses that it supports the claim, and is unsure",
        Bearing::Guessed(_) => "guesses that it refutes the claim, and is unsure",
        Bearing::OnAPart(Stance::Supports) => "reads it as supporting one part of the claim",
        Bearing::OnAPart(_) => "reads it as refuting one part of the claim",
        Bearing::Figure => "took a figure from it for a sum",
    }
}

fn citations(painter: Painter<'_>, id: PassageId) -> Lines {
    let by = |side: Side| {
        let citing =
            painter.check.turns().filter(|(_, speaker, speech)| *speaker == side && cited(&speech.text).contains(&id));
        let stages: Vec<String> = citing.map(|(stage, ..)| stage.title().to_lowercase()).collect();
        (!stages.is_empty()).then(|| format!("The {side} cites it in its {}.", stages.join(", ")))
    };
    let sentences: Vec<String> = Side::BOTH.into_iter().filter_map(by).collect();
    painter.muted(&sentences.join(" "))
}
