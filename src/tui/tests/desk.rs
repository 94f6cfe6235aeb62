//! A fact-checker's work on checks that have ended: finding, signing and changing them, and the bank.

use anyhow::anyhow;
use crossterm::event::KeyCode::{Char, Down, Enter, Esc, F, Left, Tab};
use jiff::{SignedDuration, Timestamp};

use super::window::{LARGE, SAVED, SMALL, Window, sample, shipped_bank};
use crate::check::Amendment;
use crate::desk::archive::{Listed, Source};
use crate::methods::bank::journal::Fate;
use crate::session::{Check, Ending, Event, Exchange, Happening, Label, Note, Side, Speech, Stage, Step, Summary};
use crate::tui::messages::{Done, Effect, News, Save};

fn after_the_sample(what: Happening) -> Event {
    Event { t: sample().last().unwrap().t, what }
}

fn appended(what: Happening) -> Done {
    Done::Appended(SAVED.into(), after_the_sample(what).into())
}

fn note(text: &str) -> Happening {
    Happening::NoteAdded { note: Note { text: text.into(), by: None, at: Timestamp::UNIX_EPOCH } }
}

#[test]
fn a_highlight_in_the_graph_and_a_search_both_lead_to_their_text() {
    let mut window = Window::saved(sample(), SMALL);
    insta::assert_snapshot!("graph_80x24", window.press(&[Char('g')]).text());
    window.press(&[Down, Enter]).shows("The machine reads it as");

    let check = Check::fold(&sample());
    let closing = &check.speech(Step::Turn(Stage::Closing, Side::Opponent)).unwrap().text;
    window.press(&[Esc, Esc, Char('/')]).write(&closing.to_uppercase()).press(&[Enter, Char('y')]);
    assert_eq!(window.last_effect(), Effect::Copy(format!("Closing · Opponent · assigned \"fake\"\n{closing}")));
}

#[test]
fn signing_needs_a_choice_and_is_shown_apart_from_the_machines_verdict() {
    let mut window = Window::saved(sample(), SMALL);
    window.press(&[Char('s'), Enter]).shows("Choose a rating first");
    window.press(&[Down, Enter]);
    let Effect::Save(Save::Sign(_, signature)) = window.last_effect() else { panic!("nothing was signed") };

    window.hear(News::Saved(Ok(appended(Happening::VerdictSigned { signature }))));
    window.shows("TRUE  Signed on").shows("The machine suggested FALSE");
    window.press(&[Left]).lacks("Signed");
}

#[test]
fn an_act_that_fails_comes_back_with_what_was_typed() {
    let mut window = Window::saved(sample(), SMALL);
    window.press(&[Char('x'), Char(' '), Tab]).write("Fares rose.").press(&[Enter]);
    let Effect::Amend(_, Amendment::Revise { struck, brought }) = window.last_effect() else {
        panic!("nothing was revised")
    };
    assert_eq!(Vec::from_iter(struck), [2]);
    assert_eq!(brought.documents[0].text, "Fares rose.");

    window.hear(News::Worked(Some(Err(anyhow!("the disk is full")))));
    window.shows("The disk is full.").shows("Fares rose.").shows("✗ struck [2]");
    assert!(!window.app.activity.is_busy());
}

#[test]
fn a_tick_strikes_the_passage_beside_it_when_an_earlier_number_is_missing() {
    let mut events = sample();
    for event in &mut events {
        if let Happening::PassagesAdmitted { passages, .. } = &mut event.what {
            passages.retain(|passage| passage.id != 1);
        }
    }
    let mut window = Window::saved(events, SMALL);
    window.press(&[Char('x'), Down, Char(' ')]).shows("✗ struck [3]").press(&[Enter]);

    let Effect::Amend(_, Amendment::Revise { struck, .. }) = window.last_effect() else {
        panic!("nothing was revised")
    };
    assert_eq!(Vec::from_iter(struck), [3]);
}

#[test]
fn of_several_acts_under_way_the_one_that_fails_comes_back() {
    let mut window = Window::saved(sample(), SMALL);
    window.write("aWhy so?").press(&[Enter]);
    window.write("nRang the mayor").press(&[Enter]);
    window.write("nRang the depot").press(&[Enter]);

    window.hear(News::Saved(Ok(appended(note("Rang the mayor")))));
    window.hear(News::Saved(Err(anyhow!("the disk is full"))));
    window.shows("Add a note").shows("Rang the depot").shows("The disk is full.");

    window.press(&[Esc]).hear(News::Worked(Some(Err(anyhow!("the server is down")))));
    window.shows("Ask a team").shows("Why so?").shows("The server is down.");
}

#[test]
fn a_session_opened_while_its_note_was_being_saved_has_the_note_once() {
    let mut events = sample();
    events.push(after_the_sample(note("Rang the mayor")));
    let mut window = Window::saved(events, SMALL);

    window.hear(News::Saved(Ok(appended(note("Rang the mayor")))));
    assert_eq!(window.app.watch().unwrap().playback.check.notes.len(), 1);
}

#[test]
fn a_proposed_experience_is_kept_only_when_accepted_and_as_edited() {
    let mut window = Window::saved(sample(), SMALL);
    window.press(&[Char('w'), Enter]);
    assert!(matches!(window.last_effect(), Effect::Propose { label: Label::True, .. }));

    let entry = shipped_bank().remove(0);
    let proposal = || News::Worked(Some(Ok(Done::Proposed(entry.clone(), Fate::Useless))));
    window.hear(proposal()).shows("got the claim wrong").press(&[Esc]);
    assert_eq!(window.app.effects, []);

    window.hear(proposal()).write("!").press(&[Enter]);
    let Effect::Save(Save::ChangeBank { old: None, new: Some(kept) }) = window.last_effect() else {
        panic!("nothing was added")
    };
    assert_eq!(kept.keyword, format!("{}!", entry.keyword));
    assert!(kept.keep);
}

#[test]
fn the_bank_is_searched_and_a_deletion_is_undone() {
    let mut window = Window::bank();
    let entry = window.press(&[Down, Down]).app.bank.selection().unwrap();
    window.write("/").write(&entry.explanation).press(&[Enter]).write("xu").shows(" 1 of ");

    let deletion = Save::ChangeBank { old: Some(entry.clone()), new: None };
    let undoing = Save::ChangeBank { old: None, new: Some(entry) };
    assert_eq!(window.app.effects, [deletion, undoing].map(Effect::Save));
}

fn listed(claim: &str, label: Option<Label>, days_ago: i64) -> Listed {
    let summary = Summary {
        created: Timestamp::now() - SignedDuration::from_hours(24 * days_ago),
        claim: claim.into(),
        ending: label.map(|label| Ending::Finished { label }),
        ..Summary::default()
    };
    Listed::new(Source::File(claim.into()), Some(summary))
}

#[test]
fn the_browser_filters_by_words_verdict_and_date() {
    let mut window = Window::home(SMALL);
    window.hear(News::Sessions(vec![
        listed("Trams run", Some(Label::True), 3),
        listed("Trams fly", Some(Label::False), 3),
        listed("Owls vote", None, 90),
    ]));

    window.press(&[F(3)]).write("/TRAM").press(&[Enter]);
    window.shows("Trams run").shows("Trams fly").lacks("Owls vote");

    window.write("vv");
    window.lacks("Trams run").shows("Trams fly").lacks("Owls vote");
    assert_eq!(window.write("x").last_effect(), Effect::Save(Save::Delete("Trams fly".into())));

    window.press(&[Esc]).write("vvvvvvddddd");
    window.lacks("Trams run").lacks("Trams fly").shows("Owls vote");
}

#[test]
fn a_question_put_through_a_server_shows_in_where_text_went() {
    let mut window = Window::saved(sample(), LARGE);
    window.shows("nothing sent");

    let exchange = Exchange {
        side: Side::Opponent,
        question: "Why?".into(),
        answer: Speech { text: "So.".into(), ..Speech::default() },
        model: "m".into(),
        host: Some("llm.example".into()),
        at: Timestamp::UNIX_EPOCH,
    };
    window.hear(News::Worked(Some(Ok(appended(Happening::TeamAsked { exchange })))));
    window.shows("text to llm.example");
}
