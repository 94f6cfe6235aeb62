//! Every key, once. Dispatch, the hint line and the help all read these tables.
//!
//! A table is in the order of its hints, most useful first, since a narrow window shows only the first few.

mod command;
mod common;
mod home;
mod lesson;
mod lists;
mod sheets;
mod watch;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

pub use self::command::Command;
use self::common::FIELD_QUIT;
pub use self::common::SUSPEND;
pub use self::home::{COMPLETING, EVIDENCE_FIELD, FIELD, SESSIONS};
pub use self::lesson::{LESSON, VOTE};
pub use self::lists::{BANK, BROWSER, LESSON_LIST, TYPING};
pub use self::sheets::{CHOICE, CLAIMS, DIALOG, HELP_SHEET, NO_EVIDENCE, PASSAGES, PICKER, SETUP, SETUP_KEY, SWITCH};
pub use self::watch::{DETAIL, FINDING, GRAPH, WATCH};

#[derive(Clone, Copy)]
enum Key {
    Plain(KeyCode),
    Control(char),
}

impl Key {
    fn is_pressed_in(self, event: KeyEvent) -> bool {
        let control = event.modifiers.contains(KeyModifiers::CONTROL);
        let alt = event.modifiers.contains(KeyModifiers::ALT);
        // Any digit stands for the 1 in the tables.
        let code = match event.code {
            KeyCode::Char('0'..='9') => KeyCode::Char('1'),
            other => other,
        };
        match self {
            Self::Plain(wanted) => code == wanted && !control && !alt,
            Self::Control(character) => code == KeyCode::Char(character) && control,
        }
    }
}

/// The headings of the help, in its order.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumIter)]
pub enum Group {
    /// What a screen is for, where it has no need of more headings.
    #[strum(to_string = "Here")]
    Main,
    Read,
    #[strum(to_string = "Move and play")]
    Move,
    #[strum(to_string = "Your own work")]
    Work,
    Anywhere,
}

/// One entry of the hint line and the help, with the keys that it stands for.
pub struct Binding {
    pub label: &'static str,
    /// Its word in the hint line; empty if it appears only in the help.
    pub hint: &'static str,
    pub help: &'static str,
    pub group: Group,
    keys: &'static [(Key, Command)],
}

impl Binding {
    const fn under(self, group: Group) -> Self {
        Self { group, ..self }
    }

    /// What its first key asks for.
    pub fn command(&self) -> Command {
        let (_, command) = self.keys[0];
        command
    }
}

const fn bind(label: &'static str, hint: &'static str, help: &'static str, keys: &'static [(Key, Command)]) -> Binding {
    Binding { label, hint, help, group: Group::Main, keys }
}

const fn letter(character: char) -> Key {
    Key::Plain(KeyCode::Char(character))
}

/// What `event` asks for. Quitting and suspending work on every screen.
pub fn command(bindings: &[Binding], event: KeyEvent) -> Option<Command> {
    let everywhere = [&FIELD_QUIT, &SUSPEND];
    let mut keys = bindings.iter().chain(everywhere).flat_map(|binding| binding.keys);
    let (_, command) = keys.find(|(key, _)| key.is_pressed_in(event))?;
    Some(*command)
}
