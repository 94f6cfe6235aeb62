//! Sheets: questions that are put over a screen, one at a time.

pub mod acts;
pub mod claims;
mod correcting;
pub mod dialog;
mod exporting;
mod help;
mod intent;
mod no_evidence;
mod obey;
pub mod passages;
pub mod picker;
pub mod pieces;
pub mod setup;

use ratatui::Frame;
use ratatui::layout::Rect;

use self::claims::Claims;
use self::dialog::Dialog;
use self::passages::Passages;
use self::picker::Picker;
use self::setup::Setup;
use super::chrome::sheet;
use super::field::Field;
use super::keys::{self, Binding};
use super::lesson::choices::Choice;
use super::theme::Theme;
use super::wrap::bold;
use crate::check::Case;

pub enum Sheet {
    Help {
        offset: usize,
    },
    /// With the check that is waiting on the answer, if any.
    Setup(Box<Setup>, Option<Case>),
    NoEvidence(Case),
    Claims(Box<Claims>),
    Dialog(Box<Dialog>),
    Choice(Choice),
    Picker(Box<Picker>),
    Passages(Box<Passages>),
}

impl Sheet {
    pub fn bindings(&self) -> &'static [Binding] {
        match self {
            Self::Help { .. } => keys::HELP_SHEET,
            Self::Setup(setup, _) => setup.bindings(),
            Self::NoEvidence(_) => keys::NO_EVIDENCE,
            Self::Claims(_) => keys::CLAIMS,
            Self::Dialog(dialog) => dialog.bindings(),
            Self::Choice(_) => keys::CHOICE,
            Self::Picker(_) => keys::PICKER,
            Self::Passages(_) => keys::PASSAGES,
        }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        match self {
            Self::Setup(setup, _) => setup.field(),
            Self::Claims(claims) => Some(&mut claims.field),
            Self::Dialog(dialog) => dialog.field(),
            Self::Picker(picker) => picker.list.field(),
            Self::Help { .. } | Self::NoEvidence(_) | Self::Choice(_) | Self::Passages(_) => None,
        }
    }

    /// `keys_behind` are those of the screen under the sheet.
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, keys_behind: &[Binding], offline: bool, theme: &Theme) {
        match self {
            Self::Help { offset } => {
                sheet(frame, area, bold("Keys"), offset, theme, |width| help::lines(keys_behind, width, theme));
            }
            Self::NoEvidence(_) => no_evidence::draw(frame, area, offline, theme),
            Self::Setup(setup, _) => setup.draw(frame, area, theme),
            Self::Claims(claims) => claims.draw(frame, area, theme),
            Self::Dialog(dialog) => dialog.draw(frame, area, theme),
            Self::Choice(choice) => choice.draw(frame, area, theme),
            Self::Picker(picker) => picker.draw(frame, area, theme),
            Self::Passages(passages) => passages.draw(frame, area, theme),
        }
    }
}
