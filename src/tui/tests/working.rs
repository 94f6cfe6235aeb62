//! The app and its workers together, on tiny models and a scripted server.

use crossterm::event::KeyCode::{Char, Enter, Tab};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::window::{LARGE, Window};
use crate::config::Flags;
use crate::session::Recording;
use crate::test_support::server::Server;
use crate::test_support::{self, chat};
use crate::tui::app::Screen;
use crate::tui::messages::News;
use crate::tui::workers::Workers;

/// Does what the app has asked for, until the models have nothing more to do.
async fn work(window: &mut Window, workers: &mut Workers, news: &mut UnboundedReceiver<News>) {
    while window.app.activity.is_busy() {
        for effect in std::mem::take(&mut window.app.effects) {
            workers.perform(effect, &window.app.settings);
        }
        window.hear(news.recv().await.unwrap());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_claim_goes_from_the_form_to_a_saved_verdict_that_can_be_revised() {
    let home = tempfile::tempdir().unwrap();
    let server = Server::start(chat::agreeable);
    let weights = test_support::options(home.path(), &server.url()).await.weights;
    let flags = Flags { base_url: Some(server.url()), model: Some("scripted".into()), weights, ..Flags::default() };
    let mut window = Window::home(LARGE);
    window.app.settings = test_support::settings(home.path(), flags);
    let (sender, mut news) = unbounded_channel();
    let mut workers = Workers::new(sender, &window.app.settings);

    window.paste("Buses are free in Riverton").press(&[Enter]);
    work(&mut window, &mut workers, &mut news).await;
    window.shows("There is no evidence");
    assert!(server.requests().is_empty());

    window.press(&[Enter]);
    work(&mut window, &mut workers, &mut news).await;
    assert_eq!(window.app.screen, Screen::Live);
    let record = window.app.last.take().unwrap().unwrap();
    assert!(record.check.verdict().is_some());

    window.press(&[Char('x'), Tab]).paste("Buses in Riverton still charge a fare, the council said.").press(&[Enter]);
    work(&mut window, &mut workers, &mut news).await;
    window.shows("Scored again");
    let saved = Recording::read(&record.path.unwrap()).unwrap().check();
    assert_eq!(saved.ledger.len(), 1);
}
