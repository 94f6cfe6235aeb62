//! The screen of one check, live or replayed. This file holds its state; `input` changes it and `view` draws it.

mod around;
mod canvas;
mod detail;
mod graph;
mod header;
mod hints;
mod input;
mod layouts;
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
pub mod words;

use std::path::PathBuf;

use ratatui::layout::Rect;

use self::around::Around;
use self::canvas::Drawn;
pub use self::places::Target;
use self::places::{Pane, View};
use self::playback::Playback;
use self::scroll::Scrolls;
use super::field::Field;
use super::keys::Command;
use super::list::List;
use crate::session::{Check, Entry, Event, Happening, PassageId};

/// An item that is open in full.
struct Detail {
    target: Target,
    /// The first line on show.
    offset: usize,
    /// Whether what the model was asked stands in place of its answer.
    shows_prompts: bool,
    /// For a passage whose document the session holds.
    around: Option<Around>,
    /// Whether it is still to be scrolled to where it should open.
    is_new: bool,
}

pub struct Watch {
    pub playback: Playback,
    /// The session's file. `None` for a sample, and while the check runs.
    pub path: Option<PathBuf>,
    /// The view that was asked for. With none, it follows the check.
    chosen_view: Option<View>,
    drawn_view: View,
    focus: Pane,
    scrolls: Scrolls,
    highlights: bool,
    numbers: bool,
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
            chosen_view: None,
            drawn_view: View::Debate,
            focus: Pane::FIRST,
            scrolls: Scrolls::default(),
            highlights: true,
            numbers: false,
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

    /// Whether the teams have, or will have, anything to say.
    fn has_debate(&self) -> bool {
        let check = &self.playback.check;
        check.uncheckable().is_none() && (!check.setup.quick || !check.exchanges.is_empty())
    }

    fn view(&self) -> View {
        if !self.has_debate() {
            return View::Verdict;
        }
        let has_verdict = self.playback.check.verdict().is_some();
        self.chosen_view.unwrap_or(if has_verdict { View::Verdict } else { View::Debate })
    }

    /// The whole check, wherever the playback stands. `None` while it runs.
    pub fn ended(&self) -> Option<Check> {
        (!self.playback.live).then(|| Check::fold(&self.playback.events))
    }

    /// Adds what a person did after the check, and shows it.
    pub fn append(&mut self, event: Event) {
        let is_answer = matches!(event.what, Happening::TeamAsked { .. });
        // The passages may change places, and the one that was chosen stays so.
        self.scrolls[Pane::Evidence].wanted = self.passage().map(|entry| Target::Passage(entry.id));
        self.chosen_view = None;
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

    /// The passage that is open or chosen.
    pub fn passage(&self) -> Option<&Entry> {
        match self.opened().or_else(|| self.selection())? {
            Target::Passage(id) | Target::Source(id) => self.playback.check.ledger.get(id),
            _ => None,
        }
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
        if let Some(Target::Source(id)) = self.opened() {
            self.open(Target::Passage(id));
            return true;
        }
        if self.detail.take().is_some() || self.graph.take().is_some() {
            return true;
        }
        // The marks of a finished search are the last to go.
        self.search.obey(Command::Back)
    }

    fn open(&mut self, target: Target) {
        let entry = match target {
            Target::Passage(id) | Target::Source(id) => self.playback.check.ledger.get(id),
            _ => None,
        };
        let around = entry.and_then(|entry| Around::find(&entry.passage.source, &self.playback.events));
        self.detail = Some(Detail { target, offset: 0, shows_prompts: false, around, is_new: true });
    }

    fn opened(&self) -> Option<Target> {
        self.detail.as_ref().map(|detail| detail.target)
    }

    /// Selects `target` in its pane, and opens it.
    fn go_to(&mut self, target: Target) {
        self.focus = target.pane(&self.playback.check).unwrap_or(self.focus);
        if !self.view().panes().contains(&self.focus) {
            self.chosen_view = Some(self.view().other());
        }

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
