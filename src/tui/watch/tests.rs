//! A check with a team's search and checked sentences, whose passages' numbers have gaps.

use super::paint::Painter;
use super::playback::Playback;
use super::*;
use crate::session::citations::cited;
use crate::session::{
    Claim, Document, Gathering, Label, Numbered, Outcome, Passage, Research, Sentence, Setup, Side, Speech, Stage,
    Step, Support,
};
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
    let research = Research { query: "free Sunday buses".into(), ..Research::default() };
    let sentence = |text: &str, check| Sentence { text: text.into(), cites: cited(text), check, against: vec![5] };
    let sentences = vec![sentence("One is free.", Support::BorneOut), sentence("All are [5].", Support::Contradicted)];
    let speech = Speech { text: "One is free. All are [5].".into(), flags: Vec::new(), sentences };
    let happenings = [
        Happening::CheckStarted { claim: Claim::new("All buses are free"), setup: Setup::default() },
        admitted(Step::Evidence, 2, "Fares stay as they are."),
        Happening::StepFinished { step: Step::Evidence, outcome: Outcome::Gathering(gathering) },
        Happening::FirstReading { label: Label::False, p_true: 0.1 },
        admitted(SEARCH, 5, "One line is free on Sundays."),
        Happening::StepFinished { step: SEARCH, outcome: Outcome::Research(research) },
        Happening::StepFinished { step: TURN, outcome: Outcome::Speech(speech) },
    ];
    happenings.into_iter().map(|what| Event { t: 0, what }).collect()
}

fn in_full(target: Target) -> String {
    let check = Check::fold(&events());
    let theme = Theme::colourless();
    let painter = Painter::new(&check, Look { theme: &theme, clock: 0 }, 80);
    let lines = detail::lines(painter, target, None, None);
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

#[test]
fn the_teams_panes_show_queries_finds_and_marks_with_no_colour() {
    let check = Check::fold(&events());
    let theme = Theme::colourless();
    let painter = Painter::new(&check, Look { theme: &theme, clock: 0 }, 80);
    let as_text =
        |items: Vec<panes::Item>| items.iter().flat_map(|item| &item.lines).map(ToString::to_string).collect();
    let [proponent, opponent]: [String; 2] = panes::debate::items(painter).map(as_text);
    assert!(proponent.contains("One is free. ✓ [5] All are [5]. (✗ contradicted by [5])"), "{proponent}");
    assert!(opponent.contains("Search free Sunday buses → found [5]"), "{opponent}");
    assert!(in_full(Target::Passage(5)).contains("found by the opponent"));
}

#[test]
fn stepping_never_shows_the_first_reading() {
    assert!(Check::fold(&events()).first_reading.is_some());
    let mut playback = Playback::recorded(events(), 1.0);
    playback.show_through(None);
    for _ in playback.steps() {
        playback.step(1);
        assert_eq!(playback.check.first_reading, None);
    }
}
