//! What every screen is built from: frames, sheets, gauges and the hint line.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::keys::{Binding, Command, SUSPEND};
use super::theme::Theme;
use super::wrap::{Lines, Rich, rich};

/// What drawing needs besides the state.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    pub theme: &'a Theme,
    /// Milliseconds on any clock, for things that turn.
    pub clock: u64,
}

impl Look<'_> {
    pub fn spinner(self) -> &'static str {
        const FRAMES: [&str; 10] = ["⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"];
        FRAMES[(self.clock / 100) as usize % FRAMES.len()]
    }
}

/// Draws a titled frame, and gives the area inside it, one column in from each side.
pub fn framed(frame: &mut Frame<'_>, area: Rect, title: Rich, focused: bool, theme: &Theme) -> Rect {
    let title = Rich::default().plain(" ").join(title).plain(" ").line(usize::from(area.width.saturating_sub(2)));
    let plain_title = Style::new().fg(theme.base.fg.unwrap_or_default()).not_dim();
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(if focused {
        theme.accent
    } else {
        theme.border
    });
    frame.render_widget(block.title(title).title_style(plain_title), area);
    area.inner(Margin::new(2, 1))
}

pub fn put(frame: &mut Frame<'_>, area: Rect, lines: impl IntoIterator<Item = impl Widget>) {
    lines
        .into_iter()
        .zip(area.intersection(frame.area()).rows())
        .for_each(|(line, row)| frame.render_widget(line, row));
}

/// Marks on a frame's right edge that say there is more above or below.
pub fn scroll_marks(frame: &mut Frame<'_>, inner: Rect, offset: usize, total: usize, theme: &Theme) {
    let height = usize::from(inner.height);
    for (more, mark, y) in
        [(offset > 0, "▲", inner.top()), (offset + height < total, "▼", inner.bottom().saturating_sub(1))]
    {
        if more && !inner.is_empty() {
            put(frame, Rect::new(inner.right() + 1, y, 1, 1), [rich(mark, theme.muted).line(1)]);
        }
    }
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
    let width = area.width.min(92);
    let lines = text(usize::from(width.saturating_sub(4)));
    let height = area.height.min(u16::try_from(lines.len() + 2).unwrap_or(u16::MAX));
    let place = Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height);
    // What lies behind fades, and a margin is cleared so that no wide character straddles the frame.
    let behind = frame.area().intersection(area);
    frame.buffer_mut().set_style(behind, theme.border.bg(theme.base.bg.unwrap_or_default()).not_bold().not_reversed());
    let margin = Rect::new(place.x.saturating_sub(1), place.y, place.width + 2, place.height).intersection(area);
    frame.render_widget(Clear, margin);
    frame.buffer_mut().set_style(margin, theme.base);
    let inner = framed(frame, place, title, true, theme);
    *offset = (*offset).min(lines.len().saturating_sub(inner.height.into()));
    scroll_marks(frame, inner, *offset, lines.len(), theme);
    put(frame, inner, &lines[*offset..]);
    inner
}

pub fn gauge(share: f64, width: usize, theme: &Theme) -> Rich {
    let filled = (share.clamp(0.0, 1.0) * width as f64).round() as usize;
    rich("━".repeat(filled), theme.accent).and("─".repeat(width - filled), theme.border)
}

/// As many hints as fit, with help and quit always among them. `word` may change a hint, or blank it.
pub fn hints(bindings: &[Binding], width: usize, theme: &Theme, word: impl Fn(&Binding) -> &'static str) -> Rich {
    let hint = |binding: &Binding| rich(binding.label, theme.accent).and(format!(" {}  ", word(binding)), theme.muted);
    let shown = bindings.iter().filter(|binding| !word(binding).is_empty());
    let (last, others): (Vec<&Binding>, Vec<&Binding>) =
        shown.partition(|binding| matches!(binding.command(), Command::Help | Command::Quit));
    let last = last.into_iter().map(hint).fold(Rich::default(), Rich::join);
    let mut used = last.width();
    let fits = |hint: &Rich| {
        used += hint.width();
        used <= width
    };
    others.into_iter().map(hint).take_while(fits).fold(Rich::default(), Rich::join).join(last)
}

pub fn help(bindings: &[Binding], width: usize, theme: &Theme) -> Lines {
    bindings
        .iter()
        .chain(cfg!(unix).then_some(&SUSPEND))
        .map(|binding| rich(format!("{:11}", binding.label), theme.accent).plain(binding.help).line(width))
        .collect()
}
