//! Phrases that the screen and the plain report share, so that both say the same.

mod amendments;

pub use self::amendments::*;
use crate::base::address::site;
use crate::base::day::Dated;
use crate::base::storage::file_name;
use crate::base::text::count;
use crate::session::{
    Bearing, Check, Claim, Document, EarlierCheck, Ending, Entry, Gathering, Highlight, Judgement, Kind, Label,
    LeftOut, Origin, Rating, Relation, SLIGHT_EFFECT, SearchReport, SecondOpinion, Side, Signal, SourceId, Stance,
    Standing, Status, Step, ToolInfo, Verdict,
};

pub const ASSIGNED: &str = "A language model wrote the turns, for sides that it was assigned. \
    An argument is not evidence. A ✓ only means that the passages say what the sentence does.";

pub const WHOSE_STANCES: &str = "A passage's stance is the machine's reading, unless a person set it. It can misread.";

/// `a, b or c`
pub fn series(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

pub fn team(side: Side) -> String {
    let assigned = if side.assigned() == Label::True { "true" } else { "fake" };
    format!("{} · assigned \"{assigned}\"", side.title())
}

fn dotted(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// Who said it, where and when.
pub fn provenance(claim: &Claim) -> String {
    let site = claim.url.as_deref().and_then(site);
    let date = claim.date.map(|day| day.to_string());
    let media = claim.media.iter().map(|path| Some(file_name(path)));
    dotted([claim.speaker.clone(), site, date].into_iter().chain(media))
}

/// A page can call itself anything, so its site comes first.
pub fn source(document: &Document) -> String {
    let site = document.url.as_deref().and_then(site);
    let publisher = document.publisher.clone().filter(|name| Some(name) != site.as_ref());
    let is_file = matches!(document.origin, Origin::File(_));
    let origin = (site.is_none() && (publisher.is_none() || is_file)).then(|| document.origin.to_string());
    let date = document.date.as_ref().map_or("undated".into(), Dated::to_string);
    dotted([site, publisher, document.title.clone(), origin, Some(document.locator.to_string()), Some(date)])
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
    let rating = check.rating.trim_end_matches('.');
    let claim = check.claim.trim_end_matches('.');
    let date = after(" on ", check.date.as_ref());
    let caution = if *relation == Relation::Same { "" } else { " That rating does not carry over." };
    format!("{} gave “{rating}”{date} to “{claim}”.{caution}", check.publisher)
}

/// A detail with the words that lead up to it, or nothing if there is no such detail.
fn after(lead: &str, detail: Option<impl std::fmt::Display>) -> String {
    detail.map(|detail| format!("{lead}{detail}")).unwrap_or_default()
}

/// `9% true`. It sets true against false alone, so beside any other verdict it would read as a ruling.
pub fn odds(verdict: &Verdict) -> Option<String> {
    verdict.label.truth().map(|_| format!("{}% true", verdict.percent_true()))
}

/// `false (9% true)`, or `unproven, leaning false`.
pub fn score(verdict: &Verdict) -> String {
    format!("{}{}", verdict.wording(), odds(verdict).map(|odds| format!(" ({odds})")).unwrap_or_default())
}

/// Why a passage does not count. `None` if it does.
pub fn standing(entry: &Entry) -> Option<&'static str> {
    match entry.standing {
        Standing::Counts => None,
        Standing::Struck => Some("struck"),
        Standing::TooEarly => Some("too early to refute"),
        Standing::SetAside(doubt) => Some(doubt.title()),
    }
}

pub fn stance(check: &Check, entry: &Entry) -> &'static str {
    match check.bearing(entry) {
        Bearing::SetAside => standing(entry).unwrap_or_default(),
        Bearing::Figure => "gives a figure",
        Bearing::OnAPart(Stance::Supports) => "supports a part",
        Bearing::OnAPart(_) => "refutes a part",
        Bearing::Guessed(Stance::Supports) => "may support",
        Bearing::Guessed(_) => "may refute",
        Bearing::Plain(stance) => stance.name(),
    }
}

/// A tool's title, and what it found or why it found nothing.
pub fn observation(check: &Check, step: Step, tool: &ToolInfo) -> Option<[String; 2]> {
    let finding = match (check.observation(step), check.status(step)?) {
        (Some(observation), _) => format!(
            "{}. {}",
            signal(observation.signal),
            super::debate::marked(&observation.text, &observation.sentences)
        ),
        (_, Status::Skipped(reason)) => format!("skipped, as {reason}."),
        (_, Status::Failed(_)) => "failed.".into(),
        _ => return None,
    };
    let kind = if tool.cue { " (a cue)" } else { "" };
    Some([format!("{}{kind}", tool.title), finding])
}

/// A sentence on each second opinion, beside `verdict`.
pub fn second_opinions(check: &Check, verdict: &Verdict) -> Vec<String> {
    if check.setup.quick {
        return vec!["This was a quick check, with no debate and no second opinions.".into()];
    }
    let sentence = |method: SecondOpinion| match check.opinion(method.step()) {
        Some(opinion) => format!("{method} {}.", agreement(opinion.label, verdict.label)),
        None => format!("{method} gave no opinion."),
    };
    SecondOpinion::BOTH.map(sentence).into()
}

/// Who is sent text of a check.
pub fn destination(check: &Check) -> String {
    let mut parts: Vec<String> = check.hosts.iter().map(|host| format!("text to {host}")).collect();
    let remote = check.setup.search.iter().filter(|source| source.is_remote());
    let providers: Vec<String> = remote.map(SourceId::to_string).collect();
    if !providers.is_empty() {
        let whose = if check.setup.quick { "the claim" } else { "the claim and the teams' queries" };
        parts.push(format!("{whose} to {}", providers.join(", ")));
    }
    if parts.is_empty() { "nothing sent".into() } else { parts.join(", ") }
}

/// What was searched, and what was set aside. Each is a sentence.
pub fn search_notes(gathering: &Gathering) -> Vec<String> {
    let mut notes: Vec<String> = gathering.searches.iter().map(search_note).collect();
    if !gathering.queries.is_empty() {
        notes.push(format!("Also searched for: {}.", gathering.queries.join("; ")));
    }
    let LeftOut { later, own_page, copies, unread } = gathering.left_out;
    let reasons = [
        (later, "later than the claim's date"),
        (own_page, "from the claim's own page"),
        (copies, "repeating another"),
    ];
    let reasons: Vec<String> =
        reasons.iter().filter(|(number, _)| *number > 0).map(|(number, why)| format!("{number} {why}")).collect();
    if !reasons.is_empty() {
        notes.push(format!("Left out: {}.", reasons.join(", ")));
    }
    if unread > 0 {
        let pages = count(unread, "page");
        notes.push(format!("{pages} could not be read, so only a search's snippet, if any, was used."));
    }
    notes
}

fn search_note(SearchReport { provider, found, failure }: &SearchReport) -> String {
    match (failure, *found) {
        (Some(_), _) => format!("{provider}: the search failed."),
        (None, 0) => format!("{provider}: nothing found."),
        (None, found) => format!("{provider}: {}.", count(found, "result")),
    }
}

/// Why there are no passages. Finding nothing, failing to search and not searching are different things.
pub fn no_evidence(gathering: &Gathering) -> String {
    let Gathering { considered, searches, left_out, .. } = gathering;
    if *considered == 0 && *left_out != LeftOut::default() {
        "No source could be used.".into()
    } else if searches.is_empty() {
        "No evidence was brought and no search was made.".into()
    } else if searches.iter().all(|search| search.failure.is_some()) {
        "The search failed, so there is no evidence.".into()
    } else if *considered > 0 {
        format!("The search found {}, but none about this claim.", count(*considered, "passage"))
    } else if searches.iter().any(|search| search.found > 0) {
        "The search found no passage about this claim.".into()
    } else {
        "The search found nothing.".into()
    }
}

pub fn signal(signal: Signal) -> &'static str {
    signal.into()
}

pub fn percent(share: f32) -> String {
    if share < 0.005 { "<1%".into() } else { format!("{:.0}%", share * 100.0) }
}

/// Which way a part moves the verdict, if it moves it at all.
pub fn direction(effect: f32) -> Option<Label> {
    (effect.abs() >= SLIGHT_EFFECT).then(|| Label::from_truth(effect > 0.0))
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
    let objection = if rating.consistent { "" } else { ", but its reasoning contradicts its label" };
    format!("{} = {}{objection}", scores.join(" + "), rating.total())
}

/// Says why, when intuition stood against a higher total.
pub fn near_miss(judgement: &Judgement) -> &'static str {
    let Judgement { intuitive, informed, opinion } = judgement;
    let outscored = informed.consistent == intuitive.consistent && informed.total() > intuitive.total();
    if outscored && opinion.label == intuitive.label { ", too close to overturn" } else { "" }
}

/// The chat model without its owner or folder, and where it ran.
pub fn model(check: &Check) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let setup = &check.setup;
    let name = setup.model.trim_end_matches(SEPARATORS).rsplit(SEPARATORS).next().unwrap_or_default();
    format!("{name} · {}", setup.host.as_ref().unwrap_or(&setup.device))
}

/// Why a check ended early, if it did.
pub fn ending(check: &Check) -> Option<String> {
    match check.ending.as_ref()? {
        Ending::Finished { .. } => None,
        Ending::Failed { reason } => Some(reason.clone()),
        Ending::Cancelled => Some("The check was cancelled.".into()),
    }
}
