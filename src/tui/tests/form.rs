//! The home screen's form, and what is asked before a check starts.

use crossterm::event::Event;
use crossterm::event::KeyCode::{BackTab, Char, Down, Enter, F, Tab};
use secrecy::ExposeSecret;
use serde_json::json;

use super::desktop::Desktop;
use super::window::{SMALL, Window};
use crate::check::Job;
use crate::llm::ModelChoice;
use crate::tui::bursts;
use crate::tui::messages::{Effect, News, Save};

#[test]
fn a_paste_never_submits_or_acts_as_keys() {
    let mut window = Window::home(SMALL);
    window.press(&[BackTab]);
    let unmarked = [Char('q'), Enter, Char('r'), Enter].map(|key| Event::Key(key.into()));
    for event in bursts::join_unmarked_paste(unmarked.into()) {
        window.send(event);
    }
    window.paste(" s\r\n").shows("│ q r s");
    assert_eq!(window.app.effects, []);
    assert!(window.app.sheet.is_none());
    assert!(!window.app.quitting);

    window.paste(&"x".repeat(1_000_000)).shows("limit is").shows("│ q r s");
}

#[test]
fn the_form_is_read_as_a_claim_with_its_day_its_evidence_and_its_media() {
    let mut window = Window::home(SMALL);
    window
        .paste("Buses are free")
        .press(&[Tab])
        .paste("Ana Quill")
        .press(&[Tab, Tab])
        .paste("4 May 2026")
        .press(&[Tab]);
    window.paste("Fares rose.\nminutes.pdf\nFares fell.\nposter.png");

    let draft = window.app.home.draft().unwrap();
    let passages: Vec<&str> = draft.brought.documents.iter().map(|document| document.text.as_str()).collect();
    assert_eq!(draft.claim.until.unwrap().to_string(), "2026-05-04");
    assert_eq!(draft.claim.speaker.as_deref(), Some("Ana Quill"));
    assert_eq!(passages, ["Fares rose.", "Fares fell."]);
    assert_eq!(draft.brought.places, ["minutes.pdf"].map(std::path::PathBuf::from));
    assert_eq!(draft.claim.media, [std::path::absolute("poster.png").unwrap()]);
}

#[test]
fn a_claim_with_nowhere_to_look_is_checked_only_once_the_user_agrees() {
    let mut window = Window::home(SMALL);
    window.app.settings.chosen = true;
    window.paste("Buses are free").press(&[Enter]);
    let Effect::CheckBySearching(case) = window.last_effect() else { panic!("no search was asked for") };

    window.hear(News::NowhereToLook(case.clone())).shows("There is no evidence");
    assert!(!window.app.activity.is_busy());
    assert_eq!(window.press(&[Enter]).last_effect(), Effect::Check(Job::New(case)));
}

#[test]
fn a_provider_with_no_key_cannot_be_chosen() {
    let mut window = Window::home(SMALL);
    window.press(&[F(2), Tab, Char(' '), Down]).paste("desk@news.example");
    window.press(&[Down; 6]).press(&[Char(' '), Enter]).shows("Set SERPAPI_API_KEY");

    window.press(&[Char(' '), Down, Down, Char(' '), Down]).paste("http://searx.example").press(&[Enter]);
    let Effect::Save(Save::Configure(choices)) = window.last_effect() else { panic!("nothing was saved") };
    let expected = json!([
        ["search", "wikipedia,searxng"],
        ["search_urls", {"searxng": "http://searx.example"}],
        ["contact", "desk@news.example"],
    ]);
    assert_eq!(json!(choices[3..]), expected);
    window.shows("searches Wikipedia, SearXNG");
}

/// The key that the app would now send.
fn key_in_use(window: &Window) -> &str {
    let ModelChoice::Server(endpoint, _) = &window.app.settings.model else { panic!("no server is chosen") };
    endpoint.key.expose_secret()
}

#[tokio::test]
async fn a_typed_key_is_never_drawn_and_is_kept_for_its_server_until_it_is_forgotten() {
    const KEY: &str = "sk-never-on-screen";
    let mut desktop = Desktop::new().await;
    desktop.window.press(&[F(2), Down, Down, Down, Tab]).paste("http://llm.example/v1").press(&[Tab, Tab]);
    desktop.window.paste("sk has spaces").press(&[Enter]).shows("no key has").lacks("spaces");
    desktop.window.control('x').paste(&format!("{KEY}\n")).shows("•••").lacks("sk-").press(&[Enter]);
    assert!(!format!("{:?}", desktop.window.app.effects).contains(KEY));
    assert_eq!(key_in_use(desktop.work().await), KEY);
    assert!(!std::fs::read_to_string(desktop.home().join("config.yaml")).unwrap().contains(KEY));

    desktop.window.press(&[F(2)]).lacks("•").press(&[Enter]);
    assert_eq!(key_in_use(desktop.work().await), KEY);
    desktop.window.press(&[F(2), Tab]).app.field().unwrap().set("http://other.example/v1");
    assert_eq!(key_in_use(desktop.window.press(&[Enter])), "");

    desktop.window.press(&[F(2), Tab]).app.field().unwrap().set("http://llm.example/v1");
    desktop.window.press(&[Tab, Tab]).control('x').shows("be deleted.").press(&[Enter]);
    assert_eq!(key_in_use(desktop.work().await), "");
    assert!(!std::fs::read_to_string(desktop.window.app.settings.paths.keys()).unwrap().contains(KEY));
}
