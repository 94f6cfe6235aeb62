//! What keys, pastes and the mouse do.

use anyhow::Context;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::{App, Screen};
use super::field::Field;
use super::home::Focus;
use super::keys::{self, Binding, Command};
use super::messages::{Effect, Purpose};
use super::sheets::{Sheet, acts};
use crate::base::text::explain;
use crate::methods::bank::Entry;

const MAX_PASTE_BYTES: usize = 20_000;
const WHEEL_LINES: isize = 3;

impl App {
    /// The keys of the screen, whatever sheet is over it.
    pub fn screen_bindings(&mut self) -> &'static [Binding] {
        match (self.screen, &self.lesson) {
            (Screen::Browser, _) => self.browser.bindings(),
            (Screen::Bank, _) => self.bank.bindings(),
            (Screen::Lesson, Some(lesson)) => lesson.bindings(),
            _ => self.watch().map(|watch| watch.bindings()).unwrap_or_else(|| self.home.bindings()),
        }
    }

    pub fn bindings(&mut self) -> &'static [Binding] {
        self.sheet.as_ref().map(Sheet::bindings).unwrap_or_else(|| self.screen_bindings())
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        match self.screen {
            _ if self.sheet.is_some() => self.sheet.as_mut()?.field(),
            Screen::Home => self.home.field(),
            Screen::Browser => self.browser.list.field(),
            Screen::Bank => self.bank.list.field(),
            _ => self.watch()?.field(),
        }
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
            Event::Paste(text) if self.sheet.is_none() && self.screen == Screen::Home => {
                self.problem = self.home.paste(&text).err().map(|error| explain(&error))
            }
            Event::Paste(text) => match text.len() > MAX_PASTE_BYTES {
                true => {
                    self.problem = Some("That paste is too long for this field. Give evidence as a file's path.".into())
                }
                false => self.field().into_iter().for_each(|field| field.paste(&text)),
            },
            Event::Mouse(mouse) => self.point(mouse),
            _ => {}
        }
        self.settle();
    }

    fn press(&mut self, key: KeyEvent) {
        (self.problem, self.notice) = (None, None);
        let asks_for_help = key.code == KeyCode::Char('?')
            && self.sheet.is_none()
            && self.field().is_some_and(|field| field.is_empty());
        match (keys::command(self.bindings(), key), key.code) {
            (Some(Command::Quit), _) => self.quitting = true,
            (Some(Command::Suspend), _) => self.suspending = cfg!(unix),
            (Some(command), _) if self.sheet.is_some() => self.obey_in_sheet(command),
            (Some(Command::Help), _) => self.sheet = Some(Sheet::Help { offset: 0 }),
            (Some(Command::Settings), _) => self.ask_setup(None),
            (Some(Command::Digit), KeyCode::Char(digit)) => match (self.screen, digit as u16 - '0' as u16) {
                (Screen::Lesson, digit) => self.lesson.iter_mut().for_each(|lesson| lesson.digit(digit)),
                (_, digit) => self.watch().into_iter().for_each(|watch| watch.open_passage(digit.into())),
            },
            (Some(command), _) => self.obey(command),
            (None, _) if asks_for_help => self.sheet = Some(Sheet::Help { offset: 0 }),
            (None, _) => self.field().into_iter().for_each(|field| field.press(key)),
        }
    }

    fn obey(&mut self, command: Command) {
        match self.screen {
            Screen::Home => self.obey_at_home(command),
            Screen::Browser => self.obey_in_browser(command),
            Screen::Bank => self.obey_in_bank(command),
            Screen::Lesson => self.obey_in_lesson(command),
            Screen::Live | Screen::Replay => self.obey_in_watch(command),
        }
    }

    /// To a check that began unseen, or else to `screen`.
    fn go_back(&mut self, screen: Screen) {
        self.screen = if std::mem::take(&mut self.unseen) { Screen::Live } else { screen };
    }

    fn obey_in_browser(&mut self, command: Command) {
        let source = self.browser.selection().map(|listed| listed.source.clone());
        match (command, source) {
            _ if self.browser.list.obey(command) => {}
            (Command::Back, _) => self.go_back(Screen::Home),
            (Command::ByVerdict | Command::ByDate, _) => self.browser.next_filter(command),
            (Command::Undo, _) => self.effects.extend(self.browser.deleted.pop().map(Effect::Restore)),
            (Command::Accept, Some(source)) => self.effects.push(Effect::Open(source, Purpose::Read)),
            (Command::StepThrough, Some(source)) => self.effects.push(Effect::Open(source, Purpose::StepThrough)),
            (Command::Afresh, Some(source)) => self.effects.push(Effect::Open(source, Purpose::Afresh)),
            (Command::Teach, Some(source)) => self.effects.push(Effect::Teach(source)),
            (Command::Delete, Some(source)) => match source.path() {
                Some(session) => self.effects.push(Effect::Delete(session)),
                None => self.problem = Some("A sample is part of crossexam, and cannot be deleted.".into()),
            },
            (Command::Resume, _) => match self.browser.resumable() {
                Some((session, claim)) => self.resume(session, claim),
                None => self.problem = Some("Only a check that was cut short can be resumed.".into()),
            },
            _ => {}
        }
    }

    fn obey_in_bank(&mut self, command: Command) {
        let edit =
            |old: Option<Entry>, entry: Entry| Some(Sheet::Dialog(Box::new(acts::on_experience(old, entry, None))));
        match (command, self.bank.selection()) {
            _ if self.bank.list.obey(command) => {}
            (Command::Back, _) => self.go_back(Screen::Home),
            (Command::Accept, Some(entry)) => self.sheet = edit(Some(entry.clone()), entry),
            (Command::Note, _) => self.sheet = edit(None, Entry::new(Default::default(), "written here".into())),
            (Command::Delete, Some(entry)) => {
                self.notice = Some(format!("Deleted “{}”. u brings it back.", entry.keyword));
                self.bank.deleted.push(entry.clone());
                self.effects.push(Effect::ChangeBank(Some(entry), None));
            }
            (Command::Undo, _) => {
                self.effects.extend(self.bank.deleted.pop().map(|entry| Effect::ChangeBank(None, Some(entry))))
            }
            _ => {}
        }
    }

    fn obey_in_lesson(&mut self, command: Command) {
        let Some(lesson) = &mut self.lesson else { return };
        match command {
            Command::Back if lesson.close() => {}
            Command::Back => self.go_back(self.origin),
            Command::Projector => self.projector = !self.projector,
            _ => lesson.obey(command, self.projector),
        }
    }

    fn obey_at_home(&mut self, command: Command) {
        let in_list = self.home.focus == Focus::Sessions;
        let mut open = |purpose: Purpose| {
            self.effects.extend(self.home.selection().map(|listed| Effect::Open(listed.source.clone(), purpose)))
        };
        match command {
            Command::Accept => open(Purpose::Replay),
            Command::StepThrough => open(Purpose::StepThrough),
            Command::Afresh => open(Purpose::Afresh),
            Command::Teach => {
                self.effects.extend(self.home.selection().map(|listed| Effect::Teach(listed.source.clone())))
            }
            Command::Browse => self.screen = Screen::Browser,
            Command::Bank => {
                self.screen = Screen::Bank;
                self.effects.push(Effect::LoadBank);
            }
            Command::Move(_) | Command::Page(_) | Command::Jump(_) if in_list => self.home.select(command),
            Command::Move(-1) if self.home.focus == Focus::Headline && self.home.offered().is_some() => {
                self.home.take_offer()
            }
            Command::Focus(by) | Command::Move(by) => self.home.shift_focus(by),

            Command::Back if self.loading.is_some() => self.effects.push(Effect::Cancel),
            Command::Back if self.busy => self.screen = Screen::Live,
            Command::Back => self.home.focus = Focus::Headline,
            Command::Submit => match self.home.form() {
                Ok(form) => self.submit(form),
                Err(error) => self.complain(&error),
            },
            _ => {}
        }
    }

    fn obey_in_watch(&mut self, command: Command) {
        let (is_live, is_loading) = (self.screen == Screen::Live, self.loading.is_some());
        let Some(watch) = self.watch() else { return };
        match command {
            Command::Back if watch.close() => {}
            Command::Back => self.go_back(if is_live { Screen::Home } else { self.origin }),
            Command::Cancel => match watch.path.clone().zip(watch.ended().filter(|check| check.can_resume())) {
                _ if is_live && watch.playback.live || is_loading => self.effects.push(Effect::Cancel),
                Some((session, check)) => self.resume(session, check.claim.text),
                None => {}
            },
            Command::Copy => match watch.copy() {
                Some(text) => {
                    self.notice = Some(format!("Copied: {}", crate::base::text::one_line(&text)));
                    self.effects.push(Effect::Copy(text));
                }
                None => self.problem = Some("There is nothing to copy here yet.".into()),
            },
            Command::Sign | Command::Export | Command::Revise | Command::Ask | Command::Note | Command::MarkWrong => {
                let (check, path) = (
                    watch.ended().context("the check is still running. Wait for it to end, or cancel it"),
                    watch.path.clone(),
                );
                match check.and_then(|check| acts::on_check(command, check, path, &self.settings)) {
                    Ok(dialog) => self.sheet = Some(Sheet::Dialog(Box::new(dialog))),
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

    fn point(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        let wheel = match mouse.kind {
            MouseEventKind::ScrollDown => Some(1),
            MouseEventKind::ScrollUp => Some(-1),
            MouseEventKind::Down(MouseButton::Left) => None,
            _ => return,
        };
        if let Some(sheet) = &mut self.sheet {
            if let (Sheet::Help { offset }, Some(by)) = (sheet, wheel) {
                *offset = offset.saturating_add_signed(by * WHEEL_LINES);
            }
            return;
        }
        match (self.watch(), wheel) {
            (Some(watch), Some(by)) => watch.wheel(at, by * WHEEL_LINES),
            (Some(watch), None) => watch.click(at),
            (None, wheel) => match (self.screen, wheel) {
                (Screen::Home, Some(by)) => self.home.select(Command::Move(by)),
                (_, Some(by)) => self.obey(Command::Move(by)),
                (Screen::Home, None) => self.home.click(at),
                (Screen::Browser, None) => self.browser.list.click(at),
                (Screen::Bank, None) => self.bank.list.click(at),
                _ => {}
            },
        }
    }
}
