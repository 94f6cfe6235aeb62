//! One session as a line of a list, on the home screen and in the browser.

use jiff::tz::TimeZone;
use ratatui::text::Line;

use crate::desk::archive::Listed;
use crate::session::{Ending, Summary};
use crate::tui::theme::Theme;
use crate::tui::wrap::{Rich, rich};

/// A narrower row gives only the month and the day.
const WIDTH_FOR_TIME: usize = 90;

pub fn row(listed: &Listed, selected: bool, width: usize, theme: &Theme) -> Line<'static> {
    claim(listed, selected, theme).against(&aside(listed, width, theme), width)
}

pub fn claim(listed: &Listed, selected: bool, theme: &Theme) -> Rich {
    if selected {
        rich("▸ ", theme.accent).and(listed.claim(), theme.accent.bold())
    } else {
        Rich::default().plain("  ").plain(listed.claim())
    }
}

/// Its verdict and its day. A sample's verdict is not shown, so that a class can guess it.
pub fn aside(listed: &Listed, width: usize, theme: &Theme) -> Rich {
    match &listed.summary {
        _ if listed.source.is_sample() => rich("sample", theme.muted),
        Some(summary) => result(summary, theme).and(created(summary, width), theme.muted),
        None => rich(listed.result(), theme.warning),
    }
}

fn result(summary: &Summary, theme: &Theme) -> Rich {
    if let Some(signature) = &summary.signature {
        return rich(" signed ", theme.muted).and(&signature.rating, theme.label(signature.label).bold());
    }
    let style = match summary.ending {
        Some(Ending::Finished { label }) => theme.label(label),
        _ => theme.muted,
    };
    let changed = if summary.is_rescored { " amended" } else { "" };
    rich(changed, theme.muted).and(format!(" {}", summary.result()), style)
}

/// How many columns `created` takes.
pub fn created_width(width: usize) -> usize {
    created(&Summary::default(), width).len()
}

pub fn created(summary: &Summary, width: usize) -> String {
    let pattern = if width < WIDTH_FOR_TIME { "  %b %d" } else { "  %Y-%m-%d %H:%M" };
    summary.created.to_zoned_datetime(TimeZone::system()).strftime(pattern).to_string()
}
