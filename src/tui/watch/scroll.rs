//! Each pane's place in its list of items.

use std::ops::{Index, IndexMut};

use super::Target;
use super::places::Pane;

/// An item, and the line after its last.
#[derive(Clone, Copy)]
pub struct Extent {
    pub target: Target,
    pub end: usize,
}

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

    /// Back to the top, for a pane whose items have changed places. An item that is wanted still is.
    pub fn rewind(&mut self) {
        *self = Self { wanted: self.wanted, ..Self::default() };
    }

    pub fn current(&self) -> usize {
        self.selected.unwrap_or(self.natural)
    }

    pub fn select(&mut self, by: isize) {
        self.selected = Some(self.current().saturating_add_signed(by));
        self.reveal = true;
        self.follow = false;
    }

    pub fn roll(&mut self, lines: isize) {
        self.offset = self.offset.saturating_add_signed(lines);
        self.selected = None;
        self.follow = false;
    }

    /// One line stays on show, so that the reader keeps their place.
    pub fn page(&mut self, by: isize) {
        let lines = self.height.saturating_sub(1).max(1);
        self.roll(by * lines as isize);
    }

    /// Fits the state to `items`. A pane that `grows` follows again once it is at its end.
    pub fn settle(&mut self, items: &[Extent], height: usize, grows: bool) {
        self.height = height;
        self.settle_selection(items);

        let last_offset = items.last().map_or(0, |item| item.end.saturating_sub(height));
        if self.follow {
            self.offset = last_offset;
        }
        let must_reveal = self.selected.is_some() && std::mem::take(&mut self.reveal);
        if must_reveal {
            self.bring_into_view(items, self.current());
        }
        self.offset = self.offset.min(last_offset);

        let holds_no_earlier_item = self.selected.is_none_or(|index| index + 1 == items.len());
        self.follow = grows && self.offset == last_offset && holds_no_earlier_item;
        self.natural = if self.follow {
            items.len().saturating_sub(1)
        } else {
            // An item with only its last line on show has been scrolled past.
            items.iter().position(|item| item.end > self.offset + 1).unwrap_or(0)
        };
    }

    fn settle_selection(&mut self, items: &[Extent]) {
        if let Some(index) = items.iter().position(|item| Some(item.target) == self.wanted) {
            self.selected = Some(index);
            self.reveal = true;
            self.wanted = None;
        }
        let last = items.len().checked_sub(1);
        self.selected = self.selected.zip(last).map(|(selected, last)| selected.min(last));
    }

    /// An item that is taller than the pane shows its start.
    fn bring_into_view(&mut self, items: &[Extent], index: usize) {
        let top = items[..index].last().map_or(0, |before| before.end);
        let showing_its_end = items[index].end.saturating_sub(self.height);
        self.offset = self.offset.max(showing_its_end).min(top);
    }
}

/// The teams scroll as one, which keeps each stage's turns side by side.
pub struct Scrolls {
    teams: Scroll,
    evidence: Scroll,
    fact_agent: Scroll,
    roe: Scroll,
    verdict: Scroll,
    opinions: Scroll,
    tally: Scroll,
}

impl Default for Scrolls {
    fn default() -> Self {
        Self {
            teams: Scroll::following(),
            evidence: Scroll::default(),
            fact_agent: Scroll::default(),
            roe: Scroll::default(),
            verdict: Scroll::default(),
            opinions: Scroll::default(),
            tally: Scroll::default(),
        }
    }
}

impl Index<Pane> for Scrolls {
    type Output = Scroll;

    fn index(&self, pane: Pane) -> &Scroll {
        match pane {
            Pane::Team(_) => &self.teams,
            Pane::Evidence => &self.evidence,
            Pane::FactAgent => &self.fact_agent,
            Pane::Roe => &self.roe,
            Pane::Verdict => &self.verdict,
            Pane::Opinions => &self.opinions,
            Pane::Tally => &self.tally,
        }
    }
}

impl IndexMut<Pane> for Scrolls {
    fn index_mut(&mut self, pane: Pane) -> &mut Scroll {
        match pane {
            Pane::Team(_) => &mut self.teams,
            Pane::Evidence => &mut self.evidence,
            Pane::FactAgent => &mut self.fact_agent,
            Pane::Roe => &mut self.roe,
            Pane::Verdict => &mut self.verdict,
            Pane::Opinions => &mut self.opinions,
            Pane::Tally => &mut self.tally,
        }
    }
}
