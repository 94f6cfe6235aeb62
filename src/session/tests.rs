//! The fold and the file, on the samples and on damaged copies of them.

use std::io::Cursor;

use jiff::Timestamp;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::*;
use crate::base::bundled::SAMPLES;
use crate::base::language::Language;
use crate::test_support::unamended;

const TURN: Step = Step::Turn(Stage::Opening, Side::Opponent);

fn timed(happenings: impl IntoIterator<Item = Happening>) -> Vec<Event> {
    (0..).zip(happenings).map(|(t, what)| Event { t, what }).collect()
}

fn text(attempt: u32, text: &str) -> Happening {
    Happening::TextAdded { step: TURN, attempt, text: text.into() }
}

fn events_in(bytes: &[u8]) -> Vec<Event> {
    Recording::parse(bytes).unwrap().events
}

fn samples() -> Vec<Vec<Event>> {
    let files = SAMPLES.files().filter(|file| file.path().extension().unwrap() == "jsonl");
    files.map(|file| events_in(file.contents())).collect()
}

/// The file that holds `events` in today's format.
fn written(events: &[Event]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = Writer::create(folder.path(), &Claim::default(), Timestamp::UNIX_EPOCH).unwrap();
    for event in events {
        writer.append(event).unwrap();
    }
    std::fs::read(&writer.path).unwrap()
}

#[test]
fn a_retry_replaces_partial_text_and_late_text_from_the_old_attempt_is_ignored() {
    let events = timed([
        Happening::StepStarted { step: TURN, attempt: 1 },
        text(1, "Half"),
        Happening::StepRetried { step: TURN, attempt: 2, reason: "cut".into(), seconds: 1.5 },
        text(1, " late"),
        text(2, "Whole"),
    ]);
    assert_eq!(Check::fold(&events[..4]).status(TURN), Some(&Status::Waiting { reason: "cut".into(), until: 1502 }));
    assert_eq!(Check::fold(&events).steps[&TURN].draft, "Whole");
}

#[test]
fn an_early_ending_stops_running_steps_keeps_their_text_and_gives_no_verdict() {
    let check = Check::fold(&timed([text(1, "Half"), Happening::CheckEnded { ending: Ending::Cancelled }]));
    assert_eq!(check.status(TURN), Some(&Status::Stopped));
    assert_eq!(check.steps[&TURN].draft, "Half");
    assert_eq!(check.verdict(), None);
}

#[test]
fn stepping_shows_whole_steps_and_nothing_of_later_ones() {
    let events = events_in(unamended().as_bytes());
    let whole = Check::fold(&events);
    for &last in whole.steps.keys() {
        let shown = Check::fold_through(&events, last);
        assert!(shown.steps.iter().eq(whole.steps.range(..=last)));
        assert_eq!(shown.ending.is_some(), last == Step::Verdict);
        assert_eq!(shown.ledger.is_empty(), last < Step::Evidence);
    }
}

#[test]
fn a_teams_find_joins_the_ledger_and_is_stepped_to_between_the_turns_around_it() {
    let search = Step::Search(Stage::Rebuttal, Side::Opponent);
    let mut events = events_in(unamended().as_bytes());
    let known = Check::fold(&events).ledger;
    let passage = |source| Passage { source, ..Passage::default() };
    let found = vec![known.entries()[0].passage.clone(), passage(Document::new("Fares rise in May."))];
    events.extend(timed([Happening::PassagesAdmitted { step: search, passages: known.number_new(found) }]));

    let events = events_in(&written(&events));
    let ledger_through = |stage, side| Check::fold_through(&events, Step::Turn(stage, side)).ledger;
    assert_eq!(ledger_through(Stage::CrossExamination, Side::Opponent), known);
    let later = ledger_through(Stage::Rebuttal, Side::Proponent);
    assert_eq!(later.len(), known.len() + 1);
    assert_eq!(later.get(known.len() + 1).unwrap().found_in, search);
}

#[test]
fn every_sample_is_whole_and_survives_being_written_again() {
    assert_eq!(samples().len(), 14);
    for events in samples() {
        let check = Check::fold(&events);
        assert_eq!(check.turns().count(), 8);
        assert!(check.verdict().is_some());
        assert!(check.judgement().is_some());
        assert_eq!(check.warnings, []);
        assert_eq!(events_in(&written(&events)), events);
    }
}

#[test]
fn format_1_s_words_become_values_and_keep_their_text() {
    let lines = [
        r#"{"format":"crossexam-session","version":1}"#,
        concat!(
            r#"{"t":0,"kind":"check_started","claim":{"text":"河镇公交下月免费","date":"2026-05"},"setup":"#,
            r#"{"provider":"","model":"","search":["Library","Google Fact Check"],"device":"cpu","tools":[]}}"#,
        ),
        r#"{"t":1,"kind":"warned","text":"RoE gave no opinion. It timed out."}"#,
        r#"{"t":2,"kind":"warned","text":"Mind the gap."}"#,
        r#"{"t":3,"kind":"step_finished","step":"synthesis","outcome":{"speech":{"text":"So.","flags":["errs"]}}}"#,
    ];
    let check = Check::fold(&events_in(lines.join("\n").as_bytes()));
    assert_eq!(check.claim.language, Language::Chinese);
    assert_eq!(check.claim.date, "2026-05".parse().ok());
    assert_eq!(check.setup.search, [SourceId::Library, SourceId::FactCheckTools]);
    let lost_opinion = Warning::NoOpinion { method: SecondOpinion::Roe, reason: "It timed out.".into() };
    assert_eq!(check.warnings, [lost_opinion, Warning::Legacy { text: "Mind the gap.".into() }]);
    assert_eq!(check.speech(Step::Synthesis).unwrap().flags[0].fault, Fault::Legacy("errs".into()));
}

#[test]
fn a_file_cut_anywhere_keeps_its_finished_turns_and_is_marked_incomplete() {
    let whole = Check::fold(&events_in(unamended().as_bytes()));
    let mut most_turns = 0;
    for length in (unamended().len() / 20..unamended().len() - 2).step_by(unamended().len() / 61) {
        let check = Check::fold(&events_in(&unamended().as_bytes()[..length]));
        assert!(matches!(&check.ending, Some(Ending::Failed { reason }) if reason.contains("incomplete")));
        assert!(check.turns().count() >= most_turns);
        assert!(check.turns().all(|turn| whole.turns().any(|known| known == turn)));
        assert_eq!(Summary::read(Cursor::new(&unamended().as_bytes()[..length])).unwrap().result(), "incomplete");
        most_turns = check.turns().count();
    }
    assert_eq!(most_turns, 8);
}

#[test]
fn a_newer_format_is_refused_by_name_but_a_new_kind_of_event_is_passed_over() {
    let text = unamended();
    let error = Recording::parse(text.replacen("\"version\":1", "\"version\":3", 1).as_bytes()).unwrap_err();
    assert!(error.to_string().contains("format 3"), "{error}");

    let extended = [text, r#"{"t": 0, "kind": "from_the_future", "x": 1}"#].concat();
    assert_eq!(Check::fold(&events_in(extended.as_bytes())), Check::fold(&events_in(unamended().as_bytes())));
}

#[test]
fn two_sessions_begun_in_one_second_get_a_file_each() {
    let folder = tempfile::tempdir().unwrap();
    let claim = Claim::new("../Free buses!");
    for name in ["19700101-000000-free-buses.jsonl", "19700101-000000-free-buses-2.jsonl"] {
        let writer = Writer::create(folder.path(), &claim, Timestamp::UNIX_EPOCH).unwrap();
        assert_eq!(writer.path, folder.path().join(name));
    }
}

/// Streamed text, cut at random. Any other event is its own one piece.
fn in_pieces(event: &Event, random: &mut StdRng) -> Vec<Event> {
    let Happening::TextAdded { step, attempt, ref text } = event.what else { return vec![event.clone()] };
    let piece = |text: &str| Event { t: event.t, what: Happening::TextAdded { step, attempt, text: text.into() } };
    text.split_inclusive(|_| random.random_bool(0.4)).map(piece).collect()
}

#[test]
fn any_prefix_in_any_chunking_folds_alike_and_never_takes_back_a_finished_step() {
    let mut random = StdRng::seed_from_u64(1);
    for events in samples() {
        let whole = Check::fold(&events);
        let pieces: Vec<Vec<Event>> = events.iter().map(|event| in_pieces(event, &mut random)).collect();
        for _ in 0..20 {
            let length = random.random_range(0..=events.len());
            let mut check = Check::fold(pieces[..length].iter().flatten());
            assert_eq!(check, Check::fold(&events[..length]));
            assert!(check.steps.iter().all(|(step, state)| state.is_active() || *state == whole.steps[step]));
            for event in &events[length..] {
                check.apply(event);
            }
            assert_eq!(check, whole);
        }
    }
}

#[test]
fn damage_anywhere_costs_only_the_lines_that_it_touches() {
    let mut random = StdRng::seed_from_u64(2);
    let whole = events_in(unamended().as_bytes());
    let file = written(&whole);
    for round in 0..100 {
        let mut bytes = file.clone();
        // The first rounds hit the header and the claim.
        let start = random.random_range(0..if round < 20 { 600 } else { bytes.len() });
        let end = bytes.len().min(start + random.random_range(1..600));
        let lines_hit = 1 + bytes[start..end].iter().filter(|&&byte| byte == b'\n').count();
        bytes[start..end].fill([0, 0xFF][round % 2]);

        let events = events_in(&bytes);
        assert!(whole.iter().filter(|event| !events.contains(event)).count() <= lines_hit, "{start}..{end}");
        assert_eq!(Check::fold(&events).warnings.len(), 1);
    }
}
