//! The verdict, the second opinions beside it, what it rests on, and the report.

use crate::report::wording;
use crate::session::{Node, Relation, Step, Verdict};
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, rich};

const SCALE: usize = 17;

/// The pane's text, most important first, since a short window shows only the top.
pub fn lines(painter: Painter<'_>) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let mut lines = check.verdict().map_or_else(Vec::new, |verdict| summary(painter, verdict));
    if let Some(kind) = check.uncheckable() {
        lines = rich(" NOT CHECKABLE ", theme.warning.bold().reversed())
            .plain(" ")
            .plain(wording::uncheckable(kind))
            .wrap(width);
    }
    if let Some(reason) = wording::ending(check) {
        lines.extend(
            rich(if lines.is_empty() { "No verdict. " } else { "" }, theme.bad.bold())
                .and(reason, theme.bad)
                .wrap(width),
        );
    } else if check.verdict().is_none() && check.status(Step::Verdict).is_some() {
        lines.push(
            painter
                .unfinished(Step::Verdict)
                .and(format!(" The Analysis Agent is scoring the debate on {}", check.setup.device), theme.muted)
                .line(width),
        );
    }
    lines.extend(persons_work(painter));
    lines.extend(check.warnings.iter().flat_map(|warning| rich(format!("! {warning}"), theme.warning).wrap(width)));
    match check.speech(Step::Synthesis) {
        Some(report) => {
            let flagged = if report.flags.is_empty() { "" } else { "⚑ flagged " };
            lines.extend(
                bold("Report ")
                    .and(flagged, theme.warning)
                    .join(painter.prose(&report.text, Some(Node::Report)))
                    .wrap(width),
            );
        }
        None if check.status(Step::Synthesis).is_some() => {
            lines.extend(bold("Report ").join(painter.unfinished(Step::Synthesis)).wrap(width))
        }
        None if lines.is_empty() => lines.push(
            rich("Comes after the debate. The sides are assigned: an argument is not evidence.", theme.muted)
                .line(width),
        ),
        None => {}
    }
    [signatures(painter, false), lines].concat()
}

/// Changes to the evidence, and notes.
pub fn persons_work(painter: Painter<'_>) -> Lines {
    let revisions = Some(wording::revisions(painter.check).join(" ")).filter(|text| !text.is_empty());
    revisions
        .into_iter()
        .chain(painter.check.notes.iter().map(wording::note))
        .flat_map(|text| rich(text, painter.theme.accent).wrap(painter.width))
        .collect()
}

/// A person's verdict stands above the machine's, which is then named a suggestion.
pub fn signatures(painter: Painter<'_>, with_corrected: bool) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let Some((last, corrected)) = check.signatures.split_last() else { return Vec::new() };
    let standing = rich(wording::signature(last), theme.label(last.label).bold());
    let corrected = corrected
        .iter()
        .rev()
        .filter(|_| with_corrected)
        .flat_map(|old| painter.muted(&format!("Corrected: {}", wording::signature(old))));
    standing.clip(width, if with_corrected { usize::MAX } else { 1 }).into_iter().chain(corrected).collect()
}

pub fn summary(painter: Painter<'_>, verdict: &Verdict) -> Lines {
    let Painter { theme, width, .. } = painter;
    let (ruling, opinions) = (ruling(painter, verdict), second_opinions(painter, verdict));
    let mut lines = if ruling.width() + opinions.width() + 3 <= width {
        vec![ruling.against(&opinions, width)]
    } else {
        [ruling.wrap(width), opinions.wrap(width)].concat()
    };
    lines.extend(verdict.caveat.iter().flat_map(|caveat| rich(caveat, theme.warning).wrap(width)));
    let same = painter.check.earlier_checks().iter().find(|earlier| earlier.relation == Relation::Same);
    lines.extend(same.map(|earlier| painter.earlier(earlier).line(width)));
    if let Some(highlight) = verdict.rests_on() {
        lines.extend(
            bold("Rests on ")
                .and(highlight.node.title(), theme.accent)
                .plain(format!(" “{}”", highlight.text))
                .clip(width, 2),
        );
    }
    lines
}

fn ruling(painter: Painter<'_>, verdict: &Verdict) -> Rich {
    let (theme, style) = (painter.theme, painter.theme.label(verdict.label));
    let at = ((verdict.p_true.clamp(0.0, 1.0) * (SCALE - 1) as f32).round() as usize).min(SCALE - 1);
    let lean = verdict.wording().split_once(", ").map_or(String::new(), |(_, lean)| format!(" {lean}"));
    rich(if painter.check.signatures.is_empty() { "" } else { "The machine suggested " }, theme.muted)
        .and(format!(" {} ", verdict.label.name().to_uppercase()), style.bold().reversed())
        .and(lean, style)
        .and("  false ", theme.muted)
        .and("━".repeat(at), theme.border)
        .and("●", style.bold())
        .and("━".repeat(SCALE - 1 - at), theme.border)
        .and(" true ", theme.muted)
        .join(bold(format!("{}%", verdict.percent_true())))
}

/// A dissent is as loud as the verdict.
fn second_opinions(painter: Painter<'_>, verdict: &Verdict) -> Rich {
    let Painter { check, theme, .. } = painter;
    wording::SECOND_OPINIONS.into_iter().fold(
        rich(format!("Analysis Agent on {}", verdict.device), theme.muted),
        |line, (method, step)| {
            let line = line.and(" · ", theme.muted);
            match check.opinion(step).map(|opinion| {
                (opinion.label, format!("{method} {}", wording::agreement(opinion.label, verdict.label)))
            }) {
                Some((label, words))
                    if verdict.label.truth().zip(label.truth()).is_some_and(|(ours, theirs)| ours != theirs) =>
                {
                    line.and(format!(" {words} "), theme.warning.bold().reversed())
                }
                Some((_, words)) => line.plain(words),
                None if check.ending.is_some() || check.steps.get(&step).is_some_and(|state| !state.is_active()) => {
                    line.and(format!("{method} gave no opinion"), theme.warning)
                }
                None => line.and(format!("{method} {}", painter.look.spinner()), theme.muted),
            }
        },
    )
}
