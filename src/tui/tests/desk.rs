use super::*;
use crate::check::amend::Amendment;
use crate::desk::archive::Listed;
use crate::methods::bank::journal::Fate;
use crate::methods::bank::{Bank, Entry};
use crate::session::{Ending, Label, Summary};

fn saved(size: (u16, u16)) -> Window {
    let mut window =
        Window::new(Start::Replay { path: Some("saved".into()), events: sample(), stepping: false, speed: 1.0 }, size);
    window.press(&[End]);
    window
}

pub(super) fn bank() -> Window {
    let mut window = Window::new(Start::Home, SIZES[0]);
    window
        .press(&[KeyCode::F(4)])
        .app
        .hear(News::Done(Ok(Done::Bank(Bank::open(Path::new(NOWHERE)).unwrap().experiences, None))));
    window
}

impl Window {
    fn write(&mut self, text: &str) -> &mut Self {
        self.press(&text.chars().map(Char).collect::<Vec<_>>())
    }
}

#[test]
fn a_highlight_in_the_graph_and_a_search_both_lead_to_their_text() {
    let mut window = saved(SIZES[0]);
    insta::assert_snapshot!("graph_80x24", window.press(&[Char('g')]).text());
    assert!(window.press(&[Down, Enter]).text().contains("The entailment model reads it as"));

    let check = Check::fold(&sample());
    let closing = &check.speech(Step::Turn(session::Stage::Closing, session::Side::Opponent)).unwrap().text;
    window.press(&[Esc, Esc, Char('/')]).write(&closing.to_uppercase()).press(&[Enter, Char('y')]);
    assert_eq!(
        window.app.effects.pop(),
        Some(Effect::Copy(format!("Closing · Opponent · assigned \"fake\"\n{closing}")))
    );
}

#[test]
fn an_act_that_fails_comes_back_with_what_was_typed() {
    let mut window = saved(SIZES[0]);
    window.press(&[Char('x'), Down, Char(' '), Tab]).write("Fares rose.").press(&[Enter]);
    let Some(Effect::Amend(_, Amendment::Revise { struck, documents }, _)) = window.app.effects.pop() else {
        panic!("nothing was asked for")
    };
    assert_eq!((Vec::from_iter(struck), &*documents[0].text), (vec![2], "Fares rose."));
    window.app.hear(News::Worked(Some(Err(anyhow::anyhow!("the disk is full")))));
    assert!(
        ["The disk is full.", "Fares rose.", "✗ struck [2]"].iter().all(|text| window.text().contains(text))
            && !window.app.busy
    );
}

#[test]
fn a_proposed_experience_is_kept_only_when_accepted_and_as_edited() {
    let mut window = saved(SIZES[0]);
    assert!(matches!(window.press(&[Char('w'), Enter]).app.effects.pop(), Some(Effect::Propose(_, Label::True, _))));
    let entry = Bank::open(Path::new(NOWHERE)).unwrap().experiences.remove(0);
    let propose =
        |window: &mut Window| window.app.hear(News::Worked(Some(Ok(Done::Proposed(entry.clone(), Fate::Useless)))));
    propose(&mut window);
    assert!(window.text().contains("got the claim wrong") && window.press(&[Esc]).app.effects.is_empty());
    propose(&mut window);
    let kept = window.write("!").press(&[Enter]).app.effects.pop();
    assert!(
        matches!(kept, Some(Effect::ChangeBank(None, Some(Entry { keyword, keep: true, .. }))) if keyword == format!("{}!", entry.keyword))
    );
}

#[test]
fn the_bank_is_searched_and_a_deletion_is_undone() {
    let mut window = bank();
    let entry = window.press(&[Down, Down]).app.bank.selection().unwrap();
    window.press(&[Char('/')]).write(&entry.explanation).press(&[Enter, Char('x'), Char('u')]);
    assert!(window.text().contains(" 1 of "));
    assert_eq!(
        window.app.effects[1..],
        [Effect::ChangeBank(Some(entry.clone()), None), Effect::ChangeBank(None, Some(entry))]
    );
}

#[test]
fn the_browser_filters_by_words_verdict_and_date() {
    let listed = |claim: &str, label: Option<Label>, days: i64| {
        let created = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days);
        Listed {
            source: Source::File(claim.into()),
            summary: Some(Summary {
                created,
                claim: claim.into(),
                ending: label.map(|label| Ending::Finished { label }),
                signature: None,
            }),
        }
    };
    let mut window = Window::new(Start::Home, SIZES[0]);
    let sessions = [
        listed("Trams run", Some(Label::True), 3),
        listed("Trams fly", Some(Label::False), 3),
        listed("Owls vote", None, 90),
    ];
    window.app.hear(News::Sessions(sessions.to_vec()));
    let shown =
        |window: &mut Window| ["Trams run", "Trams fly", "Owls vote"].map(|claim| window.text().contains(claim));
    assert_eq!(shown(window.press(&[KeyCode::F(3), Char('/')]).write("TRAM").press(&[Enter])), [true, true, false]);
    assert_eq!(shown(window.write("vv")), [false, true, false]);
    assert_eq!(window.write("x").app.effects.pop(), Some(Effect::Delete("Trams fly".into())));
    assert_eq!(shown(window.press(&[Esc]).write("vvvvvvddddd")), [false, false, true]);
}

#[test]
fn a_question_put_through_a_server_shows_in_where_text_went() {
    let mut window = saved(SIZES[1]);
    assert!(window.text().contains("nothing sent"));
    let answer = session::Speech { text: "So.".into(), flags: Vec::new() };
    let (side, at) = (session::Side::Opponent, jiff::Timestamp::UNIX_EPOCH);
    let exchange = session::Exchange {
        side,
        question: "Why?".into(),
        answer,
        model: "m".into(),
        host: Some("llm.example".into()),
        at,
    };
    let event = session::Event { t: sample().last().unwrap().t, what: Happening::TeamAsked { exchange } };
    window.app.hear(News::Worked(Some(Ok(Done::Appended("saved".into(), event.into())))));
    assert!(window.text().contains("text to llm.example"));
}
