//! The sheet that says a check would have no evidence, and offers what can be done about it.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::tui::chrome::sheet;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, Rich, bold, rich};

const WHY: &str = "You brought none and search is off. The debate can still run, but on wording and the model's \
    memory alone: the verdict will be unproven, with a lean.";

pub fn draw(frame: &mut Frame<'_>, area: Rect, offline: bool, theme: &Theme) {
    sheet(frame, area, bold("There is no evidence"), &mut 0, theme, |width| text(offline, width, theme));
}

fn text(offline: bool, width: usize, theme: &Theme) -> Lines {
    let choice = |key: &str, words: &str| rich(format!("{key:7}"), theme.accent).plain(words).wrap(width);

    let mut lines = Rich::default().plain(WHY).wrap(width);
    lines.push(Line::default());
    if !offline {
        lines.extend(choice(
            "w",
            "Search Wikipedia and GDELT until you quit. They get each claim's keywords, and the model's queries.",
        ));
    }
    lines.extend(choice("e", "Go back and add evidence of your own."));
    lines.extend(choice("enter", "Run without evidence."));
    lines
}
