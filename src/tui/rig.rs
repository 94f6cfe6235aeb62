//! The app on a terminal that discards its output, for `benches/screen.rs`.

use std::io::{Sink, sink};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use crossterm::event::{Event, KeyCode};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::{Terminal, TerminalOptions, Viewport};

use super::app::{App, Start};
use super::messages::Effect;
use super::theme::{Depth, Theme};
use super::workers::Workers;
use crate::base::paths::Paths;
use crate::config::{ConfigFile, Flags, Settings};
use crate::desk::archive::Source;
use crate::session::Check;

const WINDOW: Rect = Rect::new(0, 0, 200, 60);

pub struct Rig {
    app: App,
    theme: Theme,
    terminal: Terminal<CrosstermBackend<Sink>>,
}

impl Rig {
    /// A 200×60 window on a sample, or else on the home screen.
    pub fn new(home: &Path, sample: Option<&str>) -> Result<Self> {
        let paths = Paths { config: home.into(), data: home.into(), cache: home.into() };
        let start = match sample {
            Some(name) => {
                let events = Source::find(name, &paths.sessions())?.open()?.events;
                Start::Replay { path: None, events, stepping: false, speed: 1.0 }
            }
            None => Start::Home,
        };
        let settings = Settings::merge(Flags::default(), &|_| None, ConfigFile::default(), paths)?;
        let options = TerminalOptions { viewport: Viewport::Fixed(WINDOW) };
        Ok(Self {
            app: App::new(start, settings),
            theme: Theme::load("dark", home, Depth::True)?,
            terminal: Terminal::with_options(CrosstermBackend::new(sink()), options)?,
        })
    }

    /// Waits for the first page of sessions.
    pub async fn list_sessions(&mut self) {
        let (sender, mut news) = tokio::sync::mpsc::unbounded_channel();
        let mut workers = Workers::new(sender, &self.app.settings);
        workers.perform(Effect::ListSessions, &self.app.settings);
        if let Some(first_page) = news.recv().await {
            self.app.hear(first_page);
        }
    }

    pub fn play(&mut self, time: Duration) {
        self.app.advance(time);
    }

    pub fn press(&mut self, key: KeyCode) {
        self.app.handle(Event::Key(key.into()));
    }

    pub fn draw(&mut self) -> Result<()> {
        self.terminal.draw(|frame| self.app.draw(frame, &self.theme))?;
        Ok(())
    }

    /// Folds the whole recording, and gives the number of steps.
    pub fn fold(&mut self) -> usize {
        self.app.watch().map_or(0, |watch| Check::fold(&watch.playback.events).steps.len())
    }
}
