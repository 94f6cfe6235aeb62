//! Lessons, which keep the verdict back until the class has voted.

use crossterm::event::KeyCode::{Down, Esc, Right};
use jiff::Timestamp;

use super::window::{LARGE, SMALL, Window, sample};
use crate::session::{Check, Event, Happening, Label, Outcome, Signature, Stance, StanceOdds};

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
fn the_reveal_sets_both_votes_beside_the_verdict_and_the_teachers_answer_comes_last() {
    let mut window = Window::lesson(signed(&sample(), Label::Mixed), false, SMALL);
    window.press(&[Right]).write("18").press(&[Down]).write("5+");
    insta::assert_snapshot!("vote_80x24", window.text());

    window.press(&[Right; 13]).write("3").press(&[Down]).write("20").press(&[Right]);
    insta::assert_snapshot!("reveal_80x24", window.text());

    window.press(&[Right; 9]);
    window.shows("The office says so.").shows("◀ answer").shows("The machine suggested false");
    window.press(&[Esc]).shows("no verdict is shown here");
}
