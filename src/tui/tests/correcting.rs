//! Correcting the record, and handing it on: corrections, quotations, notes, exports, and finding a check again.

use crossterm::event::KeyCode::{Backspace, Down, Enter, Esc, F, Left, Right, Tab};

use super::desktop::Desktop;
use super::window::{SMALL, Window, sample};
use crate::check::Amendment;
use crate::session::{Correction, Credit, Stance};
use crate::tui::messages::Effect;

#[test]
fn a_passage_is_corrected_from_its_own_dialog_which_refuses_a_bad_address_or_date() {
    let mut window = Window::saved(sample(), SMALL);
    window.press(&[Down]).write("m").press(&[Left, Down, Right, Right, Down]).write("The clerk");
    insta::assert_snapshot!("correcting_80x24", window.text());

    window.press(&[Tab]).write("x").press(&[Enter]).shows("not a web address").press(&[Backspace]);
    window.press(&[Tab]).write("x").press(&[Enter]).shows("like 2026-05-04").press(&[Backspace]);
    window.write("1 May 2026").press(&[Enter]);

    let Effect::Amend(_, Amendment::Correct(corrections)) = window.last_effect() else { panic!("nothing was set") };
    let expected = Correction {
        stance: Some(Stance::Neutral),
        trust: Some(Credit::Distrusted),
        publisher: Some("The clerk".into()),
        url: None,
        date: Some("2026-05-01".parse().unwrap()),
    };
    assert_eq!(Vec::from_iter(corrections), [(4, expected)]);
}

#[test]
fn correcting_needs_a_passage_and_a_session_that_can_be_changed() {
    Window::saved(sample(), SMALL).press(&[Tab]).write("m").shows("Choose a passage first");
    Window::replay(SMALL).write("]]]]]]]]]]]]]]m").shows("cannot be changed");
}

/// Exports as the `offer`th of the dialog's choices, under `name` in the home.
async fn export<'a>(desktop: &'a mut Desktop, offer: usize, name: &str) -> &'a mut Window {
    let path = desktop.home().join(name);
    desktop.window.write("e").press(&vec![Down; offer]).app.field().unwrap().set(path.to_str().unwrap());
    desktop.window.press(&[Enter]);
    desktop.work().await
}

#[tokio::test]
async fn chosen_quotations_are_shown_kept_and_put_in_the_editors_copy() {
    let mut desktop = Desktop::new().await;
    desktop.open_session().await.write("*").press(&[Down]).write(" ").shows("1 of 8 quoted").press(&[Enter]);
    desktop.work().await.shows("★ [2] “The transit office has no plan");

    desktop.window.write("*").shows("★ quoted [2] The transit office").write(" ").press(&[Enter]);
    desktop.work().await;
    assert_eq!(desktop.saved().quotations().count(), 2);

    export(&mut desktop, 3, "copy").await;
    let copy = std::fs::read_to_string(desktop.home().join("copy-brief.md")).unwrap();
    assert!(copy.contains("no plan to stop charging"), "{copy}");
}

#[tokio::test]
async fn an_export_is_the_type_that_its_name_says_or_is_refused() {
    let mut desktop = Desktop::new().await;
    desktop.open_session().await;
    for (offer, name, file, start) in
        [(0, "a", "a-brief.docx", "PK"), (0, "b.pdf", "b.pdf", "%PDF"), (6, "c", "c.json", "{")]
    {
        export(&mut desktop, offer, name).await.shows("Saved");
        assert!(std::fs::read(desktop.home().join(file)).unwrap().starts_with(start.as_bytes()), "{file}");
    }
    export(&mut desktop, 5, "d.pdf").await.lacks("Saved").shows("╭ Export");
    assert_eq!(desktop.home().read_dir().unwrap().flatten().filter(|file| file.path().ends_with("d.pdf")).count(), 0);
}

#[tokio::test]
async fn a_note_is_private_unless_chosen_otherwise_and_reaches_no_export_or_clipboard() {
    let mut desktop = Desktop::new().await;
    desktop.open_session().await.write("nThe clerk is my source").press(&[Enter]);
    desktop.work().await.write("nRang the depot").press(&[Down, Enter]);
    desktop.work().await.shows("Private note").shows("The clerk is my source").shows("Rang the depot");

    let Effect::Copy(copied) = desktop.window.press(&[Tab]).write("y").last_effect() else {
        panic!("nothing was copied")
    };
    assert!(!copied.contains("clerk"), "{copied}");
    export(&mut desktop, 4, "all.html").await.shows("1 private note");
    let page = std::fs::read_to_string(desktop.home().join("all.html")).unwrap();
    assert!(page.contains("Rang the depot") && !page.contains("clerk"));
}

#[tokio::test]
async fn the_browser_finds_a_check_by_its_evidence_its_notes_and_its_signer() {
    let mut desktop = Desktop::new().await;
    desktop.open_session().await.write("nAsk Okonkwo").press(&[Enter]);
    desktop.window.write("s").press(&[Down, Tab]).write("Ferreira").press(&[Enter]);
    desktop.work().await.press(&[Esc, F(3)]);

    for (word, place) in [("postponed", "evidence"), ("okonkwo", "notes"), ("ferreira", "signature")] {
        desktop.window.write("/").write(word);
        desktop.work().await.shows(&format!("in its {place}")).shows("· 1 of").press(&[Esc]);
    }
}
