//! The screen of RoE's bank: each experience, what it has been worth, and where it came from.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::chrome::{framed, gauge, put};
use super::keys::{self, Binding, Command};
use super::list::List;
use super::theme::Theme;
use super::wrap::{Lines, Rich, bold, rich};
use crate::base::text::count;
use crate::methods::bank::Entry;

const MAX_WIDTH: u16 = 120;

pub struct BankScreen {
    pub list: List,
    /// Most advantage first.
    entries: Vec<Entry>,
    /// Oldest first.
    pub deleted: Vec<Entry>,
}

impl BankScreen {
    pub fn new() -> Self {
        Self { list: List::new("search"), entries: Vec::new(), deleted: Vec::new() }
    }

    pub fn bindings(&self) -> &'static [Binding] {
        if self.list.typing { keys::TYPING } else { keys::BANK }
    }

    pub fn hint(&self, binding: &Binding) -> &'static str {
        if binding.command() == Command::Undo && self.deleted.is_empty() { "" } else { binding.hint }
    }

    /// The selection goes to `changed`.
    pub fn set_entries(&mut self, mut entries: Vec<Entry>, changed: Option<&Entry>) {
        entries.sort_by(|a, b| b.advantage.unwrap_or(-1.0).total_cmp(&a.advantage.unwrap_or(-1.0)));
        self.entries = entries;
        self.list.selected = self.shown().iter().position(|entry| Some(entry) == changed).unwrap_or(self.list.selected);
    }

    fn shown(&self) -> Vec<Entry> {
        let query = self.list.query.text();
        self.entries.iter().filter(|entry| entry.matches(&query)).cloned().collect()
    }

    pub fn selection(&self) -> Option<Entry> {
        self.shown().into_iter().take(self.list.selected.saturating_add(1)).next_back()
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let area = area.inner(Margin::new(area.width.saturating_sub(MAX_WIDTH) / 2, 0));
        let [search, list, detail] =
            Layout::vertical([Length(1), Fill(1), Length((area.height / 3).min(8))]).areas(area);
        let shown = self.shown();
        self.list.draw_search(
            frame,
            search,
            &rich(format!("{} of {}", shown.len(), self.entries.len()), theme.muted),
            theme,
        );

        let inner = framed(frame, list, bold("RoE's experiences"), !self.list.typing, theme);
        let [header, rows] = Layout::vertical([Length(1), Fill(1)]).areas(inner);
        let (width, bar) = (usize::from(inner.width), usize::from(inner.width) / 8);
        let columns =
            rich(format!("{:wide$}{:narrow$}", "advantage", "learned", wide = bar + 8, narrow = bar + 5), theme.muted);
        put(
            frame,
            header,
            [rich(if shown.is_empty() { "No experience matches." } else { "" }, theme.muted).against(&columns, width)],
        );
        let best = self.entries.iter().filter_map(|entry| entry.advantage).fold(1.0, f32::max);
        let most = self.entries.iter().map(|entry| entry.count).fold(4, u32::max);
        let row = |index: usize, selected: bool| {
            let entry = &shown[index];
            let keyword = if selected {
                rich(format!("▸ {}", entry.keyword), theme.accent.bold())
            } else {
                Rich::default().plain(format!("  {}", entry.keyword))
            };
            let advantage = match entry.advantage {
                Some(points) => gauge((points / best).into(), bar, theme).plain(format!(" {points:<7.2}")),
                None => rich(format!("{:wide$}", "not measured", wide = bar + 8), theme.muted),
            };
            keyword.against(
                &advantage
                    .join(gauge(f64::from(entry.count) / f64::from(most), bar, theme))
                    .plain(format!(" ×{:<3}", entry.count)),
                width,
            )
        };
        self.list.draw_rows(frame, rows, shown.len(), theme, row);

        if let Some(entry) = shown.get(self.list.selected) {
            let inner = framed(frame, detail, bold(&entry.keyword), false, theme);
            put(frame, inner, describe(entry, inner, theme));
        }
    }
}

fn describe(entry: &Entry, area: Rect, theme: &Theme) -> Lines {
    let measured = entry.advantage.map_or(String::new(), |points| {
        format!(" It put the right analysis {points:.2} points ahead, over {}.", count(entry.trials as usize, "trial"))
    });
    let facts = rich(format!("Origin: {}.{measured}", entry.origin), theme.muted).clip(area.width.into(), 2);
    [
        Rich::default()
            .plain(&entry.explanation)
            .clip(area.width.into(), usize::from(area.height).saturating_sub(facts.len())),
        facts,
    ]
    .concat()
}
