//! The screen of one check, live or replayed: its state, and what keys do to it.

mod detail;
mod graph;
mod header;
pub mod paint;
pub mod panes;
pub mod playback;
mod scroll;
mod texts;
mod view;

use std::path::PathBuf;

use ratatui::layout::{Position, Rect};

use self::playback::{Mode, Playback};
use self::scroll::Scroll;
use super::field::Field;
use super::keys::{self, Binding, Command};
use super::list::{List, around};
use crate::session::{Check, Happening, Side, Step};

const SEEK_MILLISECONDS: f64 = 5000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pane {
    Team(Side),
    Evidence,
    FactAgent,
    Roe,
    Verdict,
}

const PANES: [Pane; 6] = [
    Pane::Team(Side::Proponent),
    Pane::Team(Side::Opponent),
    Pane::Evidence,
    Pane::FactAgent,
    Pane::Roe,
    Pane::Verdict,
];

impl Pane {
    fn of(step: Step) -> Self {
        match step {
            Step::Evidence => Self::Evidence,
            Step::Turn(_, side) => Self::Team(side),
            Step::Plan | Step::Political | Step::Tool(_) | Step::Checklist => Self::FactAgent,
            Step::Intuitive(_) | Step::Informed | Step::Advisor | Step::Judger => Self::Roe,
            Step::Intake | Step::Synthesis | Step::Verdict => Self::Verdict,
        }
    }

    /// The teams scroll as one, which keeps each stage's turns side by side.
    fn scroll_index(self) -> usize {
        match self {
            Self::Team(_) => 0,
            Self::Evidence => 1,
            Self::FactAgent => 2,
            Self::Roe => 3,
            Self::Verdict => 4,
        }
    }
}

/// Something that can be opened in full.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Exchange(usize),
    Step(Step),
    Passage(usize),
    Earlier(usize),
    Experience(usize),
    About,
}

struct Detail {
    target: Target,
    offset: usize,
    prompts: bool,
}

/// A pane as it was last drawn, for keys and the mouse.
struct Drawn {
    pane: Pane,
    area: Rect,
    /// Each item, and the line after its last.
    items: Vec<(Target, usize)>,
}

pub struct Watch {
    pub playback: Playback,
    /// The session's file. `None` for a sample, and while the check runs.
    pub path: Option<PathBuf>,
    focus: Pane,
    scrolls: [Scroll; 5],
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
        let mut scrolls: [Scroll; 5] = Default::default();
        scrolls[0].follow = true;
        Self {
            playback,
            path,
            focus: PANES[0],
            scrolls,
            highlights: true,
            detail: None,
            drawn: Vec::new(),
            tabs: Vec::new(),
            graph: None,
            search: List::new("words to find"),
        }
    }

    pub fn bindings(&self) -> &'static [Binding] {
        match self {
            Self { search: List { typing: true, .. }, .. } => keys::FINDING,
            Self { detail: Some(_), .. } => keys::DETAIL,
            Self { graph: Some(_), .. } => keys::GRAPH,
            _ => keys::WATCH,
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
    pub fn append(&mut self, event: crate::session::Event) {
        let is_answer = matches!(event.what, Happening::TeamAsked { .. });
        self.playback.append(event);
        if is_answer {
            self.go_to(Target::Exchange(self.playback.check.exchanges.len().saturating_sub(1)));
        }
    }

    /// The open or chosen item's text.
    pub fn copy(&self) -> Option<String> {
        texts::copy(&self.playback.check, self.detail.as_ref().map(|detail| detail.target).or(self.selection())?)
    }

    /// Selects `target` in its pane, and opens it.
    fn go_to(&mut self, target: Target) {
        self.focus = match target {
            Target::Step(step) => Pane::of(step),
            Target::Passage(_) | Target::Earlier(_) => Pane::Evidence,
            Target::Experience(_) => Pane::Roe,
            Target::Exchange(index) => {
                self.playback.check.exchanges.get(index).map_or(self.focus, |exchange| Pane::Team(exchange.side))
            }
            Target::About => self.focus,
        };
        let scroll = &mut self.scrolls[self.focus.scroll_index()];
        (scroll.wanted, scroll.follow) = (Some(target), false);
        self.open(target);
    }

    /// False if neither the search nor the graph is on top.
    fn obey_in_list(&mut self, command: Command) -> bool {
        let check = &self.playback.check;
        let (list, targets): (&mut List, Vec<Target>) = match &mut self.graph {
            _ if self.search.typing => {
                let hits = texts::hits(check, &self.search.query.text());
                (&mut self.search, hits.iter().map(|(text, _)| text.target).collect())
            }
            Some(list) if self.detail.is_none() => (list, graph::rows(check).iter().map(graph::Row::target).collect()),
            _ => return false,
        };
        list.obey(command);
        list.fit(targets.len());
        if let Some(&target) = targets.get(list.selected).filter(|_| command == Command::Accept) {
            list.typing = false;
            self.go_to(target);
        }
        true
    }

    /// The hint for a key as things stand; empty if the key would do nothing.
    pub fn hint(&self, binding: &Binding) -> &'static str {
        let playback = &self.playback;
        match binding.command() {
            Command::Pause if playback.is_at_end() => "replay",
            Command::Pause if !playback.is_moving() => "play",
            Command::Afresh if playback.check.uncheckable().is_some() => "check anyway",
            Command::Sign | Command::Revise | Command::Ask | Command::Note
                if self.path.is_none() || playback.check.ending.is_none() =>
            {
                ""
            }
            Command::Export if playback.check.ending.is_none() => "",
            Command::Cancel if playback.check.can_resume() && self.path.is_some() => "resume",
            Command::Settings => "",
            Command::Cancel if !playback.live => "",
            Command::Speed(_) | Command::Seek(_) if playback.live || !playback.is_moving() => "",
            Command::Highlights | Command::Verdict | Command::Graph if playback.check.verdict().is_none() => "",
            Command::Prompts if !matches!(self.detail, Some(Detail { target: Target::Step(step), .. }) if step != Step::Evidence && step != Step::Verdict) => {
                ""
            }
            _ => binding.hint,
        }
    }

    /// Closes what is open. False if nothing was.
    pub fn close(&mut self) -> bool {
        self.search.typing && self.search.obey(Command::Back)
            || self.detail.take().is_some()
            || self.graph.take().is_some()
            || self.search.obey(Command::Back)
    }

    fn open(&mut self, target: Target) {
        self.detail = Some(Detail { target, offset: 0, prompts: false });
    }

    pub fn open_passage(&mut self, id: usize) {
        if self.playback.check.passage(id).is_some() {
            self.open(Target::Passage(id));
        }
    }

    pub fn obey(&mut self, command: Command) {
        if self.obey_in_list(command) {
            return;
        }
        match (command, &mut self.detail) {
            (Command::Find, _) => (self.search.typing, self.detail) = (true, None),
            (Command::Graph, _) if !graph::rows(&self.playback.check).is_empty() => self.graph = Some(List::new("")),
            (Command::Move(by), Some(detail)) => detail.offset = detail.offset.saturating_add_signed(by),
            (Command::Page(by), Some(detail)) => detail.offset = detail.offset.saturating_add_signed(by * 10),
            (Command::Jump(by), Some(detail)) => detail.offset = if by > 0 { usize::MAX } else { 0 },
            (Command::Prompts, Some(detail)) => detail.prompts = !detail.prompts,
            (Command::Step(by), Some(Detail { target, .. })) => {
                if let Target::Step(step) = *target {
                    self.playback.show_through(Some(step));
                }
                let step = self.step(by);
                self.open(step.map_or(Target::About, Target::Step));
            }
            (Command::Step(by), None) => drop(self.step(by)),
            (Command::Focus(by), _) => {
                let at = PANES.iter().position(|pane| *pane == self.focus).unwrap_or(0);
                self.focus = PANES[around(at, by, PANES.len())];
            }
            (Command::Move(by), None) if self.focus == Pane::Verdict => {
                self.scrolls[self.focus.scroll_index()].roll(by)
            }
            (Command::Move(by), None) => self.scrolls[self.focus.scroll_index()].select(by),
            (Command::Page(by), None) => self.scrolls[self.focus.scroll_index()].page(by),
            (Command::Accept, _) => self.open_selection(),
            (Command::Verdict, _) => self.open(Target::Step(Step::Verdict)),
            (Command::About, _) => self.open(Target::About),
            (Command::Highlights, _) => self.highlights = !self.highlights,
            (Command::Speed(by), _) => self.playback.change_speed(by),
            (Command::Pause, _) => self.move_in_time(Playback::toggle_pause),
            (Command::Seek(by), _) => self.move_in_time(|playback| playback.seek(by as f64 * SEEK_MILLISECONDS)),
            (Command::Jump(by), None) => self.move_in_time(|playback| playback.seek(by as f64 * f64::MAX)),
            _ => {}
        }
    }

    fn move_in_time(&mut self, change: impl FnOnce(&mut Playback)) {
        let was_stepping = matches!(self.playback.mode, Mode::Stepping(_));
        change(&mut self.playback);
        if was_stepping {
            (self.scrolls, self.focus) = (Default::default(), PANES[0]);
        }
        if self.playback.mode == Mode::Playing || was_stepping {
            self.scrolls[0] = Scroll::following();
        }
    }

    /// Steps, and brings the new step into view.
    fn step(&mut self, by: isize) -> Option<Step> {
        let step = self.playback.step(by);
        self.focus = step.map_or(PANES[0], Pane::of);
        self.scrolls = Default::default();
        self.scrolls[0].follow = true;
        self.scrolls[self.focus.scroll_index()].wanted = step.map(Target::Step);
        step
    }

    fn selection(&self) -> Option<Target> {
        let items = &self.drawn.iter().find(|drawn| drawn.pane == self.focus)?.items;
        items.get(self.scrolls[self.focus.scroll_index()].current()).map(|(target, _)| *target)
    }

    fn open_selection(&mut self) {
        self.selection().into_iter().for_each(|target| self.open(target));
    }

    pub fn wheel(&mut self, at: Position, by: isize) {
        if self.obey_in_list(Command::Move(by.signum())) {
            return;
        }
        match (&mut self.detail, self.drawn.iter().find(|drawn| drawn.area.contains(at))) {
            (Some(detail), _) => detail.offset = detail.offset.saturating_add_signed(by),
            (None, Some(drawn)) => self.scrolls[drawn.pane.scroll_index()].roll(by),
            (None, None) => {}
        }
    }

    /// A click selects an item, and a second click opens it.
    pub fn click(&mut self, at: Position) {
        if let Some(list) = self.graph.as_mut().filter(|_| self.detail.is_none()) {
            return list.click(at);
        }
        if self.search.typing {
            return self.search.click(at);
        }
        if self.detail.take().is_some() {
            return;
        }
        if let Some((pane, _)) = self.tabs.iter().find(|(_, area)| area.contains(at)) {
            self.focus = *pane;
        }
        let Some(drawn) = self.drawn.iter().find(|drawn| drawn.area.contains(at)) else { return };
        let scroll = &mut self.scrolls[drawn.pane.scroll_index()];
        let line = scroll.offset + usize::from(at.y.saturating_sub(drawn.area.y + 1));
        let item = drawn.items.iter().position(|(_, end)| line < *end);
        let again = self.focus == drawn.pane && item.is_some() && scroll.selected == item;
        (self.focus, scroll.selected, scroll.follow) = (drawn.pane, item, scroll.follow && item.is_none());
        if again {
            self.open_selection();
        }
    }
}
