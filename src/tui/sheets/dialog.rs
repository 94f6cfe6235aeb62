//! A sheet of options and text fields. `acts` says what each one is for.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::acts::Intent;
use super::{footnote, option, radio, slot};
use crate::tui::chrome::sheet;
use crate::tui::field::Field;
use crate::tui::keys::{self, Binding, Command};
use crate::tui::list::around;
use crate::tui::theme::Theme;
use crate::tui::wrap::{bold, rich};

const LABEL_WIDTH: u16 = 9;

pub struct Dialog {
    pub intent: Intent,
    title: &'static str,
    /// What enter does.
    verb: &'static str,
    advice: String,
    options: Vec<String>,
    /// Set where any number of options can be ticked. The cursor then goes from them to the field.
    pub ticks: Option<Vec<bool>>,
    pub chosen: Option<usize>,
    /// Each with its label and its height.
    fields: Vec<(&'static str, u16, Field)>,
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

    pub fn with_field(mut self, label: &'static str, height: u16, mut field: Field, text: &str) -> Self {
        field.set(text);
        self.fields.push((label, height, field));
        self
    }

    fn is_ticking(&self) -> bool {
        self.ticks.is_some() && self.chosen.is_some()
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        if self.is_ticking() { None } else { self.fields.get_mut(self.focus).map(|(.., field)| field) }
    }

    pub fn text(&self, index: usize) -> String {
        self.fields.get(index).map(|(.., field)| field.text()).unwrap_or_default()
    }

    pub fn bindings(&self) -> &'static [Binding] {
        &keys::DIALOG[usize::from(!self.is_ticking())..]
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
        let count = self.options.len();

        match (command, &mut self.ticks) {
            (Command::Toggle, Some(ticks)) => self.chosen.into_iter().for_each(|index| ticks[index] = !ticks[index]),
            (Command::Focus(_), Some(_)) => self.chosen = Some(0).filter(|_| self.chosen.is_none() && count > 0),
            (Command::Move(by), Some(_)) => {
                self.chosen = Some(around(self.chosen.unwrap_or(count), by, count + 1)).filter(|&index| index < count)
            }
            (Command::Move(by), None) if count > 0 => {
                self.chosen = Some(around(self.chosen.unwrap_or(if by > 0 { count - 1 } else { 0 }), by, count))
            }
            (Command::Move(by) | Command::Focus(by), None) => self.focus = around(self.focus, by, self.fields.len()),
            _ => {}
        }
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let (mut rows, is_ticking) = (Vec::new(), self.is_ticking());
        let inner = sheet(frame, area, bold(self.title), &mut 0, theme, |width| {
            let last_words = footnote(self.problem.as_ref(), &self.advice, width, theme);
            let taken =
                last_words.len() + 4 + self.fields.iter().map(|(_, height, _)| usize::from(*height)).sum::<usize>();
            let shown = usize::from(area.height).saturating_sub(taken).max(1);
            let row = |(index, text): (usize, &String)| {
                let is_chosen = self.chosen == Some(index);
                let mark = self
                    .ticks
                    .as_ref()
                    .map_or(radio(is_chosen), |ticks| if ticks[index] { "✗ struck" } else { "· counts" });
                option(mark, text, is_chosen, theme).line(width)
            };
            let first = self.chosen.map_or(self.options.len(), |index| index + 1).saturating_sub(shown);
            let mut lines: Vec<_> = self.options.iter().enumerate().skip(first).take(shown).map(row).collect();
            lines.extend((!lines.is_empty() && !self.fields.is_empty()).then(Default::default));
            for (index, (label, height, _)) in self.fields.iter().enumerate() {
                rows.push(lines.len());
                lines.push(
                    if self.focus == index && !is_ticking { rich(label, theme.accent.bold()) } else { bold(label) }
                        .line(width),
                );
                lines.resize(lines.len() + usize::from(*height) - 1, Default::default());
            }
            [lines, vec![Default::default()], last_words].concat()
        });
        for (index, ((_, height, field), row)) in self.fields.iter_mut().zip(rows).enumerate() {
            field.draw(frame, slot(inner, row, LABEL_WIDTH, *height), self.focus == index && !is_ticking, theme);
        }
    }
}
