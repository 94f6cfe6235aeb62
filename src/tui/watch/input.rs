//! What keys and the mouse do on a check's screen, and which keys are worth a hint.

use ratatui::layout::Position;

use super::places::Pane;
use super::playback::{Mode, Playback};
use super::scroll::{Scroll, Scrolls};
use super::{Target, Watch, graph, search};
use crate::session::Step;
use crate::tui::keys::{self, Binding, Command};
use crate::tui::list::{List, moved};

const SEEK_MILLISECONDS: f64 = 5000.0;

impl Watch {
    pub fn bindings(&self) -> &'static [Binding] {
        if self.search.typing {
            keys::FINDING
        } else if self.detail.is_some() {
            keys::DETAIL
        } else if self.graph.is_some() {
            keys::GRAPH
        } else {
            keys::WATCH
        }
    }

    /// The hint for a key as things stand; empty if the key would do nothing.
    pub fn hint(&self, binding: &Binding) -> &'static str {
        let playback = &self.playback;
        let check = &playback.check;
        match binding.command() {
            Command::Pause if playback.is_at_end() => "replay",
            Command::Pause if !playback.is_moving() => "play",
            Command::Afresh if check.uncheckable().is_some() => "check anyway",
            Command::Cancel if check.can_resume() && self.path.is_some() => "resume",
            command if self.is_worth_a_hint(command) => binding.hint,
            _ => "",
        }
    }

    fn is_worth_a_hint(&self, command: Command) -> bool {
        let playback = &self.playback;
        let has_ended = playback.check.ending.is_some();
        match command {
            Command::Sign | Command::Revise | Command::Ask | Command::Note => has_ended && self.path.is_some(),
            Command::Export => has_ended,
            Command::Settings => false,
            Command::Cancel => playback.live,
            Command::Speed(_) | Command::Seek(_) => !playback.live && playback.is_moving(),
            Command::Highlights | Command::Verdict | Command::Graph => playback.check.verdict().is_some(),
            Command::Prompts => match self.opened() {
                Some(Target::Step(step)) => !matches!(step, Step::Evidence | Step::Verdict),
                _ => false,
            },
            _ => true,
        }
    }

    /// What is on top has the first say.
    pub fn obey(&mut self, command: Command) {
        if self.obey_in_list(command) || self.obey_in_detail(command) {
            return;
        }
        match command {
            Command::Find => {
                self.search.typing = true;
                self.detail = None;
            }
            Command::Graph if !graph::rows(&self.playback.check).is_empty() => self.graph = Some(List::new("")),
            Command::Step(by) => {
                self.step(by);
            }
            Command::Focus(_) if self.has_two_panes() => {
                self.focus = if self.focus == Pane::Verdict { Pane::Evidence } else { Pane::Verdict };
            }
            Command::Focus(by) => self.focus = self.focus.moved(by),
            // The verdict is one item, so there is nothing to choose among.
            Command::Move(by) if self.focus == Pane::Verdict => self.scrolls[self.focus].roll(by),
            Command::Move(by) => self.scrolls[self.focus].select(by),
            Command::Page(by) => self.scrolls[self.focus].page(by),
            Command::Accept => self.open_selection(),
            Command::Verdict => self.open(Target::Step(Step::Verdict)),
            Command::About => self.open(Target::About),
            Command::Highlights => self.highlights = !self.highlights,
            Command::Speed(by) => self.playback.change_speed(by),
            Command::Pause => self.move_in_time(Playback::toggle_pause),
            Command::Seek(by) => self.move_in_time(|playback| playback.seek(by as f64 * SEEK_MILLISECONDS)),
            Command::Jump(by) => self.move_in_time(|playback| playback.seek(by as f64 * f64::MAX)),
            _ => {}
        }
    }

    /// False if neither the search nor the graph is on top.
    fn obey_in_list(&mut self, command: Command) -> bool {
        let Some((list, targets)) = self.list_on_top() else { return false };
        list.obey(command);
        list.fit(targets.len());

        if command == Command::Accept
            && let Some(&target) = targets.get(list.selected)
        {
            list.typing = false;
            self.go_to(target);
        }
        true
    }

    /// The search's hits or the graph's rows, and what each leads to.
    fn list_on_top(&mut self) -> Option<(&mut List, Vec<Target>)> {
        let check = &self.playback.check;
        if self.search.typing {
            let hits = search::hits(check, &self.search.query.text());
            let targets = hits.iter().map(|hit| hit.text.target).collect();
            return Some((&mut self.search, targets));
        }
        if self.detail.is_some() {
            return None;
        }
        let list = self.graph.as_mut()?;
        let targets = graph::rows(check).iter().map(graph::Row::target).collect();
        Some((list, targets))
    }

    /// False if no item is open, or `command` is not for it.
    fn obey_in_detail(&mut self, command: Command) -> bool {
        let Some(detail) = &mut self.detail else { return false };
        match command {
            Command::Move(_) | Command::Page(_) | Command::Jump(_) => detail.offset = moved(detail.offset, command),
            Command::Prompts => detail.shows_prompts = !detail.shows_prompts,
            Command::Step(by) => {
                // The step is taken from the one that is open, which may not be the playback's.
                if let Target::Step(open) = detail.target {
                    self.playback.show_through(Some(open));
                }
                let step = self.step(by);
                self.open(step.map_or(Target::About, Target::Step));
            }
            _ => return false,
        }
        true
    }

    fn move_in_time(&mut self, change: impl FnOnce(&mut Playback)) {
        let was_stepping = self.playback.is_stepping();
        change(&mut self.playback);

        if was_stepping {
            self.scrolls = Scrolls::default();
            self.focus = Pane::FIRST;
        } else if self.playback.mode == Mode::Playing {
            self.scrolls[Pane::FIRST] = Scroll::following();
        }
    }

    /// Steps, and brings the new step into view.
    fn step(&mut self, by: isize) -> Option<Step> {
        let step = self.playback.step(by);
        self.focus = step.map_or(Pane::FIRST, Pane::of);
        self.scrolls = Scrolls::default();
        self.scrolls[self.focus].wanted = step.map(Target::Step);
        step
    }

    pub fn wheel(&mut self, at: Position, by: isize) {
        if self.obey_in_list(Command::Move(by.signum())) || self.obey_in_detail(Command::Move(by)) {
            return;
        }
        if let Some(drawn) = self.drawn.iter().find(|drawn| drawn.area.contains(at)) {
            self.scrolls[drawn.pane].roll(by);
        }
    }

    /// A click selects an item, and a second click opens it.
    pub fn click(&mut self, at: Position) {
        if self.detail.is_none()
            && let Some(graph) = &mut self.graph
        {
            return graph.click(at);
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
        self.click_in_pane(at);
    }

    fn click_in_pane(&mut self, at: Position) {
        let Some(drawn) = self.drawn.iter().find(|drawn| drawn.area.contains(at)) else { return };
        let scroll = &mut self.scrolls[drawn.pane];

        let below_frame = drawn.area.y + 1;
        let line = scroll.offset + usize::from(at.y.saturating_sub(below_frame));
        let item = drawn.items.iter().position(|item| line < item.end);
        let is_second_click = self.focus == drawn.pane && item.is_some() && scroll.selected == item;

        self.focus = drawn.pane;
        scroll.selected = item;
        if item.is_some() {
            scroll.follow = false;
        }
        if is_second_click {
            self.open_selection();
        }
    }
}
