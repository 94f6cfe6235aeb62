//! The view in which the verdict leads: it is on top, its evidence under it, and the rest at the side if there is room.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::draw_status;
use crate::session::{Check, Step};
use crate::tui::chrome::{FRAME_HEIGHT, text_width};
use crate::tui::watch::canvas::Canvas;
use crate::tui::watch::panes::{self, Item};
use crate::tui::watch::places::Pane;

/// From this width on, the second opinions and the debate's tally stand beside the evidence.
const WIDE: u16 = 108;
const WIDEST_ASIDE: u16 = 60;
/// What the evidence keeps while the verdict has the focus, frame included.
const LEAST_EVIDENCE_HEIGHT: u16 = 6;

pub fn has_aside(check: &Check, area: Rect) -> bool {
    area.width >= WIDE && !check.setup.quick && check.uncheckable().is_none()
}

pub fn draw(canvas: &mut Canvas<'_, '_>, area: Rect) {
    let check = canvas.painter.check;
    let has_aside = has_aside(check, area);
    let painter = canvas.painter.with_width(text_width(area));
    let lines = panes::verdict::leading(painter, !has_aside);

    // Notes and quotations may be scrolled to, so only the verdict itself takes more than half.
    let without_notes = lines.len() - panes::verdict::persons_work(painter).len() + usize::from(FRAME_HEIGHT);
    let most = match canvas.focus {
        Pane::Verdict => area.height.saturating_sub(LEAST_EVIDENCE_HEIGHT),
        _ => without_notes.clamp(usize::from(area.height / 2), usize::from(area.height * 3 / 5)) as u16,
    };
    let height = (lines.len() + usize::from(FRAME_HEIGHT)).min(most.into()) as u16;
    let [top, rest] = Layout::vertical([Length(height), Fill(1)]).areas(area);
    canvas.pane(Pane::Verdict, top, &[Item::of_step(Step::Verdict, lines)]);
    if check.uncheckable().is_some() {
        return draw_status(canvas, top);
    }

    let aside_width = if has_aside { (area.width / 3).min(WIDEST_ASIDE) } else { 0 };
    let [evidence, aside] = Layout::horizontal([Fill(1), Length(aside_width)]).areas(rest);
    canvas.fill(Pane::Evidence, evidence, panes::weighed::items);
    draw_status(canvas, evidence);
    if has_aside {
        draw_aside(canvas, aside);
    }
}

fn draw_aside(canvas: &mut Canvas<'_, '_>, area: Rect) {
    let room = (area.height / 2).saturating_sub(FRAME_HEIGHT);
    let opinions = panes::opinions::items(canvas.painter.with_width(text_width(area)), room.into());
    let height = panes::height_of(&opinions).min(room.into()) as u16 + FRAME_HEIGHT;

    let [top, bottom] = Layout::vertical([Length(height), Fill(1)]).areas(area);
    canvas.pane(Pane::Opinions, top, &opinions);
    canvas.fill(Pane::Tally, bottom, |painter, _| panes::tally::items(painter));
}
