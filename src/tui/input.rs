//! Where a key or a paste goes: to a sheet, to a field, or to the screen as a command.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind};

use super::app::{App, Screen};
use super::dropped;
use super::field::Field;
use super::keys::{self, Binding, Command};
use super::sheets::Sheet;
use crate::base::text::explain;

const MAX_PASTE_BYTES: usize = 20_000;

impl App {
    /// The keys of the screen, whatever sheet is over it.
    pub fn screen_bindings(&self) -> &'static [Binding] {
        let bindings = match self.screen {
            Screen::Home => None,
            Screen::Browser => Some(self.browser.bindings()),
            Screen::Bank => Some(self.bank.bindings()),
            Screen::Lesson => self.lesson.as_ref().map(|lesson| lesson.bindings()),
            Screen::Live => self.live.as_ref().map(|watch| watch.bindings()),
            Screen::Replay => self.replay.as_ref().map(|watch| watch.bindings()),
        };
        bindings.unwrap_or_else(|| self.home.bindings())
    }

    pub fn bindings(&self) -> &'static [Binding] {
        match &self.sheet {
            Some(sheet) => sheet.bindings(),
            None => self.screen_bindings(),
        }
    }

    /// The field that typing goes to, if any.
    pub fn field(&mut self) -> Option<&mut Field> {
        if self.sheet.is_some() {
            return self.sheet.as_mut()?.field();
        }
        match self.screen {
            Screen::Home => self.home.field(),
            Screen::Browser => self.browser.list.field(),
            Screen::Bank => self.bank.list.field(),
            Screen::Lesson => None,
            Screen::Live | Screen::Replay => self.watch()?.field(),
        }
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
            Event::Paste(text) => self.paste(&text),
            Event::Mouse(mouse) => self.point(mouse),
            _ => {}
        }
        self.settle();
    }

    fn paste(&mut self, text: &str) {
        self.problem = None;
        if dropped::files(text).is_some_and(|paths| self.add_files(&paths)) {
            return;
        }
        if self.sheet.is_none() && self.screen == Screen::Home {
            self.problem = self.home.paste(text).err().map(|error| explain(&error));
        } else if text.len() > MAX_PASTE_BYTES {
            self.problem = Some("That paste is too long for this field. Give evidence as a file's path.".into());
        } else if let Some(field) = self.field() {
            field.paste(text);
        }
    }

    fn press(&mut self, key: KeyEvent) {
        self.problem = None;
        self.notice = None;
        if let Some(field) = self.field().filter(|field| field.is_completing())
            && keys::command(keys::COMPLETING, key).is_some_and(|command| field.obey(command))
        {
            return;
        }
        let Some(command) = keys::command(self.bindings(), key) else { return self.type_key(key) };
        match command {
            Command::Quit => self.quitting = true,
            Command::Suspend => self.suspending = cfg!(unix),
            _ if self.sheet.is_some() => self.obey_in_sheet(command),
            Command::Help => self.show_help(),
            Command::Settings => self.ask_setup(None),
            Command::Digit => self.press_digit(key),
            _ => self.obey(command),
        }
    }

    /// For a key that is bound to nothing.
    fn type_key(&mut self, key: KeyEvent) {
        let may_ask_for_help = key.code == KeyCode::Char('?') && self.sheet.is_none();
        let Some(field) = self.field() else { return };
        if may_ask_for_help && field.is_empty() {
            self.show_help();
        } else {
            field.press(key);
        }
        // A narrowed list begins at its first match.
        if let Some(Sheet::Picker(picker)) = &mut self.sheet {
            picker.list.selected = 0;
        }
    }

    fn press_digit(&mut self, key: KeyEvent) {
        let Some(digit) = key.code.as_char().and_then(|character| character.to_digit(10)) else { return };
        if let Some(watch) = self.watch() {
            watch.open_passage(digit as usize);
        } else if let (Screen::Lesson, Some(lesson)) = (self.screen, &mut self.lesson) {
            lesson.digit(digit as u16);
        }
    }

    fn show_help(&mut self) {
        self.sheet = Some(Sheet::Help { offset: 0 });
    }
}
