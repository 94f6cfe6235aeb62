//! The verdict's pane in each view: a person's verdict, the machine's, what was changed, and what went wrong.

use super::{opinions, ruling};
use crate::base::day::Day;
use crate::base::text::one_line;
use crate::report::{grounds, remarks, wording};
use crate::session::{Node, Signature, Step, Warning};
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, plain, rich};

const PROMISE: &str = "Comes after the debate. The sides are assigned: an argument is not evidence.";

/// Most important first, since a short window shows only the top.
pub fn leading(painter: Painter<'_>, with_opinions: bool) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    // A person's verdict stands above the machine's, which is then named a suggestion.
    let mut lines = check.signatures.last().map(|last| signature(painter, last).wrap(width)).unwrap_or_default();
    if let Some(verdict) = check.verdict() {
        lines.extend(ruling::lines(painter, verdict));
        if with_opinions {
            lines.extend(opinions::in_brief(painter).wrap(width));
        }
    }
    lines.extend(no_verdict(painter));
    lines.extend(warnings(painter));
    lines.extend(persons_work(painter));
    if let Some(hint) = check.verdict().and_then(|verdict| grounds::uncalibrated(&verdict.grounds)) {
        lines.extend(painter.muted(&hint));
    }

    if lines.is_empty() {
        let promise = if check.setup.quick { "Comes once the evidence is read." } else { PROMISE };
        lines.push(rich(promise, theme.muted).line(width));
    }
    lines
}

/// Under the teams, a verdict takes one line. Until there is one, the report is written here.
pub fn beside_debate(painter: Painter<'_>) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let mut lines = Vec::from_iter(check.signatures.last().map(|last| signature(painter, last).line(width)));
    match check.verdict() {
        Some(verdict) => {
            let way_back = rich("d", theme.accent).and(" shows why", theme.muted);
            lines.push(ruling::badge(painter, verdict).against(&way_back, width));
        }
        None => lines.extend([no_verdict(painter), warnings(painter), persons_work(painter), report(painter)].concat()),
    }
    if lines.is_empty() {
        lines.push(rich(PROMISE, theme.muted).line(width));
    }
    lines
}

/// Beside a verdict, a lost second opinion is told where the opinions are, and its cause in the verdict in full.
fn warnings(painter: Painter<'_>) -> Lines {
    let check = painter.check;
    let is_told = |warning: &Warning| check.verdict().is_some() && matches!(warning, Warning::NoOpinion { .. });
    let mut warnings: Vec<String> = check.warnings.iter().filter(|each| !is_told(each)).map(remarks::warning).collect();
    warnings.extend(check.verdict().into_iter().flat_map(|verdict| grounds::warnings(&verdict.grounds)));
    warnings.iter().flat_map(|warning| painter.warning(&format!("! {warning}"))).collect()
}

fn first_reading(painter: Painter<'_>) -> Option<Rich> {
    let check = painter.check;
    let (label, p_true) = check.first_reading.filter(|_| check.verdict().is_none() && check.ending.is_none())?;
    let odds = if painter.numbers { format!(" (odds of true {})", wording::percent(p_true)) } else { String::new() };
    let reading = plain(format!("First reading, provisional: {}{odds}.", label.name()));
    Some(reading.and(" It may change.", painter.theme.muted))
}

/// Why there is no verdict, or none yet, and why a check ended early.
fn no_verdict(painter: Painter<'_>) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let mut lines = Vec::new();
    if let Some(kind) = check.uncheckable() {
        let badge = rich(" NOT CHECKABLE ", theme.warning.bold().reversed());
        lines.extend(badge.plain(" ").plain(wording::uncheckable(kind)).wrap(width));
    }
    lines.extend(first_reading(painter).unwrap_or_default().wrap(width));

    if let Some(reason) = wording::ending(check) {
        let lead = if check.label().is_none() { "No verdict. " } else { "" };
        lines.extend(rich(lead, theme.bad.bold()).and(reason, theme.bad).wrap(width));
    } else if check.verdict().is_none() && check.status(Step::Verdict).is_some() {
        let subject = if check.setup.quick { "evidence" } else { "debate" };
        let doing = format!(" The Analysis Agent is scoring the {subject} on {}", check.setup.device);
        lines.push(painter.unfinished(Step::Verdict).and(doing, theme.muted).line(width));
    }
    lines
}

pub fn report(painter: Painter<'_>) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    if check.status(Step::Synthesis).is_none() {
        return Vec::new();
    }
    let text = match check.speech(Step::Synthesis) {
        Some(report) => {
            let flagged = if report.flags.is_empty() { "" } else { "⚑ flagged " };
            rich(flagged, theme.warning).join(painter.checked(&report.text, Some(Node::Report), &report.sentences))
        }
        None => painter.unfinished(Step::Synthesis),
    };
    bold("Report ").join(text).wrap(width)
}

/// Key quotations and notes.
pub fn persons_work(painter: Painter<'_>) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let mut texts = Vec::new();
    for quotation in check.quotations() {
        let source = rich(format!("★ {} ", wording::quoted_from(check, quotation.passage)), theme.accent);
        texts.push(source.plain(format!("“{}”", quotation.text)));
    }
    texts.extend(check.notes.iter().map(|note| rich(wording::note(note), theme.accent)));
    texts.extend(check.private_notes.iter().map(|note| rich(wording::private_note(note), theme.accent.italic())));
    texts.iter().flat_map(|text| text.wrap(width)).collect()
}

/// With its reason as one paragraph, to leave room for the evidence.
fn signature(painter: Painter<'_>, signature: &Signature) -> Rich {
    let reason = one_line(signature.note.as_deref().unwrap_or_default());
    signing(painter, signature).join(painter.prose(&reason, None))
}

/// Its rating is the brightest thing on the screen.
pub fn signing(painter: Painter<'_>, signature: &Signature) -> Rich {
    let style = painter.theme.label(signature.label).bold();
    let badge = rich(format!(" {} ", signature.rating.to_uppercase()), style.reversed());
    let by = signature.by.as_ref().map(|by| format!(" by {by}")).unwrap_or_default();
    let signed = rich(format!(" Signed{by} on {}. ", Day::of(signature.at)), style);
    badge.join(signed)
}
