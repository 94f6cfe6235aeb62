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
use super::theme::Theme;
use super::workers::Workers;
use crate::base::paths::Paths;
use crate::config::{ConfigFile, Flags, Settings};
use crate::desk::archive::Source;
use crate::session::Check;

pub struct Rig {
    app: App,
    theme: Theme,
    terminal: Terminal<CrosstermBackend<Sink>>,
}

impl Rig {
    /// A 200×60 window on a sample, or else on the home screen.
    pub fn new(home: &Path, sample: Option<&str>) -> Result<Self> {
        let paths = Paths { config: home.into(), data: home.into(), cache: home.into() };
        let events = sample
            .map(|name| Source::find(name, &paths.sessions())?.open())
            .transpose()?
            .map(|recording| recording.events);
        let start =
            events.map_or(Start::Home, |events| Start::Replay { path: None, events, stepping: false, speed: 1.0 });
        Ok(Self {
            app: App::new(start, Settings::merge(Flags::default(), &|_| None, ConfigFile::default(), paths)?),
            theme: Theme::load("dark", home, true)?,
            terminal: Terminal::with_options(
                CrosstermBackend::new(sink()),
                TerminalOptions { viewport: Viewport::Fixed(Rect::new(0, 0, 200, 60)) },
            )?,
        })
    }

    /// Waits for the first page of sessions.
    pub async fn list_sessions(&mut self) {
        let (sender, mut news) = tokio::sync::mpsc::unbounded_channel();
        Workers::new(sender).perform(super::messages::Effect::ListSessions, &self.app.settings);
        news.recv().await.into_iter().for_each(|item| self.app.hear(item));
    }

    pub fn play(&mut self, time: Duration) {
        self.app.advance(time);
    }

    pub fn press(&mut self, key: KeyCode) {
        self.app.handle(Event::Key(key.into()));
    }

    pub fn draw(&mut self) -> Result<()> {
        Ok(self.terminal.draw(|frame| self.app.draw(frame, &self.theme)).map(drop)?)
    }

    /// Folds the whole recording, and gives the number of steps.
    pub fn fold(&mut self) -> usize {
        self.app.watch().map_or(0, |watch| Check::fold(&watch.playback.events).steps.len())
    }
}
