//! The screen of one check, live or replayed. This file holds its state; `input` changes it and `view` draws it.

mod canvas;
mod detail;
mod graph;
mod header;
mod input;
pub mod paint;
pub mod panes;
mod places;
pub mod playback;
mod scroll;
mod search;
#[cfg(test)]
mod tests;
mod texts;
mod view;

use std::path::PathBuf;

use ratatui::layout::Rect;

use self::canvas::Drawn;
use self::places::Pane;
pub use self::places::Target;
use self::playback::Playback;
use self::scroll::Scrolls;
use super::field::Field;
use super::keys::Command;
use super::list::List;
use crate::session::{Check, Event, Happening, PassageId};

/// An item that is open in full.
struct Detail {
    target: Target,
    /// The first line on show.
    offset: usize,
    /// Whether what the model was asked stands in place of its answer.
    shows_prompts: bool,
}

pub struct Watch {
    pub playback: Playback,
    /// The session's file. `None` for a sample, and while the check runs.
    pub path: Option<PathBuf>,
    focus: Pane,
    scrolls: Scrolls,
    highlights: bool,
    detail: Option<Detail>,
    drawn: Vec<Drawn>,
    /// Where the narrow layout's tabs were last drawn.
    tabs: Vec<(Pane, Rect)>,
    graph: Option<List>,
    /// It is open while it is being typed in. Its words stay marked afterwards.
    search: List,
}

impl Watch {
    pub fn new(playback: Playback, path: Option<PathBuf>) -> Self {
        Self {
            playback,
            path,
            focus: Pane::FIRST,
            scrolls: Scrolls::default(),
            highlights: true,
            detail: None,
            drawn: Vec::new(),
            tabs: Vec::new(),
            graph: None,
            search: List::new("words to find"),
        }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        self.search.field()
    }

    /// The whole check, wherever the playback stands. `None` while it runs.
    pub fn ended(&self) -> Option<Check> {
        (!self.playback.live).then(|| Check::fold(&self.playback.events))
    }

    /// Adds what a person did after the check, and shows it.
    pub fn append(&mut self, event: Event) {
        let is_answer = matches!(event.what, Happening::TeamAsked { .. });
        self.playback.append(event);
        if is_answer {
            let latest = self.playback.check.exchanges.len().saturating_sub(1);
            self.go_to(Target::Exchange(latest));
        }
    }

    /// The open or chosen item's text.
    pub fn copy(&self) -> Option<String> {
        let target = self.opened().or_else(|| self.selection())?;
        texts::copy(&self.playback.check, target)
    }

    pub fn open_passage(&mut self, id: PassageId) {
        if self.playback.check.ledger.get(id).is_some() {
            self.open(Target::Passage(id));
        }
    }

    /// Closes what is on top. False if nothing was open.
    pub fn close(&mut self) -> bool {
        if self.search.typing {
            return self.search.obey(Command::Back);
        }
        if self.detail.take().is_some() || self.graph.take().is_some() {
            return true;
        }
        // The marks of a finished search are the last to go.
        self.search.obey(Command::Back)
    }

    fn open(&mut self, target: Target) {
        self.detail = Some(Detail { target, offset: 0, shows_prompts: false });
    }

    fn opened(&self) -> Option<Target> {
        self.detail.as_ref().map(|detail| detail.target)
    }

    /// Selects `target` in its pane, and opens it.
    fn go_to(&mut self, target: Target) {
        self.focus = target.pane(&self.playback.check).unwrap_or(self.focus);

        let scroll = &mut self.scrolls[self.focus];
        scroll.wanted = Some(target);
        scroll.follow = false;

        self.open(target);
    }

    fn selection(&self) -> Option<Target> {
        let drawn = self.drawn.iter().find(|drawn| drawn.pane == self.focus)?;
        let item = drawn.items.get(self.scrolls[self.focus].current())?;
        Some(item.target)
    }

    fn open_selection(&mut self) {
        if let Some(target) = self.selection() {
            self.open(target);
        }
    }
}
