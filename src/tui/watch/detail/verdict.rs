//! The verdict in full: signatures, odds, the report, second opinions, and where the Analysis Agent looked.

use super::about::warnings;
use crate::report::wording;
use crate::session::{Finding, SecondOpinion, Step, Verdict};
use crate::tui::watch::paint::Painter;
use crate::tui::watch::panes::{ruling, verdict as pane};
use crate::tui::watch::words;
use crate::tui::wrap::{Lines, bold, rich, spaced};

pub fn in_full(painter: Painter<'_>) -> Vec<Lines> {
    let Painter { check, width, .. } = painter;
    let Some(verdict) = check.verdict() else { return vec![pane::leading(painter, false)] };

    let mut paragraphs = vec![signatures(painter), ruling::lines(painter, verdict)];
    if verdict.grounds.reason.is_some() {
        paragraphs.push(ruling::rests_on(painter, verdict).wrap(width));
    }
    paragraphs.push(pane::persons_work(painter));
    paragraphs.push(history(painter));
    if !check.ledger.is_empty() {
        paragraphs.push(odds(painter, verdict));
    }
    paragraphs.extend(findings(painter, verdict));
    if !check.setup.quick {
        paragraphs.push([bold("Report").wrap(width), painter.speech(Step::Synthesis)].concat());
    }

    for method in SecondOpinion::BOTH {
        if check.status(method.step()).is_some() {
            let name = bold(method.to_string()).plain(" ");
            paragraphs.push(name.join(painter.opinion(method.step())).wrap(width));
        }
    }

    paragraphs.push(highlights(painter, verdict));
    paragraphs.extend(warnings(painter));
    paragraphs
}

/// The one that stands, and then those that it corrects, latest first.
fn signatures(painter: Painter<'_>) -> Lines {
    let Some((standing, corrected)) = painter.check.signatures.split_last() else { return Vec::new() };
    let mut paragraphs = standing.paragraphs().map(|paragraph| painter.prose(paragraph, None));
    let first = pane::signing(painter, standing).join(paragraphs.next().unwrap_or_default());
    let mut lines = spaced([first].into_iter().chain(paragraphs).map(|paragraph| paragraph.wrap(painter.width)));
    for signature in corrected.iter().rev() {
        lines.extend(painter.muted(&format!("Corrected: {}", wording::signature(signature))));
    }
    lines
}

/// One change to an item.
fn history(painter: Painter<'_>) -> Lines {
    let changes = wording::revisions(painter.check);
    if changes.is_empty() {
        return Vec::new();
    }
    let mut lines = bold("Changes to the evidence").wrap(painter.width);
    lines.extend(changes.iter().flat_map(|change| painter.muted(&format!("· {change}"))));
    lines
}

fn odds(painter: Painter<'_>, verdict: &Verdict) -> Lines {
    if !painter.numbers {
        return painter.muted("# shows the odds behind this verdict.");
    }
    let [is_true, is_false, mixed, unproven] = verdict.odds.map(wording::percent);
    painter.muted(&format!(
        "The Analysis Agent's odds: true {is_true}, false {is_false}, mixed {mixed}, unproven {unproven}. \
        The scale shows true against false alone."
    ))
}

fn findings(painter: Painter<'_>, verdict: &Verdict) -> Vec<Lines> {
    let paragraph = |(place, finding): (usize, &Finding)| {
        let part = verdict.grounds.parts.get(place).map(|part| format!(" of “{}”", part.claim)).unwrap_or_default();
        let title = bold(format!("The Synthesis Agent's reading{part}: {} ", finding.label.name()));
        let lead = title.and("(as written, and not checked) ", painter.theme.muted);
        lead.join(painter.prose(&finding.reasoning, None)).wrap(painter.width)
    };
    verdict.grounds.findings.iter().enumerate().map(paragraph).collect()
}

fn highlights(painter: Painter<'_>, verdict: &Verdict) -> Lines {
    let Painter { theme, width, .. } = painter;
    let mut lines = bold("Where the Analysis Agent looked").wrap(width);
    for highlight in &verdict.highlights {
        let place =
            if painter.numbers { wording::highlight(highlight) } else { format!("In {}", words::place(highlight)) };
        let place = rich(format!("{place}: "), theme.muted);
        lines.extend(place.and(&highlight.text, painter.tint(highlight)).wrap(width));
    }
    lines
}
