//! The verdict, the second opinions beside it, what it rests on, and the report.

use crate::report::{debate, grounds, remarks, wording};
use crate::session::{Node, Relation, SecondOpinion, Signature, Step, Verdict};
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, plain, rich};

/// The marker's last place on the scale from false to true. Its first is 0.
const SCALE_END: usize = 16;
/// The least room between the ruling and the second opinions, if they are to share a line.
const GAP: usize = 3;
const RESTS_ON_LINES: usize = 4;

/// The pane's text, most important first, since a short window shows only the top.
pub fn lines(painter: Painter<'_>) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let mut body = outcome(painter);
    body.extend(persons_work(painter));
    for warning in remarks::warnings(check) {
        body.extend(painter.warning(&format!("! {warning}")));
    }
    if let Some(hint) = check.verdict().and_then(|verdict| grounds::uncalibrated(&verdict.grounds)) {
        body.extend(painter.muted(&hint));
    }
    body.extend(report(painter));

    if body.is_empty() && !check.setup.quick {
        let promise = "Comes after the debate. The sides are assigned: an argument is not evidence.";
        body.push(rich(promise, theme.muted).line(width));
    }

    // A person's verdict stands above the machine's, which is then named a suggestion.
    let signed = check.signatures.last().map(|last| signature(painter, last).clip(width, 1));
    [signed.unwrap_or_default(), body].concat()
}

/// The verdict, or why there is none.
fn outcome(painter: Painter<'_>) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let mut lines = if let Some(kind) = check.uncheckable() {
        let badge = rich(" NOT CHECKABLE ", theme.warning.bold().reversed());
        badge.plain(" ").plain(wording::uncheckable(kind)).wrap(width)
    } else if let Some(verdict) = check.verdict() {
        summary(painter, verdict)
    } else {
        Vec::new()
    };

    if let Some(reading) = debate::first_reading(check) {
        lines.extend(plain(reading).and(" It comes from the network alone, and may change.", theme.muted).wrap(width));
    }

    if let Some(reason) = wording::ending(check) {
        let lead = if lines.is_empty() { "No verdict. " } else { "" };
        lines.extend(rich(lead, theme.bad.bold()).and(reason, theme.bad).wrap(width));
    } else if check.verdict().is_none() && check.status(Step::Verdict).is_some() {
        let subject = if check.setup.quick { "evidence" } else { "debate" };
        let doing = format!(" The Analysis Agent is scoring the {subject} on {}", check.setup.device);
        lines.push(painter.unfinished(Step::Verdict).and(doing, theme.muted).line(width));
    }
    lines
}

fn report(painter: Painter<'_>) -> Lines {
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

/// Changes to the evidence, and notes.
pub fn persons_work(painter: Painter<'_>) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let mut texts = Vec::new();
    let revisions = wording::revisions(check);
    if !revisions.is_empty() {
        texts.push(revisions.join(" "));
    }
    texts.extend(check.notes.iter().map(wording::note));
    texts.iter().flat_map(|text| rich(text, theme.accent).wrap(width)).collect()
}

pub fn signature(painter: Painter<'_>, signature: &Signature) -> Rich {
    rich(wording::signature(signature), painter.theme.label(signature.label).bold())
}

pub fn summary(painter: Painter<'_>, verdict: &Verdict) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let ruling = ruling(painter, verdict);
    let opinions = second_opinions(painter, verdict);
    let mut lines = if ruling.width() + GAP + opinions.width() <= width {
        vec![ruling.against(&opinions, width)]
    } else {
        [ruling.wrap(width), opinions.wrap(width)].concat()
    };

    if let Some(caveat) = &verdict.caveat {
        lines.extend(painter.warning(&remarks::caveat(caveat)));
    }
    if let Some(same) = check.earlier_checks().iter().find(|earlier| earlier.relation == Relation::Same) {
        lines.push(painter.earlier(same).line(width));
    }
    for (title, text) in grounds::titled(&verdict.grounds) {
        lines.extend(bold(format!("{title} ")).join(painter.prose(&text, None)).wrap(width));
    }
    if let Some(highlight) = verdict.rests_on() {
        let source = bold("Rests on ").and(highlight.node.title(), theme.accent);
        lines.extend(source.plain(format!(" “{}”", highlight.quotation())).clip(width, RESTS_ON_LINES));
    }
    lines
}

fn ruling(painter: Painter<'_>, verdict: &Verdict) -> Rich {
    let Painter { check, theme, .. } = painter;
    let style = theme.label(verdict.label);
    let lead = if check.signatures.is_empty() { "" } else { "The machine suggested " };
    let badge = format!(" {} ", verdict.label.name().to_uppercase());
    let lean = verdict.wording().split_once(", ").map_or(String::new(), |(_, lean)| format!(" {lean}"));

    let words = rich(lead, theme.muted).and(badge, style.bold().reversed()).and(lean, style);
    let percent = bold(format!("{}%", verdict.percent_true()));
    words.join(scale(painter, verdict)).join(percent)
}

/// `false ━━●━━━━━━ true`
fn scale(painter: Painter<'_>, verdict: &Verdict) -> Rich {
    let theme = painter.theme;
    let at = (verdict.p_true.clamp(0.0, 1.0) * SCALE_END as f32).round() as usize;
    rich("  false ", theme.muted)
        .and("━".repeat(at), theme.border)
        .and("●", theme.label(verdict.label).bold())
        .and("━".repeat(SCALE_END - at), theme.border)
        .and(" true ", theme.muted)
}

fn second_opinions(painter: Painter<'_>, verdict: &Verdict) -> Rich {
    let muted = painter.theme.muted;
    let mut line = rich(format!("Analysis Agent on {}", verdict.device), muted);
    if painter.check.setup.quick {
        return line.and(" · a quick check, with no debate", muted);
    }
    for method in SecondOpinion::BOTH {
        line = line.and(" · ", muted).join(second_opinion(painter, method, verdict));
    }
    line
}

/// A dissent is as loud as the verdict.
fn second_opinion(painter: Painter<'_>, method: SecondOpinion, verdict: &Verdict) -> Rich {
    let Painter { check, theme, .. } = painter;
    let step = method.step();

    let Some(opinion) = check.opinion(step) else {
        let has_stopped = check.steps.get(&step).is_some_and(|state| !state.is_active());
        return if has_stopped || check.ending.is_some() {
            rich(format!("{method} gave no opinion"), theme.warning)
        } else {
            rich(format!("{method} {}", painter.look.spinner()), theme.muted)
        };
    };

    let words = format!("{method} {}", wording::agreement(opinion.label, verdict.label));
    let both_rule = verdict.label.truth().is_some() && opinion.label.truth().is_some();
    if both_rule && opinion.label != verdict.label {
        rich(format!(" {words} "), theme.warning.bold().reversed())
    } else {
        plain(words)
    }
}
