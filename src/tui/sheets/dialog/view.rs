//! Draws a dialog. Its options scroll, so that its fields and its last words stay in view.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::{Control, Dialog, Labelled};
use crate::tui::chrome::{FRAME_HEIGHT, sheet};
use crate::tui::sheets::pieces::{footnote, heading, option, radio, slot};
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, Rich, bold, plain, rich, spaced};

const LABEL_WIDTH: u16 = 9;
const SUBJECT_LINES: usize = 5;
/// For the option under the cursor, where options are too long for a line.
const IN_FULL_LINES: usize = 3;

impl Dialog {
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let height = usize::from(area.height.saturating_sub(FRAME_HEIGHT));
        let mut row = 0;
        let inner = sheet(frame, area, self.title(theme), &mut 0, theme, |width| {
            let (lines, first_control) = self.lines(width, height, theme);
            row = first_control;
            lines
        });

        let focused = self.focused_control();
        for (index, Labelled { height, control, .. }) in self.controls.iter_mut().enumerate() {
            if let Control::Text(field) = control {
                field.draw(frame, slot(inner, row, LABEL_WIDTH, *height), focused == Some(index), theme);
            }
            row += usize::from(*height);
        }
    }

    /// A list that scrolls must still show how much is ticked.
    fn title(&self, theme: &Theme) -> Rich {
        let tally = self.ticks.as_ref().filter(|_| !self.options.is_empty()).map(|(ticks, marks)| {
            let word = marks.ticked.trim_start_matches(|mark: char| !mark.is_alphabetic());
            format!(" · {} of {} {word}", self.ticked().count(), ticks.len())
        });
        bold(&self.title).and(tally.unwrap_or_default(), theme.muted)
    }

    /// With the line that the first control is on.
    fn lines(&self, width: usize, height: usize, theme: &Theme) -> (Lines, usize) {
        let controls = self.control_lines(width, theme);
        let last_words = footnote(self.problem.as_deref(), &self.advice, width, theme);
        let below = spaced([controls, last_words]);

        let room = height.saturating_sub(below.len() + 1);
        let subject = plain(&self.subject).clip(width, SUBJECT_LINES.min(room));
        let in_full = self.option_in_full(width).filter(|lines| lines.len() * 2 < room).unwrap_or_default();
        let room = room.saturating_sub(subject.len() + in_full.len()).max(1);

        let below_height = below.len();
        let lines = spaced([subject, [self.option_lines(width, room, theme), in_full].concat(), below]);
        let first_control = lines.len() - below_height;
        (lines, first_control)
    }

    fn control_lines(&self, width: usize, theme: &Theme) -> Lines {
        let mut lines = Vec::new();
        for (index, Labelled { label, height, control }) in self.controls.iter().enumerate() {
            let is_focused = self.focused_control() == Some(index);
            let mut line = heading(&format!("{label:0$}", LABEL_WIDTH.into()), is_focused, theme);
            if let Control::Switch { words, chosen } = control {
                for (place, word) in words.iter().enumerate() {
                    let text = format!("{} {word}   ", radio(place == *chosen));
                    line = line.join(match (place == *chosen, is_focused) {
                        (true, true) => rich(text, theme.accent),
                        (true, false) => plain(text),
                        (false, _) => rich(text, theme.muted),
                    });
                }
            }
            lines.push(line.line(width));
            lines.resize(lines.len() + usize::from(*height) - 1, Line::default());
        }
        lines
    }

    fn option(&self, index: usize, theme: &Theme) -> Rich {
        let is_chosen = self.chosen == Some(index);
        let mark = match &self.ticks {
            Some((ticks, marks)) if ticks[index] => marks.ticked,
            Some((_, marks)) => marks.unticked,
            None => radio(is_chosen),
        };
        option(mark, &self.options[index], is_chosen, theme)
    }

    /// At most `room` of them, scrolled to the cursor.
    fn option_lines(&self, width: usize, room: usize, theme: &Theme) -> Lines {
        let through_cursor = self.chosen.map_or(self.options.len(), |index| index + 1);
        let first = through_cursor.saturating_sub(room);
        (first..self.options.len()).take(room).map(|index| self.option(index, theme).line(width)).collect()
    }

    /// Always as tall, so that the dialog keeps still as the cursor moves.
    fn option_in_full(&self, width: usize) -> Option<Lines> {
        self.ticks.as_ref().filter(|_| !self.options.is_empty())?;
        let text = self.chosen.map_or("", |index| &self.options[index]);
        let mut lines = [vec![Line::default()], plain(text).clip(width, IN_FULL_LINES)].concat();
        lines.resize(1 + IN_FULL_LINES, Line::default());
        Some(lines)
    }
}
