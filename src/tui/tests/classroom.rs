use super::*;
use crate::report::lesson::Guide;
use crate::session::{Label, Outcome, Signature, StanceOdds, Status};

pub(super) fn lesson(check: Check, projector: bool, size: (u16, u16)) -> Window {
    let lesson = Lesson::new(check, Guide::load(Path::new(NOWHERE)).unwrap()).unwrap();
    Window::new(Start::Teach { lesson: Some(Box::new(lesson)), projector }, size)
}

fn signed(label: Label) -> Check {
    let signature = Signature {
        rating: label.name().into(),
        label,
        by: None,
        note: Some("The office says so.".into()),
        at: jiff::Timestamp::UNIX_EPOCH,
    };
    Check { signatures: vec![signature], ..Check::fold(&sample()) }
}

#[test]
fn until_the_reveal_every_cell_is_the_same_whatever_the_verdict_and_the_stances() {
    let mut opposite = signed(Label::True);
    for state in opposite.steps.values_mut() {
        match &mut state.status {
            Status::Done(Outcome::Verdict(verdict)) => {
                (verdict.label, verdict.p_true, verdict.highlights, verdict.attention) =
                    (Label::True, 0.9, Vec::new(), Vec::new())
            }
            Status::Done(Outcome::Evidence(evidence)) => evidence
                .passages
                .iter_mut()
                .for_each(|passage| passage.odds = StanceOdds::certain(session::Stance::Supports)),
            _ => {}
        }
    }
    for (projector, size) in [(false, SIZES[0]), (false, SIZES[1]), (true, SIZES[0])] {
        let [mut one, mut other] = [signed(Label::False), opposite.clone()].map(|check| lesson(check, projector, size));
        let mut steps = 0;
        while !one.text().contains("The machine's suggestion") {
            assert!(one.buffer() == other.buffer() && steps < 40, "{}", one.text());
            [&mut one, &mut other].into_iter().for_each(|window| _ = window.press(&[Right]));
            steps += 1;
        }
        assert!(steps >= 15 && one.buffer() != other.buffer());
    }
}

#[test]
fn the_reveal_sets_both_votes_beside_the_verdict_and_the_teachers_answer_comes_last() {
    let mut window = lesson(signed(Label::Mixed), false, SIZES[0]);
    window.press(&[Right, Char('1'), Char('8'), Down, Char('5'), Char('+')]);
    insta::assert_snapshot!("vote_80x24", window.text());
    window.press(&[Right; 13]).press(&[Char('3'), Down, Char('2'), Char('0'), Right]);
    insta::assert_snapshot!("reveal_80x24", window.text());
    let last = window.press(&[Right; 9]).text();
    assert!(
        last.contains("The office says so.")
            && last.contains("◀ answer")
            && last.contains("The machine suggested false"),
        "{last}"
    );
    assert!(window.press(&[Esc]).text().contains("no verdict is shown here"));
}
