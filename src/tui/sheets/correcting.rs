//! The dialogs in which a person corrects the record: what a passage is, and which of its words are worth quoting.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::dialog::{Dialog, Marks};
use super::intent::Intent;
use crate::base::address::is_link;
use crate::base::text::{one_line, sentences};
use crate::report::wording;
use crate::session::{Check, Correction, Credit, Entry, PassageId, Quotation, Stance};
use crate::tui::field::Field;

const STANCES: [(Option<Stance>, &str); 4] = [
    (None, "as it was read"),
    (Some(Stance::Supports), "supports"),
    (Some(Stance::Refutes), "refutes"),
    (Some(Stance::Neutral), "neutral"),
];
const CREDITS: [(Option<Credit>, &str); 3] =
    [(None, "as it was rated"), (Some(Credit::Trusted), "trusted"), (Some(Credit::Distrusted), "not trusted")];

// The places of the controls.
const STANCE: usize = 0;
const TRUST: usize = 1;
const PUBLISHER: usize = 2;
const ADDRESS: usize = 3;
const DATE: usize = 4;

const QUOTING: Marks = Marks { verb: "quote", ticked: "★ quoted", unticked: "·       " };

pub fn correct(session: PathBuf, check: &Check, entry: &Entry) -> Dialog {
    let advice = "The verdict is scored again, and says that a person changed it. What is left empty stays as it was \
        gathered.";
    let Correction { stance, publisher, url, date, trust } = entry.correction.clone();
    let source = &entry.passage.source;
    let stance = STANCES.iter().position(|(known, _)| *known == stance).unwrap_or(0);
    let trust = CREDITS.iter().position(|(known, _)| *known == trust).unwrap_or(0);

    let intent = Intent::Correct { session, passage: entry.id };
    Dialog::new(intent, format!("Correct passage {}", entry.id), "score again", advice)
        .about(format!("{} · {}\n{}", wording::stance(check, entry), wording::source(source), source.text))
        .with_switch("Stance", STANCES.map(|(_, word)| word), stance)
        .with_switch("Trust", CREDITS.map(|(_, word)| word), trust)
        .with_field("Source", 1, Field::new("who wrote or published it", false), &publisher.unwrap_or_default())
        .with_field("Address", 1, Field::new("https://", false), &url.unwrap_or_default())
        .with_field("Date", 1, Field::new("YYYY-MM-DD", false), &date.map(String::from).unwrap_or_default())
}

pub fn correction(dialog: &Dialog) -> Result<Correction> {
    let given = |place: usize| Some(one_line(&dialog.text(place))).filter(|text| !text.is_empty());
    let url = given(ADDRESS);
    ensure!(url.as_deref().is_none_or(is_link), "that is not a web address. Write it like https://example.com/story");
    Ok(Correction {
        stance: dialog.setting(STANCE).and_then(|place| STANCES[place].0),
        trust: dialog.setting(TRUST).and_then(|place| CREDITS[place].0),
        publisher: given(PUBLISHER),
        url,
        date: given(DATE).map(|date| date.parse()).transpose()?,
    })
}

/// Each sentence that may be quoted, and any other words that were chosen before.
fn candidates(check: &Check) -> Vec<Quotation> {
    let mut candidates = Vec::new();
    for entry in check.ledger.citable() {
        let text = &entry.passage.source.text;
        let chosen_before = check.quotations().filter(|quotation| quotation.passage == entry.id).cloned();
        let whole = sentences(text).into_iter().map(|range| Quotation { passage: entry.id, text: text[range].into() });
        for quotation in whole.chain(chosen_before) {
            if !candidates.contains(&quotation) {
                candidates.push(quotation);
            }
        }
    }
    candidates
}

/// The cursor starts in the passage `near`.
pub fn quote(session: PathBuf, check: &Check, near: Option<PassageId>) -> Result<Dialog> {
    let advice = "The editor's copy quotes these. Until you choose, it quotes what the machine leaned on.";
    let candidates = candidates(check);
    ensure!(!candidates.is_empty(), "this check has no passage to quote. x adds evidence");

    let options: Vec<String> = candidates.iter().map(|each| format!("[{}] {}", each.passage, each.text)).collect();
    let ticks = candidates.iter().map(|each| check.quotations().any(|chosen| chosen == each)).collect();
    let first = candidates.iter().position(|each| Some(each.passage) == near).unwrap_or(0);
    let dialog = Dialog::new(Intent::Quote { session, candidates }, "Key quotations", "save", advice);
    Ok(dialog.with_options(options, Some(first)).with_ticks(ticks, QUOTING))
}
