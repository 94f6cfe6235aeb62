//! An answer to each question of a worksheet: what a good one does, and what this check offers for it.

use serde_json::{Value, json};

use super::{Sheet, ticks, turns};
use crate::base::text::capitalise;
use crate::report::lesson::{self, Cue, Slide};
use crate::report::{grounds, remarks, wording};
use crate::session::{Check, Side, Stage, Verdict};

pub fn values(check: &Check, sheet: &Sheet) -> Value {
    let guide = &sheet.guide;
    let signature = check.signatures.last();
    let machine = check.verdict().map(|verdict| suggestion(check, verdict)).unwrap_or_default();

    let mut answers = vec![
        answer("The claim", &guide.claim, what_settles_it(check)),
        answer("Your first vote", &guide.first_vote, vec![the_answer(check)]),
        answer("The evidence", &guide.evidence, ticks::passages(check, sheet)),
    ];
    for stage in Stage::all().filter(|&stage| check.turns().any(|(own, ..)| own == stage)) {
        let points = Side::BOTH.into_iter().filter_map(|side| turns::point(check, stage, side)).collect();
        answers.push(answer(stage.title(), guide.cue(Slide::Turn(stage, Side::Proponent)), points));
    }
    answers.push(answer("Your second vote", &guide.second_vote, vec![the_answer(check)]));

    let opinions = check.verdict().map(|verdict| wording::second_opinions(check, verdict)).unwrap_or_default();
    let mut talk = vec![answer("", &guide.reveal, machine), answer("", &guide.highlights, highlights(check))];
    if lesson::has_opinions(check) {
        talk.push(answer("", &guide.opinions, vec![opinions.join(" ")]));
    }
    talk.push(answer("", &guide.answer, Vec::new()));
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
    let mut taking_sides = Side::BOTH.map(|side| turns::on_side_of(check, side)).concat();
    taking_sides.sort_unstable();
    points.push(match taking_sides.is_empty() {
        true => "The machine finds that no passage settles it. Ask what is missing.".into(),
        false => format!(
            "Later, hold their wishes against {taking_sides:?}, where the machine finds that the evidence takes a side."
        ),
    });
    points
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
