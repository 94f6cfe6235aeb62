//! The two second opinions, as they stand beside the verdict. A dissent is marked, and is quieter than the verdict.

use ratatui::text::Line;

use super::{Item, height_of};
use crate::base::text::sentences;
use crate::report::wording;
use crate::session::{Opinion, SecondOpinion, Warning};
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, plain, rich};

const NAME_WIDTH: usize = 11;

/// `agrees`, `disagrees: true`, or how far it has got.
fn stand(painter: Painter<'_>, method: SecondOpinion) -> Rich {
    let Painter { check, theme, .. } = painter;
    let step = method.step();
    let Some(opinion) = check.opinion(step) else {
        let has_stopped = check.steps.get(&step).is_some_and(|state| !state.is_active());
        return if has_stopped || check.ending.is_some() {
            rich("gave no opinion", theme.warning)
        } else {
            rich(painter.look.spinner(), theme.muted)
        };
    };
    let Some(verdict) = check.verdict() else { return plain(format!("says {}", opinion.label.name())) };

    let words = wording::agreement(opinion.label, verdict.label);
    let both_rule = verdict.label.truth().is_some() && opinion.label.truth().is_some();
    if both_rule && opinion.label != verdict.label { rich(words, theme.warning) } else { plain(words) }
}

/// Both on one line, for where they have no pane.
pub fn in_brief(painter: Painter<'_>) -> Rich {
    let muted = painter.theme.muted;
    if painter.check.setup.quick {
        return rich("This was a quick check, with no debate and no second opinions.", muted);
    }
    let failures = painter.check.warnings.iter().filter(|warning| matches!(warning, Warning::NoOpinion { .. }));
    if failures.count() == SecondOpinion::BOTH.len() {
        return rich("Second opinions: ", muted).and("both failed", painter.theme.warning).and(" · v says why", muted);
    }
    let [first, second] = SecondOpinion::BOTH.map(|method| plain(format!("{method} ")).join(stand(painter, method)));
    rich("Second opinions: ", muted).join(first).and(" · ", muted).join(second)
}

/// Each with as many whole sentences of its reason as its half of `height` holds.
pub fn items(painter: Painter<'_>, height: usize) -> Vec<Item> {
    let room = (height.saturating_sub(1) / SecondOpinion::BOTH.len()).saturating_sub(1);
    let mut items = Vec::new();
    for method in SecondOpinion::BOTH {
        let name = bold(format!("{:NAME_WIDTH$}", method.to_string()));
        let mut lines = vec![name.join(stand(painter, method)).line(painter.width)];
        if let Some(opinion) = painter.check.opinion(method.step()) {
            lines.extend(reason(painter, opinion, room));
        }
        items.push(Item::of_step(method.step(), lines));
    }
    if height_of(&items) < height {
        items[0].lines.push(Line::default());
    }
    items
}

fn reason(painter: Painter<'_>, opinion: &Opinion, room: usize) -> Lines {
    let text = &opinion.text;
    let up_to = |end: usize| {
        let more = if end < text.trim_end().len() { "\u{a0}…" } else { "" };
        painter.within(0..end, text, None, &opinion.sentences).and(more, painter.theme.muted).wrap(painter.width)
    };
    let mut longest_first = sentences(text).into_iter().rev().map(|sentence| up_to(sentence.end));
    longest_first.find(|lines| lines.len() <= room).unwrap_or_default()
}
