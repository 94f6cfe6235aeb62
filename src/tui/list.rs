//! A list with a search field over it, as the browser and the bank have.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::text::Line;

use super::chrome::{put, scroll_marks};
use super::field::Field;
use super::keys::Command;
use super::theme::Theme;
use super::wrap::{Rich, rich};

/// How far a page key moves.
const PAGE: isize = 10;
/// The slash before the search field, and a space.
const PROMPT_WIDTH: u16 = 2;

/// The place `by` on from `at`, in a ring of `count`.
pub fn around(at: usize, by: isize, count: usize) -> usize {
    let count = count.max(1).cast_signed();
    let place = at.cast_signed() + by;
    place.rem_euclid(count).cast_unsigned()
}

/// Where `command` takes a selection or a scroll that is `at`. It may be past the end, which only drawing knows.
pub fn moved(at: usize, command: Command) -> usize {
    match command {
        Command::Move(by) => at.saturating_add_signed(by),
        Command::Page(by) => at.saturating_add_signed(by * PAGE),
        Command::Jump(by) if by > 0 => usize::MAX,
        Command::Jump(_) => 0,
        _ => at,
    }
}

pub struct List {
    pub query: Field,
    /// Whether keys go to the search field.
    pub typing: bool,
    pub selected: usize,
    /// The first row on show.
    first: usize,
    /// Where the rows were last drawn, for the mouse.
    area: Rect,
}

impl List {
    pub fn new(placeholder: &str) -> Self {
        Self { query: Field::new(placeholder, false), typing: false, selected: 0, first: 0, area: Rect::default() }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        self.typing.then_some(&mut self.query)
    }

    /// False if `command` is none of a list's.
    pub fn obey(&mut self, command: Command) -> bool {
        match command {
            Command::Move(_) | Command::Page(_) | Command::Jump(_) => self.selected = moved(self.selected, command),
            Command::Find => {
                self.typing = true;
                self.selected = 0;
            }
            Command::Focus(_) => self.typing = false,
            Command::Back if self.typing || !self.query.is_empty() => {
                self.query.set("");
                self.typing = false;
            }
            _ => return false,
        }
        true
    }

    pub fn click(&mut self, at: Position) {
        if self.area.contains(at) {
            self.selected = self.first + usize::from(at.y - self.area.y);
        }
    }

    pub fn fit(&mut self, count: usize) {
        self.selected = self.selected.min(count.saturating_sub(1));
    }

    /// One line: the field, and `aside` at its right.
    pub fn draw_search(&mut self, frame: &mut Frame<'_>, area: Rect, aside: &Rich, theme: &Theme) {
        let area = area.inner(Margin::new(1, 0));
        let prompt = rich("/", if self.typing { theme.accent.bold() } else { theme.muted });
        put(frame, area, [prompt.against(aside, area.width.into())]);

        let width = area.width.saturating_sub(PROMPT_WIDTH + 1 + aside.width() as u16);
        let field = Rect { x: area.x + PROMPT_WIDTH, width, height: 1, ..area };
        self.query.draw(frame, field.intersection(area), self.typing, theme);
    }

    /// `row` is given an item's index, and whether it is selected.
    pub fn draw_rows(
        &mut self,
        frame: &mut Frame<'_>,
        area: Rect,
        count: usize,
        theme: &Theme,
        row: impl Fn(usize, bool) -> Line<'static>,
    ) {
        let on_show = self.scroll(area, count);
        put(frame, area, on_show.map(|index| row(index, index == self.selected)));
        self.draw_marks(frame, count, theme);
    }

    /// Gives the indexes of the rows that `area` then shows.
    pub fn scroll(&mut self, area: Rect, count: usize) -> Range<usize> {
        self.area = area;
        self.fit(count);

        // It scrolls no further than fills the area, and no less than shows the selection.
        let height = usize::from(area.height).max(1);
        let furthest = count.saturating_sub(height);
        let selection_at_bottom = (self.selected + 1).saturating_sub(height);
        self.first = self.first.min(furthest).clamp(selection_at_bottom, self.selected);
        self.first..count.min(self.first + height)
    }

    pub fn draw_marks(&self, frame: &mut Frame<'_>, count: usize, theme: &Theme) {
        scroll_marks(frame, self.area, self.first, count, theme);
    }
}
