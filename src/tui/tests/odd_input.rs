//! Text and keys that no one meant to give must not break the screen.

use std::time::Duration;

use crossterm::event::KeyCode::{
    self, BackTab, Backspace, Char, Down, End, Enter, Esc, F, Home, Left, PageDown, Right, Tab, Up,
};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use ratatui::buffer::Cell;
use ratatui::layout::Size;
use unicode_width::UnicodeWidthStr;

use super::window::{LARGE, SAVED, SMALL, Window, sample};
use crate::session::{Check, Recording};
use crate::test_support::unamended;
use crate::tui::app::Start;

const RIGHT_TO_LEFT_OVERRIDE: char = '\u{202E}';

#[test]
fn odd_text_is_drawn_harmlessly_wherever_it_stands() {
    let odd = "\\u001b]0;x\\u0007 \\u009b2J \\u202e שלום مرحبا e\\u0301\\u0301 \\u00a0\\u3000\\u200b\\r\\t 👩‍👩‍👧 ";
    let recording = unamended().replace("\"text\":\"", &format!("\"text\":\"{odd}"));
    let events = Recording::parse(recording.as_bytes()).unwrap().events;

    for size in [SMALL, LARGE] {
        let start = Start::Replay { path: None, events: events.clone(), stepping: false, speed: 1.0 };
        let mut window = Window::new(start, size);
        for key in [End, Enter, Esc, Char('d'), Enter, Esc, Tab, Tab, Down, Enter, Esc, Char('v'), Esc, Char('g')] {
            let buffer = window.press(&[key]).buffer();
            let drawn: String = buffer.content.iter().map(Cell::symbol).collect();
            assert!(drawn.contains("שלום"), "{drawn}");
            assert!(!drawn.contains(char::is_control), "{drawn}");
            assert!(!drawn.contains(RIGHT_TO_LEFT_OVERRIDE), "{drawn}");
        }
    }
}

/// Each of the screens in turn.
fn window_for(round: usize) -> Window {
    match round % 4 {
        0 => {
            let start = Start::Replay { path: Some(SAVED.into()), events: sample(), stepping: false, speed: 50.0 };
            Window::new(start, SMALL)
        }
        1 => Window::home(SMALL),
        2 => Window::lesson(Check::fold(&sample()), round > 40, SMALL),
        _ => Window::bank(),
    }
}

#[test]
fn no_keys_at_any_size_break_the_screen() {
    let mut random = StdRng::seed_from_u64(1);
    // Those that are listed more than once are pressed more often.
    let named = [Enter, Enter, Esc, Tab, BackTab, Left, Right, Down, Up, End, Home, PageDown, F(3), F(2), Backspace];
    let keys: Vec<KeyCode> = "    ?hvirp2[]+-e界/gxanwsydu#m*to".chars().map(Char).chain(named).collect();

    for round in 0..80 {
        let mut window = window_for(round);
        for _ in 0..60 {
            window.size = Size::new(random.random_range(1..150), random.random_range(1..45));
            window.app.advance(Duration::from_millis(random.random_range(0..3000)));
            window.press(&[*keys.choose(&mut random).unwrap()]);

            let text = window.text();
            assert!(!text.trim().is_empty());
            assert!(text.lines().all(|line| line.width() <= usize::from(window.size.width)), "{text}");
        }
    }
}
