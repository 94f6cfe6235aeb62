//! The whole app, driven by keys and news. The snapshots of its main screens are taken here.

mod bringing;
mod classroom;
mod correcting;
mod desk;
mod desktop;
mod form;
mod odd_input;
mod replay;
mod saving;
mod views;
mod window;
mod working;

use std::time::Duration;

use crossterm::event::KeyCode::{Backspace, Char, Down, End, Enter, Esc, Up};

use self::window::{LARGE, SMALL, Window, sample};
use super::messages::{Effect, News};
use crate::session::{Stage, Step};

/// Part of the way through the sample's rebuttals.
fn mid_rebuttal() -> Duration {
    let mut rebuttals =
        sample().into_iter().filter(|event| matches!(event.step(), Some(Step::Turn(Stage::Rebuttal, _))));
    Duration::from_millis(rebuttals.nth(30).unwrap().t)
}

#[test]
fn whole_screens() {
    for size in [SMALL, LARGE] {
        let mut home = Window::home(size);
        let mut replay = Window::replay(size);
        replay.app.advance(mid_rebuttal());

        let screens = [
            ("home", home.paste("河镇公交免费 🚌 from next month").text()),
            ("setup", home.press(&[Enter]).text()),
            ("streaming", replay.text()),
            ("verdict", replay.press(&[End]).text()),
            ("passage", replay.press(&[Down, Enter]).text()),
            ("debate", replay.press(&[Esc, Char('d')]).text()),
            ("help", replay.press(&[Char('?')]).text()),
        ];
        // Only Unix lists ctrl+z.
        for (name, text) in screens.into_iter().filter(|(name, _)| cfg!(unix) || *name != "help") {
            insta::assert_snapshot!(format!("{name}_{}x{}", size.width, size.height), text);
        }
    }
}

#[test]
fn an_articles_claims_can_be_edited_and_picked() {
    let mut window = Window::home(SMALL);
    window.app.settings.chosen = true;
    window.paste("The mayor cut fares to zero and closed two schools. It cost $4 million.").press(&[Enter]);
    let Some(Effect::Read(draft)) = window.app.effects.pop() else { panic!("its pronoun was not looked into") };
    window.hear(News::Read(Some(Ok(draft)))).press(&[Down; 5]).press(&[Backspace]).paste(" in May");
    insta::assert_snapshot!("claims_80x24", window.text());

    window.press(&[Up, Down, Enter]);
    let [Effect::CheckBySearching(case)] = &window.app.effects[..] else { panic!("{:?}", window.app.effects) };
    assert_eq!(case.claim.text, "It cost $4 million in May");
}
