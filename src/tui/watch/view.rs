//! Draws a check: its heading, the view that leads, and whatever is open over that.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::Canvas;
use super::layouts::{self, INSET};
use super::paint::Painter;
use super::places::{Pane, Target, View};
use super::playback::Playback;
use super::{Watch, detail, graph, header, search};
use crate::tui::chrome::{Look, put, sheet, sheet_width};
use crate::tui::wrap::Rich;

fn painter<'a>(playback: &'a Playback, [highlights, numbers]: [bool; 2], look: Look<'a>, area: Rect) -> Painter<'a> {
    let width = usize::from(area.inner(INSET).width);
    Painter { highlights, numbers, position: playback.position(), ..Painter::new(&playback.check, look, width) }
}

impl Watch {
    /// Gives the playback's state, if there was no room for it here.
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, look: Look<'_>) -> Rich {
        self.settle_view(area);
        let painter = painter(&self.playback, [self.highlights, self.numbers], look, area);
        let mut transport = header::transport(painter, &self.playback);

        let mut heading = header::claim(painter);
        if self.drawn_view == View::Debate || painter.check.label().is_none() {
            heading.push(header::stages(painter));
        }
        let [top, body] = Layout::vertical([Length(heading.len() as u16), Fill(1)]).areas(area);
        put(frame, top.inner(INSET), heading);

        if let Some(list) = &mut self.graph {
            graph::draw(frame, body, painter, list);
        } else {
            let mut canvas = Canvas::new(frame, painter, self.focus, &mut self.scrolls);
            self.tabs = match self.drawn_view {
                View::Debate => layouts::debate::draw(&mut canvas, body, &mut transport),
                View::Verdict => {
                    layouts::verdict::draw(&mut canvas, body);
                    Vec::new()
                }
            };
            self.drawn = canvas.finish();
        }
        self.draw_over(frame, body, look);
        transport
    }

    /// Keeps the focus on a pane that is there to be seen.
    fn settle_view(&mut self, area: Rect) {
        let view = self.view();
        if view != self.drawn_view {
            // Each view lists the passages in an order of its own.
            self.scrolls[Pane::Evidence].rewind();
            self.scrolls[Pane::Verdict].rewind();
            self.drawn_view = view;
        }

        let check = &self.playback.check;
        let is_aside = matches!(self.focus, Pane::Opinions | Pane::Tally);
        let is_left_out = is_aside && !layouts::verdict::has_aside(check, area);
        if check.uncheckable().is_some() {
            self.focus = Pane::Verdict;
        } else if is_left_out || !view.panes().contains(&self.focus) {
            self.focus = view.panes()[0];
        }
    }

    /// An open item, or the search.
    fn draw_over(&mut self, frame: &mut Frame<'_>, area: Rect, look: Look<'_>) {
        let theme = look.theme;
        if self.search.typing {
            return search::draw(frame, area, &self.playback.check, &mut self.search, theme);
        }

        let mut on_top = area;
        if let Some(open) = &mut self.detail {
            let painter = painter(&self.playback, [self.highlights, self.numbers], look, area);
            let painter = painter.with_width(sheet_width(area));
            let around = open.around.as_ref();
            if std::mem::take(&mut open.is_new)
                && let (Target::Source(_), Some(around)) = (open.target, around)
            {
                open.offset = detail::lines_before(painter, around).saturating_sub(usize::from(area.height / 3));
            }

            let events = open.shows_prompts.then_some(self.playback.events.as_slice());
            let lines = detail::lines(painter, open.target, events, around);
            on_top = sheet(frame, area, detail::title(painter, open.target), &mut open.offset, theme, |_| lines);
        }
        search::mark(frame, on_top, &self.search.query.text(), theme);
    }
}
