//! A list with a search field over it, as the browser and the bank have.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;

use super::chrome::{put, scroll_marks};
use super::field::Field;
use super::keys::Command;
use super::theme::Theme;
use super::wrap::{Rich, rich};

/// The place `by` on from `at`, in a ring of `count`.
pub fn around(at: usize, by: isize, count: usize) -> usize {
    (at.cast_signed() + by).rem_euclid(count.max(1).cast_signed()).cast_unsigned()
}

pub struct List {
    pub query: Field,
    /// Whether keys go to the search field.
    pub typing: bool,
    pub selected: usize,
    first: usize,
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
            Command::Move(by) => self.selected = self.selected.saturating_add_signed(by),
            Command::Page(by) => self.selected = self.selected.saturating_add_signed(by * 10),
            Command::Jump(by) => self.selected = if by > 0 { usize::MAX } else { 0 },
            Command::Find => (self.typing, self.selected) = (true, 0),
            Command::Focus(_) => self.typing = false,
            Command::Back if self.typing || !self.query.is_empty() => {
                self.query.set("");
                self.typing = false;
            }
            _ => return false,
        }
        true
    }

    pub fn click(&mut self, at: ratatui::layout::Position) {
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
        put(
            frame,
            area,
            [rich("/", if self.typing { theme.accent.bold() } else { theme.muted }).against(aside, area.width.into())],
        );
        let width = area.width.saturating_sub(aside.width() as u16 + 3);
        self.query.draw(frame, Rect { x: area.x + 2, width, height: 1, ..area }.intersection(area), self.typing, theme);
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
        let height = usize::from(area.height).max(1);
        self.fit(count);
        self.first = self
            .first
            .min(count.saturating_sub(height))
            .clamp((self.selected + 1).saturating_sub(height), self.selected);
        self.area = area;
        put(frame, area, (self.first..count).take(height).map(|index| row(index, index == self.selected)));
        scroll_marks(frame, area, self.first, count, theme);
    }
}
