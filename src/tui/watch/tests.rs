//! A ledger that more than one step has added to, and whose numbers have gaps.

use super::paint::Painter;
use super::playback::Playback;
use super::*;
use crate::session::{Claim, Document, Gathering, Numbered, Outcome, Passage, Setup, Side, Speech, Stage, Step};
use crate::tui::chrome::Look;
use crate::tui::theme::Theme;

const SEARCH: Step = Step::Search(Stage::Opening, Side::Opponent);
const TURN: Step = Step::Turn(Stage::Opening, Side::Proponent);

fn admitted(step: Step, id: PassageId, text: &str) -> Happening {
    let passage = Passage { source: Document::new(text), ..Passage::default() };
    Happening::PassagesAdmitted { step, passages: vec![Numbered { id, passage }] }
}

fn events() -> Vec<Event> {
    let gathering = Gathering { considered: 4, ..Gathering::default() };
    let speech = Speech { text: "See [5].".into(), ..Speech::default() };
    let happenings = [
        Happening::CheckStarted { claim: Claim::new("All buses are free"), setup: Setup::default() },
        admitted(Step::Evidence, 2, "Fares stay as they are."),
        Happening::StepFinished { step: Step::Evidence, outcome: Outcome::Gathering(gathering) },
        admitted(SEARCH, 5, "One line is free on Sundays."),
        Happening::StepFinished { step: TURN, outcome: Outcome::Speech(speech) },
    ];
    happenings.into_iter().map(|what| Event { t: 0, what }).collect()
}

fn in_full(target: Target) -> String {
    let check = Check::fold(&events());
    let theme = Theme::colourless();
    let painter = Painter::new(&check, Look { theme: &theme, clock: 0 }, 80);
    let lines = detail::lines(painter, target, None);
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_teams_search_is_a_step_of_its_own_before_the_turns() {
    let mut playback = Playback::recorded(events(), 1.0);
    playback.show_through(None);

    assert_eq!(playback.step(1), Some(Step::Evidence));
    assert_eq!(playback.check.ledger.len(), 1);

    assert_eq!(playback.step(1), Some(SEARCH));
    assert_eq!(playback.check.ledger.len(), 2);

    assert_eq!(playback.step(1), Some(TURN));
}

#[test]
fn a_passage_is_found_by_its_number_whichever_step_added_it() {
    for target in [Target::Passage(5), Target::Step(SEARCH), Target::Step(TURN)] {
        let text = in_full(target);
        assert!(text.contains("One line is free"), "{text}");
        assert!(!text.contains("Fares stay"), "{text}");
    }
    assert_eq!(in_full(Target::Passage(1)), "Nothing yet.\n");
}

#[test]
fn the_first_search_is_credited_only_with_what_it_chose() {
    let text = in_full(Target::Step(Step::Evidence));
    assert!(text.contains("One line is free"), "{text}");
    assert!(text.contains("1 passage chosen from 4."), "{text}");
}
