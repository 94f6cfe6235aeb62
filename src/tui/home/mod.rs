//! The home screen's state: the form for a new check, and the list of sessions.

pub mod earlier;
mod form;
pub mod row;
mod unsent;
mod view;

use ratatui::layout::{Position, Rect};
use strum::{EnumCount, VariantArray};

use self::earlier::Earlier;
use self::unsent::Unsent;
pub use self::view::Status;
use super::field::Field;
use super::keys::{self, Binding, Command};
use super::list::{List, around};
use crate::desk::archive::Listed;

/// The parts of the screen, in the order that tab takes. A field's title is its name.
#[derive(Clone, Copy, Debug, PartialEq, EnumCount, VariantArray, strum::AsRefStr)]
pub enum Focus {
    Headline,
    Speaker,
    Address,
    Date,
    Evidence,
    Sessions,
}

pub struct Home {
    pub focus: Focus,
    /// In the order of `Focus`.
    fields: [Field; 5],
    pub earlier: Earlier,
    pub sessions: Vec<Listed>,
    list: List,
    pub unsent: Unsent,
    /// Where each part was last drawn, for the mouse.
    areas: [Rect; Focus::COUNT],
}

impl Home {
    pub fn new() -> Self {
        let fields = [
            Field::new("Paste or type a claim, an article or a link", false),
            Field::new("who said it", false),
            Field::new("where it was published", false),
            Field::new("YYYY-MM-DD", false),
            Field::for_evidence("Paste passages or links, type a path, or drop files here"),
        ];
        Self {
            focus: Focus::Headline,
            fields,
            earlier: Earlier::default(),
            sessions: Vec::new(),
            list: List::new(""),
            unsent: Unsent::default(),
            areas: Default::default(),
        }
    }

    pub fn bindings(&self) -> &'static [Binding] {
        match self.focus {
            Focus::Sessions => keys::SESSIONS,
            Focus::Evidence => keys::EVIDENCE_FIELD,
            Focus::Headline | Focus::Speaker | Focus::Address | Focus::Date => keys::FIELD,
        }
    }

    pub fn hint(&self, binding: &Binding) -> &'static str {
        match binding.command() {
            Command::OpenEarlier if self.earlier.session().is_none() => "",
            Command::PreviewEvidence if self.fields[Focus::Evidence as usize].is_empty() => "",
            _ => binding.hint,
        }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        self.fields.get_mut(self.focus as usize)
    }

    pub fn shift_focus(&mut self, by: isize) {
        self.focus = Focus::VARIANTS[around(self.focus as usize, by, Focus::COUNT)];
    }

    /// `command` is a move, a page or a jump.
    pub fn select(&mut self, command: Command) {
        self.list.obey(command);
        self.list.fit(self.sessions.len());
    }

    pub fn selection(&self) -> Option<&Listed> {
        self.sessions.get(self.list.selected)
    }

    /// The selection stays on its session when newer ones arrive, unless it is at the top.
    pub fn set_sessions(&mut self, sessions: Vec<Listed>) {
        let followed = self.selection().filter(|_| self.list.selected > 0);
        let place = followed.and_then(|old| sessions.iter().position(|new| new.source == old.source));
        self.list.selected = place.unwrap_or(0);
        self.sessions = sessions;
        self.earlier.look_again();
    }

    pub fn click(&mut self, at: Position) {
        let Some(part) = self.areas.iter().position(|area| area.contains(at)) else { return };
        self.focus = Focus::VARIANTS[part];
        self.list.click(at);
        self.list.fit(self.sessions.len());
    }
}
