//! The quotations that stand in when no person chose any: those that the machine's verdict rests on.

use crate::session::{Bearing, Check, Entry, Label, Node, PassageId, Quotation, Stance, Verdict};

/// A sum keeps all of its passages even so.
const MOST: usize = 3;

/// None if a person has overruled the verdict, since they are no support for theirs.
pub fn quotations(check: &Check) -> Vec<Quotation> {
    let is_upheld = |verdict: &&Verdict| check.signatures.last().is_none_or(|signed| signed.label == verdict.label);
    let Some(verdict) = check.verdict().filter(is_upheld).filter(|_| check.choice.is_none()) else { return Vec::new() };

    // A figure needs the words around it, so its passage is quoted whole.
    let gave_a_figure = |id: PassageId| verdict.grounds.workings.iter().any(|working| working.passages.contains(&id));
    let mut picked: Vec<Quotation> =
        check.ledger.counting().filter(|entry| gave_a_figure(entry.id)).map(whole).collect();

    let mut apt = on_the_verdicts_side(check, verdict.label, Bearing::side);
    if apt.is_empty() && picked.is_empty() {
        let guessed = |bearing| if let Bearing::Guessed(side) = bearing { Some(side) } else { None };
        apt = on_the_verdicts_side(check, verdict.label, guessed);
    }
    let sentences = verdict.highlights.iter().filter_map(|highlight| {
        let entry = apt.iter().find(|entry| highlight.node == Node::Passage(entry.id))?;
        (!entry.belies(highlight.effect)).then(|| Quotation { passage: entry.id, text: highlight.quotation().into() })
    });
    for quotation in sentences.chain(apt.iter().copied().map(whole)) {
        if picked.len() < MOST && picked.iter().all(|earlier| earlier.passage != quotation.passage) {
            picked.push(quotation);
        }
    }
    picked
}

fn whole(entry: &Entry) -> Quotation {
    Quotation { passage: entry.id, text: entry.passage.source.text.clone() }
}

/// Attention also falls on passages that are beside the point, so a passage must take a side, and a ruling's own.
fn on_the_verdicts_side(check: &Check, label: Label, side_of: fn(Bearing) -> Option<Stance>) -> Vec<&Entry> {
    let agrees = |side: Stance| label.truth().is_none_or(|is_true| is_true == (side == Stance::Supports));
    check.ledger.counting().filter(|entry| side_of(check.bearing(entry)).is_some_and(agrees)).collect()
}
