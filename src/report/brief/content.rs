//! What the editor's copy says.

use super::{Brief, Paragraph, Style, picked};
use crate::base::address::site;
use crate::base::day::{Dated, Day};
use crate::base::text::{capitalise, count, sentences};
use crate::report::{grounds, remarks, wording};
use crate::session::citations::cited;
use crate::session::{Check, Claim, Document, Entry, Origin, Quotation, Signature};

const UNSIGNED: &str = "No one has signed a verdict. This is only the machine's suggestion, and it can be wrong.";

impl Brief {
    pub fn of(check: &Check, organisation: Option<&str>) -> Self {
        let masthead = organisation.map_or("Fact check".into(), |name| format!("{name} · Fact check"));
        let mut paragraphs = vec![Paragraph::new(Style::Masthead, &masthead)];
        paragraphs.extend(claim(&check.claim));
        paragraphs.extend(match check.signatures.last() {
            Some(signature) => signed(check, signature),
            None => suggested(check),
        });
        paragraphs.extend(quotations(check));
        paragraphs.extend(sources(check));
        Self { title: Paragraph::new(Style::Title, &format!("Fact check: {}", check.claim.text)).text, paragraphs }
    }
}

fn claim(claim: &Claim) -> Vec<Paragraph> {
    let by = claim.speaker.as_ref().map(|speaker| format!(" by {speaker}")).unwrap_or_default();
    let preposition = |day: Day| if day.first() == day.last() { "on" } else { "in" };
    let when = claim.date.map(|day| format!(" {} {}", preposition(day), day.in_words())).unwrap_or_default();
    let mut paragraphs = vec![Paragraph::new(Style::Title, &claim.text)];
    if !(by.is_empty() && when.is_empty()) {
        paragraphs.push(Paragraph::new(Style::Detail, &format!("Claimed{by}{when}")));
    }
    paragraphs.extend(Paragraph::address(Style::Detail, claim.url.as_deref()));
    paragraphs
}

fn signed(check: &Check, signature: &Signature) -> Vec<Paragraph> {
    let heading = if signature.is_by_a_model() { wording::whose_verdict(signature) } else { "Verdict" };
    let mut paragraphs =
        vec![Paragraph::new(Style::Heading, heading), Paragraph::ruling(&signature.rating, signature.label)];
    paragraphs.extend(signature.paragraphs().map(|reason| Paragraph::new(Style::Body, reason)));

    let by = signature.by.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
    let mut signing = format!("Signed{by} on {}.", Day::of(signature.at).in_words());
    if let Some(earlier) = check.signatures.iter().rev().find(|earlier| earlier.rating != signature.rating) {
        signing += &format!(" It corrects “{}”, signed on {}.", earlier.rating, Day::of(earlier.at).in_words());
    }
    paragraphs.push(Paragraph::new(Style::Detail, &signing));
    if check.revisions.iter().any(|revision| revision.at > signature.at) {
        paragraphs.push(Paragraph::new(Style::Notice, "The evidence was changed after this verdict was signed."));
    }
    paragraphs
}

fn suggested(check: &Check) -> Vec<Paragraph> {
    let mut paragraphs = vec![Paragraph::new(Style::Heading, "The machine's suggestion")];
    let Some(verdict) = check.verdict() else {
        // Why a check failed is for the desk, and may name its servers.
        let why = check.uncheckable().map_or("The check was not finished.", wording::uncheckable);
        let notice = format!("No one has signed a verdict, and the machine has no suggestion. {why}");
        paragraphs.push(Paragraph::new(Style::Notice, &notice));
        return paragraphs;
    };
    paragraphs.push(Paragraph::new(Style::Notice, UNSIGNED));
    paragraphs.push(Paragraph::ruling(&capitalise(&verdict.wording()), verdict.label));
    let mut lines: Vec<String> = verdict.grounds.reason.iter().cloned().collect();
    let others = grounds::titled(&verdict.grounds).into_iter().skip(lines.len());
    lines.extend(others.map(|(title, text)| format!("{title}: {text}")));
    lines.extend(verdict.caveat.as_ref().map(remarks::caveat));
    paragraphs.extend(lines.iter().map(|line| Paragraph::new(Style::Body, line)));
    paragraphs.extend(wording::changed(check).map(|changed| Paragraph::new(Style::Detail, changed)));
    paragraphs
}

/// With an ellipsis wherever it cuts into a sentence.
fn in_quotation_marks(words: &str, passage: &str) -> String {
    let Some(start) = passage.find(words) else { return format!("“{words}”") };
    let cuts = |at: usize| {
        let has_words = |text: &str| text.contains(char::is_alphanumeric);
        let mut around = sentences(passage).into_iter().filter(|sentence| sentence.contains(&at));
        around.any(|sentence| has_words(&passage[sentence.start..at]) && has_words(&passage[at..sentence.end]))
    };
    let [before, after] = [start, start + words.len()].map(|at| if cuts(at) { "…" } else { "" });
    format!("“{before}{words}{after}”")
}

fn quotations(check: &Check) -> Vec<Paragraph> {
    let mut heading = "Key quotations";
    let mut chosen: Vec<Quotation> = check.quotations().cloned().collect();
    if chosen.is_empty() {
        heading = "Quotations that the machine picked";
        chosen = picked::quotations(check);
    }
    let mut paragraphs = Vec::new();
    for Quotation { passage, text } in chosen {
        let Some(entry) = check.ledger.get(passage) else { continue };
        let source = &entry.passage.source;
        paragraphs.push(Paragraph::new(Style::Quote, &in_quotation_marks(&text, &source.text)));
        let mut from = vec![format!("[{passage}] {}", name(source)), date_and_place(source)];
        from.extend(wording::discounted(entry));
        paragraphs.push(Paragraph::new(Style::SourceDetail, &from.join(" · ")));
    }
    if !paragraphs.is_empty() {
        paragraphs.insert(0, Paragraph::new(Style::Heading, heading));
    }
    paragraphs
}

/// A file is named without its folders, which are the desk's own affair.
fn file(source: &Document) -> Option<&str> {
    let Origin::File(path) = &source.origin else { return None };
    path.rsplit(['/', '\\']).next()
}

/// A page can call itself anything, so its site is named too.
fn publisher(source: &Document) -> Option<String> {
    match (source.publisher.clone(), source.url.as_deref().and_then(site)) {
        (Some(name), Some(site)) if !name.eq_ignore_ascii_case(&site) => Some(format!("{name} ({site})")),
        (name, site) => name.or(site),
    }
}

/// A file's name says least, so it is the last resort.
fn name(source: &Document) -> String {
    let title = source.title.as_ref().map(|title| format!("“{title}”"));
    match (publisher(source), title) {
        (Some(publisher), Some(title)) => format!("{publisher}, {title}"),
        (publisher, title) => publisher.or(title).unwrap_or_else(|| file(source).unwrap_or("An unnamed source").into()),
    }
}

fn date_and_place(source: &Document) -> String {
    let date = match &source.date {
        Some(Dated::On(day)) => day.in_words(),
        Some(Dated::Unclear(written)) => written.clone(),
        None => "undated".into(),
    };
    if source.locator.is_empty() { date } else { format!("{date} · {}", source.locator) }
}

fn source(entry: &Entry) -> Vec<Paragraph> {
    let source = &entry.passage.source;
    let name = name(source);
    let mut details = vec![date_and_place(source)];
    details.extend(file(source).filter(|file| *file != name && source.url.is_none()).map(String::from));
    if source.origin == Origin::FactCheck {
        details.push("an earlier fact-check".into());
    }
    details.extend(wording::discounted(entry));

    let mut paragraphs = vec![
        Paragraph { number: Some(entry.id), ..Paragraph::new(Style::Source, &name) },
        Paragraph::new(Style::SourceDetail, &details.join(" · ")),
    ];
    paragraphs.extend(Paragraph::address(Style::SourceDetail, source.url.as_deref()));
    paragraphs
}

/// Under the check's own numbers, which the reason may cite. A struck one leaves a gap.
fn sources(check: &Check) -> Vec<Paragraph> {
    let mut paragraphs: Vec<Paragraph> = check.ledger.citable().flat_map(source).collect();
    if paragraphs.is_empty() {
        paragraphs.push(Paragraph::new(Style::Body, "There are none."));
    }
    paragraphs.insert(0, Paragraph::new(Style::Heading, "Sources"));
    paragraphs
}

/// What its sender should know before an editor reads it.
pub fn advice(check: &Check) -> Vec<String> {
    let mut advice = Vec::new();
    match check.signatures.last().map(|signature| &signature.note) {
        None => advice.push("No one has signed a verdict, so this is the machine's suggestion, and says so.".into()),
        Some(None) => advice.push("The verdict was signed with no reason. Sign it again to give one.".into()),
        Some(Some(reason)) => {
            let is_listed = |id: &usize| check.ledger.citable().any(|entry| entry.id == *id);
            let unlisted: Vec<usize> = cited(reason).into_iter().filter(|id| !is_listed(id)).collect();
            if !unlisted.is_empty() {
                advice.push(format!("The signed reason cites {unlisted:?}, which is not among the sources."));
            }
        }
    }
    if check.choice.is_none() && check.ledger.citable().next().is_some() {
        advice.push("No key quotations were chosen. `crossexam amend SESSION --quote N` does that.".into());
    }
    let warnings = remarks::warnings(check).len();
    if warnings > 0 {
        advice.push(format!("The check has {}, which only its full record shows.", count(warnings, "warning")));
    }
    advice
}
