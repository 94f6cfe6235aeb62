//! What keys, pastes and the mouse do.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::{App, Effect, Purpose, Screen};
use super::field::Field;
use super::home::Focus;
use super::keys::{self, Binding, Command};
use super::sheets::Sheet;
use super::sheets::sign::Sign;
use crate::text::explain;

const WHEEL_LINES: isize = 3;

/// Input that arrived at once. A terminal without paste markers sends a paste as keys, and a
/// line break with more text after it gives that away.
pub fn join_unmarked_paste(burst: Vec<Event>) -> Vec<Event> {
    let typed =
        |event: &Event| match event.as_key_press_event().map(|key| (key.code, key.modifiers - KeyModifiers::SHIFT))? {
            (KeyCode::Char(character), KeyModifiers::NONE) => Some(character),
            (KeyCode::Tab, KeyModifiers::NONE) => Some('\t'),
            (KeyCode::Enter, _) | (KeyCode::Char('j'), KeyModifiers::CONTROL) => Some('\n'),
            _ => None,
        };
    match burst.iter().map(typed).collect::<Option<String>>() {
        Some(text) if text.trim().contains('\n') => vec![Event::Paste(text)],
        _ => burst,
    }
}

impl App {
    /// The keys of the screen, whatever sheet is over it.
    pub fn screen_bindings(&mut self) -> &'static [Binding] {
        self.watch().map(|watch| watch.bindings()).unwrap_or_else(|| self.home.bindings())
    }

    pub fn bindings(&mut self) -> &'static [Binding] {
        self.sheet.as_ref().map(Sheet::bindings).unwrap_or_else(|| self.screen_bindings())
    }

    fn field(&mut self) -> Option<&mut Field> {
        match &mut self.sheet {
            Some(sheet) => sheet.field(),
            None if self.screen == Screen::Home => self.home.field(),
            _ => None,
        }
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
            Event::Paste(text) if self.sheet.is_none() && self.screen == Screen::Home => {
                self.problem = self.home.paste(&text).err().map(|error| explain(&error))
            }
            Event::Paste(text) => {
                self.field().into_iter().for_each(|field| field.paste(&crate::text::shorten(&text, 2000)))
            }
            Event::Mouse(mouse) => self.point(mouse),
            _ => {}
        }
    }

    fn press(&mut self, key: KeyEvent) {
        self.problem = None;
        let asks_for_help = key.code == KeyCode::Char('?')
            && self.sheet.is_none()
            && self.field().is_some_and(|field| field.is_empty());
        match (keys::command(self.bindings(), key), key.code) {
            (Some(Command::Quit), _) => self.quitting = true,
            (Some(command), _) if self.sheet.is_some() => self.obey_in_sheet(command),
            (Some(Command::Help), _) => self.sheet = Some(Sheet::Help { offset: 0 }),
            (Some(Command::Settings), _) => self.ask_setup(None),
            (Some(Command::Passage), KeyCode::Char(digit)) => {
                self.watch().into_iter().for_each(|watch| watch.open_passage(digit as usize - '0' as usize))
            }
            (Some(command), _) if self.screen == Screen::Home => self.obey_at_home(command),
            (Some(command), _) => self.obey_in_watch(command),
            (None, _) if asks_for_help => self.sheet = Some(Sheet::Help { offset: 0 }),
            (None, _) => self.field().into_iter().for_each(|field| field.press(key)),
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
            Command::Move(by) if in_list => self.home.select(by),
            Command::Page(by) => self.home.select(by * 10),
            Command::Jump(by) => self.home.select(by * isize::MAX),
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
        let is_live = self.screen == Screen::Live;
        let Some(watch) = self.watch() else { return };
        match command {
            Command::Back if watch.close() => {}
            Command::Back => self.screen = if std::mem::take(&mut self.unseen) { Screen::Live } else { Screen::Home },
            Command::Cancel if is_live => self.effects.push(Effect::Cancel),
            Command::Sign => match watch.path.clone() {
                Some(path) => self.sheet = Some(Sheet::Sign(Box::new(Sign::new(path, &self.settings)))),
                None => self.problem = Some("Only a saved check that has ended can be signed, and no sample.".into()),
            },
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
            (None, Some(by)) => self.home.select(by),
            (None, None) => self.home.click(at),
        }
    }
}
