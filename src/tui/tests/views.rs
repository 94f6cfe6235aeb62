//! The two views of a check, their plain words, and a passage's surroundings.

use std::time::Duration;

use crossterm::event::KeyCode::{Char, Down, End, Enter, Esc, Left, Right, Tab};
use ratatui::layout::Size;
use ratatui::style::Modifier;

use super::window::{LARGE, SMALL, Window, sample, sample_with};
use crate::base::text::{one_line, sentences};
use crate::report::cases;
use crate::session::{
    Check, Document, Event, Grounds, Happening, Label, Part, PassageId, SecondOpinion, Warning, Working,
};
use crate::tui::keys;
use crate::tui::messages::Effect;

fn compound() -> Vec<Event> {
    let part = |claim: &str, label, p_true| Part { claim: claim.into(), label, p_true };
    sample_with(|verdict| {
        verdict.label = Label::Mixed;
        *verdict.grounds = Grounds {
            reason: Some("Fares stay at $2.50 [2]. Students ride free from next month [1].".into()),
            parts: vec![part("All buses are free", Label::False, 0.04), part("Students ride free", Label::True, 0.91)],
            workings: vec![Working { text: "$2.50 is more than $0".into(), passages: vec![2] }],
            missing: Some("The council's September agenda.".into()),
            ..Grounds::default()
        };
    })
}

fn passage(id: PassageId) -> Document {
    Check::fold(&sample()).ledger.get(id).unwrap().passage.source.clone()
}

#[test]
fn the_teams_lead_until_the_verdict_is_in_and_are_then_one_key_away() {
    for size in [SMALL, LARGE] {
        let mut window = Window::replay(size);
        window.app.advance(Duration::from_secs(30));
        window.shows("╭ Proponent · assigned").lacks("FALSE");

        window.app.advance(Duration::from_secs(900));
        window.lacks("╭ Proponent").shows("FALSE").shows("d debate");
        window.press(&[Char('d')]).shows("╭ Proponent").shows("▎Opening").shows("FALSE").shows("d verdict");
        window.press(&[Char('d'), Left]).shows("○ Verdict").lacks("FALSE");
        window.press(&[Right]).shows("most weight").lacks("╭ Proponent");
    }
}

#[test]
fn the_verdict_leads_with_its_reason_its_parts_and_its_heaviest_passage() {
    for size in [SMALL, LARGE] {
        let mut window = Window::saved(compound(), size);
        insta::assert_snapshot!(format!("compound_{}x{}", size.width, size.height), window.text());
        window.shows("false, 96% sure").shows("true, 91% sure").shows("Worked out").shows("Still missing");
        window.shows("▎[2] ✗ refutes").shows("s sign").shows("e export").shows("x evidence");
    }
}

#[test]
fn a_passage_is_never_cut_within_a_sentence_and_keeps_its_date() {
    for (width, height) in [(50, 20), (80, 24), (80, 16), (100, 30)] {
        let mut window = Window::saved(sample(), Size::new(width, height));
        for id in [2, 4, 1, 3] {
            let source = passage(id);
            let prose = window.prose();
            let first_sentence = one_line(&source.text[sentences(&source.text)[0].clone()]);
            assert!(prose.contains(&first_sentence), "{}", window.text());
            assert!(prose.contains(&source.date.unwrap().to_string()), "{}", window.text());
            window.press(&[Down]);
        }
    }
}

#[test]
fn numbers_are_shown_only_when_asked_for() {
    let figures = ["% →", "0.41", "tokens", "odds of true", "2 of 3"];
    let both_views = |window: &mut Window| window.text() + &window.press(&[Char('d')]).text();

    let in_words = both_views(&mut Window::saved(sample(), LARGE));
    let in_numbers = both_views(Window::saved(sample(), LARGE).press(&[Char('#')]));
    for figure in figures {
        assert!(!in_words.contains(figure), "{figure} is in\n{in_words}");
        assert!(in_numbers.contains(figure), "{figure} is not in\n{in_numbers}");
    }
    for words in ["FALSE  99% sure", "most weight", "First thought", "Opposite case", "favours true"] {
        assert!(in_words.contains(words), "{words} is not in\n{in_words}");
    }
}

#[test]
fn a_dissent_is_named_and_only_the_verdict_is_reversed() {
    for size in [SMALL, LARGE] {
        let mut window = Window::saved(sample(), size);
        let buffer = window.shows("disagrees: true").buffer();
        let reversed = buffer.content.iter().filter(|cell| cell.modifier.contains(Modifier::REVERSED));
        assert_eq!(reversed.map(|cell| cell.symbol()).collect::<String>(), " FALSE ");
    }
}

#[test]
fn tab_reaches_only_the_panes_that_are_there_and_a_search_opens_the_view_that_it_needs() {
    let mut window = Window::saved(sample(), LARGE);
    window.press(&[Tab, Down, Enter]).shows("╭ RoE's opinion").press(&[Esc]);
    window.size = SMALL;
    window.press(&[Enter]).shows("╭ Passage 2").press(&[Esc, Tab, Enter]).shows("# shows the odds");

    window.press(&[Esc]).write("/my last hope").press(&[Enter, Esc]).shows("╭ Proponent").shows("▎Closing");
}

#[test]
fn every_key_is_under_a_heading_and_in_view_in_a_small_window() {
    let mut window = Window::replay(SMALL);
    window.press(&[End, Char('?')]).shows("Read").shows("Move and play").shows("Your own work").lacks("▼");
    for binding in keys::WATCH {
        window.shows(binding.help);
    }
}

/// The sample, as if its second passage had been cut from a longer page.
fn with_a_long_page() -> Vec<Event> {
    let filler =
        |range: std::ops::Range<usize>| range.map(|number| format!("Line {number} runs. ").repeat(8).trim().to_owned());
    let paragraphs: Vec<String> = filler(0..60).chain([passage(2).text]).chain(filler(60..63)).collect();
    let page = Document { text: paragraphs.join("\n\n"), ..passage(2) };

    let mut events = sample();
    events.retain(|event| !matches!(event.what, Happening::EvidenceBrought { .. }));
    events.insert(1, Event { t: 0, what: Happening::EvidenceBrought { documents: vec![page] } });
    events
}

#[test]
fn a_passage_opens_between_its_neighbours_and_leads_to_its_whole_text_and_its_source() {
    let mut window = Window::saved(with_a_long_page(), SMALL);
    window.write("2").shows("Line 59 runs.").shows("┃ Riverton bus fares").shows("Line 60 runs.").lacks("Line 58");
    window.write("t").shows("Line 58 runs.").shows("┃ Riverton bus fares");
    window.write("g").shows("20 more passages before this");
    window.press(&[Esc]).shows("╭ Passage 2");

    assert_eq!(window.write("o").last_effect(), Effect::OpenSource(passage(2).into(), Vec::new()));
    window.write("1").shows("holds no more of its source").lacks("whole text");
}

#[test]
fn a_label_says_what_a_passage_gave_the_verdict_and_says_it_once() {
    let mut window = Window::saved(cases::compound(), LARGE);
    window.shows("[1] ✓ supports a part").shows("[4] ? may refute").shows("machine-read: 1 supports, 1 refutes");
    Window::saved(cases::sum(), LARGE).shows("[1] – gives a figure").shows("[2] – gives a figure");

    let mut window = Window::saved(cases::turned_by_a_find(), SMALL);
    assert_eq!(window.prose().matches("replaced by a later one").count(), 1);
    assert_eq!(window.write("1").prose().matches("later one").count(), 1, "{}", window.text());
}

#[test]
fn an_open_passage_or_verdict_has_figures_only_when_asked() {
    let mut window = Window::saved(sample(), SMALL);
    window.write("2").lacks("<1%").lacks("attention").shows("most weight").write("#").shows("entailment model");

    let mut window = Window::saved(cases::not_sure(), LARGE);
    window.lacks("66%").write("v").lacks("83%").lacks("66%").write("#").shows("83%").shows("66%");
}

#[test]
fn a_persons_keys_work_in_an_open_passage() {
    for (key, title) in [("n", "Add a note"), ("s", "Sign your verdict"), ("e", "╭ Export")] {
        Window::saved(sample(), SMALL).write("2").write(key).shows(title);
    }
}

#[test]
fn lost_opinions_and_a_history_of_changes_leave_the_room_to_the_evidence() {
    let mut events = cases::striking(cases::striking(sample(), 3), 1);
    let t = events.last().unwrap().t;
    for method in SecondOpinion::BOTH {
        let reason = "The server sent no JSON.".to_owned();
        events.push(Event { t, what: Happening::StepFailed { step: method.step(), reason: reason.clone() } });
        events.push(Event { t, what: Happening::Warned { warning: Warning::NoOpinion { method, reason } } });
    }
    let mut window = Window::saved(events, SMALL);
    window.shows("both failed").lacks("no JSON").lacks("Scored again on");
    window.write("v").shows("│ · Scored again on").press(&[End]).shows("no JSON");
}

#[test]
fn a_search_of_a_check_finds_its_speaker_whatever_the_accents() {
    let mut events = sample();
    let Happening::CheckStarted { claim, .. } = &mut events[0].what else { panic!("it has no claim") };
    claim.speaker = Some("The mayor of Łódź".into());
    Window::saved(events, SMALL).write("/lodz").shows("1 found").shows("The speaker");
}
