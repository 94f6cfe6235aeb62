//! The claims in an article or a compound sentence, to edit and pick from.

use anyhow::Result;
use ratatui::Frame;
use ratatui::layout::Rect;

use super::{footnote, option, radio, slot};
use crate::check::{Case, Draft};
use crate::report::wording;
use crate::tui::chrome::sheet;
use crate::tui::field::Field;
use crate::tui::theme::Theme;
use crate::tui::wrap::{bold, rich};

const FIELD_HEIGHT: u16 = 3;
/// The frame, the field and the lines round it.
const OTHER_LINES: u16 = FIELD_HEIGHT + 7;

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

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        self.choices[self.selected] = self.field.text();
        let shown = usize::from(area.height.saturating_sub(OTHER_LINES)).clamp(1, self.choices.len());
        let first = (self.selected + 1).saturating_sub(shown);
        let place = Some(wording::provenance(&self.draft.claim)).filter(|place| !place.is_empty());
        let title = bold(if self.draft.claim.media.is_empty() { "Which claim?" } else { "Is this the claim?" })
            .and(place.map_or(String::new(), |place| format!(" · {place}")), theme.muted);
        let inner = sheet(frame, area, title, &mut 0, theme, |width| {
            let row = |(index, claim): (usize, &String)| {
                let whole = if self.draft.seen.as_ref() == Some(claim) {
                    "A model read: "
                } else if index == 0 && self.draft.whole().as_ref() == Some(claim) {
                    "As given: "
                } else {
                    ""
                };
                option(radio(index == self.selected), &format!("{whole}{claim}"), index == self.selected, theme)
                    .line(width)
            };
            let mut lines: Vec<_> = self.choices.iter().enumerate().skip(first).take(shown).map(row).collect();
            let position = rich(format!("{} of {}", self.selected + 1, self.choices.len()), theme.muted);
            lines.extend([Default::default(), bold("Edit it").against(&position, width)]);
            lines.resize(lines.len() + usize::from(FIELD_HEIGHT), Default::default());
            let advice = match self.draft.claim.body.as_ref().filter(|_| !self.draft.claim.media.is_empty()) {
                Some(read) => crate::base::text::shorten(&crate::base::text::one_line(read), 8 * width),
                None => "Make it stand alone: put names in place of “he” or “it”.".into(),
            };
            lines.extend(footnote(self.problem.as_ref(), &advice, width, theme));
            lines
        });
        self.field.draw(frame, slot(inner, shown + 2, 0, FIELD_HEIGHT), true, theme);
    }
}
