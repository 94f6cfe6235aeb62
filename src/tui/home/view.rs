//! Draws the home screen.

use jiff::tz::TimeZone;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Line;

use super::{Focus, Home, ORDER};
use crate::base::progress::Progress;
use crate::desk::archive::Listed;
use crate::session::Ending;
use crate::tui::chrome::{Look, framed, gauge, put};
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, Rich, rich};

const MAX_WIDTH: u16 = 110;

/// What the home screen says about the rest of the app.
pub struct Status<'a> {
    /// The model and the search, and so where text goes.
    pub setup: [String; 2],
    pub problem: Option<&'a str>,
    pub loading: Option<&'a Progress>,
    pub running: bool,
}

impl Home {
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, status: &Status<'_>, look: Look<'_>) {
        let theme = look.theme;
        let area = area.inner(Margin::new(area.width.saturating_sub(MAX_WIDTH) / 2, u16::from(area.height >= 30)));
        let width = usize::from(area.width.saturating_sub(2));
        let mut notice = notice(status, width, look);
        notice.extend(self.offered().filter(|_| self.focus == Focus::Headline).map(|text| {
            rich("↑", theme.accent)
                .and(" brings back what you left: ", theme.muted)
                .plain(crate::base::text::one_line(text))
                .line(width)
        }));
        let (tall, short) = (area.height >= 28, area.height < 18);
        let heights = [
            if short { 1 } else { 3 },
            if short { 3 } else { 4 },
            notice.len() as u16,
            3,
            if tall {
                8
            } else if short {
                3
            } else {
                4
            },
        ];
        let [title, headline, message, details, evidence, sessions] =
            Layout::vertical(heights.map(Length).into_iter().chain([Fill(1)])).areas(area);
        let [address, date] = Layout::horizontal([Fill(1), Length(24)]).areas(details);
        self.areas = [headline, address, date, evidence, sessions];

        let name = rich("cross", theme.accent.bold()).and("exam", Style::new().bold());
        let [model, search] = status
            .setup
            .each_ref()
            .map(|text| rich(crate::base::text::shorten(text, width.saturating_sub(11)), theme.muted));
        let purpose =
            rich("Two teams debate a headline over the evidence. You see what the verdict rests on.", theme.muted);
        let purpose = if purpose.width() + search.width() + 2 > width {
            rich("Two teams debate a headline over the evidence.", theme.muted)
        } else {
            purpose
        };
        put(frame, title.inner(Margin::new(1, 0)), [name.against(&model, width), purpose.against(&search, width)]);
        put(frame, message.inner(Margin::new(1, 0)), notice);

        for ((field, part), name) in self.fields.iter_mut().zip(ORDER).zip(["Headline", "Address", "Date", "Evidence"])
        {
            let title = rich(name, Style::new().bold())
                .and(if part == Focus::Headline { "" } else { " · optional" }, theme.muted);
            let inner = framed(frame, self.areas[part as usize], title, self.focus == part, theme);
            field.draw(frame, inner, self.focus == part, theme);
        }
        self.draw_sessions(frame, sessions, theme);
    }

    fn draw_sessions(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let focused = self.focus == Focus::Sessions;
        let samples_only = self.sessions.iter().all(|listed| listed.source.is_sample());
        let aside = if samples_only { " · the samples play without a model" } else { "" };
        let inner = framed(frame, area, rich("Sessions", Style::new().bold()).and(aside, theme.muted), focused, theme);
        let row = |index: usize, selected: bool| {
            row(&self.sessions[index], focused && selected, false, inner.width.into(), theme)
        };
        self.list.draw_rows(frame, inner, self.sessions.len(), theme, row);
    }
}

/// A sample's verdict is not shown, so that a class can guess it. With `concealed`, none is.
pub fn row(listed: &Listed, selected: bool, concealed: bool, width: usize, theme: &Theme) -> Line<'static> {
    let claim = if selected {
        rich("▸ ", theme.accent).and(listed.claim(), theme.accent.bold())
    } else {
        Rich::default().plain("  ").plain(listed.claim())
    };
    let aside = match &listed.summary {
        _ if listed.source.is_sample() => rich("sample", theme.muted),
        Some(summary) => {
            let style =
                if let Some(Ending::Finished { label }) = summary.ending { theme.label(label) } else { theme.muted };
            let result = match &summary.signature {
                _ if concealed => Rich::default(),
                Some(signature) => {
                    rich(" signed ", theme.muted).and(&signature.rating, theme.label(signature.label).bold())
                }
                None => rich(format!(" {}", summary.result()), style),
            };
            result.and(
                summary
                    .created
                    .to_zoned_datetime(TimeZone::system())
                    .strftime(if width < 90 { "  %b %d" } else { "  %Y-%m-%d %H:%M" })
                    .to_string(),
                theme.muted,
            )
        }
        None => rich(listed.result(), theme.warning),
    };
    claim.against(&aside, width)
}

fn notice(status: &Status<'_>, width: usize, look: Look<'_>) -> Lines {
    let theme = look.theme;
    let mut lines =
        status.problem.map_or_else(Vec::new, |problem| rich("✗ ", theme.bad).and(problem, theme.bad).clip(width, 5));
    if let Some(progress) = status.loading {
        let task = rich(look.spinner(), theme.accent).plain(" ").plain(&progress.task);
        if progress.total == 0 {
            lines.push(task.line(width));
        } else {
            lines.push(task.against(
                &gauge(progress.share(), width / 5, theme).and(format!(" {}", progress.amount()), theme.muted),
                width,
            ));
            lines.push(
                rich("  Your check starts when this is done. Play a sample meanwhile; esc stops.", theme.muted)
                    .line(width),
            );
        }
    } else if status.running {
        lines.push(
            rich(look.spinner(), theme.accent)
                .plain(" A check is running. ")
                .and("esc", theme.accent)
                .and(" goes back to it.", theme.muted)
                .line(width),
        );
    }
    lines
}
