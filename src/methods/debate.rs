//! TED: the two teams' turns, and the Synthesis Agent's report.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Ask;
use super::prompts::Prompts;
use crate::llm::{Priority, Request};
use crate::session::citations;
use crate::session::{Check, Passage, Side, Speech, Stage};

/// The stance odds from which a passage counts as being on a side.
const ON_SIDE: f32 = 0.5;

/// The ids of the passages on `side`, strongest first.
pub fn strongest(check: &Check, side: Side) -> Vec<usize> {
    let strength = |passage: &Passage| passage.odds.favouring(side) * (0.5 + passage.similarity);
    let mut passages: Vec<&Passage> =
        check.standing_passages().filter(|passage| passage.odds.favouring(side) >= ON_SIDE).collect();
    passages.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    passages.iter().map(|passage| passage.id).collect()
}

/// The passage that `side` can make most of, even if none is on its side.
fn least_harmful(check: &Check, side: Side) -> Option<usize> {
    let worth =
        |passage: &Passage| passage.similarity + passage.odds.favouring(side) - passage.odds.favouring(side.other());
    check.standing_passages().max_by(|a, b| worth(a).total_cmp(&worth(b))).map(|passage| passage.id)
}

pub fn turn_values((stage, side, speech): (Stage, Side, &Speech)) -> Value {
    json!({ "stage": stage.title(), "side": side.title(), "text": speech.text })
}

/// A turn sees only earlier stages, so both sides of a stage can speak at once.
pub async fn turn(prompts: &Prompts, stage: Stage, side: Side, check: &Check, ask: &dyn Ask) -> Result<Speech> {
    let earlier = || check.turns().filter(|(earlier, ..)| *earlier < stage);
    let values = json!({
        "side": side.name(),
        "assigned": side.assigned(),
        "opposite": side.other().assigned(),
        "ours": strongest(check, side),
        "theirs": strongest(check, side.other()),
        "closest": least_harmful(check, side),
        "turns": earlier().map(turn_values).collect::<Value>(),
        "their_turns": earlier().filter(|(_, speaker, _)| *speaker != side).map(|(.., speech)| speech.text.as_str()).collect::<Value>(),
    });
    let avoid = earlier().map(|(.., speech)| speech.text.clone()).collect();
    speak(Request { avoid, ..prompts.request(prompts.tasks.turn(stage), check, values)? }, check, ask).await
}

/// A team's answer to a person, after the debate.
pub async fn answer(prompts: &Prompts, side: Side, question: &str, check: &Check, ask: &dyn Ask) -> Result<Speech> {
    let values = json!({
        "side": side.name(), "assigned": side.assigned(), "question": question,
        "turns": check.turns().map(turn_values).collect::<Value>(),
    });
    speak(prompts.request(&prompts.tasks.question, check, values)?, check, ask).await
}

pub async fn synthesise(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Speech> {
    let values = json!({
        "turns": check.turns().map(turn_values).collect::<Value>(),
        "supporting": strongest(check, Side::Proponent),
        "refuting": strongest(check, Side::Opponent),
    });
    speak(prompts.request(&prompts.tasks.synthesis, check, values)?, check, ask).await
}

async fn speak(request: Request, check: &Check, ask: &dyn Ask) -> Result<Speech> {
    let text = ask.aloud(Request { priority: Priority::Watched, ..request }).await?.text;
    let text = unwrapped(&text).to_owned();
    ensure!(!text.trim().is_empty(), "the model wrote nothing. Try again, or use another model");
    Ok(Speech { flags: citations::flags(&text, &check.claim, check.passages()), text })
}

/// Some models put their whole speech in quotation marks, which would be flagged as an invented quotation.
fn unwrapped(text: &str) -> &str {
    const MARKS: [char; 3] = ['"', '“', '”'];
    let inside = text.strip_prefix(MARKS).map(|rest| rest.strip_suffix(MARKS).unwrap_or(rest));
    inside.filter(|inside| !inside.contains(MARKS)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_marks_round_a_whole_speech_are_dropped() {
        let speeches = ["\"I concede.\"", "“I concede.", "\"Free\" is not \"cheap\""];
        assert_eq!(speeches.map(super::unwrapped), ["I concede.", "I concede.", speeches[2]]);
    }
}
