//! Phrases for what a person did to a check.

use std::collections::BTreeSet;

use super::{after, series, standing, team};
use crate::base::day::Day;
use crate::session::{
    Check, Corrected, Correction, Credit, Doubt, Entry, Exchange, Note, PassageId, Quotation, Revision, Signature,
    Standing, Verdict,
};

/// Whose verdict it is. The samples' answers were written by a model, and signed as that.
pub fn whose_verdict(signature: &Signature) -> &'static str {
    if signature.is_by_a_model() { "A language model's verdict" } else { "A person's verdict" }
}

fn signing(Signature { rating, by, at, .. }: &Signature) -> String {
    format!("Signed “{rating}”{} on {}.", after(" by ", by.as_ref()), Day::of(*at))
}

/// With its reason. A blank line parts the paragraphs.
pub fn signature(signature: &Signature) -> String {
    format!("{}{}", signing(signature), after(" ", signature.note.as_ref()))
}

pub fn note(note: &Note) -> String {
    titled_note("Note", note)
}

pub fn private_note(note: &Note) -> String {
    titled_note("Private note", note)
}

fn titled_note(title: &str, Note { text, by, at }: &Note) -> String {
    format!("{title}{} on {}: {text}", after(" by ", by.as_ref()), Day::of(*at))
}

pub fn question(exchange: &Exchange) -> String {
    format!("Asked of the {}: {}", team(exchange.side), exchange.question)
}

/// `not counted: satire`, which goes beside any quotation from such a passage.
pub fn discounted(entry: &Entry) -> Option<String> {
    standing(entry).map(|why| format!("not counted: {why}"))
}

/// `[2]`, or `[2] (not counted: satire)`.
pub fn quoted_from(check: &Check, passage: PassageId) -> String {
    let mark = check.ledger.get(passage).and_then(discounted);
    format!("[{passage}]{}", mark.map(|mark| format!(" ({mark})")).unwrap_or_default())
}

pub fn quotations(check: &Check) -> Vec<String> {
    let line = |Quotation { passage, text }: &Quotation| {
        format!("Key quotation from {}: “{text}”", quoted_from(check, *passage))
    };
    check.quotations().map(line).collect()
}

/// It goes wherever the machine's verdict does.
pub fn changed(check: &Check) -> Option<&'static str> {
    (!check.revisions.is_empty()).then_some("A person changed the evidence, and it was scored again.")
}

/// `A person set its stance and date.`
pub fn corrected(entry: &Entry) -> Option<String> {
    let Correction { stance, publisher, url, date, trust } = &entry.correction;
    let fields = [
        ("stance", stance.is_some()),
        ("source", publisher.is_some() || url.is_some()),
        ("date", date.is_some()),
        ("trust", trust.is_some()),
    ];
    let set: Vec<&str> = fields.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name).collect();
    (!set.is_empty()).then(|| format!("A person set its {}.", series(&set, "and")))
}

/// What would make a corrected passage count, as a sentence or nothing. `None` if it counts, or if the person asked
/// that it should not.
pub fn remedy(entry: &Entry) -> Option<&'static str> {
    match entry.standing {
        Standing::Counts | Standing::SetAside(Doubt::Distrusted) => None,
        Standing::Struck => Some("Restore it to have it count."),
        Standing::SetAside(
            Doubt::Satire | Doubt::UnreliableSite | Doubt::Anonymous | Doubt::Retracted | Doubt::Uncorroborated,
        ) => Some("Trust it to have it count."),
        Standing::TooEarly | Standing::SetAside(_) => Some(""),
    }
}

/// Why a corrected passage plays no part, unless that is what the person asked for.
pub fn not_counted(entry: &Entry) -> Option<String> {
    Some(format!("[{}] does not count: {}. {}", entry.id, standing(entry)?, remedy(entry)?).trim_end().into())
}

/// `false, 91% sure`, or `unproven, leaning true`.
pub fn sureness(verdict: &Verdict) -> String {
    match verdict.label.truth() {
        Some(true) => format!("true, {}% sure", verdict.percent_true()),
        Some(false) => format!("false, {}% sure", 100 - verdict.percent_true()),
        None => verdict.wording(),
    }
}

/// What each change to the evidence was, and what it did to the score.
pub fn revisions(check: &Check) -> Vec<String> {
    let mut score_before = check.first_verdict().map(sureness).unwrap_or_default();
    let mut struck_before = &BTreeSet::new();
    let mut lines = Vec::new();
    for revision in &check.revisions {
        let day = Day::of(revision.at);
        let changes = changes(revision, struck_before);
        let by = after(" by ", revision.by.as_ref());
        let score_after = sureness(&revision.verdict);
        let outcome = if score_after == score_before {
            format!("still {score_after}")
        } else {
            format!("now {score_after} (it was {score_before})")
        };
        lines.push(format!("Scored again on {day}{changes}{by}: {outcome}."));
        score_before = score_after;
        struck_before = &revision.struck;
    }
    if !lines.is_empty() && !check.setup.quick {
        lines.push("The debate and the second opinions are from before that.".into());
    }
    lines
}

/// `, [1, 2] struck, [5] added, [3] corrected (refutes, dated 2019)`
fn changes(revision: &Revision, struck_before: &BTreeSet<PassageId>) -> String {
    let kinds: [(&str, Vec<PassageId>); 3] = [
        ("struck", revision.struck.difference(struck_before).copied().collect()),
        ("restored", struck_before.difference(&revision.struck).copied().collect()),
        ("added", revision.added.iter().map(|passage| passage.id).collect()),
    ];
    let listed = kinds.iter().filter(|(_, ids)| !ids.is_empty()).map(|(verb, ids)| format!(", {ids:?} {verb}"));
    listed.chain(revision.corrected.iter().map(correction)).collect()
}

fn correction(Corrected { id, correction, .. }: &Corrected) -> String {
    if correction.is_empty() {
        return format!(", [{id}] reset");
    }
    let values = [
        correction.stance.map(|stance| stance.name().to_owned()),
        correction.publisher.as_ref().map(|name| format!("from {name}")),
        correction.url.as_ref().map(|url| format!("at {url}")),
        correction.date.map(|day| format!("dated {day}")),
        correction.trust.map(|trust| if trust == Credit::Trusted { "trusted" } else { "distrusted" }.to_owned()),
    ];
    format!(", [{id}] corrected ({})", values.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
