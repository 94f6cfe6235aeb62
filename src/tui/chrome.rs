//! What every screen is built from: frames, sheets, gauges and the hint line.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::keys::{Binding, Command};
use super::theme::Theme;
use super::wrap::{Lines, Rich, plain, rich};

/// The columns that a frame takes from its text: a border and a space on each side.
pub const FRAME_WIDTH: u16 = 4;
/// The lines that a frame takes from its text.
pub const FRAME_HEIGHT: u16 = 2;
const MAX_SHEET_WIDTH: u16 = 92;
/// Before each hint but the first.
const GAP: &str = "  ";
const SPINNER: [&str; 10] = ["⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"];
const MILLISECONDS_A_TURN: u64 = 100;

/// What drawing needs besides the state.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    pub theme: &'a Theme,
    /// Milliseconds on any clock, for things that turn.
    pub clock: u64,
}

impl Look<'_> {
    pub fn spinner(self) -> &'static str {
        let turns = (self.clock / MILLISECONDS_A_TURN) as usize;
        SPINNER[turns % SPINNER.len()]
    }
}

/// The columns for text in a frame that fills `area`.
pub fn text_width(area: Rect) -> usize {
    usize::from(area.width.saturating_sub(FRAME_WIDTH))
}

/// Draws a titled frame, and gives the area inside it, one column in from each side.
pub fn framed(frame: &mut Frame<'_>, area: Rect, title: Rich, focused: bool, theme: &Theme) -> Rect {
    let between_corners = usize::from(area.width.saturating_sub(2));
    let title = plain(" ").join(title).plain(" ").line(between_corners);
    // A title would otherwise take on the border's style.
    let title_style = Style::new().fg(theme.base.fg.unwrap_or_default()).not_dim();
    let border_style = if focused { theme.accent } else { theme.border };

    let border = Block::bordered().border_type(BorderType::Rounded).border_style(border_style);
    frame.render_widget(border.title(title).title_style(title_style), area);
    area.inner(Margin::new(FRAME_WIDTH / 2, FRAME_HEIGHT / 2))
}

/// Draws as many of `lines` as `area` has rows for.
pub fn put(frame: &mut Frame<'_>, area: Rect, lines: impl IntoIterator<Item = impl Widget>) {
    let rows = area.intersection(frame.area()).rows();
    for (line, row) in lines.into_iter().zip(rows) {
        frame.render_widget(line, row);
    }
}

/// Marks on a frame's right edge that say there is more above or below.
pub fn scroll_marks(frame: &mut Frame<'_>, inner: Rect, offset: usize, total: usize, theme: &Theme) {
    if inner.is_empty() {
        return;
    }
    let mut mark = |symbol: &str, y: u16| {
        let cell = Rect::new(inner.right() + 1, y, 1, 1);
        put(frame, cell, [rich(symbol, theme.muted).line(1)]);
    };
    if offset > 0 {
        mark("▲", inner.top());
    }
    if offset + usize::from(inner.height) < total {
        mark("▼", inner.bottom() - 1);
    }
}

/// The columns for text on a sheet over `area`.
pub fn sheet_width(area: Rect) -> usize {
    text_width(Rect { width: area.width.min(MAX_SHEET_WIDTH), ..area })
}

/// A framed sheet in the middle of `area`, as tall as its text allows. Gives the area of the text.
pub fn sheet(
    frame: &mut Frame<'_>,
    area: Rect,
    title: Rich,
    offset: &mut usize,
    theme: &Theme,
    text: impl FnOnce(usize) -> Lines,
) -> Rect {
    let width = area.width.min(MAX_SHEET_WIDTH);
    let lines = text(sheet_width(area));
    let text_height = u16::try_from(lines.len()).unwrap_or(u16::MAX);
    let height = area.height.min(text_height.saturating_add(FRAME_HEIGHT));

    let x = area.x + (area.width - width) / 2;
    let y = area.y + (area.height - height) / 2;
    let place = Rect { x, y, width, height };
    make_way(frame, area, place, theme);

    let inner = framed(frame, place, title, true, theme);
    let last_offset = lines.len().saturating_sub(inner.height.into());
    *offset = last_offset.min(*offset);
    scroll_marks(frame, inner, *offset, lines.len(), theme);
    put(frame, inner, &lines[*offset..]);
    inner
}

/// Fades what is in `area`, and clears `place` within it.
fn make_way(frame: &mut Frame<'_>, area: Rect, place: Rect, theme: &Theme) {
    let background = theme.base.bg.unwrap_or_default();
    let faded = theme.border.bg(background).not_bold().not_reversed();
    let behind = frame.area().intersection(area);
    frame.buffer_mut().set_style(behind, faded);

    // A column more on each side, so that no wide character straddles the frame.
    let widened = Rect::new(place.x.saturating_sub(1), place.y, place.width + 2, place.height);
    let cleared = widened.intersection(area);
    frame.render_widget(Clear, cleared);
    frame.buffer_mut().set_style(cleared, theme.base);
}

pub fn gauge(share: f64, width: usize, theme: &Theme) -> Rich {
    let filled = (share.clamp(0.0, 1.0) * width as f64).round() as usize;
    rich("━".repeat(filled), theme.accent).and("─".repeat(width - filled), theme.border)
}

/// As many hints as fit, with help and quit always among them. `word` may change a hint, or blank it.
pub fn hints(bindings: &[Binding], width: usize, theme: &Theme, word: impl Fn(&Binding) -> &'static str) -> Rich {
    let mut always = Rich::default();
    let mut others = Vec::new();
    for binding in bindings {
        let word = word(binding);
        if word.is_empty() {
            continue;
        }
        let hint = plain(GAP).and(binding.label, theme.accent).and(format!(" {word}"), theme.muted);
        match binding.command() {
            Command::Help | Command::Quit | Command::AskToQuit => always = always.join(hint),
            _ => others.push(hint),
        }
    }

    let mut line = Rich::default();
    for hint in others {
        if line.width() + hint.width() + always.width() > width + GAP.len() {
            break;
        }
        line = line.join(hint);
    }
    line.join(always).without_start(GAP.len())
}
