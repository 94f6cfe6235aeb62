//! What each command does on each screen. Those that stay within a screen are passed on to it.

use anyhow::Context;

use super::app::{App, Screen};
use super::home::Focus;
use super::keys::Command;
use super::messages::{Effect, Purpose, Save};
use super::sheets::acts;
use crate::base::text::one_line;
use crate::check::Job;
use crate::desk::archive::Source;
use crate::methods::bank::Entry;
use crate::methods::reflect::Lesson;

impl App {
    pub(super) fn obey(&mut self, command: Command) {
        match self.screen {
            Screen::Home => self.obey_at_home(command),
            Screen::Browser => self.obey_in_browser(command),
            Screen::Bank => self.obey_in_bank(command),
            Screen::Lesson => self.obey_in_lesson(command),
            Screen::Live | Screen::Replay => self.obey_in_watch(command),
        }
    }

    /// To a check that began unseen, or else to `screen`.
    pub(super) fn go_back(&mut self, screen: Screen) {
        self.screen = if std::mem::take(&mut self.unseen) { Screen::Live } else { screen };
    }

    fn obey_at_home(&mut self, command: Command) {
        let is_in_list = self.home.focus == Focus::Sessions;
        let has_offer = self.home.focus == Focus::Headline && self.home.offered().is_some();
        match command {
            Command::Accept | Command::StepThrough | Command::Afresh | Command::Teach => {
                if let Some(listed) = self.home.selection() {
                    self.open(listed.source.clone(), command, Purpose::Replay);
                }
            }
            Command::OpenEarlier => {
                let earlier = self.home.earlier.session().cloned();
                self.effects.extend(earlier.map(|source| Effect::Open(source, Purpose::Read)));
            }
            Command::PickFiles => self.pick_files(None),
            Command::PreviewEvidence => self.preview_evidence(),
            Command::Browse => self.screen = Screen::Browser,
            Command::Bank => {
                self.screen = Screen::Bank;
                self.effects.push(Effect::LoadBank);
            }
            Command::Move(_) | Command::Page(_) | Command::Jump(_) if is_in_list => self.home.select(command),
            Command::Move(-1) if has_offer => self.home.take_offer(),
            Command::Focus(by) | Command::Move(by) => self.home.shift_focus(by),
            Command::Back if self.activity.progress().is_some() => self.effects.push(Effect::Cancel),
            Command::Back if self.activity.is_busy() => self.screen = Screen::Live,
            Command::Back => self.home.focus = Focus::Headline,
            Command::Submit => match self.home.draft() {
                Ok(draft) => self.submit(draft),
                Err(error) => self.complain(&error),
            },
            _ => {}
        }
    }

    /// `usual` is what enter opens a session for in this list.
    fn open(&mut self, source: Source, command: Command, usual: Purpose) {
        self.effects.push(match command {
            Command::Teach => Effect::Teach(source),
            Command::StepThrough => Effect::Open(source, Purpose::StepThrough),
            Command::Afresh => Effect::Open(source, Purpose::Afresh),
            _ => Effect::Open(source, usual),
        });
    }

    fn obey_in_browser(&mut self, command: Command) {
        if self.browser.list.obey(command) {
            return;
        }
        let selected = self.browser.selection().map(|listed| listed.source.clone());
        match (command, selected) {
            (Command::Back, _) => self.go_back(Screen::Home),
            (Command::ByVerdict | Command::ByDate, _) => self.browser.next_filter(command),
            (Command::Accept | Command::StepThrough | Command::Afresh | Command::Teach, Some(source)) => {
                self.open(source, command, Purpose::Read);
            }
            (Command::Delete, Some(source)) => match source.path() {
                Some(session) => self.save(Save::Delete(session), None),
                None => self.problem = Some("A sample is part of crossexam, and cannot be deleted.".into()),
            },
            (Command::Undo, _) => {
                if let Some(session) = self.browser.deleted.pop() {
                    self.save(Save::Restore(session), None);
                }
            }
            (Command::Resume, _) => match self.browser.resumable() {
                Some(job) => self.resume(job),
                None => self.problem = Some("Only a check that was cut short can be resumed.".into()),
            },
            _ => {}
        }
    }

    fn obey_in_bank(&mut self, command: Command) {
        if self.bank.list.obey(command) {
            return;
        }
        match (command, self.bank.selection()) {
            (Command::Back, _) => self.go_back(Screen::Home),
            (Command::Accept, Some(entry)) => self.show_dialog(acts::on_experience(Some(entry.clone()), entry, None)),
            (Command::Note, _) => {
                let blank = Entry::new(Lesson::default(), "written here".into());
                self.show_dialog(acts::on_experience(None, blank, None));
            }
            (Command::Delete, Some(entry)) => {
                self.notice = Some(format!("Deleted “{}”. u brings it back.", entry.keyword));
                self.bank.deleted.push(entry.clone());
                self.save(Save::ChangeBank { old: Some(entry), new: None }, None);
            }
            (Command::Undo, _) => {
                if let Some(entry) = self.bank.deleted.pop() {
                    self.save(Save::ChangeBank { old: None, new: Some(entry) }, None);
                }
            }
            _ => {}
        }
    }

    fn obey_in_watch(&mut self, command: Command) {
        let way_back = if self.screen == Screen::Live { Screen::Home } else { self.origin };
        let Some(watch) = self.watch() else { return };
        match command {
            Command::Back => {
                let closed_something = watch.close();
                if !closed_something {
                    self.go_back(way_back);
                }
            }
            Command::Cancel => self.cancel_or_resume(),
            Command::Copy => match watch.copy() {
                Some(text) => {
                    self.notice = Some(format!("Copied: {}", one_line(&text)));
                    self.effects.push(Effect::Copy(text));
                }
                None => self.problem = Some("There is nothing to copy here yet.".into()),
            },
            Command::OpenSource => match watch.passage().map(|entry| entry.passage.source.clone()) {
                Some(passage) => self.effects.push(Effect::OpenSource(passage.into(), self.brought.clone())),
                None => self.problem = Some("Choose a passage first, with ↑ and ↓ or by its number.".into()),
            },
            Command::Sign
            | Command::Export
            | Command::Revise
            | Command::Ask
            | Command::Note
            | Command::MarkWrong
            | Command::Correct
            | Command::Quote => {
                let ended = watch.ended().context("the check is still running. Wait for it to end, or cancel it");
                let session = watch.path.clone();
                let passage = watch.passage().map(|entry| entry.id);
                match ended.and_then(|check| acts::on_check(command, check, passage, session, &self.settings)) {
                    Ok(dialog) => self.show_dialog(dialog),
                    Err(error) => self.complain(&error),
                }
            }
            Command::Afresh => {
                let events = watch.playback.events.clone();
                self.check_afresh(&events);
            }
            _ => watch.obey(command),
        }
    }

    /// One key stops what is under way, and takes up what was stopped.
    fn cancel_or_resume(&mut self) {
        let is_live = self.screen == Screen::Live;
        let is_loading = self.activity.progress().is_some();
        let Some(watch) = self.watch() else { return };

        if is_loading || (is_live && watch.playback.live) {
            self.effects.push(Effect::Cancel);
        } else if let Some(session) = watch.path.clone()
            && let Some(check) = watch.ended()
            && check.can_resume()
        {
            self.resume(Job::resume(session, &check));
        }
    }
}
