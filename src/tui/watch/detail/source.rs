//! A passage in its document: between its neighbours, or in as much of the document as the session holds.

use crate::base::text::{count, sentences};
use crate::session::{Document, Entry, Origin, PassageId};
use crate::tui::watch::around::Around;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, indented, rich, spaced};

/// The bar that sets the passage apart, and a space.
const MARGIN: usize = 2;
/// Of each neighbour.
const SENTENCES_SHOWN: usize = 2;

fn marked(painter: Painter<'_>, entry: &Entry) -> Lines {
    let mut lines = painter.passage(entry).wrap(painter.width.saturating_sub(MARGIN));
    for line in &mut lines {
        line.spans.splice(..0, rich("┃ ", painter.theme.accent).line(MARGIN).spans);
    }
    lines
}

fn beside(painter: Painter<'_>, text: &Rich) -> Lines {
    indented(text.wrap(painter.width.saturating_sub(MARGIN)), MARGIN)
}

fn last_sentences(text: &str) -> String {
    match sentences(text).iter().rev().nth(SENTENCES_SHOWN) {
        Some(left_out) => format!("…{}", &text[left_out.end..]),
        None => text.into(),
    }
}

fn first_sentences(text: &str) -> String {
    match sentences(text).get(SENTENCES_SHOWN) {
        Some(left_out) => format!("{}…", &text[..left_out.start]),
        None => text.into(),
    }
}

pub fn among_neighbours(painter: Painter<'_>, entry: &Entry, around: Option<&Around>) -> Lines {
    let muted = painter.theme.muted;
    let Some(around) = around else {
        let has_document = entry.passage.source.origin != Origin::FactCheck;
        let note = if has_document { "The session holds no more of its source than this." } else { "" };
        return [marked(painter, entry), beside(painter, &rich(note, muted.italic()))].concat();
    };

    let before = around.before.last().map(|passage| last_sentences(&passage.text)).unwrap_or_default();
    let after = around.after.first().map(|passage| first_sentences(&passage.text)).unwrap_or_default();
    [beside(painter, &rich(before, muted)), marked(painter, entry), beside(painter, &rich(after, muted))].concat()
}

fn paragraph(painter: Painter<'_>, passage: &Document) -> Lines {
    beside(painter, &Rich::default().plain(&passage.text))
}

fn left_out(painter: Painter<'_>, passages: usize, place: &str) -> Lines {
    if passages == 0 {
        return Vec::new();
    }
    painter.muted(&format!("The source has {} {place} this. o opens it.", count(passages, "more passage")))
}

fn opening(painter: Painter<'_>, around: &Around) -> Vec<Lines> {
    let mut paragraphs = vec![left_out(painter, around.beyond[0], "before")];
    paragraphs.extend(around.before.iter().map(|passage| paragraph(painter, passage)));
    paragraphs
}

/// How far down `whole` the passage itself begins.
pub fn lines_before(painter: Painter<'_>, around: &Around) -> usize {
    spaced(opening(painter, around)).len()
}

pub fn whole(painter: Painter<'_>, id: PassageId, around: Option<&Around>) -> Vec<Lines> {
    let (Some(entry), Some(around)) = (painter.check.ledger.get(id), around) else { return Vec::new() };
    let mut paragraphs = opening(painter, around);
    paragraphs.push(marked(painter, entry));
    paragraphs.extend(around.after.iter().map(|passage| paragraph(painter, passage)));
    paragraphs.push(left_out(painter, around.beyond[1], "after"));
    paragraphs
}
