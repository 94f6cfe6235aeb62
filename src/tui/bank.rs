//! The screen of RoE's bank: each experience, what it has been worth, and where it came from.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::text::Line;

use super::chrome::{framed, gauge, put};
use super::keys::{self, Binding, Command};
use super::list::List;
use super::theme::Theme;
use super::wrap::{Lines, Rich, bold, plain, rich};
use crate::base::text::count;
use crate::methods::bank::Entry;

const MAX_WIDTH: u16 = 120;
const MAX_DETAIL_HEIGHT: u16 = 8;
const FACT_LINES: usize = 2;
/// The figures after the two gauges.
const POINTS_WIDTH: usize = 8;
const TIMES_WIDTH: usize = 5;
/// The least that a full gauge stands for, so that a young bank's small figures look small.
const FULL_ADVANTAGE: f32 = 1.0;
const FULL_TIMES: u32 = 4;
/// What an experience that was never measured sorts as.
const UNMEASURED: f32 = -1.0;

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
        match binding.command() {
            Command::Undo if self.deleted.is_empty() => "",
            _ => binding.hint,
        }
    }

    /// The selection goes to `changed`.
    pub fn set_entries(&mut self, mut entries: Vec<Entry>, changed: Option<&Entry>) {
        let worth = |entry: &Entry| entry.advantage.unwrap_or(UNMEASURED);
        entries.sort_by(|one, other| worth(other).total_cmp(&worth(one)));
        self.entries = entries;

        if let Some(index) = self.shown().iter().position(|entry| Some(entry) == changed) {
            self.list.selected = index;
        }
    }

    fn shown(&self) -> Vec<Entry> {
        let query = self.list.query.text();
        self.entries.iter().filter(|entry| entry.matches(&query)).cloned().collect()
    }

    /// Until the list is next drawn, its selection may lie past its end.
    pub fn selection(&self) -> Option<Entry> {
        let shown = self.shown();
        shown.get(self.list.selected).or(shown.last()).cloned()
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let margin = area.width.saturating_sub(MAX_WIDTH) / 2;
        let area = area.inner(Margin::new(margin, 0));
        let detail_height = (area.height / 3).min(MAX_DETAIL_HEIGHT);
        let [search, list, detail] = Layout::vertical([Length(1), Fill(1), Length(detail_height)]).areas(area);

        let shown = self.shown();
        let tally = rich(format!("{} of {}", shown.len(), self.entries.len()), theme.muted);
        self.list.draw_search(frame, search, &tally, theme);

        let inner = framed(frame, list, bold("RoE's experiences"), !self.list.typing, theme);
        let [header, rows] = Layout::vertical([Length(1), Fill(1)]).areas(inner);
        let table = Table::new(&self.entries, inner.width.into(), theme);
        put(frame, header, [table.header(shown.is_empty())]);
        self.list.draw_rows(frame, rows, shown.len(), theme, |index, selected| table.row(&shown[index], selected));

        if let Some(entry) = shown.get(self.list.selected) {
            let inner = framed(frame, detail, bold(&entry.keyword), false, theme);
            put(frame, inner, describe(entry, inner, theme));
        }
    }
}

/// The list's columns. Its gauges are scaled to the whole bank, so a search does not change them.
struct Table<'a> {
    width: usize,
    gauge_width: usize,
    full_advantage: f32,
    full_times: u32,
    theme: &'a Theme,
}

impl<'a> Table<'a> {
    fn new(entries: &[Entry], width: usize, theme: &'a Theme) -> Self {
        Self {
            width,
            gauge_width: width / 8,
            full_advantage: entries.iter().filter_map(|entry| entry.advantage).fold(FULL_ADVANTAGE, f32::max),
            full_times: entries.iter().map(|entry| entry.count).fold(FULL_TIMES, u32::max),
            theme,
        }
    }

    /// `words` in place of a gauge and the figure after it.
    fn cell(&self, words: &str, figure_width: usize) -> Rich {
        let width = self.gauge_width + figure_width;
        rich(format!("{words:width$}"), self.theme.muted)
    }

    fn header(&self, is_empty: bool) -> Line<'static> {
        let notice = if is_empty { "No experience matches." } else { "" };
        let titles = self.cell("advantage", POINTS_WIDTH).join(self.cell("learned", TIMES_WIDTH));
        rich(notice, self.theme.muted).against(&titles, self.width)
    }

    fn row(&self, entry: &Entry, is_selected: bool) -> Line<'static> {
        let keyword = if is_selected {
            rich(format!("▸ {}", entry.keyword), self.theme.accent.bold())
        } else {
            plain(format!("  {}", entry.keyword))
        };
        let figures = self.advantage(entry).join(self.times_learned(entry));
        keyword.against(&figures, self.width)
    }

    fn advantage(&self, entry: &Entry) -> Rich {
        let Some(points) = entry.advantage else { return self.cell("not measured", POINTS_WIDTH) };
        let share = f64::from(points / self.full_advantage);
        let figure = format!(" {points:.2}");
        gauge(share, self.gauge_width, self.theme).plain(format!("{figure:POINTS_WIDTH$}"))
    }

    fn times_learned(&self, entry: &Entry) -> Rich {
        let share = f64::from(entry.count) / f64::from(self.full_times);
        let figure = format!(" ×{}", entry.count);
        gauge(share, self.gauge_width, self.theme).plain(format!("{figure:TIMES_WIDTH$}"))
    }
}

fn describe(entry: &Entry, area: Rect, theme: &Theme) -> Lines {
    let width = usize::from(area.width);
    let measured = entry.advantage.map_or(String::new(), |points| {
        let trials = count(entry.trials as usize, "trial");
        format!(" It put the right analysis {points:.2} points ahead, over {trials}.")
    });
    let facts = rich(format!("Origin: {}.{measured}", entry.origin), theme.muted).clip(width, FACT_LINES);

    let room = usize::from(area.height).saturating_sub(facts.len());
    let explanation = plain(&entry.explanation).clip(width, room);
    [explanation, facts].concat()
}
