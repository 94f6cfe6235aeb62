//! What keys and the mouse do on a check's screen.

use ratatui::layout::Position;

use super::places::{Pane, View};
use super::playback::{Mode, Playback};
use super::scroll::{Scroll, Scrolls};
use super::{Target, Watch, graph, search};
use crate::session::Step;
use crate::tui::keys::Command;
use crate::tui::list::{List, around, moved};

const SEEK_MILLISECONDS: f64 = 5000.0;

impl Watch {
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
            Command::Focus(by) => self.shift_focus(by),
            Command::SwitchView if self.has_debate() => self.switch_view(),
            Command::Numbers => self.numbers = !self.numbers,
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

    fn switch_view(&mut self) {
        let view = self.view().other();
        self.chosen_view = Some(view);
        self.focus = view.panes()[0];
        // A debate that is over is read from its start, and then from where it was left.
        if self.playback.check.verdict().is_some() && self.scrolls[Pane::FIRST].follow {
            self.scrolls[Pane::FIRST].rewind();
        }
    }

    /// In a narrow window the debate's side panes are tabs, and the verdict's are left out.
    fn shift_focus(&mut self, by: isize) {
        let view = self.view();
        let is_there = |pane: &Pane| view == View::Debate || self.drawn.iter().any(|drawn| drawn.pane == *pane);
        let panes: Vec<Pane> = view.panes().iter().copied().filter(is_there).collect();
        if let Some(at) = panes.iter().position(|pane| *pane == self.focus) {
            self.focus = panes[around(at, by, panes.len())];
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
        let has_more_text = self.has_more_text();
        let Some(detail) = &mut self.detail else { return false };
        match command {
            Command::Move(_) | Command::Page(_) | Command::Jump(_) => detail.offset = moved(detail.offset, command),
            Command::Prompts => detail.shows_prompts = !detail.shows_prompts,
            Command::WholeText => match detail.target {
                Target::Passage(id) if has_more_text => self.open(Target::Source(id)),
                Target::Source(id) => self.open(Target::Passage(id)),
                _ => {}
            },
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
        self.chosen_view = None;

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
        self.chosen_view = None;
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
