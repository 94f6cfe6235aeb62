//! An app in a window of its own, with no workers: a test reads its effects and gives it news.

use std::path::Path;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Size;
use unicode_width::UnicodeWidthStr;

use crate::base::text::one_line;
use crate::config::Flags;
use crate::desk::archive::Source;
use crate::methods::bank::{Bank, Entry};
use crate::report::lesson::Guide;
use crate::session::{self, Check, Happening, Outcome, Recording, Verdict};
use crate::test_support::{self, unamended};
use crate::tui::app::{App, Start};
use crate::tui::lesson::Lesson;
use crate::tui::messages::{Effect, News};
use crate::tui::theme::{Depth, Theme};

pub const SMALL: Size = Size::new(80, 24);
pub const LARGE: Size = Size::new(140, 40);
/// The path of a session that counts as saved.
pub const SAVED: &str = "saved";

fn nowhere() -> &'static Path {
    Path::new("no-such-folder")
}

pub fn sample() -> Vec<session::Event> {
    let mut events = Recording::parse(unamended().as_bytes()).unwrap().events;
    events.retain(|event| !matches!(event.what, Happening::CheckResumed { .. }));
    events
}

/// The sample with a change to its verdict.
pub fn sample_with(change: impl Fn(&mut Verdict)) -> Vec<session::Event> {
    let mut events = sample();
    for event in &mut events {
        if let Happening::StepFinished { outcome: Outcome::Verdict(verdict), .. } = &mut event.what {
            change(verdict);
        }
    }
    events
}

pub fn shipped_bank() -> Vec<Entry> {
    Bank::open(nowhere()).unwrap().experiences
}

pub struct Window {
    pub app: App,
    pub theme: Theme,
    pub size: Size,
}

impl Window {
    pub fn new(start: Start, size: Size) -> Self {
        let mut app = App::new(start, test_support::settings(nowhere(), Flags::default()));
        let listed = Source::Sample { name: "buses".into(), bytes: unamended().as_bytes() }.listed();
        app.hear(News::Sessions(vec![listed]));
        app.effects.clear();
        Self { app, theme: Theme::load("dark", nowhere(), Depth::True).unwrap(), size }
    }

    pub fn home(size: Size) -> Self {
        Self::new(Start::Home, size)
    }

    pub fn replay(size: Size) -> Self {
        Self::new(Start::Replay { path: None, events: sample(), stepping: false, speed: 1.0 }, size)
    }

    /// At the end of a session that can be changed.
    pub fn saved(events: Vec<session::Event>, size: Size) -> Self {
        let start = Start::Replay { path: Some(SAVED.into()), events, stepping: false, speed: 1.0 };
        let mut window = Self::new(start, size);
        window.press(&[KeyCode::End]);
        window
    }

    pub fn lesson(check: Check, projector: bool, size: Size) -> Self {
        let lesson = Lesson::new(check, Guide::load(nowhere()).unwrap()).unwrap();
        Self::new(Start::Teach { lesson: Some(Box::new(lesson)), projector }, size)
    }

    pub fn bank() -> Self {
        let mut window = Self::home(SMALL);
        window.press(&[KeyCode::F(4)]);
        assert_eq!(window.last_effect(), Effect::LoadBank);
        window.hear(News::Bank(shipped_bank()));
        window
    }

    pub fn buffer(&mut self) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(self.size.width, self.size.height)).unwrap();
        let frame = terminal.draw(|frame| self.app.draw(frame, &self.theme)).unwrap();
        frame.buffer.clone()
    }

    pub fn text(&mut self) -> String {
        let buffer = self.buffer();
        let rows: Vec<String> = buffer.content.chunks(self.size.width.into()).map(row_text).collect();
        rows.join("\n")
    }

    /// Its words in order, without frames, so that a sentence is found wherever its lines break.
    pub fn prose(&mut self) -> String {
        one_line(&self.text().replace(['│', '┃', '▎', '▲', '▼'], " "))
    }

    #[track_caller]
    pub fn shows(&mut self, expected: &str) -> &mut Self {
        let text = self.text();
        assert!(text.contains(expected), "\"{expected}\" is not on the screen:\n{text}");
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, unwanted: &str) -> &mut Self {
        let text = self.text();
        assert!(!text.contains(unwanted), "\"{unwanted}\" is on the screen:\n{text}");
        self
    }

    #[track_caller]
    pub fn last_effect(&mut self) -> Effect {
        self.app.effects.pop().expect("nothing was asked for")
    }

    pub fn hear(&mut self, news: News) -> &mut Self {
        self.app.hear(news);
        self
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        // Input acts on what was last drawn.
        self.buffer();
        self.app.handle(event);
        self
    }

    pub fn press(&mut self, keys: &[KeyCode]) -> &mut Self {
        for &key in keys {
            self.send(Event::Key(key.into()));
        }
        self
    }

    pub fn control(&mut self, letter: char) -> &mut Self {
        self.send(Event::Key(KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL)))
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        let keys: Vec<KeyCode> = text.chars().map(KeyCode::Char).collect();
        self.press(&keys)
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send(Event::Paste(text.into()))
    }

    pub fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }
}

fn row_text(cells: &[Cell]) -> String {
    let mut line = String::new();
    for (column, cell) in cells.iter().enumerate() {
        // A wide character also covers the cell after it.
        if line.width() == column {
            line += cell.symbol();
        }
    }
    line.trim_end().to_owned()
}
