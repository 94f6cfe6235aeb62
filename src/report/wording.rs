//! Phrases that the screen and the plain report share, so that both say the same.

use crate::base::address::site;
use crate::base::text::count;
use crate::session::{
    Check, Claim, Document, EarlierCheck, Ending, Evidence, Exchange, Highlight, Judgement, Kind, Label, LeftOut, Note,
    Passage, Rating, Relation, Setup, Side, Signal, Signature, Status, Step, ToolInfo, Verdict,
};

pub const SECOND_OPINIONS: [(&str, Step); 2] = [("FactAgent", Step::Checklist), ("RoE", Step::Judger)];

/// A smaller change in the log-odds than this has no direction worth naming.
const SLIGHT: f32 = 0.1;

pub fn team(side: Side) -> String {
    let assigned = if side.assigned() == Label::True { "true" } else { "fake" };
    format!("{} · assigned \"{assigned}\"", side.title())
}

fn dotted(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// Who said it, where and when.
pub fn provenance(claim: &Claim) -> String {
    let media = claim.media.iter().map(|path| Some(crate::base::storage::file_name(path)));
    dotted([claim.speaker.clone(), claim.url.as_deref().and_then(site), claim.date.clone()].into_iter().chain(media))
}

/// A page can call itself anything, so its site comes first.
pub fn source(document: &Document) -> String {
    let site = document.url.as_deref().and_then(site);
    let publisher = document.publisher.clone().filter(|name| Some(name) != site.as_ref());
    let file = (site.is_none() && publisher.is_none()).then(|| document.origin.clone());
    dotted([site, publisher, document.title.clone(), file, Some(document.date.clone().unwrap_or("undated".into()))])
}

pub fn uncheckable(kind: Kind) -> &'static str {
    match kind {
        Kind::Claim => "This reads as a claim that evidence can settle.",
        Kind::Opinion => "This reads as an opinion, which no evidence can settle. Try the fact that it rests on.",
        Kind::Question => "This is a question, and claims nothing. Put it as a statement.",
        Kind::Prediction => {
            "This reads as a prediction, which cannot be checked yet. Try who said it, or what was decided."
        }
    }
}

pub fn relation(relation: Relation) -> &'static str {
    match relation {
        Relation::Same => "Checked before",
        Relation::Conflicting => "A conflicting claim was checked",
        Relation::Related => "A related claim was checked",
    }
}

/// Who gave what rating to which claim, and whether that holds for ours.
pub fn earlier_check(EarlierCheck { check, relation, .. }: &EarlierCheck) -> String {
    let date = check.date.as_ref().map_or(String::new(), |date| format!(" on {date}"));
    let caution = if *relation == Relation::Same { "" } else { " That rating does not carry over." };
    format!(
        "{} gave “{}”{date} to “{}”.{caution}",
        check.publisher,
        check.rating.trim_end_matches('.'),
        check.claim.trim_end_matches('.')
    )
}

pub fn signature(Signature { rating, by, note, at, .. }: &Signature) -> String {
    let by = by.as_ref().map_or(String::new(), |by| format!(" by {by}"));
    let note = note.as_ref().map_or(String::new(), |note| format!(" {note}"));
    format!("Signed “{rating}”{by} on {}.{note}", day(*at))
}

pub fn day(at: jiff::Timestamp) -> jiff::civil::Date {
    at.to_zoned_datetime(jiff::tz::TimeZone::system()).date()
}

pub fn note(Note { text, by, at }: &Note) -> String {
    format!("Note{} on {}: {text}", by.as_ref().map_or(String::new(), |by| format!(" by {by}")), day(*at))
}

pub fn question(exchange: &Exchange) -> String {
    format!("Asked of the {}: {}", team(exchange.side), exchange.question)
}

/// `false (9% true)`
pub fn score(verdict: &Verdict) -> String {
    format!("{} ({}% true)", verdict.wording(), verdict.percent_true())
}

/// What each change to the evidence was, and what it did to the score.
pub fn revisions(check: &Check) -> Vec<String> {
    let (mut before, mut was_struck) = (check.first_verdict(), &std::collections::BTreeSet::new());
    let mut lines = Vec::new();
    for revision in &check.revisions {
        let changes: [(&str, Vec<usize>); 3] = [
            ("struck", revision.struck.difference(was_struck).copied().collect()),
            ("restored", was_struck.difference(&revision.struck).copied().collect()),
            ("added", revision.added.iter().map(|passage| passage.id).collect()),
        ];
        let changes: String =
            changes.iter().filter(|(_, ids)| !ids.is_empty()).map(|(verb, ids)| format!(", {ids:?} {verb}")).collect();
        let was = before.map(score).unwrap_or_default();
        lines.push(format!(
            "Scored again on {}{changes}: from {was} to {}.",
            day(revision.at),
            score(&revision.verdict)
        ));
        (before, was_struck) = (Some(&revision.verdict), &revision.struck);
    }
    lines.extend((!lines.is_empty()).then(|| "The debate and the second opinions are from before that.".into()));
    lines
}

pub fn stance(check: &Check, passage: &Passage) -> &'static str {
    match passage {
        _ if check.is_struck(passage.id) => "struck",
        Passage { predates: true, .. } => "too early to refute",
        _ => passage.odds.likeliest().name(),
    }
}

/// A tool's title, and what it found or why it found nothing.
pub fn observation(check: &Check, step: Step, tool: &ToolInfo) -> Option<[String; 2]> {
    let finding = match (check.observation(step), check.status(step)?) {
        (Some(observation), _) => format!("{}. {}", signal(observation.signal), observation.text),
        (_, Status::Skipped(reason)) => format!("skipped, as {reason}."),
        (_, Status::Failed(_)) => "failed.".into(),
        _ => return None,
    };
    Some([format!("{}{}", tool.title, if tool.cue { " (a cue)" } else { "" }), finding])
}

/// A sentence on each second opinion, beside `verdict`.
pub fn second_opinions(check: &Check, verdict: &Verdict) -> [String; 2] {
    SECOND_OPINIONS.map(|(method, step)| {
        format!(
            "{method} {}.",
            check.opinion(step).map_or("gave no opinion".into(), |opinion| agreement(opinion.label, verdict.label))
        )
    })
}

/// Who is sent text of a check.
pub fn destination(check: &Check) -> String {
    let searches: Vec<&str> =
        check.setup.search.iter().map(String::as_str).filter(|name| *name != Setup::LIBRARY).collect();
    let keywords = (!searches.is_empty()).then(|| format!("keywords to {}", searches.join(", ")));
    let parts: Vec<String> = check.hosts.iter().map(|host| format!("text to {host}")).chain(keywords).collect();
    if parts.is_empty() { "nothing sent".into() } else { parts.join(", ") }
}

pub const ASSIGNED: &str =
    "A language model wrote the turns, for sides that it was assigned. An argument is not evidence.";

/// What was searched, and what was set aside. Each is a sentence.
pub fn search_notes(evidence: &Evidence) -> Vec<String> {
    let searches = evidence.searches.iter().map(|search| match (&search.failure, search.found) {
        (Some(_), _) => format!("{}: the search failed.", search.provider),
        (None, 0) => format!("{}: nothing found.", search.provider),
        (None, found) => format!("{}: {}.", search.provider, count(found, "result")),
    });
    let LeftOut { later, own_page, copies, unread } = evidence.left_out;
    let reasons = [
        (later, "later than the claim's date"),
        (own_page, "from the claim's own page"),
        (copies, "repeating another"),
    ];
    let reasons: Vec<String> =
        reasons.iter().filter(|(number, _)| *number > 0).map(|(number, why)| format!("{number} {why}")).collect();
    let left_out = (!reasons.is_empty()).then(|| format!("Left out: {}.", reasons.join(", ")));
    let unread = (unread > 0)
        .then(|| format!("{} could not be read, so only a search's snippet, if any, was used.", count(unread, "page")));
    searches.chain(left_out).chain(unread).collect()
}

/// Why there are no passages. Finding nothing, failing to search and not searching are different things.
pub fn no_evidence(evidence: &Evidence) -> String {
    match &evidence.searches[..] {
        _ if evidence.considered == 0 && evidence.left_out != LeftOut::default() => "No source could be used.".into(),
        [] => "No evidence was brought and no search was made.".into(),
        searches if searches.iter().all(|search| search.failure.is_some()) => {
            "The search failed, so there is no evidence.".into()
        }
        _ if evidence.considered > 0 => {
            format!("The search found {}, but none about this claim.", count(evidence.considered, "passage"))
        }
        searches if searches.iter().any(|search| search.found > 0) => {
            "The search found no passage about this claim.".into()
        }
        _ => "The search found nothing.".into(),
    }
}

pub fn signal(signal: Signal) -> &'static str {
    match signal {
        Signal::Clear => "clear",
        Signal::Warning => "warning",
        Signal::Unsure => "unsure",
    }
}

pub fn percent(share: f32) -> String {
    if share < 0.005 { "<1%".into() } else { format!("{:.0}%", share * 100.0) }
}

/// Which way a part moves the verdict, if it moves it at all.
pub fn direction(effect: f32) -> Option<Label> {
    (effect.abs() >= SLIGHT).then(|| Label::from_truth(effect > 0.0))
}

pub fn push(effect: f32) -> String {
    direction(effect).map_or("little effect".into(), |label| format!("toward {}", label.name()))
}

pub fn highlight(highlight: &Highlight) -> String {
    format!("{}, {}, in {}", percent(highlight.weight), push(highlight.effect), highlight.node.title())
}

/// `agrees`, `disagrees: true`, or `says true` beside a verdict that does not rule.
pub fn agreement(opinion: Label, verdict: Label) -> String {
    match verdict.truth() {
        Some(_) if opinion == verdict => "agrees".into(),
        Some(_) if opinion.truth().is_some() => format!("disagrees: {}", opinion.name()),
        _ => format!("says {}", opinion.name()),
    }
}

pub fn scorecard(rating: &Rating) -> String {
    let scores: Vec<String> = rating.scores.iter().map(u8::to_string).collect();
    format!(
        "{} = {}{}",
        scores.join(" + "),
        rating.total(),
        if rating.consistent { "" } else { ", but its reasoning contradicts its label" }
    )
}

/// Says why, when intuition stood against a higher total.
pub fn near_miss(judgement: &Judgement) -> &'static str {
    let Judgement { intuitive, informed, opinion } = judgement;
    let outscored = informed.consistent == intuitive.consistent && informed.total() > intuitive.total();
    if outscored && opinion.label == intuitive.label { ", too close to overturn" } else { "" }
}

pub fn model(check: &Check) -> String {
    format!(
        "{} · {}",
        crate::models::catalog::short_name(&check.setup.model),
        check.setup.host.as_ref().unwrap_or(&check.setup.device)
    )
}

/// Why a check ended early, if it did.
pub fn ending(check: &Check) -> Option<String> {
    match check.ending.as_ref()? {
        Ending::Finished { .. } => None,
        Ending::Failed { reason } => Some(reason.clone()),
        Ending::Cancelled => Some("The check was cancelled.".into()),
    }
}
