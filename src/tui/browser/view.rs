//! Draws the session browser: the search and filters, the list, and the preview.

use clap::ValueEnum;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::Line;

use super::{Browser, Reach, lessons};
use crate::base::text::count;
use crate::report::wording;
use crate::tui::chrome::{Look, framed, put};
use crate::tui::home::row;
use crate::tui::theme::Theme;
use crate::tui::watch::paint::Painter;
use crate::tui::watch::panes::verdict;
use crate::tui::wrap::{Lines, Rich, bold, rich};

/// From this width on, the preview stands beside the list.
const WIDE: u16 = 130;
/// A preview of the claim alone, frame included.
const CONCEALED_HEIGHT: u16 = 5;
/// Over this height, a preview gives the claim more lines, and parts its paragraphs.
const ROOMY_HEIGHT: u16 = 16;
const PASSAGE_LINES: usize = 3;
/// What a filter that lets everything pass is set to.
const ANY: &str = "any";

impl Browser {
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, look: Look<'_>) {
        let [search, body] = Layout::vertical([Length(1), Fill(1)]).areas(area);
        let [list, preview] = if area.width >= WIDE && !self.concealed {
            Layout::horizontal([Fill(1), Fill(1)]).areas(body)
        } else {
            let preview_height = if self.concealed { CONCEALED_HEIGHT } else { body.height * 2 / 5 };
            Layout::vertical([Fill(1), Length(preview_height)]).areas(body)
        };

        let filters = self.filters(look.theme);
        self.list.draw_search(frame, search, &filters, look.theme);
        self.draw_list(frame, list, look.theme);
        self.draw_preview(frame, preview, look);
    }

    fn filters(&self, theme: &Theme) -> Rich {
        if self.concealed {
            return rich("no verdict is shown here", theme.muted);
        }
        let setting = |name: &str, value: &str| {
            let style = if value == ANY { theme.muted } else { theme.accent.bold() };
            rich(format!("  {name} "), theme.muted).and(value, style)
        };

        // A standing goes by the name that the command line takes.
        let standing = self.filter.standing.and_then(|standing| standing.to_possible_value());
        let verdict = setting("verdict", standing.as_ref().map_or(ANY, |standing| standing.get_name()));
        verdict.join(setting("date", &self.period.to_string()))
    }

    fn draw_list(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let name = if self.concealed { "Choose a lesson" } else { "Sessions" };
        let title = bold(name).and(format!(" · {} of {}", self.shown.len(), self.sessions.len()), theme.muted);
        let title =
            title.and(if self.reach == Reach::Reading { " · reading evidence and notes" } else { "" }, theme.muted);
        let inner = framed(frame, area, title, !self.list.typing, theme);
        let width = usize::from(inner.width);

        let [header, rows] = Layout::vertical([Length(self.concealed.into()), Fill(1)]).areas(inner);
        put(frame, header, [lessons::header(width, theme)]);
        if self.shown.is_empty() {
            put(frame, rows, [rich("No session matches.", theme.muted).line(width)]);
        }

        let on_show = self.list.scroll(rows, self.shown.len());
        let lines = on_show.map(|index| {
            let listed = &self.sessions[self.shown[index]];
            let is_selected = index == self.list.selected;
            if self.concealed {
                self.lesson_row(listed, is_selected, width, theme)
            } else {
                let place = listed.found_in(&self.filter).map(|place| format!(" in its {place} ")).unwrap_or_default();
                let aside = rich(place, theme.muted.italic()).join(row::aside(listed, width, theme));
                row::claim(listed, is_selected, theme).against(&aside, width)
            }
        });
        put(frame, rows, lines);
        self.list.draw_marks(frame, self.shown.len(), theme);
    }

    fn draw_preview(&self, frame: &mut Frame<'_>, area: Rect, look: Look<'_>) {
        let inner = framed(frame, area, bold("Preview"), false, look.theme);
        let width = usize::from(inner.width);
        let lines = match self.previewed() {
            Some(Ok(check)) => self.describe(Painter::new(check, look, width), inner.height > ROOMY_HEIGHT),
            Some(Err(reason)) => rich(reason, look.theme.bad).wrap(width),
            None => Vec::new(),
        };
        put(frame, inner, lines);
    }

    fn describe(&self, painter: Painter<'_>, is_roomy: bool) -> Lines {
        let mut paragraphs = vec![claim(painter, is_roomy)];

        // A sample's verdict is kept back, so that a class can guess it.
        let is_own = self.selection().is_some_and(|listed| !listed.source.is_sample());
        if is_own && !self.concealed {
            paragraphs.push(verdict::leading(painter, true));
            for entry in painter.check.ledger.entries() {
                let passage = painter.stance(entry).plain("  ").plain(&entry.passage.source.text);
                paragraphs.push(passage.clip(painter.width, PASSAGE_LINES));
            }
        }
        if is_roomy { paragraphs.join(&Line::default()) } else { paragraphs.concat() }
    }
}

/// The claim, and a few facts about its check.
fn claim(painter: Painter<'_>, is_roomy: bool) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let claim_lines = if is_roomy { 6 } else { 2 };
    let fact_lines = if is_roomy { 2 } else { 1 };

    let passages = count(check.ledger.len(), "passage");
    let mut facts = vec![wording::provenance(&check.claim), passages, check.setup.model.clone()];
    facts.retain(|fact| !fact.is_empty());

    let mut lines = bold(&check.claim.text).clip(width, claim_lines);
    lines.extend(rich(facts.join(" · "), theme.muted).clip(width, fact_lines));
    lines
}
