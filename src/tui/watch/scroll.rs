//! A pane's place in its list of items.

use super::Target;

#[derive(Default)]
pub struct Scroll {
    /// The first line on show.
    pub offset: usize,
    pub selected: Option<usize>,
    /// Whether the pane stays at its end as text arrives.
    pub follow: bool,
    /// An item to select at the next drawing, when its place is known.
    pub wanted: Option<Target>,
    /// Whether the selection moved and must be brought into view.
    reveal: bool,
    height: usize,
    /// The item that keys act on while none is selected.
    natural: usize,
}

impl Scroll {
    pub fn following() -> Self {
        Self { follow: true, ..Self::default() }
    }

    pub fn current(&self) -> usize {
        self.selected.unwrap_or(self.natural)
    }

    pub fn select(&mut self, by: isize) {
        (self.selected, self.reveal, self.follow) = (Some(self.current().saturating_add_signed(by)), true, false);
    }

    pub fn roll(&mut self, lines: isize) {
        (self.offset, self.selected, self.follow) = (self.offset.saturating_add_signed(lines), None, false);
    }

    pub fn page(&mut self, by: isize) {
        self.roll(by * self.height.saturating_sub(1).max(1) as isize);
    }

    /// Fits the state to `items`, each given with the line after its last. `grows` panes follow again from their end.
    pub fn settle(&mut self, items: &[(Target, usize)], height: usize, grows: bool) {
        let end = items.last().map_or(0, |(_, end)| end.saturating_sub(height));
        if let Some(index) = items.iter().position(|(target, _)| Some(*target) == self.wanted) {
            (self.selected, self.reveal, self.wanted) = (Some(index), true, None);
        }
        self.selected = self.selected.and_then(|index| Some(index.min(items.len().checked_sub(1)?)));
        if self.follow {
            self.offset = end;
        }
        if let Some(index) = self.selected.filter(|_| std::mem::take(&mut self.reveal)) {
            let top = index.checked_sub(1).map_or(0, |before| items[before].1);
            self.offset = self.offset.max(items[index].1.saturating_sub(height)).min(top);
        }
        self.offset = self.offset.min(end);
        self.follow = grows && self.offset == end && self.selected.is_none_or(|index| index + 1 == items.len());
        self.natural = if self.follow {
            items.len().saturating_sub(1)
        } else {
            items.iter().position(|(_, end)| *end > self.offset + 1).unwrap_or(0)
        };
        self.height = height;
    }
}
