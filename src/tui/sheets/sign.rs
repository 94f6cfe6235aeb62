//! Asks for a person's own verdict. Nothing is chosen for them, so the machine's is never signed by default.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ratatui::Frame;
use ratatui::layout::Rect;

use super::{footnote, option, radio, slot};
use crate::config::Settings;
use crate::session::Signature;
use crate::signing::{self, Grade};
use crate::tui::chrome::sheet;
use crate::tui::field::Field;
use crate::tui::theme::Theme;
use crate::tui::wrap::{bold, rich};

const LABEL_WIDTH: u16 = 8;

pub struct Sign {
    pub session: PathBuf,
    scale: Vec<Grade>,
    chosen: Option<usize>,
    /// The name and the reason.
    fields: [Field; 2],
    focus: usize,
    pub problem: Option<String>,
}

impl Sign {
    pub fn new(session: PathBuf, settings: &Settings) -> Self {
        let mut fields = [Field::new("optional", false), Field::new("optional: why, in a sentence or two", false)];
        fields[0].set(settings.file.name.as_deref().unwrap_or_default());
        Self { session, scale: signing::scale(settings), chosen: None, fields, focus: 1, problem: None }
    }

    pub fn field(&mut self) -> &mut Field {
        &mut self.fields[self.focus]
    }

    pub fn switch_field(&mut self) {
        self.focus = 1 - self.focus;
    }

    pub fn choose(&mut self, by: isize) {
        let start = if by > 0 { -1 } else { 0 };
        self.chosen = Some(
            (self.chosen.map_or(start, usize::cast_signed) + by)
                .rem_euclid(self.scale.len().cast_signed())
                .cast_unsigned(),
        );
        self.problem = None;
    }

    pub fn signature(&self, settings: &Settings) -> Result<Signature> {
        let grade = &self.scale[self.chosen.context("choose a rating first, with ↑ and ↓")?];
        let [by, note] = self.fields.each_ref().map(Field::text);
        signing::signature(&grade.name, Some(&note), Some(&by), settings)
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let inner = sheet(frame, area, bold("Sign your verdict"), &mut 0, theme, |width| {
            let row = |(index, grade): (usize, &Grade)| {
                option(radio(self.chosen == Some(index)), &grade.name, self.chosen == Some(index), theme).line(width)
            };
            let label = |index: usize, text: &str| {
                if self.focus == index { rich(text, theme.accent.bold()) } else { bold(text) }.line(width)
            };
            let mut lines: Vec<_> = self.scale.iter().enumerate().map(row).collect();
            lines.extend([
                Default::default(),
                label(0, "Name"),
                label(1, "Reason"),
                Default::default(),
                Default::default(),
            ]);
            let advice = "It is added to the session beside the machine's suggestion, and later checks of this claim will find it. Sign again to correct it.";
            lines.extend(footnote(self.problem.as_ref(), advice, width, theme));
            lines
        });
        for (index, field) in self.fields.iter_mut().enumerate() {
            field.draw(
                frame,
                slot(inner, self.scale.len() + 1 + index, LABEL_WIDTH, 1 + 2 * index as u16),
                self.focus == index,
                theme,
            );
        }
    }
}
