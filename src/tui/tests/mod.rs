mod classroom;
mod desk;

use std::path::Path;

use crossterm::event::KeyCode::{self, BackTab, Char, Down, End, Enter, Esc, Left, Right, Tab};
use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use unicode_width::UnicodeWidthStr;

use super::app::Screen;
use super::messages::{Done, Purpose};
use super::*;
use crate::check::Job;
use crate::config::Flags;
use crate::desk::archive::Source;
use crate::session::{self, Check, Happening, Step};

const SIZES: [(u16, u16); 2] = [(80, 24), (140, 40)];
const NOWHERE: &str = "no-such-folder";

struct Window {
    app: App,
    theme: Theme,
    size: (u16, u16),
}

fn sample() -> Vec<session::Event> {
    Source::find("free-buses", Path::new(NOWHERE)).unwrap().open().unwrap().events
}

impl Window {
    fn new(start: Start, size: (u16, u16)) -> Self {
        let mut app = App::new(start, crate::test_support::settings(Path::new(NOWHERE), Flags::default()));
        app.hear(News::Sessions(Source::samples().map(Source::listed).collect()));
        app.effects.clear();
        Self { app, theme: Theme::load("dark", Path::new(NOWHERE), true).unwrap(), size }
    }

    fn replay(size: (u16, u16)) -> Self {
        Self::new(Start::Replay { path: None, events: sample(), stepping: false, speed: 1.0 }, size)
    }

    fn buffer(&mut self) -> Buffer {
        Terminal::new(TestBackend::new(self.size.0, self.size.1))
            .unwrap()
            .draw(|frame| self.app.draw(frame, &self.theme))
            .unwrap()
            .buffer
            .clone()
    }

    fn text(&mut self) -> String {
        let row = |cells: &[ratatui::buffer::Cell]| {
            // A wide character also covers the cell after it.
            let mut line = String::new();
            (0..cells.len())
                .for_each(|column| line += if line.width() == column { cells[column].symbol() } else { "" });
            line.trim_end().to_owned()
        };
        self.buffer().content.chunks(self.size.0.into()).map(row).collect::<Vec<_>>().join("\n")
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.buffer();
        self.app.handle(event);
        self
    }

    fn press(&mut self, keys: &[KeyCode]) -> &mut Self {
        keys.iter().for_each(|&key| _ = self.send(Event::Key(key.into())));
        self
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }
}

#[test]
fn whole_screens() {
    for size in SIZES {
        let mut home = Window::new(Start::Home, size);
        let mut replay = Window::replay(size);
        let rebuttal = sample()
            .into_iter()
            .filter(|event| matches!(event.step(), Some(Step::Turn(session::Stage::Rebuttal, _))))
            .nth(30)
            .unwrap();
        replay.app.advance(Duration::from_millis(rebuttal.t));
        let screens = [
            ("home", home.send(Event::Paste("河镇公交免费 🚌 from next month".into())).text()),
            ("setup", home.press(&[Enter]).text()),
            ("streaming", replay.text()),
            ("verdict", replay.press(&[End]).text()),
            ("evidence", replay.press(&[Tab, Tab]).text()),
            ("passage", replay.press(&[Down, Enter]).text()),
            ("help", replay.press(&[Esc, Char('?')]).text()),
        ];
        for (name, text) in screens {
            insta::assert_snapshot!(format!("{name}_{}x{}", size.0, size.1), text);
        }
    }
}

#[test]
fn stepping_gives_nothing_away_before_the_last_step_and_goes_back_the_same_way() {
    let mut window = Window::new(Start::Replay { path: None, events: sample(), stepping: true, speed: 1.0 }, SIZES[1]);
    let mut seen = vec![window.text()];
    while !seen.last().unwrap().contains("Verdict · step") {
        assert!(
            !["FALSE", "Rests on", "% →"].iter().any(|sign| seen.last().unwrap().contains(sign)) && seen.len() < 40
        );
        seen.push(window.press(&[Right]).text());
    }
    assert!(seen.pop().unwrap().contains("FALSE"));
    seen.iter().rev().for_each(|earlier| assert_eq!(&window.press(&[Left]).text(), earlier));
}

#[test]
fn a_replay_follows_its_speed_and_sleeps_when_paused_or_ended() {
    let mut window = Window::replay(SIZES[0]);
    window.press(&[Char('+')]).app.advance(Duration::from_secs(3));
    assert!(window.text().contains("2× ━") && window.text().contains("0:06 /") && window.app.next_frame().is_some());
    window.press(&[Char(' '), Char(']'), Char(']'), Char('[')]).app.advance(Duration::from_secs(9));
    assert!(window.text().contains("0:11 /") && window.app.next_frame().is_none());
    window.press(&[Char(' ')]).app.advance(Duration::from_secs(900));
    assert!(window.text().contains("Rests on") && window.app.next_frame().is_none());
}

#[test]
fn highlights_are_painted_into_the_text_and_can_be_hidden() {
    let mut window = Window::replay((200, 70));
    let tints =
        [Some(session::Label::True), Some(session::Label::False), None].map(|toward| window.theme.highlight(toward).bg);
    let painted = |window: &mut Window| {
        window
            .buffer()
            .content
            .iter()
            .filter(|cell| tints.contains(&Some(cell.bg)))
            .map(|cell| cell.symbol())
            .collect::<String>()
    };
    let heaviest = Check::fold(&sample()).verdict().unwrap().highlights[0].text.clone();
    assert!(painted(window.press(&[End])).contains(&heaviest[..20]));
    assert_eq!(painted(window.press(&[Char('h')])), "");
}

#[test]
fn the_wheel_scrolls_the_pane_under_it_and_two_clicks_open_an_item() {
    let mut window = Window::replay(SIZES[0]);
    assert!(!window.press(&[End]).text().contains("│ Opening"));
    (0..40).for_each(|_| _ = window.mouse(MouseEventKind::ScrollUp, 60, 8));
    assert!(window.text().contains("│ Opening"));
    let click = MouseEventKind::Down(MouseButton::Left);
    assert!(window.mouse(click, 60, 6).mouse(click, 60, 6).text().contains("╭ Opening · Opponent"));
}

#[test]
fn a_paste_never_submits_or_acts_as_keys() {
    let mut window = Window::new(Start::Home, SIZES[0]);
    let unmarked =
        bursts::join_unmarked_paste([Char('q'), Enter, Char('r'), Enter].map(|key| Event::Key(key.into())).into());
    window.press(&[BackTab]);
    unmarked.into_iter().chain([Event::Paste(" s\r\n".into())]).for_each(|event| _ = window.send(event));
    assert!(
        window.text().contains("│ q r s")
            && window.app.effects.is_empty()
            && window.app.sheet.is_none()
            && !window.app.quitting
    );
    assert!(
        window.send(Event::Paste("x".repeat(1_000_000))).text().contains("limit is")
            && window.text().contains("│ q r s")
    );
}

#[test]
fn a_sample_plays_while_the_model_loads_and_a_live_check_can_be_stepped() {
    let mut window = Window::new(Start::Home, SIZES[1]);
    window.app.hear(News::Opened(None, sample(), Purpose::Afresh));
    window.press(&[Enter]);
    assert!(
        matches!(&window.app.effects[..], [Effect::MeasureDownloads, Effect::Save(_), Effect::Check(Job::New(case))] if case.documents.len() == 4)
    );
    window.app.hear(News::Loading(crate::base::progress::Progress {
        task: "Downloading".into(),
        done: 1 << 30,
        total: 1 << 32,
        in_bytes: true,
    }));
    window.app.hear(News::Opened(None, sample(), Purpose::Replay));
    assert!(window.text().contains("Downloading 1.1 GB of 4.3 GB"));

    let mut events = sample().into_iter();
    let opened = |event: &session::Event| matches!(event.what, Happening::TextAdded { step: Step::Turn(..), .. });
    events.by_ref().take_while(|event| !opened(event)).for_each(|event| window.app.hear(News::Recorded(event)));
    assert!(window.text().contains("Your check has started"));
    assert!(
        window.press(&[Esc, Left]).text().contains("Proponent's opening · step") && window.app.screen == Screen::Live
    );
    events.for_each(|event| window.app.hear(News::Recorded(event)));
    assert!(!window.text().contains("Rests on") && window.press(&[End]).text().contains("Rests on"));
}

#[test]
fn an_articles_claims_can_be_edited_and_picked() {
    let mut window = Window::new(Start::Home, SIZES[0]);
    window.app.settings.chosen = true;
    let article = "Buses go free\n\nThe mayor cut fares to zero and closed two schools. It cost $4 million";
    window
        .send(Event::Paste(article.into()))
        .press(&[Enter, Down, Down, Down, Down])
        .send(Event::Paste(" in May".into()));
    insta::assert_snapshot!("claims_80x24", window.text());
    window.press(&[KeyCode::Up, Down, Enter, Enter]);
    assert!(
        matches!(&window.app.effects[..], [Effect::Check(Job::New(case))] if case.claim.text == "It cost $4 million in May")
    );
}

#[test]
fn a_provider_with_no_key_cannot_be_chosen() {
    let mut window = Window::new(Start::Home, SIZES[0]);
    assert!(
        window
            .press(&[KeyCode::F(2), Tab, Char(' '), Down, Down, Char(' '), Enter])
            .text()
            .contains("Set SERPAPI_API_KEY")
    );
    window
        .press(&[Char(' '), Down, Down, Char(' '), Down])
        .send(Event::Paste("http://searx.example".into()))
        .press(&[Enter]);
    let Some(Effect::Save(choices)) = window.app.effects.last() else { panic!("nothing was saved") };
    assert_eq!(
        serde_json::json!(choices[3..]),
        serde_json::json!([["search", "wikipedia,searxng"], ["search_urls", {"searxng": "http://searx.example"}]])
    );
    assert!(window.text().contains("searches Wikipedia, SearXNG"));
}

#[test]
fn signing_needs_a_choice_and_is_shown_apart_from_the_machines_verdict() {
    let mut window = Window::new(
        Start::Replay { path: Some("saved".into()), events: sample(), stepping: false, speed: 1.0 },
        SIZES[0],
    );
    assert!(window.press(&[End, Char('s'), Enter]).text().contains("Choose a rating first"));
    let Some(Effect::Sign(path, signature)) = window.press(&[Down, Enter]).app.effects.pop() else {
        panic!("nothing was signed")
    };
    let t = sample().last().unwrap().t;
    window.app.hear(News::Done(Ok(Done::Appended(
        path,
        session::Event { t, what: Happening::VerdictSigned { signature } }.into(),
    ))));
    assert!(window.text().contains("Signed “True”") && window.text().contains("The machine suggested  FALSE"));
    assert!(!window.press(&[Left]).text().contains("Signed"));
}

#[test]
fn odd_text_is_drawn_harmlessly_wherever_it_stands() {
    let odd = "\\u001b]0;x\\u0007 \\u009b2J \\u202e שלום مرحبا e\\u0301\\u0301 \\u00a0\\u3000\\u200b\\r\\t 👩‍👩‍👧 ";
    let recording =
        include_str!("../../../sessions/free-buses.jsonl").replace("\"text\":\"", &format!("\"text\":\"{odd}"));
    let events = session::Recording::parse(recording.as_bytes()).unwrap().events;
    for size in SIZES {
        let mut window =
            Window::new(Start::Replay { path: None, events: events.clone(), stepping: false, speed: 1.0 }, size);
        for key in [End, Enter, Esc, Tab, Tab, Down, Enter, Esc, Char('v'), Esc, Char('g')] {
            let buffer = window.press(&[key]).buffer();
            let drawn: String = buffer.content.iter().map(ratatui::buffer::Cell::symbol).collect();
            assert!(drawn.contains("שלום") && !drawn.contains(|c: char| c.is_control() || c == '\u{202E}'), "{drawn}");
        }
    }
}

#[test]
fn no_keys_at_any_size_break_the_screen() {
    let mut random = StdRng::seed_from_u64(1);
    let named = [
        Enter,
        Enter,
        Esc,
        Tab,
        BackTab,
        Left,
        Right,
        Down,
        KeyCode::Up,
        End,
        KeyCode::Home,
        KeyCode::PageDown,
        KeyCode::F(3),
        KeyCode::F(2),
        KeyCode::Backspace,
    ];
    let keys: Vec<KeyCode> = "    ?hvirp2[]+-e界/gxanwsydu".chars().map(Char).chain(named).collect();
    for round in 0..80 {
        let saved = Start::Replay { path: Some("saved".into()), events: sample(), stepping: false, speed: 50.0 };
        let mut window = match round % 4 {
            0 => Window::new(saved, SIZES[0]),
            1 => Window::new(Start::Home, SIZES[0]),
            2 => classroom::lesson(Check::fold(&sample()), false, SIZES[0]),
            _ => desk::bank(),
        };
        for _ in 0..60 {
            window.size = (random.random_range(1..150), random.random_range(1..45));
            window.app.advance(Duration::from_millis(random.random_range(0..3000)));
            window.press(&[*keys.choose(&mut random).unwrap()]);
            let text = window.text();
            assert!(
                text.lines().all(|line| line.width() <= usize::from(window.size.0)) && !text.trim().is_empty(),
                "{text}"
            );
        }
    }
}
