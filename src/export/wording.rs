//! Phrases that the screen and the plain report share, so that both say the same.

use crate::evidence::site;
use crate::session::{
    Check, Claim, Document, Ending, Evidence, Highlight, Judgement, Label, Rating, Side, Signal, Step,
};
use crate::text::count;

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
    dotted([claim.speaker.clone(), claim.url.as_deref().and_then(site), claim.date.clone()])
}

pub fn source(document: &Document) -> String {
    let publisher = document.url.as_deref().and_then(site).unwrap_or_else(|| document.origin.clone());
    dotted([document.title.clone(), Some(publisher), document.date.clone()])
}

/// Why there are no passages. Finding nothing, failing to search and not searching are different things.
pub fn no_evidence(evidence: &Evidence) -> String {
    match &evidence.searches[..] {
        [] => "No evidence was brought and no search was made.".into(),
        searches if searches.iter().all(|search| search.failure.is_some()) => {
            "The search failed, so there is no evidence.".into()
        }
        _ if evidence.considered > 0 => {
            format!("The search found {}, but none about this claim.", count(evidence.considered, "passage"))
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
        Some(_) => format!("disagrees: {}", opinion.name()),
        None => format!("says {}", opinion.name()),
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
