//! The claims in an article or a compound sentence, to edit and pick from.

use anyhow::Result;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::pieces::{footnote, option, radio, slot};
use crate::base::text::{one_line, shorten};
use crate::check::{Case, Draft};
use crate::report::wording;
use crate::tui::chrome::sheet;
use crate::tui::field::Field;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, Rich, bold, rich};

const FIELD_HEIGHT: u16 = 3;
/// The frame, the field and the lines round it.
const OTHER_LINES: u16 = FIELD_HEIGHT + 7;
/// From the last choice down to the field: a blank line, and a heading.
const LINES_ABOVE_FIELD: usize = 2;
/// How much is shown of what a model read in the media.
const READING_LINES: usize = 8;

pub struct Claims {
    draft: Draft,
    choices: Vec<String>,
    selected: usize,
    /// The selected claim, as it is being edited.
    pub field: Field,
    pub problem: Option<String>,
}

impl Claims {
    /// `choices` must not be empty.
    pub fn new(draft: Draft, choices: Vec<String>) -> Self {
        let mut field = Field::new("Type the claim to check", false);
        field.set(&choices[0]);
        Self { draft, choices, selected: 0, field, problem: None }
    }

    pub fn select(&mut self, by: isize) {
        self.choices[self.selected] = self.field.text();
        self.selected = self.selected.saturating_add_signed(by).min(self.choices.len() - 1);
        self.field.set(&self.choices[self.selected]);
    }

    pub fn case(&self) -> Result<Case> {
        self.draft.pick(&self.field.text())
    }

    fn has_media(&self) -> bool {
        !self.draft.claim.media.is_empty()
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        self.choices[self.selected] = self.field.text();
        let room = usize::from(area.height.saturating_sub(OTHER_LINES));
        let shown = room.clamp(1, self.choices.len());

        let inner = sheet(frame, area, self.title(theme), &mut 0, theme, |width| self.lines(shown, width, theme));
        self.field.draw(frame, slot(inner, shown + LINES_ABOVE_FIELD, 0, FIELD_HEIGHT), true, theme);
    }

    fn title(&self, theme: &Theme) -> Rich {
        let question = bold(if self.has_media() { "Is this the claim?" } else { "Which claim?" });
        let place = wording::provenance(&self.draft.claim);
        if place.is_empty() { question } else { question.and(format!(" · {place}"), theme.muted) }
    }

    /// With `shown` of the choices, scrolled to the selected one.
    fn lines(&self, shown: usize, width: usize, theme: &Theme) -> Lines {
        let first = (self.selected + 1).saturating_sub(shown);
        let mut lines: Lines = (first..first + shown).map(|index| self.choice(index, theme).line(width)).collect();

        let position = rich(format!("{} of {}", self.selected + 1, self.choices.len()), theme.muted);
        lines.push(Line::default());
        lines.push(bold("Edit it").against(&position, width));
        lines.resize(lines.len() + usize::from(FIELD_HEIGHT), Line::default());

        lines.extend(footnote(self.problem.as_deref(), &self.advice(width), width, theme));
        lines
    }

    fn choice(&self, index: usize, theme: &Theme) -> Rich {
        let claim = &self.choices[index];
        let lead = if self.draft.seen.as_ref() == Some(claim) {
            "A model read: "
        } else if index == 0 && self.draft.whole().as_ref() == Some(claim) {
            "As given: "
        } else {
            ""
        };
        let is_selected = index == self.selected;
        option(radio(is_selected), &format!("{lead}{claim}"), is_selected, theme)
    }

    fn advice(&self, width: usize) -> String {
        match &self.draft.claim.body {
            Some(reading) if self.has_media() => shorten(&one_line(reading), READING_LINES * width),
            _ => "Make it stand alone: put names in place of “he” or “it”.".into(),
        }
    }
}
