//! A sheet of options and text fields. `acts` makes each one, and `intent` reads it once it is filled in.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::intent::Intent;
use super::pieces::{footnote, heading, option, radio, slot};
use crate::tui::chrome::sheet;
use crate::tui::field::Field;
use crate::tui::keys::{self, Binding, Command};
use crate::tui::list::around;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, bold};

const LABEL_WIDTH: u16 = 9;
/// The frame, and a blank line on either side of the fields.
const OTHER_LINES: usize = 4;

struct Labelled {
    label: &'static str,
    height: u16,
    field: Field,
}

pub struct Dialog {
    pub intent: Intent,
    title: &'static str,
    /// What enter does.
    verb: &'static str,
    advice: String,
    options: Vec<String>,
    /// Set where any number of options can be ticked. The cursor then goes from them to the field.
    ticks: Option<Vec<bool>>,
    pub chosen: Option<usize>,
    fields: Vec<Labelled>,
    pub focus: usize,
    pub problem: Option<String>,
}

impl Dialog {
    pub fn new(intent: Intent, title: &'static str, verb: &'static str, advice: impl Into<String>) -> Self {
        Self {
            intent,
            title,
            verb,
            advice: advice.into(),
            options: Vec::new(),
            ticks: None,
            chosen: None,
            fields: Vec::new(),
            focus: 0,
            problem: None,
        }
    }

    pub fn with_options(self, options: impl IntoIterator<Item = impl Into<String>>, chosen: Option<usize>) -> Self {
        Self { options: options.into_iter().map(Into::into).collect(), chosen, ..self }
    }

    /// One for each option.
    pub fn with_ticks(self, ticks: Vec<bool>) -> Self {
        Self { ticks: Some(ticks), ..self }
    }

    pub fn with_field(mut self, label: &'static str, height: u16, mut field: Field, text: &str) -> Self {
        field.set(text);
        self.fields.push(Labelled { label, height, field });
        self
    }

    /// The places of the options that are ticked.
    pub fn ticked(&self) -> impl Iterator<Item = usize> {
        let ticks = self.ticks.as_deref().unwrap_or_default();
        (0..ticks.len()).filter(move |&index| ticks[index])
    }

    fn is_ticking(&self) -> bool {
        self.ticks.is_some() && self.chosen.is_some()
    }

    fn focused_field(&self) -> Option<usize> {
        if self.is_ticking() { None } else { Some(self.focus) }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        let index = self.focused_field()?;
        Some(&mut self.fields.get_mut(index)?.field)
    }

    pub fn text(&self, index: usize) -> String {
        self.fields.get(index).map(|labelled| labelled.field.text()).unwrap_or_default()
    }

    pub fn bindings(&self) -> &'static [Binding] {
        // The first is space, which ticks an option, and is only a space elsewhere.
        if self.is_ticking() { keys::DIALOG } else { &keys::DIALOG[1..] }
    }

    pub fn hint(&self, binding: &Binding) -> &'static str {
        match binding.command() {
            Command::Accept => self.verb,
            Command::Move(_) if self.options.is_empty() => "",
            Command::Focus(_) if self.fields.len() < 2 && self.ticks.is_none() => "",
            _ => binding.hint,
        }
    }

    pub fn obey(&mut self, command: Command) {
        self.problem = None;
        if self.ticks.is_some() {
            self.obey_with_ticks(command);
        } else {
            self.obey_with_one_choice(command);
        }
    }

    fn obey_with_ticks(&mut self, command: Command) {
        let count = self.options.len();
        match command {
            Command::Toggle => {
                if let (Some(ticks), Some(index)) = (&mut self.ticks, self.chosen) {
                    ticks[index] = !ticks[index];
                }
            }
            Command::Focus(_) if self.chosen.is_none() && count > 0 => self.chosen = Some(0),
            Command::Focus(_) => self.chosen = None,
            Command::Move(by) => {
                // The field is one more stop, after the last option.
                let stop = around(self.chosen.unwrap_or(count), by, count + 1);
                self.chosen = (stop < count).then_some(stop);
            }
            _ => {}
        }
    }

    fn obey_with_one_choice(&mut self, command: Command) {
        let count = self.options.len();
        match command {
            Command::Move(by) if count > 0 => {
                // With nothing chosen, down goes to the first and up to the last.
                let edge = if by > 0 { count - 1 } else { 0 };
                self.chosen = Some(around(self.chosen.unwrap_or(edge), by, count));
            }
            Command::Move(by) | Command::Focus(by) => self.focus = around(self.focus, by, self.fields.len()),
            _ => {}
        }
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let mut rows = Vec::new();
        let text = |width| self.lines(width, area.height.into(), theme, &mut rows);
        let inner = sheet(frame, area, bold(self.title), &mut 0, theme, text);

        let focused = self.focused_field();
        for (index, Labelled { height, field, .. }) in self.fields.iter_mut().enumerate() {
            field.draw(frame, slot(inner, rows[index], LABEL_WIDTH, *height), focused == Some(index), theme);
        }
    }

    /// Notes in `rows` the line that each field starts on.
    fn lines(&self, width: usize, height: usize, theme: &Theme, rows: &mut Vec<usize>) -> Lines {
        let last_words = footnote(self.problem.as_deref(), &self.advice, width, theme);
        let field_lines: usize = self.fields.iter().map(|labelled| usize::from(labelled.height)).sum();
        let room = height.saturating_sub(last_words.len() + field_lines + OTHER_LINES).max(1);

        let mut lines = self.option_lines(width, room, theme);
        if !lines.is_empty() && !self.fields.is_empty() {
            lines.push(Line::default());
        }
        for (index, labelled) in self.fields.iter().enumerate() {
            let row = lines.len();
            rows.push(row);
            lines.push(heading(labelled.label, self.focused_field() == Some(index), theme).line(width));
            lines.resize(row + usize::from(labelled.height), Line::default());
        }
        lines.push(Line::default());
        lines.extend(last_words);
        lines
    }

    /// At most `room` of them, scrolled to the cursor.
    fn option_lines(&self, width: usize, room: usize, theme: &Theme) -> Lines {
        let through_cursor = self.chosen.map_or(self.options.len(), |index| index + 1);
        let first = through_cursor.saturating_sub(room);

        let mut lines = Vec::new();
        for (index, text) in self.options.iter().enumerate().skip(first).take(room) {
            let is_chosen = self.chosen == Some(index);
            let mark = match &self.ticks {
                Some(ticks) if ticks[index] => "✗ struck",
                Some(_) => "· counts",
                None => radio(is_chosen),
            };
            lines.push(option(mark, text, is_chosen, theme).line(width));
        }
        lines
    }
}
