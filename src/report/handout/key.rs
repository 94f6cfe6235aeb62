//! An answer to each question of a worksheet: what a good one does, and what this check offers for it.

use serde_json::{Value, json};

use super::Sheet;
use crate::base::text::{capitalise, sentences};
use crate::report::lesson::{self, Cue, Slide};
use crate::report::{debate, grounds, remarks, wording};
use crate::session::citations::cited;
use crate::session::{Check, Entry, PassageId, Side, Speech, Stage, Stance, Standing, Step, Support, Verdict};

pub fn values(check: &Check, sheet: &Sheet) -> Value {
    let guide = &sheet.guide;
    let signature = check.signatures.last();
    let machine = check.verdict().map(|verdict| suggestion(check, verdict)).unwrap_or_default();

    let mut answers = vec![
        answer("The claim", &guide.claim, what_settles_it(check)),
        answer("Your first vote", &guide.first_vote, vec![the_answer(check)]),
        answer("The evidence", &guide.evidence, passages(check, sheet)),
    ];
    for stage in Stage::all().filter(|&stage| check.turns().any(|(own, ..)| own == stage)) {
        let points = Side::BOTH.into_iter().flat_map(|side| turn(check, stage, side)).collect();
        answers.push(answer(stage.title(), guide.cue(Slide::Turn(stage, Side::Proponent)), points));
    }
    answers.push(answer("Your second vote", &guide.second_vote, vec![the_answer(check)]));

    let opinions = check.verdict().map(|verdict| wording::second_opinions(check, verdict)).unwrap_or_default();
    let talk = [
        answer("", &guide.reveal, machine),
        answer("", &guide.highlights, highlights(check)),
        answer("", &guide.opinions, vec![opinions.join(" ")]),
        answer("", &guide.answer, Vec::new()),
    ];
    json!({
        "claim": check.claim.text,
        "title": lesson::answer_title(check),
        "signature": signature,
        "answers": answers,
        "talk": talk,
        "is_shortened": sheet.is_shortened,
    })
}

fn answer(title: &str, cue: &Cue, points: Vec<String>) -> Value {
    json!({ "title": title, "question": cue.question, "look_for": cue.look_for, "points": points })
}

fn the_answer(check: &Check) -> String {
    match (check.signatures.last(), check.verdict()) {
        (Some(signature), _) => format!("The answer is “{}”, for the reason at the top.", signature.rating),
        (None, Some(verdict)) => format!("No answer is signed. The machine suggests: {}.", verdict.wording()),
        (None, None) => "No answer is signed.".into(),
    }
}

fn what_settles_it(check: &Check) -> Vec<String> {
    let Some(grounds) = check.verdict().map(|verdict| &verdict.grounds) else { return Vec::new() };
    let mut points: Vec<String> = grounds.parts.iter().map(|part| format!("One part is: “{}”", part.claim)).collect();
    points.extend(grounds.missing.iter().map(|missing| format!("Still missing: {missing}")));
    let taking_sides = [with_stance(check, Stance::Supports), with_stance(check, Stance::Refutes)].concat();
    points.push(match taking_sides.is_empty() {
        true => "The machine finds that no passage settles it. Ask what is missing.".into(),
        false => format!("Later, hold their wishes against {taking_sides:?}, where the evidence takes a side."),
    });
    points
}

fn with_stance(check: &Check, stance: Stance) -> Vec<PassageId> {
    let takes_it = |entry: &&Entry| !entry.is_misread && entry.passage.odds.likeliest() == stance;
    check.ledger.counting().filter(|entry| lesson::is_for_class(entry)).filter(takes_it).map(|entry| entry.id).collect()
}

/// The box to tick, and the source.
fn passages(check: &Check, sheet: &Sheet) -> Vec<String> {
    let point = |entry: &Entry| {
        let tick = match (entry.standing, entry.passage.odds.likeliest()) {
            (Standing::Counts, Stance::Supports) if !entry.is_misread => "For".into(),
            (Standing::Counts, Stance::Refutes) if !entry.is_misread => "Against".into(),
            (Standing::Counts, Stance::Neutral) => "Neither".into(),
            _ => format!("Neither ({})", wording::stance(entry)),
        };
        let is_on_the_sheet = sheet.passages.iter().any(|passage| passage.id == entry.id);
        let absent = if is_on_the_sheet { "" } else { " Not on the worksheet." };
        format!("[{}] {tick}. Source: {}.{absent}", entry.id, debate::source(entry).trim_end_matches('.'))
    };
    let mut points: Vec<String> = check.ledger.citable().map(point).collect();
    if points.is_empty() {
        points.push("There is no evidence, so there is no source to trust.".into());
    }
    points
}

fn turn(check: &Check, stage: Stage, side: Side) -> Vec<String> {
    let Some(speech) = check.speech(Step::Turn(stage, side)) else { return Vec::new() };
    let found = match stage {
        Stage::Opening | Stage::Rebuttal => borrowed_and_added(speech),
        Stage::CrossExamination => asked(speech),
        Stage::Closing => what_is_left(check, side),
    };
    let faults = remarks::flags(speech).into_iter().map(|flag| format!("It {flag}."));
    vec![format!("{}: {}", side.title(), found.into_iter().chain(faults).collect::<Vec<_>>().join(" "))]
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

fn asked(speech: &Speech) -> Vec<String> {
    let all = sentences(&speech.text).into_iter().map(|place| speech.text[place].trim());
    let questions: Vec<&str> = all.filter(|sentence| sentence.contains(['?', '？'])).collect();
    if questions.is_empty() {
        return vec!["It asks no question at all, and only argues.".into()];
    }
    vec![format!("It asks: “{}”", questions.join(" "))]
}

fn what_is_left(check: &Check, side: Side) -> Vec<String> {
    let stance = if side == Side::Proponent { Stance::Supports } else { Stance::Refutes };
    vec![match with_stance(check, stance).as_slice() {
        [] => "No passage that counts is on its side.".into(),
        ids => format!("It has {ids:?} on its side."),
    }]
}

fn suggestion(check: &Check, verdict: &Verdict) -> Vec<String> {
    let mut points = vec![format!("The machine suggests: {}.", wording::sureness(verdict))];
    points.extend(wording::changed(check).map(String::from));
    if check.signatures.last().is_some_and(|signature| signature.label != verdict.label) {
        points.push("That differs from the answer.".into());
    }
    points.extend(grounds::titled(&verdict.grounds).into_iter().map(|(title, text)| format!("{title}: {text}")));
    points.extend(verdict.caveat.as_ref().map(remarks::caveat));
    points
}

fn highlights(check: &Check) -> Vec<String> {
    let heaviest = check.verdict().and_then(|verdict| verdict.rests_on().or(verdict.highlights.first()));
    let point = heaviest.map(|highlight| format!("from {}: “{}”", highlight.node.title(), highlight.quotation()));
    point.iter().map(|point| capitalise(point)).collect()
}
