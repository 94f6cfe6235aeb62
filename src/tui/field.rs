//! A text field. What is pasted into it is made harmless, and fitted to one line where the field has only one.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use tui_textarea::{TextArea, WrapMode};

use super::theme::Theme;
use crate::base::text::harmless;

pub struct Field {
    area: TextArea<'static>,
    multi_line: bool,
}

/// A line break may only be wrapping, but a blank line parts an article's paragraphs.
fn unwrapped(text: &str) -> String {
    let paragraphs = text.trim_matches('\n').split("\n\n");
    let joined: Vec<String> = paragraphs.map(|paragraph| paragraph.replace('\n', " ")).collect();
    joined.join("\n\n")
}

impl Field {
    pub fn new(placeholder: &str, multi_line: bool) -> Self {
        let mut area = TextArea::default();
        area.set_placeholder_text(placeholder);
        area.set_cursor_line_style(Style::new());
        area.set_wrap_mode(WrapMode::WordOrGlyph);
        Self { area, multi_line }
    }

    pub fn text(&self) -> String {
        self.area.lines().join("\n")
    }

    pub fn is_empty(&self) -> bool {
        self.area.is_empty()
    }

    pub fn set(&mut self, text: &str) {
        self.area.select_all();
        self.area.cut();
        self.paste(text);
    }

    pub fn paste(&mut self, text: &str) {
        let with_newlines = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = harmless(&with_newlines);
        self.area.insert_str(if self.multi_line { text } else { unwrapped(&text) });
    }

    pub fn press(&mut self, key: KeyEvent) {
        let lines_before = self.area.lines().len();
        self.area.input(key);

        let broke_line = self.area.lines().len() == lines_before + 1;
        if broke_line && !self.multi_line {
            self.area.undo();
        }
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, focused: bool, theme: &Theme) {
        self.area.set_placeholder_style(theme.muted);
        self.area.set_cursor_style(if focused { Style::new().reversed() } else { Style::new() });
        if !area.is_empty() {
            frame.render_widget(&self.area, area);
        }
    }
}
