//! Lays out a check: three columns in a wide window, tabs in a narrow one.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::canvas::Canvas;
use super::paint::Painter;
use super::panes::{self, Item};
use super::places::Pane;
use super::playback::Playback;
use super::{Watch, detail, graph, header, search};
use crate::session::{Check, Step};
use crate::tui::chrome::{FRAME_HEIGHT, Look, put, sheet, text_width};
use crate::tui::wrap::{Rich, rich};

/// From this width and height on, the side panes stand beside the debate.
const WIDE: u16 = 108;
const TALL: u16 = 28;
/// Text outside a frame stands one column in from each side.
const INSET: Margin = Margin::new(1, 0);

/// The window, from the top down.
struct Bands {
    heading: Rect,
    tabs: Rect,
    body: Rect,
    verdict: Rect,
    /// All that is under the heading, which the graph and the sheets cover.
    below_heading: Rect,
}

fn is_wide(area: Rect) -> bool {
    area.width >= WIDE && area.height >= TALL
}

fn painter<'a>(playback: &'a Playback, highlights: bool, look: Look<'a>, area: Rect) -> Painter<'a> {
    let width = usize::from(area.width.saturating_sub(2 * INSET.horizontal));
    Painter { highlights, position: playback.position(), ..Painter::new(&playback.check, look, width) }
}

impl Watch {
    /// Gives the playback's state, if there was no room for it here.
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, look: Look<'_>) -> Rich {
        if self.has_two_panes() && self.focus != Pane::Verdict {
            self.focus = Pane::Evidence;
        }
        let painter = painter(&self.playback, self.highlights, look, area);
        let mut heading = header::claim(painter);
        heading.push(header::stages(painter));
        let verdict = panes::verdict::lines(painter.with_width(text_width(area)));
        let mut transport = header::transport(painter, &self.playback);

        let bands = self.bands(area, heading.len(), verdict.len());
        put(frame, bands.heading.inner(INSET), heading);

        if let Some(list) = &mut self.graph {
            graph::draw(frame, bands.below_heading, painter, list);
            self.draw_over(frame, bands.below_heading, look);
            return transport;
        }

        self.tabs.clear();
        let has_two_panes = self.has_two_panes();
        if !is_wide(area) && !has_two_panes {
            self.tabs = draw_tabs(frame, bands.tabs.inner(INSET), painter, self.focus, &transport);
            transport = Rich::default();
        }

        let mut canvas = Canvas::new(frame, painter, self.focus, &mut self.scrolls);
        if has_two_panes {
            canvas.side_pane(Pane::Evidence, bands.body);
        } else if is_wide(area) {
            canvas.three_columns(bands.body);
        } else if self.focus.is_aside() {
            canvas.side_pane(self.focus, bands.body);
        } else {
            canvas.teams(bands.body);
        }
        canvas.pane(Pane::Verdict, bands.verdict, &[Item::of_step(Step::Verdict, verdict)]);
        self.drawn = canvas.finish();

        draw_status(frame, bands.verdict, painter);
        self.draw_over(frame, bands.below_heading, look);
        transport
    }

    /// A quick check shows only its evidence and its verdict, until a team is asked something.
    pub(super) fn has_two_panes(&self) -> bool {
        self.playback.check.setup.quick && self.playback.check.exchanges.is_empty()
    }

    fn bands(&self, area: Rect, heading_lines: usize, verdict_lines: usize) -> Bands {
        let height = usize::from(area.height);
        let verdict_leads = self.focus == Pane::Verdict || self.has_two_panes();
        let verdict_share = if verdict_leads { height / 2 } else { height / 6 };
        let verdict_lines = verdict_lines.min(verdict_share + 1);
        let is_debated = self.playback.check.uncheckable().is_none();
        let has_tabs = is_debated && !is_wide(area) && !self.has_two_panes();

        let heights = [
            Length(heading_lines as u16),
            Length(u16::from(has_tabs)),
            if is_debated { Fill(1) } else { Length(0) },
            Length(verdict_lines as u16 + FRAME_HEIGHT),
        ];
        let [heading, tabs, body, verdict] = Layout::vertical(heights).areas(area);
        let rest = area.bottom().saturating_sub(heading.bottom());
        let below_heading = Rect { y: heading.bottom(), height: rest, ..area };
        Bands { heading, tabs, body, verdict, below_heading }
    }

    /// An open item, or the search.
    fn draw_over(&mut self, frame: &mut Frame<'_>, area: Rect, look: Look<'_>) {
        let theme = look.theme;
        if self.search.typing {
            return search::draw(frame, area, &self.playback.check, &mut self.search, theme);
        }

        let mut on_top = area;
        if let Some(open) = &mut self.detail {
            let painter = painter(&self.playback, self.highlights, look, area);
            let target = open.target;
            let events = open.shows_prompts.then_some(self.playback.events.as_slice());
            let text = |width| detail::lines(painter.with_width(width), target, events);
            on_top = sheet(frame, area, detail::title(painter, target), &mut open.offset, theme, text);
        }
        search::mark(frame, on_top, &self.search.query.text(), theme);
    }
}

/// The status line is set into the bottom of the verdict's frame.
fn draw_status(frame: &mut Frame<'_>, verdict: Rect, painter: Painter<'_>) {
    let last_row = Rect { y: verdict.bottom().saturating_sub(1), height: verdict.height.min(1), ..verdict };
    let area = last_row.inner(INSET);
    put(frame, area, [header::status(painter, area.width.into()).right_aligned()]);
}

fn tab_title(pane: Pane, check: &Check) -> String {
    let has_count = check.gathering().is_some() || !check.ledger.is_empty();
    if pane == Pane::Evidence && has_count {
        format!(" {} {} ", pane.name(), check.ledger.len())
    } else {
        format!(" {} ", pane.name())
    }
}

/// Gives each tab's place, for the mouse.
fn draw_tabs(
    frame: &mut Frame<'_>,
    area: Rect,
    painter: Painter<'_>,
    focus: Pane,
    transport: &Rich,
) -> Vec<(Pane, Rect)> {
    let Painter { check, theme, width, .. } = painter;
    let shown = if focus.is_aside() { focus } else { Pane::FIRST };

    let mut tabs = Rich::default();
    let mut places = Vec::new();
    for pane in [Pane::FIRST].into_iter().chain(Pane::ASIDE) {
        let style = if pane == shown { theme.accent.bold().reversed() } else { theme.muted };
        let tab = rich(tab_title(pane, check), style);
        let place = Rect::new(area.x + tabs.width() as u16, area.y, tab.width() as u16, area.height);
        places.push((pane, place));
        tabs = tabs.join(tab);
    }
    put(frame, area, [tabs.line(width)]);

    let room = width.saturating_sub(tabs.width() + 1);
    let far_end = Rect { x: area.right().saturating_sub(room as u16), width: room as u16, ..area };
    put(frame, far_end, [transport.line(room).right_aligned()]);
    places
}
