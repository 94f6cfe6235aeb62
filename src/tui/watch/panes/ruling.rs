//! The machine's verdict in words: its label, its reason, its parts, and what it rests on.

use crate::report::{grounds, remarks, wording};
use crate::session::{Label, Part, Relation, Verdict};
use crate::tui::watch::paint::Painter;
use crate::tui::watch::words;
use crate::tui::wrap::{Lines, Rich, bold, plain, rich};

/// The marker's last place on the scale from false to true. Its first is 0.
const SCALE_END: usize = 16;
/// Between a part and its verdict.
const GAP: usize = 3;

/// ` FALSE  96% sure`. Under a signed verdict, it is named a suggestion.
pub fn badge(painter: Painter<'_>, verdict: &Verdict) -> Rich {
    let Painter { check, theme, .. } = painter;
    let style = theme.label(verdict.label);
    let name = verdict.label.name().to_uppercase();
    let label = if check.signatures.is_empty() {
        rich(format!(" {name} "), style.bold().reversed())
    } else {
        rich("The machine suggested ", theme.muted).and(name, style)
    };
    let gap = if check.signatures.is_empty() { " " } else { ", " };
    let degree = words::verdict(verdict).split_once(", ").map(|(_, degree)| format!("{gap}{degree}"));
    label.and(degree.unwrap_or_default(), style)
}

/// Most important first.
pub fn lines(painter: Painter<'_>, verdict: &Verdict) -> Lines {
    let Painter { check, width, .. } = painter;
    let mut lines = badge(painter, verdict).plain("  ").join(reason(painter, verdict)).wrap(width);
    lines.extend(rich(wording::changed(check).unwrap_or_default(), painter.theme.accent).wrap(width));
    if painter.numbers {
        lines.extend(scale(painter, verdict).wrap(width));
        lines.extend(plain(verdict.caveat.as_ref().and_then(remarks::shortfall).unwrap_or_default()).wrap(width));
    }
    if let Some(caveat) = &verdict.caveat {
        lines.extend(painter.warning(&remarks::caveat(caveat)));
    }
    lines.extend(parts(painter, &verdict.grounds.parts));

    // The reason and the parts come first among these, and are drawn already.
    let drawn = usize::from(verdict.grounds.reason.is_some()) + verdict.grounds.parts.len();
    for (title, text) in grounds::titled(&verdict.grounds).into_iter().skip(drawn) {
        lines.extend(rich(format!("{title}: "), painter.theme.muted).join(painter.prose(&text, None)).wrap(width));
    }
    if let Some(same) = check.earlier_checks().iter().find(|earlier| earlier.relation == Relation::Same) {
        lines.extend(painter.earlier(same).wrap(width));
    }
    lines
}

/// With no reason of its own, a verdict quotes the sentence that it rests on.
fn reason(painter: Painter<'_>, verdict: &Verdict) -> Rich {
    match &verdict.grounds.reason {
        Some(reason) => painter.prose(reason, None),
        None => rests_on(painter, verdict),
    }
}

pub fn rests_on(painter: Painter<'_>, verdict: &Verdict) -> Rich {
    let Some(highlight) = verdict.rests_on() else { return Rich::default() };
    let source = bold("Rests on ").and(highlight.node.title(), painter.theme.accent);
    source.plain(format!(" “{}”", highlight.quotation()))
}

/// Their verdicts stand in a column, if the longest part leaves room for one.
fn parts(painter: Painter<'_>, parts: &[Part]) -> Lines {
    let Painter { theme, width, .. } = painter;
    let claim = |part: &Part| {
        let mark = match part.label {
            Label::True => "✓ ",
            Label::False => "✗ ",
            _ => "? ",
        };
        rich(mark, theme.label(part.label).bold()).plain(part.claim.trim_end_matches('.'))
    };
    let column = parts.iter().map(|part| claim(part).width()).max().unwrap_or(0);

    let mut lines = Vec::new();
    for part in parts {
        let ruling = rich(words::ruling(part.label, part.p_true), theme.label(part.label));
        let has_room = column + GAP + ruling.width() <= width;
        let padding = if has_room { column - claim(part).width() + GAP } else { GAP };
        lines.extend(claim(part).join(plain(" ".repeat(padding))).join(ruling).wrap(width));
    }
    lines
}

/// `false ━━●━━━━━━ true`, and the same as a figure.
fn scale(painter: Painter<'_>, verdict: &Verdict) -> Rich {
    let theme = painter.theme;
    let at = (verdict.p_true.clamp(0.0, 1.0) * SCALE_END as f32).round() as usize;
    rich("false ", theme.muted)
        .and("━".repeat(at), theme.border)
        .and("●", theme.label(verdict.label).bold())
        .and("━".repeat(SCALE_END - at), theme.border)
        .and(" true", theme.muted)
        .plain(format!("   The odds of true against false are {}%.", verdict.percent_true()))
}
