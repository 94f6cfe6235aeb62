//! The app and its workers together, on tiny models and a scripted server.

use std::path::Path;

use crossterm::event::KeyCode::{Char, Down, Enter, Esc, Tab};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::window::{LARGE, Window};
use crate::base::language::Language;
use crate::base::progress::Reporter;
use crate::check::{Checker, Need};
use crate::config::Flags;
use crate::session::Recording;
use crate::test_support::server::Server;
use crate::test_support::{self, chat};
use crate::tui::app::Screen;
use crate::tui::messages::{Effect, News};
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

async fn on_a_server(home: &Path, server: &Server) -> (Window, Workers, UnboundedReceiver<News>) {
    let weights = test_support::options(home, &server.url()).await.weights;
    let flags = Flags { base_url: Some(server.url()), model: Some("scripted".into()), weights, ..Flags::default() };
    let mut window = Window::home(LARGE);
    window.app.settings = test_support::settings(home, flags);
    let (sender, news) = unbounded_channel();
    let workers = Workers::new(sender, &window.app.settings);
    (window, workers, news)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_claim_goes_from_the_form_to_a_saved_verdict_that_can_be_revised() {
    let home = tempfile::tempdir().unwrap();
    let server = Server::start(chat::agreeable);
    let (mut window, mut workers, mut news) = on_a_server(home.path(), &server).await;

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

    window.write("1m  ").press(&[Enter]);
    work(&mut window, &mut workers, &mut news).await;
    window.press(&[Esc]).shows("✗ refutes").shows("A person set its stance").shows("A person changed the evidence");
    window.write("m").shows("● refutes");
}

#[tokio::test(flavor = "multi_thread")]
async fn calibrating_a_new_model_is_offered_back_at_the_form_and_only_once() {
    let home = tempfile::tempdir().unwrap();
    let server = Server::start(chat::agreeable);
    let (mut window, mut workers, mut news) = on_a_server(home.path(), &server).await;
    window.paste("Buses are free in Riverton").press(&[Enter]);
    work(&mut window, &mut workers, &mut news).await;
    window.press(&[Enter]);
    work(&mut window, &mut workers, &mut news).await;
    while window.app.unmade_offer.is_none() {
        window.hear(news.recv().await.unwrap());
    }
    assert!(window.app.sheet.is_none());

    let offer = window.app.unmade_offer.clone().unwrap();
    let checker = Checker::new(window.app.settings.options());
    checker.prepare(Language::English, Need::Everything, &Reporter::new(drop)).await.unwrap();
    assert_eq!(checker.next_offer().unwrap().as_ref(), Some(&offer));
    checker.note_offered(&offer).unwrap();
    assert_eq!(checker.next_offer().unwrap(), None);

    window.press(&[Esc]).shows("Calibrate this model?");
    assert!(window.app.effects.contains(&Effect::NoteOffered(offer)));
    window.press(&[Down, Enter]);
    work(&mut window, &mut workers, &mut news).await;
    window.shows("Calibrated.");
    assert!(std::fs::read_to_string(home.path().join("assets/readers.yaml")).unwrap().contains("scripted"));
}
