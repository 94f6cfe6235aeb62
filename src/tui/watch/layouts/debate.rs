//! The view in which the teams lead: three columns in a wide window, and tabs in a narrow one.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Constraint, Layout, Rect};

use super::{INSET, draw_status};
use crate::session::{Check, Side, Step};
use crate::tui::chrome::{FRAME_HEIGHT, put, text_width};
use crate::tui::watch::canvas::Canvas;
use crate::tui::watch::paint::Painter;
use crate::tui::watch::panes::{self, Item};
use crate::tui::watch::places::Pane;
use crate::tui::wrap::{Rich, rich};

/// From this width and height on, the side panes stand beside the debate.
const WIDE: u16 = 108;
const TALL: u16 = 25;
/// Under this width, one team shows at a time.
const TWO_TEAMS: u16 = 56;
/// Each team's share of a wide window.
const TEAM_PERCENT: u32 = 31;
/// RoE's two analyses, its heading, three experiences and its opinion.
const ROE_LINES: u16 = 7;
/// More than this scroll, so that they do not crowd out FactAgent and RoE.
const PASSAGES_IN_VIEW: usize = 5;
/// The favoured pane gets this many spare lines before the others get any.
const FAVOURED_LINES: u16 = 8;

/// Gives the tabs' places, for the mouse. It takes `transport` if it has a place for it.
pub fn draw(canvas: &mut Canvas<'_, '_>, area: Rect, transport: &mut Rich) -> Vec<(Pane, Rect)> {
    let is_wide = area.width >= WIDE && area.height >= TALL;
    let outlook = panes::verdict::beside_debate(canvas.painter.with_width(text_width(area)));
    let most = if canvas.focus == Pane::Verdict { area.height / 2 } else { area.height / 5 };
    let outlook_height = outlook.len().min(most.max(1).into()) as u16 + FRAME_HEIGHT;

    let heights = [Length(u16::from(!is_wide)), Fill(1), Length(outlook_height)];
    let [strip, body, bottom] = Layout::vertical(heights).areas(area);
    let mut tabs = Vec::new();
    if is_wide {
        three_columns(canvas, body);
    } else {
        tabs = draw_tabs(canvas, strip.inner(INSET), &std::mem::take(transport));
        if canvas.focus.is_aside() { side_pane(canvas, canvas.focus, body) } else { teams(canvas, body) }
    }

    canvas.pane(Pane::Verdict, bottom, &[Item::of_step(Step::Verdict, outlook)]);
    draw_status(canvas, bottom);
    tabs
}

fn three_columns(canvas: &mut Canvas<'_, '_>, area: Rect) {
    let team_width = (u32::from(area.width) * TEAM_PERCENT / 100) as u16;
    let [left, aside] = Layout::horizontal([Length(team_width * 2), Fill(1)]).areas(area);
    teams(canvas, left);

    let heights = side_heights(canvas.painter.check, canvas.focus, aside.height);
    let places: [Rect; 3] = Layout::vertical(heights).areas(aside);
    for (pane, place) in Pane::ASIDE.into_iter().zip(places) {
        side_pane(canvas, pane, place);
    }
}

fn teams(canvas: &mut Canvas<'_, '_>, area: Rect) {
    let shows_both = area.width >= TWO_TEAMS;
    let places: [Rect; 2] =
        if shows_both { Layout::horizontal([Length(area.width / 2), Fill(1)]).areas(area) } else { [area; 2] };
    let items = panes::debate::items(canvas.painter.with_width(text_width(places[0])));

    // The team in focus settles the shared scroll first.
    let first = if let Pane::Team(side) = canvas.focus { side } else { Side::Proponent };
    let second = shows_both.then_some(first.other());
    for side in [first].into_iter().chain(second) {
        canvas.pane(Pane::Team(side), places[side as usize], &items[side as usize]);
    }
}

/// The height that a side pane needs at its briefest.
fn least_height(check: &Check, pane: Pane) -> u16 {
    let has_begun = check.steps.keys().any(|&step| Pane::of(step) == pane);
    let lines = match pane {
        // A heading and a line of text for each.
        Pane::Evidence => (check.ledger.len() + check.earlier_checks().len()).min(PASSAGES_IN_VIEW) as u16 * 2,
        _ if !has_begun => 0,
        // A line for each tool, the cues' heading and the opinion.
        Pane::FactAgent => check.setup.tools.len() as u16 + 2,
        _ => ROE_LINES,
    };
    lines.max(2) + FRAME_HEIGHT
}

/// The pane in focus, or else the evidence, gets what the others do not need.
fn side_heights(check: &Check, focus: Pane, room: u16) -> [Constraint; 3] {
    let favoured = if focus.is_aside() { focus } else { Pane::Evidence };
    let all_need: u16 = Pane::ASIDE.into_iter().map(|pane| least_height(check, pane)).sum();

    Pane::ASIDE.map(|pane| {
        if pane == favoured {
            return Fill(1);
        }
        let need = least_height(check, pane);
        if let Some(spare) = room.checked_sub(all_need) {
            return Length(need + spare.saturating_sub(FAVOURED_LINES) / 4);
        }
        // All shrink in proportion, and further still for a pane in focus.
        let for_focus = if favoured == focus { all_need / 3 } else { 0 };
        Length(need * room / (all_need + for_focus))
    })
}

fn side_pane(canvas: &mut Canvas<'_, '_>, pane: Pane, area: Rect) {
    let items = match pane {
        Pane::Evidence => panes::evidence::items,
        Pane::FactAgent => panes::fact_agent::items,
        _ => panes::roe::items,
    };
    canvas.fill(pane, area, items);
}

/// A tab that is out of sight still shows that there is work in it.
fn tab_title(pane: Pane, painter: Painter<'_>) -> String {
    let check = painter.check;
    let has_count = check.gathering().is_some() || !check.ledger.is_empty();
    let is_at_work = check.steps.iter().any(|(&step, state)| Pane::of(step) == pane && state.is_active());
    match pane {
        Pane::Evidence if has_count => format!(" {} {} ", pane.name(), check.ledger.len()),
        Pane::FactAgent | Pane::Roe if is_at_work => format!(" {}{}", pane.name(), painter.look.spinner()),
        _ => format!(" {} ", pane.name()),
    }
}

fn draw_tabs(canvas: &mut Canvas<'_, '_>, area: Rect, transport: &Rich) -> Vec<(Pane, Rect)> {
    let Painter { theme, width, .. } = canvas.painter;
    let shown = if canvas.focus.is_aside() { canvas.focus } else { Pane::FIRST };

    let mut tabs = Rich::default();
    let mut places = Vec::new();
    for pane in [Pane::FIRST].into_iter().chain(Pane::ASIDE) {
        let style = if pane == shown { theme.accent.bold().reversed() } else { theme.muted };
        let tab = rich(tab_title(pane, canvas.painter), style);
        let place = Rect::new(area.x + tabs.width() as u16, area.y, tab.width() as u16, area.height);
        places.push((pane, place));
        tabs = tabs.join(tab);
    }
    put(canvas.frame, area, [tabs.line(width)]);

    let room = width.saturating_sub(tabs.width() + 1);
    let far_end = Rect { x: area.right().saturating_sub(room as u16), width: room as u16, ..area };
    put(canvas.frame, far_end, [transport.line(room).right_aligned()]);
    places
}
