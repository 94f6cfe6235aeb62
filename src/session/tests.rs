use std::io::Cursor;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::*;
use crate::desk::archive::Source;

const TURN: Step = Step::Turn(Stage::Opening, Side::Opponent);

fn timed(happenings: Vec<Happening>) -> Vec<Event> {
    (0..).zip(happenings).map(|(t, what)| Event { t, what }).collect()
}

fn text(attempt: u32, text: &str) -> Happening {
    Happening::TextAdded { step: TURN, attempt, text: text.into() }
}

fn sample_bytes() -> &'static [u8] {
    include_bytes!("../../sessions/free-buses.jsonl")
}

#[test]
fn a_retry_replaces_partial_text_and_late_text_from_the_old_attempt_is_ignored() {
    let retry = Happening::StepRetried { step: TURN, attempt: 2, reason: "cut".into(), seconds: 1.5 };
    let events = timed(vec![
        Happening::StepStarted { step: TURN, attempt: 1 },
        text(1, "Half"),
        retry,
        text(1, " late"),
        text(2, "Whole"),
    ]);
    assert_eq!(Check::fold(&events[..4]).status(TURN), Some(&Status::Waiting { reason: "cut".into(), until: 1502 }));
    assert_eq!(Check::fold(&events).steps[&TURN].draft, "Whole");
}

#[test]
fn an_early_ending_stops_running_steps_keeps_their_text_and_gives_no_verdict() {
    let check = Check::fold(&timed(vec![text(1, "Half"), Happening::CheckEnded { ending: Ending::Cancelled }]));
    assert_eq!(
        (check.status(TURN), check.steps[&TURN].draft.as_str(), check.verdict()),
        (Some(&Status::Stopped), "Half", None)
    );
}

#[test]
fn stepping_shows_whole_steps_and_nothing_of_later_ones() {
    let events = Recording::parse(sample_bytes()).unwrap().events;
    let whole = Check::fold(&events);
    for &last in whole.steps.keys() {
        let shown = Check::fold_through(&events, last);
        assert!(shown.steps.iter().eq(whole.steps.range(..=last)));
        assert_eq!(shown.ending.is_some(), last == Step::Verdict);
    }
}

#[test]
fn every_sample_is_whole_and_survives_being_written_again() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(Source::samples().count(), 9);
    for sample in Source::samples() {
        let events = sample.open().unwrap().events;
        let check = Check::fold(&events);
        assert!(
            check.turns().count() == 8
                && check.verdict().is_some()
                && check.judgement().is_some()
                && check.warnings.is_empty()
        );
        let mut writer = Writer::create(folder.path(), &check.claim, jiff::Timestamp::UNIX_EPOCH).unwrap();
        events.iter().for_each(|event| writer.append(event).unwrap());
        assert_eq!(Recording::read(&writer.path).unwrap().events, events);
    }
}

#[test]
fn a_file_cut_anywhere_keeps_its_finished_turns_and_is_marked_incomplete() {
    let bytes = sample_bytes();
    let whole = Check::fold(&Recording::parse(bytes).unwrap().events);
    let mut most = 0;
    for length in (bytes.len() / 20..bytes.len() - 2).step_by(bytes.len() / 61) {
        let check = Check::fold(&Recording::parse(&bytes[..length]).unwrap().events);
        assert!(matches!(&check.ending, Some(Ending::Failed { reason }) if reason.contains("incomplete")));
        assert!(check.turns().count() >= most && check.turns().all(|turn| whole.turns().any(|known| known == turn)));
        assert_eq!(Summary::read(Cursor::new(&bytes[..length])).unwrap().result(), "incomplete");
        most = check.turns().count();
    }
    assert_eq!(most, 8);
}

#[test]
fn a_newer_format_is_refused_by_name_but_a_new_kind_of_event_is_passed_over() {
    let text = String::from_utf8(sample_bytes().to_vec()).unwrap();
    let error = Recording::parse(text.replacen("\"version\":1", "\"version\":2", 1).as_bytes()).unwrap_err();
    assert!(error.to_string().contains("format 2"), "{error}");
    let extended =
        Recording::parse(format!("{text}{{\"t\": 0, \"kind\": \"from_the_future\", \"x\": 1}}\n").as_bytes()).unwrap();
    assert_eq!(Check::fold(&extended.events), Check::fold(&Recording::parse(sample_bytes()).unwrap().events));
}

#[test]
fn two_sessions_begun_in_one_second_get_a_file_each() {
    let folder = tempfile::tempdir().unwrap();
    let claim = Claim { text: "../Free buses!".into(), ..Claim::default() };
    let paths = [(); 2].map(|()| Writer::create(folder.path(), &claim, jiff::Timestamp::UNIX_EPOCH).unwrap().path);
    assert_eq!(
        paths,
        ["19700101-000000-free-buses.jsonl", "19700101-000000-free-buses-2.jsonl"].map(|name| folder.path().join(name))
    );
}

fn in_random_pieces(events: &[Event], random: &mut StdRng) -> Vec<Vec<Event>> {
    let pieces = |event: &Event| match &event.what {
        Happening::TextAdded { step, attempt, text } => text
            .split_inclusive(|_| random.random_bool(0.4))
            .map(|piece| Event {
                t: event.t,
                what: Happening::TextAdded { step: *step, attempt: *attempt, text: piece.into() },
            })
            .collect(),
        _ => vec![event.clone()],
    };
    events.iter().map(pieces).collect()
}

#[test]
fn any_prefix_in_any_chunking_folds_alike_and_never_takes_back_a_finished_step() {
    let mut random = StdRng::seed_from_u64(1);
    for sample in Source::samples() {
        let events = sample.open().unwrap().events;
        let (whole, pieces) = (Check::fold(&events), in_random_pieces(&events, &mut random));
        for _ in 0..20 {
            let length = random.random_range(0..=events.len());
            let mut check = Check::fold(pieces[..length].iter().flatten());
            assert_eq!(check, Check::fold(&events[..length]));
            assert!(check.steps.iter().all(|(step, state)| state.is_active() || *state == whole.steps[step]));
            events[length..].iter().for_each(|event| check.apply(event));
            assert_eq!(check, whole);
        }
    }
}

#[test]
fn damage_anywhere_costs_only_the_lines_that_it_touches() {
    let (mut random, whole) = (StdRng::seed_from_u64(2), Recording::parse(sample_bytes()).unwrap().events);
    for round in 0..100 {
        let mut bytes = sample_bytes().to_vec();
        let start = random.random_range(0..if round < 20 { 600 } else { bytes.len() });
        let end = bytes.len().min(start + random.random_range(1..600));
        let lines_hit = 1 + bytes[start..end].iter().filter(|&&byte| byte == b'\n').count();
        bytes[start..end].fill([0, 0xFF][round % 2]);
        let events = Recording::parse(&bytes).unwrap().events;
        assert!(whole.iter().filter(|event| !events.contains(event)).count() <= lines_hit, "{start}..{end}");
        assert_eq!(Check::fold(&events).warnings.len(), 1);
    }
}
