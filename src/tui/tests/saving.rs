//! The queue of saves, on real files whose locks the tests hold.

use std::fs::File;
use std::path::PathBuf;
use std::pin::pin;

use anyhow::Result;
use futures_util::FutureExt;
use tempfile::TempDir;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::base::storage;
use crate::config::Flags;
use crate::evidence::library::Library;
use crate::methods::bank::{Bank, Entry};
use crate::methods::reflect::Lesson;
use crate::session::{Check, Recording};
use crate::test_support;
use crate::test_support::unamended;
use crate::tui::app::{App, Start};
use crate::tui::exit;
use crate::tui::messages::{Done, Effect, News, Save};
use crate::tui::workers::Workers;

/// An app with its workers, in a home that holds one session.
struct Desk {
    app: App,
    workers: Workers,
    news: UnboundedReceiver<News>,
    session: PathBuf,
    home: TempDir,
}

impl Desk {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let settings = test_support::settings(home.path(), Flags::default());
        let session = settings.paths.sessions().join("buses.jsonl");
        std::fs::create_dir_all(settings.paths.sessions()).unwrap();
        std::fs::write(&session, unamended()).unwrap();

        let (sender, news) = unbounded_channel();
        let workers = Workers::new(sender, &settings);
        Self { app: App::new(Start::Home, settings), workers, news, session, home }
    }

    fn perform(&mut self, effect: Effect) {
        self.workers.perform(effect, &self.app.settings);
    }

    /// As another process does while it changes the bank.
    fn hold_the_bank(&self) -> File {
        storage::lock_beside(&self.app.settings.bank).unwrap()
    }

    fn note(&self, text: &str) -> Save {
        Save::Note { session: self.session.clone(), text: text.into(), is_private: false }
    }

    /// Has the workers do something else to its end, during which no save may end.
    async fn list_sessions(&mut self) {
        self.perform(Effect::ListSessions);
        assert!(matches!(self.news.recv().await, Some(News::Sessions(_))));
        assert!(matches!(self.news.recv().await, Some(News::Library(_))));
    }

    async fn next_save(&mut self) -> Result<Done> {
        let Some(News::Saved(result)) = self.news.recv().await else { panic!("other news came first") };
        result
    }

    async fn quit(&mut self) -> Result<()> {
        exit::wind_down(&mut self.app, &mut self.workers, &mut self.news).await
    }

    fn check(&self) -> Check {
        Recording::read(&self.session).unwrap().check()
    }

    fn notes(&self) -> Vec<String> {
        self.check().notes.into_iter().map(|note| note.text).collect()
    }

    fn bank(&self) -> Vec<Entry> {
        Bank::open(&self.app.settings.bank).unwrap().experiences
    }
}

fn entry(keyword: &str) -> Entry {
    Entry::new(Lesson { keyword: keyword.into(), explanation: "Check the date.".into() }, "a test".into())
}

fn add(keyword: &str) -> Save {
    Save::ChangeBank { old: None, new: Some(entry(keyword)) }
}

#[tokio::test]
async fn signing_does_not_hold_up_the_screen_while_the_library_is_locked() {
    let mut desk = Desk::new();
    let library = desk.app.settings.paths.library();
    Library::open(&library).unwrap();
    let other_writer = storage::database(&library).unwrap();
    other_writer.execute_batch("BEGIN IMMEDIATE").unwrap();

    let signature = desk.app.settings.signer().signature("False", None, None).unwrap();
    desk.perform(Effect::Save(Save::Sign(desk.session.clone(), signature.clone())));
    desk.list_sessions().await;
    other_writer.execute_batch("COMMIT").unwrap();

    desk.next_save().await.unwrap();
    assert_eq!(desk.check().signatures, [signature]);
    assert!(Library::has_evidence(&library));
}

#[tokio::test]
async fn saves_keep_their_order_behind_one_that_waits_and_past_one_that_fails() {
    let mut desk = Desk::new();
    let lock = desk.hold_the_bank();
    let saves = [
        add("Draft"),
        desk.note("First"),
        Save::Delete(desk.home.path().join("gone.jsonl")),
        Save::ChangeBank { old: Some(entry("Draft")), new: Some(entry("Final")) },
        desk.note("Second"),
    ];
    for save in saves {
        desk.perform(Effect::Save(save));
    }
    desk.perform(Effect::LoadBank);
    desk.list_sessions().await;
    assert!(desk.notes().is_empty());
    drop(lock);

    assert!(matches!(desk.next_save().await, Ok(Done::BankChanged(..))));
    assert!(matches!(desk.next_save().await, Ok(Done::Appended(..))));
    assert!(desk.next_save().await.is_err());
    assert!(matches!(desk.next_save().await, Ok(Done::BankChanged(..))));
    assert!(matches!(desk.next_save().await, Ok(Done::Appended(..))));
    assert_eq!(desk.notes(), ["First", "Second"]);

    let Some(News::Bank(loaded)) = desk.news.recv().await else { panic!("the bank was not loaded") };
    assert_eq!(loaded.last(), Some(&entry("Final")));
    assert!(!loaded.contains(&entry("Draft")));
}

#[tokio::test]
async fn quitting_waits_for_saves_in_the_queue_and_for_those_asked_for_last() {
    let mut desk = Desk::new();
    let lock = desk.hold_the_bank();
    desk.perform(Effect::Save(add("Queued")));
    desk.app.save(desk.note("At the last moment"), None);

    {
        let mut quitting = pin!(desk.quit());
        assert!(quitting.as_mut().now_or_never().is_none());
        drop(lock);
        quitting.await.unwrap();
    }
    assert_eq!(desk.bank().last(), Some(&entry("Queued")));
    assert_eq!(desk.notes(), ["At the last moment"]);
}

#[tokio::test]
async fn a_save_that_fails_on_the_way_out_is_reported_and_the_rest_are_made() {
    let mut desk = Desk::new();
    desk.app.save(Save::Delete(desk.home.path().join("gone.jsonl")), None);
    desk.app.save(desk.note("Kept"), None);

    let error = desk.quit().await.unwrap_err();
    assert!(error.to_string().contains("could not delete"), "{error}");
    assert_eq!(desk.notes(), ["Kept"]);
}

#[tokio::test]
async fn a_session_deleted_at_the_last_moment_is_removed_for_good() {
    let mut desk = Desk::new();
    desk.app.save(Save::Delete(desk.session.clone()), None);
    desk.quit().await.unwrap();

    let entries = walkdir::WalkDir::new(desk.app.settings.paths.sessions());
    let files = entries.into_iter().filter(|entry| entry.as_ref().unwrap().file_type().is_file());
    assert_eq!(files.count(), 0);
}
