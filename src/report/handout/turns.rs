//! What the record can truthfully say of a turn: its citations, the marks on its sentences, and a concession.

use crate::base::text::sentences;
use crate::report::{lesson, remarks};
use crate::session::citations::cited;
use crate::session::{Bearing, Check, Doubt, Entry, PassageId, Side, Speech, Stage, Stance, Standing, Step, Support};

/// How a sentence gives way in so many words.
const CONCESSIONS: [&str; 4] = ["i concede", "we concede", "i admit", "we admit"];

/// `None` if the team did not speak.
pub fn point(check: &Check, stage: Stage, side: Side) -> Option<String> {
    let speech = check.speech(Step::Turn(stage, side))?;
    let mut found = match stage {
        Stage::Opening => borrowed_and_added(speech),
        Stage::CrossExamination => asked(check, speech, side),
        Stage::Rebuttal => replied(check, speech, side),
        Stage::Closing => what_is_left(check, side),
    };
    found.extend(remarks::flags(speech).into_iter().map(|flag| format!("It {flag}.")));
    found.push(lesson::absences_in(check, &speech.text));
    Some(format!("{}: {}", side.title(), found.join(" ").trim_end()))
}

fn stance_of(side: Side) -> Stance {
    if side == Side::Proponent { Stance::Supports } else { Stance::Refutes }
}

fn ids_where(check: &Check, is_wanted: impl Fn(&Entry) -> bool) -> Vec<PassageId> {
    let for_class = check.ledger.entries().iter().filter(|entry| lesson::is_for_class(entry));
    for_class.filter(|entry| is_wanted(entry)).map(|entry| entry.id).collect()
}

/// The passages that count for a team. Those that gave a sum its figures go with the ruling.
pub fn on_side_of(check: &Check, side: Side) -> Vec<PassageId> {
    ids_where(check, |entry| match check.bearing(entry) {
        Bearing::Figure => check.label() == Some(side.assigned()),
        bearing => bearing.side() == Some(stance_of(side)),
    })
}

fn sentences_where(speech: &Speech, is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
    let all = sentences(&speech.text).into_iter().map(|place| speech.text[place].trim());
    all.filter(|sentence| is_wanted(sentence)).collect()
}

/// The passages that bear its sentences out. If they were not checked, those that it cites.
fn drawn_on(speech: &Speech) -> Vec<PassageId> {
    if speech.sentences.is_empty() {
        return cited(&speech.text);
    }
    let borne_out = speech.sentences.iter().filter(|sentence| sentence.check == Support::BorneOut);
    let mut ids: Vec<PassageId> = borne_out.flat_map(|sentence| sentence.against.clone()).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

fn borrowed_and_added(speech: &Speech) -> Vec<String> {
    if speech.sentences.is_empty() {
        return vec![match cited(&speech.text).as_slice() {
            [] => "It cites no passage, so all its words are its own.".into(),
            ids => format!("It cites {ids:?}. Whatever is not there is its own."),
        }];
    }
    let judged = speech.sentences.iter().filter_map(|sentence| match sentence.check {
        Support::BorneOut => Some(format!("From {:?}: “{}”", sentence.against, sentence.text)),
        Support::NoClaim => Some(format!("Its own words: “{}”", sentence.text)),
        // These are among its faults.
        Support::NotInPassage | Support::Contradicted => None,
    });
    judged.collect()
}

fn asked(check: &Check, speech: &Speech, side: Side) -> Vec<String> {
    let questions = sentences_where(speech, |sentence| sentence.contains(['?', '？']));
    if questions.is_empty() {
        return vec!["It asks no question at all, and only argues.".into()];
    }
    let other = side.other();
    let reply = check.speech(Step::Turn(Stage::Rebuttal, other));
    let answer = match reply.map(drawn_on).unwrap_or_default().as_slice() {
        [] => format!("The {other} brings no passage that bears out a reply."),
        ids => format!("In reply, the {other} draws on {ids:?}."),
    };
    vec![format!("It asks: “{}”", questions.join(" ")), answer]
}

fn replied(check: &Check, speech: &Speech, side: Side) -> Vec<String> {
    let ids = drawn_on(speech);
    let concessions = sentences_where(speech, |sentence| {
        let sentence = sentence.to_lowercase();
        CONCESSIONS.iter().any(|words| sentence.contains(words))
    });
    let mut found = Vec::new();
    if !concessions.is_empty() {
        found.push(format!("It gives way: “{}”", concessions.join(" ")));
    }
    match (ids.as_slice(), cited(&speech.text).as_slice()) {
        ([], []) if !concessions.is_empty() => {}
        ([], []) => found.push("It only argues: no passage bears out any of its sentences.".into()),
        ([], named) => found.push(format!("It names {named:?}, but none of its sentences is marked as borne out.")),
        (ids, _) => found.push(format!("It rests on {ids:?}.")),
    }

    let mut against_it = on_side_of(check, side.other());
    against_it.retain(|id| ids.contains(id));
    if !against_it.is_empty() {
        found.push(format!("The machine counts {against_it:?} for the other team, so see whether this gives way."));
    }
    found
}

fn what_is_left(check: &Check, side: Side) -> Vec<String> {
    let mut found = vec![match on_side_of(check, side).as_slice() {
        [] => "The machine finds no passage that counts on its side.".into(),
        ids => format!("The machine counts {ids:?} on its side."),
    }];
    let is_replaced = |entry: &Entry| entry.standing == Standing::SetAside(Doubt::Replaced);
    let outdated = ids_where(check, |entry| is_replaced(entry) && entry.passage.odds.likeliest() == stance_of(side));
    if !outdated.is_empty() {
        found.push(format!("What it had in {outdated:?} is out of date."));
    }
    found
}
