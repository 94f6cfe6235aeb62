//! Shares room out among the panes, frames and scrolls their items, and notes where they went.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;

use super::paint::Painter;
use super::panes::{self, Item};
use super::places::Pane;
use super::scroll::{Extent, Scrolls};
use crate::report::wording;
use crate::session::Side;
use crate::tui::chrome::{FRAME_HEIGHT, framed, put, scroll_marks, text_width};
use crate::tui::wrap::{Rich, bold, rich};

/// Under this width, one team shows at a time.
const TWO_TEAMS: u16 = 56;
/// Each team's share of a wide window.
const TEAM_PERCENT: u32 = 32;
/// RoE's two analyses, its heading, three experiences and its opinion.
const ROE_LINES: u16 = 7;
/// The favoured pane gets this many spare lines before the others get any.
const FAVOURED_LINES: u16 = 8;

/// A pane as it was last drawn, for keys and the mouse.
pub struct Drawn {
    pub pane: Pane,
    pub area: Rect,
    pub items: Vec<Extent>,
}

pub struct Canvas<'a, 'f> {
    frame: &'a mut Frame<'f>,
    painter: Painter<'a>,
    focus: Pane,
    scrolls: &'a mut Scrolls,
    drawn: Vec<Drawn>,
}

impl<'a, 'f> Canvas<'a, 'f> {
    pub fn new(frame: &'a mut Frame<'f>, painter: Painter<'a>, focus: Pane, scrolls: &'a mut Scrolls) -> Self {
        Self { frame, painter, focus, scrolls, drawn: Vec::new() }
    }

    pub fn finish(self) -> Vec<Drawn> {
        self.drawn
    }

    pub fn three_columns(&mut self, area: Rect) {
        let team_width = (u32::from(area.width) * TEAM_PERCENT / 100) as u16;
        let [teams, aside] = Layout::horizontal([Length(team_width * 2), Fill(1)]).areas(area);
        self.teams(teams);

        let places: [Rect; 3] = Layout::vertical(self.side_heights(aside.height)).areas(aside);
        for (pane, place) in Pane::ASIDE.into_iter().zip(places) {
            self.side_pane(pane, place);
        }
    }

    pub fn teams(&mut self, area: Rect) {
        let shows_both = area.width >= TWO_TEAMS;
        let places: [Rect; 2] =
            if shows_both { Layout::horizontal([Length(area.width / 2), Fill(1)]).areas(area) } else { [area; 2] };
        let items = panes::debate::items(self.painter.with_width(text_width(places[0])));

        // The team in focus settles the shared scroll first.
        let first = if let Pane::Team(side) = self.focus { side } else { Side::Proponent };
        let second = shows_both.then_some(first.other());
        for side in [first].into_iter().chain(second) {
            self.pane(Pane::Team(side), places[side as usize], &items[side as usize]);
        }
    }

    /// The height that a side pane needs at its briefest.
    fn least_height(&self, pane: Pane) -> u16 {
        let check = self.painter.check;
        let lines = match pane {
            // A heading and a line of text for each.
            Pane::Evidence => (check.ledger.len() + check.earlier_checks().len()) as u16 * 2,
            // A line for each tool, the cues' heading and the opinion.
            Pane::FactAgent => check.setup.tools.len() as u16 + 2,
            _ => ROE_LINES,
        };
        lines.max(2) + FRAME_HEIGHT
    }

    /// The pane in focus, or else the evidence, gets what the others do not need.
    fn side_heights(&self, room: u16) -> [Constraint; 3] {
        let favoured = if self.focus.is_aside() { self.focus } else { Pane::Evidence };
        let all_need: u16 = Pane::ASIDE.into_iter().map(|pane| self.least_height(pane)).sum();

        Pane::ASIDE.map(|pane| {
            if pane == favoured {
                return Fill(1);
            }
            let need = self.least_height(pane);
            if let Some(spare) = room.checked_sub(all_need) {
                return Length(need + spare.saturating_sub(FAVOURED_LINES) / 4);
            }
            // All shrink in proportion, and further still for a pane in focus.
            let for_focus = if favoured == self.focus { all_need / 3 } else { 0 };
            Length(need * room / (all_need + for_focus))
        })
    }

    pub fn side_pane(&mut self, pane: Pane, area: Rect) {
        let painter = self.painter.with_width(text_width(area));
        let height = usize::from(area.height.saturating_sub(FRAME_HEIGHT));
        let items = match pane {
            Pane::Evidence => panes::evidence::items(painter, height),
            Pane::FactAgent => panes::fact_agent::items(painter, height),
            _ => panes::roe::items(painter, height),
        };
        self.pane(pane, area, &items);
    }

    fn title(&self, pane: Pane) -> Rich {
        let theme = self.painter.theme;
        match pane {
            Pane::Team(side) => rich(wording::team(side), theme.side(side).bold()),
            Pane::Evidence | Pane::Verdict => bold(pane.name()),
            Pane::FactAgent | Pane::Roe => bold(pane.name()).and(" · second opinion", theme.muted),
        }
    }

    pub fn pane(&mut self, pane: Pane, area: Rect, items: &[Item]) {
        let theme = self.painter.theme;
        let is_focused = self.focus == pane;
        let title = self.title(pane);
        let inner = framed(self.frame, area, title, is_focused, theme);

        let mut extents = Vec::new();
        let mut lines: Vec<(usize, &Line<'_>)> = Vec::new();
        for (index, item) in items.iter().enumerate() {
            lines.extend(item.lines.iter().map(|line| (index, line)));
            extents.push(Extent { target: item.target, end: lines.len() });
        }

        let scroll = &mut self.scrolls[pane];
        let grows = matches!(pane, Pane::Team(_));
        scroll.settle(&extents, inner.height.into(), grows);
        scroll_marks(self.frame, inner, scroll.offset, lines.len(), theme);

        let on_show = &lines[scroll.offset..];
        put(self.frame, inner, on_show.iter().map(|&(_, line)| line));

        if is_focused && pane != Pane::Verdict && !inner.is_empty() {
            let gutter = Rect { x: inner.x - 1, width: 1, ..inner };
            let marks = on_show.iter().map(|&(index, line)| {
                let is_marked = index == scroll.current() && line.width() > 0;
                rich(if is_marked { "▎" } else { "" }, theme.accent).line(1)
            });
            put(self.frame, gutter, marks);
        }
        self.drawn.push(Drawn { pane, area, items: extents });
    }
}
