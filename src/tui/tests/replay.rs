//! Watching a check: playing, stepping, highlights and the mouse.

use std::time::Duration;

use crossterm::event::KeyCode::{Char, End, Enter, Esc, Left, Right};
use crossterm::event::{MouseButton, MouseEventKind};
use ratatui::buffer::Cell;
use ratatui::layout::Size;

use super::window::{LARGE, SMALL, Window, sample};
use crate::base::progress::Progress;
use crate::check::Job;
use crate::session::{Check, Happening, Label, Step};
use crate::tui::app::{Screen, Start};
use crate::tui::messages::{Effect, News, Purpose, Save};

#[test]
fn stepping_gives_nothing_away_before_the_last_step_and_goes_back_the_same_way() {
    let mut window = Window::new(Start::Replay { path: None, events: sample(), stepping: true, speed: 1.0 }, LARGE);
    let mut seen = Vec::new();
    while !window.text().contains("Verdict · step") {
        window.lacks("FALSE").lacks("Rests on").lacks("weight");
        seen.push(window.text());
        assert!(seen.len() < 40, "the verdict was never reached");
        window.press(&[Right]);
    }
    window.shows("FALSE");

    for earlier in seen.into_iter().rev() {
        assert_eq!(window.press(&[Left]).text(), earlier);
    }
}

#[test]
fn a_replay_follows_its_speed_and_sleeps_when_paused_or_ended() {
    let mut window = Window::replay(SMALL);
    window.write("+").app.advance(Duration::from_secs(3));
    window.shows("2× ━").shows("0:06 /");
    assert!(window.app.next_frame().is_some());

    window.write(" ]][").app.advance(Duration::from_secs(9));
    window.shows("0:11 /");
    assert_eq!(window.app.next_frame(), None);

    window.write(" ").app.advance(Duration::from_secs(900));
    window.shows("Rests on");
    assert_eq!(window.app.next_frame(), None);
}

/// The text of the cells that have a highlight's background.
fn painted(window: &mut Window) -> String {
    let tints = [Some(Label::True), Some(Label::False), None].map(|toward| window.theme.highlight(toward).bg);
    let buffer = window.buffer();
    buffer.content.iter().filter(|cell| tints.contains(&Some(cell.bg))).map(Cell::symbol).collect()
}

#[test]
fn highlights_are_painted_into_the_text_and_can_be_hidden() {
    let check = Check::fold(&sample());
    let heaviest = &check.verdict().unwrap().highlights[0].text;
    let mut window = Window::replay(Size::new(200, 70));

    assert!(painted(window.press(&[End])).contains(&heaviest[..20]));
    assert_eq!(painted(window.press(&[Char('h')])), "");
}

#[test]
fn the_wheel_scrolls_the_pane_under_it_and_two_clicks_open_an_item() {
    let mut window = Window::replay(SMALL);
    window.app.advance(Duration::from_secs(55));
    window.shows("Closing").lacks("│ Opening");
    for _ in 0..40 {
        window.mouse(MouseEventKind::ScrollUp, 60, 8);
    }
    window.shows("│ Opening");

    let click = MouseEventKind::Down(MouseButton::Left);
    window.mouse(click, 60, 6).mouse(click, 60, 6).shows("╭ Opening · Opponent");
}

#[test]
fn a_sample_plays_while_the_model_loads_and_a_live_check_can_be_stepped() {
    let mut window = Window::home(LARGE);
    window.hear(News::Opened(None, sample(), Purpose::Afresh)).press(&[Enter]);
    let effects = &window.app.effects[..];
    let [Effect::MeasureDownloads, Effect::Save(Save::Configure(_)), Effect::Check(Job::New(case))] = effects else {
        panic!("{effects:?}")
    };
    assert_eq!(case.documents.len(), 4);

    window.hear(News::Loading(Progress { task: "Downloading".into(), done: 1 << 30, total: 1 << 32, in_bytes: true }));
    window.hear(News::Opened(None, sample(), Purpose::Replay)).shows("Downloading 1.1 GB of 4.3 GB");

    let mut events = sample().into_iter();
    for event in events.by_ref() {
        if matches!(event.what, Happening::TextAdded { step: Step::Turn(..), .. }) {
            break;
        }
        window.hear(News::Recorded(event));
    }
    window.shows("Your check has started");
    window.press(&[Esc, Left]).shows("Proponent's opening · step");
    assert_eq!(window.app.screen, Screen::Live);

    for event in events {
        window.hear(News::Recorded(event));
    }
    window.lacks("Rests on").press(&[End]).shows("Rests on");
}

#[test]
fn a_quick_check_shows_only_its_evidence_and_its_verdict() {
    let mut events = sample();
    events.retain(|event| event.step().is_none_or(|step| matches!(step, Step::Evidence | Step::Verdict)));
    let Happening::CheckStarted { setup, .. } = &mut events[0].what else { panic!("the sample has no start") };
    setup.quick = true;

    let mut window = Window::new(Start::Replay { path: None, events, stepping: false, speed: 1.0 }, LARGE);
    window.press(&[End]).shows("Rests on").shows("a quick check").lacks("Proponent").lacks("no opinion");
}
