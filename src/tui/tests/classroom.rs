//! Lessons, which keep the verdict back until the class has voted.

use crossterm::event::KeyCode::{BackTab, Char, Down, Enter, Esc, Home, Left, Right, Tab, Up};
use crossterm::event::{MouseButton, MouseEventKind};
use jiff::Timestamp;
use ratatui::layout::Size;

use super::desktop::Desktop;
use super::window::{LARGE, SMALL, Window, sample};
use crate::base::text::one_line;
use crate::report::cases;
use crate::session::{Check, Event, Happening, Label, Outcome, Side, Signature, Stage, Stance, StanceOdds, Step};
use crate::tui::app::{Screen, Start};

fn signed(events: &[Event], label: Label) -> Check {
    let signature = Signature {
        rating: label.name().into(),
        label,
        by: None,
        note: Some("The office says so.".into()),
        at: Timestamp::UNIX_EPOCH,
    };
    Check { signatures: vec![signature], ..Check::fold(events) }
}

/// The sample, as if its verdict and every passage had gone the other way.
fn opposite_of_the_sample() -> Vec<Event> {
    let mut events = sample();
    for event in &mut events {
        match &mut event.what {
            Happening::StepFinished { outcome: Outcome::Verdict(verdict), .. } => {
                verdict.label = Label::True;
                verdict.p_true = 0.9;
                verdict.highlights.clear();
                verdict.attention.clear();
            }
            Happening::PassagesAdmitted { passages, .. } => {
                for numbered in passages {
                    numbered.passage.odds = StanceOdds::certain(Stance::Supports);
                }
            }
            _ => {}
        }
    }
    events
}

#[test]
fn until_the_reveal_every_cell_is_the_same_whatever_the_verdict_and_the_stances() {
    for (projector, size) in [(false, SMALL), (false, LARGE), (true, SMALL)] {
        let mut one = Window::lesson(signed(&sample(), Label::False), projector, size);
        let mut other = Window::lesson(signed(&opposite_of_the_sample(), Label::True), projector, size);

        let mut steps = 0;
        while !one.text().contains("The machine's suggestion") {
            assert!(one.buffer() == other.buffer(), "{}", one.text());
            assert!(steps < 40, "the reveal was never reached");
            one.press(&[Right]);
            other.press(&[Right]);
            steps += 1;
        }
        assert!(steps >= 15);
        assert!(one.buffer() != other.buffer());
    }
}

#[test]
fn the_reveal_sets_both_votes_beside_the_verdict_and_the_signed_answer_comes_last() {
    let mut window = Window::lesson(signed(&sample(), Label::Mixed), false, SMALL);
    window.press(&[Right]).write("18").press(&[Down]).write("5+");
    insta::assert_snapshot!("vote_80x24", window.text());

    window.press(&[Right; 13]).write("3").press(&[Down]).write("20").press(&[Right]);
    insta::assert_snapshot!("reveal_80x24", window.text());

    window.press(&[Right; 9]);
    window.shows("The office says so.").shows("◀ answer").shows("The machine suggested false");
    window.press(&[Esc, Down, Enter]).shows("no verdict is shown here");
}

fn sample_lesson(projector: bool) -> Window {
    Window::lesson(signed(&sample(), Label::False), projector, SMALL)
}

#[test]
fn esc_and_q_ask_first_and_a_clickers_keys_never_end_the_lesson() {
    let mut window = sample_lesson(false);
    window.press(&[Right, Esc]).shows("End the lesson?").press(&[Enter, Esc, Esc, Char('q'), Enter]);
    assert_eq!(window.app.screen, Screen::Lesson);
    assert!(!window.app.quitting);

    window.press(&[Char('q'), Down, Enter]);
    assert!(window.app.quitting);
}

#[test]
fn any_stage_is_reached_from_its_list_by_tab_or_with_a_click() {
    let mut window = sample_lesson(false);
    window.write("g").shows("The reveal · gives the ending away").press(&[Down; 5]).press(&[Enter]).shows("Rebuttal");
    window.press(&[Tab]).shows("Closing").press(&[BackTab, BackTab]).shows("Cross-examination");
    window.mouse(MouseEventKind::Down(MouseButton::Left), 17, 1).shows("[1]").shows("3 of 19");
    window.press(&[Home]).shows("1 of 19");
}

#[test]
fn the_claim_is_in_view_on_every_slide_after_its_own() {
    for projector in [false, true] {
        let mut window = sample_lesson(projector);
        window.press(&[Tab]);
        while !window.text().contains("19 of 19") {
            window.shows("Riverton makes all buses free starting next month").press(&[Right]);
        }
    }
}

#[test]
fn on_a_projector_a_question_stands_with_the_text_that_it_asks_about() {
    let mut window = sample_lesson(true);
    window.press(&[Right]);
    insta::assert_snapshot!("question_on_the_claim_80x24", window.text());

    window
        .press(&[Tab, Tab, Right, Right, Right, Right])
        .shows("[4] council.riverton.example")
        .shows("postponed the vote");
    insta::assert_snapshot!("question_on_a_passage_80x24", window.text());
    window.press(&[Up]).shows("[3] riverton-courier.example").press(&[Left]).shows("The Riverton council discussed");
}

#[test]
fn a_hidden_turn_is_on_no_slide_until_it_is_brought_back() {
    let check = Check::fold(&sample());
    let words = &check.speech(Step::Turn(Stage::Rebuttal, Side::Proponent)).unwrap().text[..25];
    let every_slide = |window: &mut Window| -> String {
        window.press(&[Home]);
        (0..32).map(|_| window.press(&[Right]).text()).collect()
    };
    for projector in [false, true] {
        let mut window = sample_lesson(projector);
        window.write("x").shows("Only a team's turn").press(&[Tab; 5]).shows(words);
        window.write("x").shows("1 turn hidden").shows("Opponent");
        assert!(!every_slide(&mut window).contains(words));
        assert!(every_slide(window.write("u")).contains(words));
    }
}

#[test]
fn an_answer_is_credited_to_whoever_signed_it() {
    for (by, title) in [("a language model", "written by a language model"), ("Ms Rao", "signed by Ms Rao")] {
        let mut check = signed(&sample(), Label::False);
        check.signatures[0].by = Some(by.into());
        let mut window = Window::lesson(check, false, SMALL);
        window.press(&[Tab; 12]).shows(title).lacks("teacher").lacks("person");
    }
}

async fn teach_again(desktop: Desktop) -> Desktop {
    let mut desktop = desktop.restart(Start::Teach { lesson: None, projector: false }).await;
    desktop.window.write("/buses").press(&[Enter, Enter]);
    desktop.work().await;
    desktop
}

#[tokio::test]
async fn votes_the_place_and_hidden_turns_outlast_a_restart_and_a_new_class_clears_only_the_votes() {
    let mut desktop = teach_again(Desktop::new().await).await;
    desktop.window.press(&[Right]).write("17").press(&[Tab, Tab]).write("x").press(&[Tab]);

    // Putting the question away loses nothing.
    let mut desktop = teach_again(desktop).await;
    desktop.window.shows("Carry on at “Cross-examination”").shows("17 hands").shows("1 of 18").press(&[Esc]);

    let mut desktop = teach_again(desktop).await;
    desktop.window.press(&[Enter]).shows("8 of 18").press(&[Home, Right]).shows("17 ■");
    desktop.window.write("n").press(&[Down, Enter]);

    let mut desktop = teach_again(desktop).await;
    desktop.window.lacks("Carry on").shows("1 turn hidden").press(&[Right]).lacks("■");
}

#[tokio::test]
async fn damaged_votes_are_reported_and_the_lesson_goes_on() {
    let mut desktop = teach_again(Desktop::new().await).await;
    desktop.window.press(&[Right]).write("3");
    desktop.work().await;
    let file = desktop.home().join("lessons").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(file, "{").unwrap();

    let mut desktop = teach_again(desktop).await;
    assert!(desktop.window.prose().contains("could not be read"));
    desktop.window.shows("1 of 19");
}

#[tokio::test]
async fn the_list_gives_lessons_first_with_their_cards_and_its_search_finds_no_verdict() {
    let desktop = Desktop::new().await;
    let mut desktop = desktop.restart(Start::Teach { lesson: None, projector: false }).await;
    let text = desktop.window.shows("Topic").shows("Age").shows("Length").text();
    assert!(text.lines().nth(3).unwrap().contains(" min"), "{text}");
    desktop.window.write("/false").lacks("your check");

    desktop.file("lessons.yaml", "- { session: buses, topic: Transport, age: 14, minutes: 40 }");
    let mut desktop = desktop.restart(Start::Teach { lesson: None, projector: false }).await;
    assert!(one_line(desktop.window.text().lines().nth(3).unwrap()).contains("Transport 14+ 40 min"));
    desktop.window.shows("Date");

    for (card, complaint) in [("session: trams", "no session by “trams”"), ("session: buses, age: ten", "whole number")]
    {
        desktop.file("lessons.yaml", &format!("- {{ {card} }}"));
        desktop = desktop.restart(Start::Teach { lesson: None, projector: false }).await;
        assert!(desktop.window.prose().contains(complaint), "{}", desktop.window.text());
    }
}

fn every_slide(window: &mut Window) -> Vec<String> {
    let mut slides: Vec<String> = (0..40).map(|_| window.press(&[Right]).prose()).collect();
    slides.dedup();
    slides
}

#[test]
fn a_find_is_kept_back_until_its_team_searches_for_it() {
    let mut window = Window::lesson(Check::fold(&cases::turned_by_a_find()), false, SMALL);
    window.press(&[Tab, Tab]).write("3").lacks(cases::FIND);

    let slides = every_slide(&mut window);
    let first = slides.iter().position(|slide| slide.contains(cases::FIND)).unwrap();
    assert!(slides[first].contains("The proponent found this by searching for “pool built”"));
    assert!(slides[first - 1].contains("Cross-examination") && slides[first + 1].contains("Rebuttal"));
}

#[test]
fn a_quick_checks_lesson_speaks_of_no_debate_and_no_second_opinions() {
    let mut events = cases::sum();
    events.retain(|event| matches!(event.step(), None | Some(Step::Evidence | Step::Verdict)));
    let all = every_slide(&mut Window::lesson(Check::fold(&events), false, SMALL)).concat().to_lowercase();
    for words in ["debate", "team", "second opinions"] {
        assert!(!all.contains(words), "{words}");
    }
    assert!(all.contains("no one sentence stood out. it worked out"));
}

#[test]
fn on_a_projector_a_short_passage_is_in_big_type_and_a_question_has_the_reasons_that_it_asks_about() {
    Window::lesson(Check::fold(&sample()), true, Size::new(120, 34)).press(&[Tab, Tab]).shows("[1]").shows("▙");

    let check = Check::fold(&sample());
    let rests_on = check.verdict().unwrap().rests_on().unwrap().text.clone();
    let opinion = check.opinion(Step::Checklist).unwrap().text.clone();
    let mut window = Window::lesson(check, true, SMALL);
    window.press(&[Tab; 8]).press(&[Right]).shows(&rests_on[..20]);
    window.press(&[Tab, Tab, Right]).shows(&opinion[..20]);
}
