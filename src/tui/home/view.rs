//! Draws the home screen.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use strum::VariantArray;

use super::row::row;
use super::{Focus, Home};
use crate::base::progress::Progress;
use crate::base::text::{one_line, shorten};
use crate::tui::activity::Activity;
use crate::tui::chrome::{Look, framed, gauge, put};
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, rich};

const MAX_WIDTH: u16 = 110;
const DATE_WIDTH: u16 = 22;
/// From this height, a line is left clear above and below.
const HEIGHT_FOR_MARGIN: u16 = 30;
/// The program's name, and a gap after it.
const NAME_WIDTH: usize = 11;
const GAP: usize = 2;
const PROBLEM_LINES: usize = 5;
/// Round the lines that have no frame.
const SIDES: Margin = Margin::new(1, 0);

/// What the home screen says about the rest of the app.
pub struct Status<'a> {
    /// With `search`, it tells where text goes.
    pub model: String,
    pub search: String,
    pub problem: Option<&'a str>,
    pub activity: &'a Activity,
}

/// Of the parts that grow with the window, frames included.
struct Heights {
    title: u16,
    headline: u16,
    evidence: u16,
}

impl Heights {
    const DETAILS: u16 = 3;

    fn within(height: u16) -> Self {
        match height {
            ..18 => Self { title: 1, headline: 3, evidence: 3 },
            18..28 => Self { title: 3, headline: 4, evidence: 5 },
            28.. => Self { title: 3, headline: 4, evidence: 8 },
        }
    }
}

impl Home {
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, status: &Status<'_>, look: Look<'_>) {
        let theme = look.theme;
        let spare_width = area.width.saturating_sub(MAX_WIDTH);
        let area = area.inner(Margin::new(spare_width / 2, u16::from(area.height >= HEIGHT_FOR_MARGIN)));
        let width = usize::from(area.inner(SIDES).width);
        let mut notice = notice(status, width, look);
        notice.extend(self.offer_line(width, theme));
        notice.extend(self.earlier.lines(width, theme));

        let heights = Heights::within(area.height);
        let rows = Layout::vertical([
            Length(heights.title),
            Length(heights.headline),
            Length(notice.len() as u16),
            Length(Heights::DETAILS),
            Length(heights.evidence),
            Fill(1),
        ]);
        let [title, headline, message, details, evidence, sessions] = rows.areas(area);
        let [speaker, address, date] = Layout::horizontal([Fill(2), Fill(3), Length(DATE_WIDTH)]).areas(details);
        self.areas = [headline, speaker, address, date, evidence, sessions];

        put(frame, title.inner(SIDES), title_lines(status, width, theme));
        put(frame, message.inner(SIDES), notice);
        self.draw_fields(frame, theme);
        self.draw_sessions(frame, sessions, theme);
    }

    fn offer_line(&self, width: usize, theme: &Theme) -> Option<Line<'static>> {
        let text = self.offered().filter(|_| self.focus == Focus::Headline)?;
        let offer = rich("↑", theme.accent).and(" brings back what you left: ", theme.muted);
        Some(offer.plain(one_line(text)).line(width))
    }

    fn draw_fields(&mut self, frame: &mut Frame<'_>, theme: &Theme) {
        for (field, &part) in self.fields.iter_mut().zip(Focus::VARIANTS) {
            let focused = self.focus == part;
            let aside = if part == Focus::Headline { "" } else { " · optional" };
            let title = rich(part, Style::new().bold()).and(aside, theme.muted);
            let inner = framed(frame, self.areas[part as usize], title, focused, theme);
            field.draw(frame, inner, focused, theme);
        }
    }

    fn draw_sessions(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let focused = self.focus == Focus::Sessions;
        let samples_only = self.sessions.iter().all(|listed| listed.source.is_sample());
        let aside = if samples_only { " · the samples play without a model" } else { "" };
        let title = rich("Sessions", Style::new().bold()).and(aside, theme.muted);
        let inner = framed(frame, area, title, focused, theme);

        let width = usize::from(inner.width);
        let line = |index: usize, selected: bool| row(&self.sessions[index], focused && selected, width, theme);
        self.list.draw_rows(frame, inner, self.sessions.len(), theme, line);
    }
}

fn title_lines(status: &Status<'_>, width: usize, theme: &Theme) -> [Line<'static>; 2] {
    let name = rich("cross", theme.accent.bold()).and("exam", Style::new().bold());
    let room = width.saturating_sub(NAME_WIDTH);
    let model = rich(shorten(&status.model, room), theme.muted);
    let search = rich(shorten(&status.search, room), theme.muted);

    let mut purpose =
        rich("Two teams debate a headline over the evidence. You see what the verdict rests on.", theme.muted);
    if purpose.width() + GAP + search.width() > width {
        purpose = rich("Two teams debate a headline over the evidence.", theme.muted);
    }
    [name.against(&model, width), purpose.against(&search, width)]
}

/// What went wrong, and what is under way.
fn notice(status: &Status<'_>, width: usize, look: Look<'_>) -> Lines {
    let theme = look.theme;
    let mut lines = Vec::new();
    if let Some(problem) = status.problem {
        lines.extend(rich("✗ ", theme.bad).and(problem, theme.bad).clip(width, PROBLEM_LINES));
    }
    if let Some(progress) = status.activity.progress() {
        lines.extend(progress_lines(progress, width, look));
    } else if status.activity.is_busy() {
        let running = rich(look.spinner(), theme.accent).plain(" A check is running. ");
        let way_back = rich("esc", theme.accent).and(" goes back to it.", theme.muted);
        lines.push(running.join(way_back).line(width));
    }
    lines
}

fn progress_lines(progress: &Progress, width: usize, look: Look<'_>) -> Lines {
    let theme = look.theme;
    let task = rich(look.spinner(), theme.accent).plain(" ").plain(&progress.task);
    if progress.total == 0 {
        return vec![task.line(width)];
    }
    let amount = gauge(progress.share(), width / 5, theme).and(format!(" {}", progress.amount()), theme.muted);
    let advice = rich("  Your check starts when this is done. Play a sample meanwhile; esc stops.", theme.muted);
    vec![task.against(&amount, width), advice.line(width)]
}
