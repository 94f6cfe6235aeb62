//! Which keys a check's screen takes as things stand, and which of them are worth a hint.

use super::places::View;
use super::{Target, Watch};
use crate::session::Step;
use crate::tui::keys::{self, Binding, Command};
use crate::tui::opener::can_open;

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

    /// Empty if the key would do nothing, or would crowd out one that matters more.
    pub fn hint(&self, binding: &Binding) -> &'static str {
        let playback = &self.playback;
        let check = &playback.check;
        match binding.command() {
            Command::Pause if check.verdict().is_some() && !playback.is_moving() => "",
            Command::Pause if playback.is_at_end() => "replay",
            Command::Pause if !playback.is_moving() => "play",
            Command::SwitchView if self.view() == View::Debate && check.verdict().is_some() => "verdict",
            Command::Numbers if self.numbers => "words",
            Command::Afresh if check.uncheckable().is_some() => "check anyway",
            Command::Cancel if check.can_resume() && self.path.is_some() => "resume",
            command if self.is_worth_a_hint(command) => binding.hint,
            _ => "",
        }
    }

    fn is_worth_a_hint(&self, command: Command) -> bool {
        let playback = &self.playback;
        let has_ended = playback.check.ending.is_some();
        let has_verdict = playback.check.verdict().is_some();
        let can_change = has_ended && self.path.is_some();
        match command {
            Command::Sign | Command::Note => can_change,
            Command::Revise | Command::Ask | Command::Quote => can_change && has_verdict,
            Command::Correct => can_change && has_verdict && self.passage().is_some(),
            Command::Export => has_ended,
            Command::Settings => false,
            Command::Cancel => playback.live,
            Command::Speed(_) | Command::Seek(_) => !playback.live && playback.is_moving(),
            Command::SwitchView => self.has_debate() && self.view() == View::Verdict,
            Command::Highlights | Command::Verdict | Command::Graph | Command::Numbers => has_verdict,
            Command::OpenSource => self.passage().is_some_and(|entry| can_open(&entry.passage.source)),
            Command::WholeText => self.has_more_text() && matches!(self.opened(), Some(Target::Passage(_))),
            Command::Step(_) => self.detail.is_none() || self.passage().is_none(),
            Command::Prompts => match self.opened() {
                Some(Target::Step(step)) => !matches!(step, Step::Evidence | Step::Verdict),
                _ => false,
            },
            _ => true,
        }
    }

    /// Whether the open passage is part of a longer document that the session holds.
    pub(super) fn has_more_text(&self) -> bool {
        let around = self.detail.as_ref().and_then(|detail| detail.around.as_ref());
        around.is_some_and(|around| !around.is_empty())
    }
}
