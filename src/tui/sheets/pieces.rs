//! The small parts that sheets are drawn from.

use ratatui::layout::Rect;

use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, Rich, bold, rich};

/// One of a list of options: `▸ ● text`.
pub fn option(mark: &str, text: &str, under_cursor: bool, theme: &Theme) -> Rich {
    if under_cursor {
        rich(format!("▸ {mark} {text}"), theme.accent)
    } else {
        Rich::default().plain(format!("  {mark} {text}"))
    }
}

pub fn radio(chosen: bool) -> &'static str {
    if chosen { "●" } else { "○" }
}

/// What stands over a group of options, or before a field.
pub fn heading(text: &str, focused: bool, theme: &Theme) -> Rich {
    if focused { rich(text, theme.accent.bold()) } else { bold(text) }
}

/// A sheet's last words: what went wrong, or else `advice`.
pub fn footnote(problem: Option<&str>, advice: &str, width: usize, theme: &Theme) -> Lines {
    match problem {
        Some(problem) => rich(problem, theme.bad).wrap(width),
        None => rich(advice, theme.muted).wrap(width),
    }
}

/// The place of a field on a sheet's line `row`, after a label.
pub fn slot(inner: Rect, row: usize, label_width: u16, height: u16) -> Rect {
    let width = inner.width.saturating_sub(label_width);
    Rect::new(inner.x + label_width, inner.y + row as u16, width, height).intersection(inner)
}
