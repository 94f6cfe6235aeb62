//! A text field. What is pasted into it is made harmless, and fitted to one line where the field has only one.

mod completion;
mod graphemes;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use tui_textarea::{CursorMove, TextArea, WrapMode};

use self::completion::Completion;
use super::theme::Theme;
use crate::base::text::harmless;

pub struct Field {
    area: TextArea<'static>,
    multi_line: bool,
    /// For a field that takes files, each on a line of its own.
    completion: Option<Completion>,
    /// Where it was last drawn.
    place: Rect,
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
        Self { area, multi_line, completion: None, place: Rect::default() }
    }

    /// For passages, links and files. It completes a path as it is typed.
    pub fn for_evidence(placeholder: &str) -> Self {
        Self { completion: Some(Completion::default()), ..Self::new(placeholder, true) }
    }

    /// What it holds is never drawn.
    pub fn secret(placeholder: &str) -> Self {
        let mut field = Self::new(placeholder, false);
        field.area.set_mask_char('•');
        field.area.set_wrap_mode(WrapMode::None);
        field
    }

    pub fn text(&self) -> String {
        self.area.lines().join("\n")
    }

    pub fn is_empty(&self) -> bool {
        self.area.is_empty()
    }

    pub fn takes_files(&self) -> bool {
        self.completion.is_some()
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
        self.stop_completing();
    }

    /// At the end, each on a line of its own. Gives how many were not there already.
    pub fn add_files(&mut self, paths: &[PathBuf]) -> usize {
        self.area.cancel_selection();
        self.area.move_cursor(CursorMove::Bottom);
        self.area.move_cursor(CursorMove::End);

        let mut added = 0;
        for path in paths {
            let line = path.display().to_string();
            if !self.area.lines().contains(&line) {
                let is_mid_line = self.area.lines().last().is_some_and(|last| !last.is_empty());
                self.paste(&format!("{}{line}", if is_mid_line { "\n" } else { "" }));
                added += 1;
            }
        }
        // What is typed next must not join the last path.
        if added > 0 {
            self.paste("\n");
        }
        added
    }

    pub fn press(&mut self, key: KeyEvent) {
        let lines_before = self.area.lines().len();
        let has_changed = graphemes::input(&mut self.area, key);

        let broke_line = self.area.lines().len() == lines_before + 1;
        if broke_line && !self.multi_line {
            self.area.undo();
        }
        if has_changed { self.start_completing() } else { self.stop_completing() }
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, focused: bool, theme: &Theme) {
        self.place = area;
        self.area.set_placeholder_style(theme.muted);
        self.area.set_cursor_style(if focused { Style::new().reversed() } else { Style::new() });
        if !area.is_empty() {
            graphemes::draw(&self.area, area, frame.buffer_mut());
        }
    }
}
