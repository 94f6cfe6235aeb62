//! A window with its workers, on real files in a home of its own. Nothing that it is asked for needs a model.

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::window::{SMALL, Window};
use crate::config::Flags;
use crate::desk::archive::Source;
use crate::session::{Check, Recording};
use crate::test_support;
use crate::test_support::unamended;
use crate::tui::app::{App, Start};
use crate::tui::messages::{Effect, News, Purpose};
use crate::tui::workers::Workers;

pub struct Desktop {
    pub window: Window,
    workers: Workers,
    news: UnboundedReceiver<News>,
    home: TempDir,
}

/// How many pieces of news answer `effect`.
fn answers(effect: &Effect) -> usize {
    match effect {
        // The sessions, and the library.
        Effect::ListSessions => 2,
        _ => 1,
    }
}

impl Desktop {
    /// With one saved session.
    pub async fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        std::fs::create_dir(home.path().join("sessions")).unwrap();
        std::fs::write(home.path().join("sessions/buses.jsonl"), unamended()).unwrap();
        Self::in_home(home, Start::Home).await
    }

    async fn in_home(home: TempDir, start: Start) -> Self {
        let settings = test_support::settings(home.path(), Flags::default());
        let (sender, news) = unbounded_channel();
        let workers = Workers::new(sender, &settings);
        let window = Window { app: App::new(start, settings), ..Window::home(SMALL) };

        let mut desktop = Self { window, workers, news, home };
        desktop.work().await;
        desktop
    }

    /// As after quitting, in the same home.
    pub async fn restart(mut self, start: Start) -> Self {
        self.work().await;
        Self::in_home(self.home, start).await
    }

    /// Does all that the app asks for, as its loop would.
    pub async fn work(&mut self) -> &mut Window {
        loop {
            self.window.app.look_ahead();
            if self.window.app.effects.is_empty() {
                return &mut self.window;
            }
            for effect in std::mem::take(&mut self.window.app.effects) {
                let answers = answers(&effect);
                self.workers.perform(effect, &self.window.app.settings);
                for _ in 0..answers {
                    self.window.hear(self.news.recv().await.unwrap());
                }
            }
        }
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn file(&self, name: &str, text: &str) -> PathBuf {
        let path = self.home().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    pub fn session(&self) -> PathBuf {
        self.home().join("sessions/buses.jsonl")
    }

    pub fn saved(&self) -> Check {
        Recording::read(&self.session()).unwrap().check()
    }

    /// At its verdict.
    pub async fn open_session(&mut self) -> &mut Window {
        self.window.app.effects.push(Effect::Open(Source::File(self.session()), Purpose::Read));
        self.work().await
    }
}
