//! Frames and scrolls the panes' items, and notes where they went.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::paint::Painter;
use super::panes::{self, Item};
use super::places::Pane;
use super::scroll::{Extent, Scrolls};
use crate::report::wording;
use crate::tui::chrome::{FRAME_HEIGHT, framed, put, scroll_marks, text_width};
use crate::tui::wrap::{Rich, bold, rich};

/// A pane as it was last drawn, for keys and the mouse.
pub struct Drawn {
    pub pane: Pane,
    pub area: Rect,
    pub items: Vec<Extent>,
}

pub struct Canvas<'a, 'f> {
    pub frame: &'a mut Frame<'f>,
    pub painter: Painter<'a>,
    pub focus: Pane,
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

    /// Draws a pane whose `items` fit themselves to its width and height.
    pub fn fill(&mut self, pane: Pane, area: Rect, items: fn(Painter<'_>, usize) -> Vec<Item>) {
        let painter = self.painter.with_width(text_width(area));
        let height = usize::from(area.height.saturating_sub(FRAME_HEIGHT));
        self.pane(pane, area, &items(painter, height));
    }

    fn title(&self, pane: Pane) -> Rich {
        let Painter { check, theme, .. } = self.painter;
        let aside = match pane {
            Pane::Team(side) => return rich(wording::team(side), theme.side(side).bold()),
            Pane::Evidence => panes::evidence::balance(check),
            Pane::Verdict => check.verdict().map(|verdict| format!("Analysis Agent on {}", verdict.device)),
            Pane::FactAgent | Pane::Roe => Some("second opinion".into()),
            Pane::Opinions | Pane::Tally => None,
        };
        // A signed verdict is a person's, and the pane's title must not give it to the machine.
        let aside = aside.filter(|_| pane != Pane::Verdict || check.signatures.is_empty());
        bold(pane.name()).and(aside.map(|aside| format!(" · {aside}")).unwrap_or_default(), theme.muted)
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
