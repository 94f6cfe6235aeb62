//! Bringing evidence to the form: typed paths, the picker, drops, the preview, and what was checked before.

use std::path::PathBuf;

use crossterm::event::Event;
use crossterm::event::KeyCode::{self, Char, Down, Enter, Esc, Left, Tab, Up};

use super::desktop::Desktop;
use super::window::{SMALL, Window, sample};
use crate::check::Amendment;
use crate::session::{FactCheck, Label};
use crate::tui::app::Screen;
use crate::tui::bursts;
use crate::tui::home::Focus;
use crate::tui::home::earlier::{self, Match};
use crate::tui::messages::Effect;

const TO_EVIDENCE: [KeyCode; 4] = [Tab; 4];

fn evidence(window: &mut Window) -> String {
    window.app.home.evidence().text()
}

#[tokio::test]
async fn tab_completes_a_path_as_far_as_it_is_sure_and_then_goes_on_to_the_next_field() {
    let mut desktop = Desktop::new().await;
    desktop.file("desk/Minutes april.txt", "");
    let may = desktop.file("desk/Minutes may.txt", "");
    let start = format!("{}/de", desktop.home().display());

    desktop.window.press(&TO_EVIDENCE).write(&start);
    desktop.work().await.shows("desk/").shows("tab complete").press(&[Tab]);
    desktop.work().await.write("m").shows("Minutes april.txt").press(&[Tab]);
    assert!(evidence(&mut desktop.window).ends_with("desk/Minutes "));

    desktop.window.press(&[Down, Down, Tab]);
    assert_eq!(PathBuf::from(evidence(&mut desktop.window)), may);
    desktop.work().await.press(&[Tab]);
    assert_eq!(desktop.window.app.home.focus, Focus::Sessions);
}

#[tokio::test]
async fn a_sentence_or_a_link_offers_no_files_and_esc_puts_an_offer_away() {
    let mut desktop = Desktop::new().await;
    for typed in ["Fares rose and/or fell", "https://a.example/"] {
        desktop.window.app.home.clear();
        desktop.window.press(&TO_EVIDENCE).write(typed);
        desktop.work().await.lacks("tab complete").lacks("✗");
    }
    let home = format!("{}/", desktop.home().display());
    desktop.window.press(&[Enter]).write(&home);
    desktop.work().await.shows("sessions/").press(&[Esc]).lacks("sessions/");
    assert_eq!(desktop.window.app.home.focus, Focus::Evidence);
}

#[tokio::test]
async fn the_picker_goes_through_folders_and_adds_what_is_marked_in_any_of_them() {
    let mut desktop = Desktop::new().await;
    let report = desktop.file("desk/réport.txt", "");
    let minutes = desktop.file("desk/council/minutes (april).txt", "");
    desktop.file("desk/.hidden.txt", "");
    desktop.window.app.last_folder = desktop.home().join("desk");

    desktop.window.paste("Buses are free").control('p');
    desktop.work().await.shows("▸ [ ] council/").lacks("hidden").press(&[Enter]);
    desktop.work().await.press(&[Tab]).shows("[x] minutes").press(&[Left]);
    desktop.work().await.write("REP").lacks("council/").press(&[Tab]).shows("2 marked").press(&[Enter]);

    desktop.window.shows("Added 2 files");
    assert_eq!(desktop.window.app.home.draft().unwrap().brought.places, [minutes, report]);
}

#[tokio::test]
async fn the_picker_gives_a_dialog_back_as_it_was_and_says_why_a_folder_is_empty() {
    let mut desktop = Desktop::new().await;
    desktop.window.app.last_folder = desktop.home().join("gone");
    desktop.open_session().await.write("x ").control('p');
    desktop.work().await.shows("cannot be listed").press(&[Esc]).shows("✗ struck [2]");
}

#[test]
fn dropped_files_join_the_evidence_whichever_field_has_the_cursor() {
    let mut window = Window::home(SMALL);
    window.write("Buses are free").paste(r"/desk/Press\ release.docx '/desk/b.pdf' ").shows("Added 2 files");
    window.paste("/desk/b.pdf").shows("in the evidence already");

    // Some terminals type a drop.
    let typed = "'/desk/c d.txt' ".chars().map(|character| Event::Key(Char(character).into()));
    for event in bursts::join_unmarked_paste(typed.collect()) {
        window.send(event);
    }
    let draft = window.app.home.draft().unwrap();
    assert_eq!(draft.claim.text, "Buses are free");
    assert_eq!(draft.brought.places, ["/desk/Press release.docx", "/desk/b.pdf", "/desk/c d.txt"].map(PathBuf::from));

    let mut window = Window::saved(sample(), SMALL);
    let file = std::path::absolute("/desk/a b.pdf").unwrap();
    window.write("x").paste(url::Url::from_file_path(&file).unwrap().as_str()).press(&[Enter]);
    let Effect::Amend(_, Amendment::Revise { brought, .. }) = window.last_effect() else { panic!("nothing was added") };
    assert_eq!(brought.places, [file]);
}

#[tokio::test]
async fn the_preview_gives_the_passages_and_what_was_not_read_and_enter_goes_on_to_the_check() {
    let mut desktop = Desktop::new().await;
    desktop.window.control('r').shows("no evidence to preview");

    desktop.file("desk/notes.txt", "The pool opens in June.\n\nBus fares stay at $2.50.");
    desktop.file("desk/later.jsonl", r#"{"text": "Trams run.", "date": "2026-09-01"}"#);
    desktop.file("desk/scan.heic", "");
    let folder = desktop.home().join("desk");
    desktop.window.write("Bus fares rise").press(&[Tab; 3]).write("2026-05-04").paste(folder.to_str().unwrap());

    desktop.window.control('r');
    let window = desktop.work().await;
    window.shows("3 passages from 2 documents").shows("scan.heic").shows("later than the claim's date");
    assert!(window.text().find("Bus fares stay") < window.text().find("The pool opens"));
    assert!(matches!(window.press(&[Enter]).last_effect(), Effect::Read(_)));
}

#[tokio::test]
async fn a_headline_that_was_checked_before_says_so_as_it_is_typed() {
    let mut desktop = Desktop::new().await;
    desktop.window.write("Riverton");
    desktop.work().await.lacks("Already checked").write(" makes buses free");
    desktop.work().await.shows("Already checked? Riverton makes all buses free").shows("false");

    desktop.window.app.home.clear();
    desktop.work().await.lacks("Already checked").paste("riverton makes all buses free, starting next month!");
    desktop.work().await.shows("Already checked: ").control('g');
    desktop.work().await.shows("FALSE");
    assert_eq!(desktop.window.app.screen, Screen::Replay);
}

#[test]
fn a_published_check_is_matched_by_its_words_and_a_sample_never() {
    let rated = |claim: &str| FactCheck { claim: claim.into(), label: Some(Label::False), ..FactCheck::default() };
    let samples = Window::home(SMALL).app.home.sessions;
    let published = vec![rated("Riverton closes its pools"), rated("Buses in Riverton were made free")];

    let matches = earlier::find("Riverton buses are free", &samples, published);
    assert!(matches!(&matches[..], [Match::Published(check)] if check.claim.starts_with("Buses")), "{matches:?}");
}

#[test]
fn a_form_that_was_left_before_it_had_a_speaker_comes_back_into_the_same_fields() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("unsent.json");
    std::fs::write(&file, r#"["Buses are free", "https://a.example/", "2026-05-04", "Fares rose."]"#).unwrap();

    let mut window = Window::home(SMALL);
    window.app.home.find_unsent(&file);
    window.press(&[Up, Tab]).write("Ana Quill").app.home.keep_unsent(&file, None).unwrap();

    let mut window = Window::home(SMALL);
    window.app.home.find_unsent(&file);
    let draft = window.press(&[Up]).app.home.draft().unwrap();
    assert_eq!(draft.claim.url.as_deref(), Some("https://a.example/"));
    assert_eq!(draft.claim.speaker.as_deref(), Some("Ana Quill"));
    assert_eq!(draft.brought.documents[0].text, "Fares rose.");
}

#[tokio::test]
async fn a_broken_file_is_marked_in_the_preview_and_costs_only_itself() {
    let mut desktop = Desktop::new().await;
    for (name, text) in [("torn.pdf", "%PDF-1.7 and no more"), ("notes.txt", "Bus fares stay.")] {
        let path = desktop.file(name, text);
        desktop.window.paste(path.to_str().unwrap());
    }
    desktop.window.control('r');
    desktop.work().await.shows("Bus fares stay.").shows("✗ Could not read").shows("torn.pdf");
}
