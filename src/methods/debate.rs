//! TED: the two teams' turns, and the Synthesis Agent's report.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Ask;
use super::prompts::Prompts;
use crate::llm::{Priority, Request};
use crate::session::{Check, Entry, PassageId, Side, Speech, Stage, citations};

/// The stance odds from which a passage counts as being on a side.
const ON_SIDE: f32 = 0.5;

/// The passages on `side`, strongest first.
pub fn strongest(check: &Check, side: Side) -> Vec<PassageId> {
    let odds = |entry: &Entry| entry.passage.odds.favouring(side);
    let strength = |entry: &Entry| odds(entry) * (0.5 + entry.passage.similarity);
    let mut entries: Vec<&Entry> = check.ledger.citable().filter(|entry| odds(entry) >= ON_SIDE).collect();
    entries.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    entries.iter().map(|entry| entry.id).collect()
}

/// The passage that `side` can make most of, even if none is on its side.
fn least_harmful(check: &Check, side: Side) -> Option<PassageId> {
    let worth = |Entry { passage, .. }: &Entry| {
        passage.similarity + passage.odds.favouring(side) - passage.odds.favouring(side.other())
    };
    check.ledger.citable().max_by(|a, b| worth(a).total_cmp(&worth(b))).map(|entry| entry.id)
}

fn turn_values((stage, side, speech): (Stage, Side, &Speech)) -> Value {
    json!({ "stage": stage.title(), "side": side.title(), "text": speech.text })
}

/// Every finished turn, as templates take them.
pub fn transcript(check: &Check) -> Value {
    check.turns().map(turn_values).collect()
}

/// A turn sees only earlier stages, so both sides of a stage can speak at once.
pub async fn turn(prompts: &Prompts, stage: Stage, side: Side, check: &Check, ask: &dyn Ask) -> Result<Speech> {
    let earlier = || check.turns().filter(|(earlier, ..)| *earlier < stage);
    let their_turns = earlier().filter(|(_, speaker, _)| *speaker != side).map(|(.., speech)| speech.text.as_str());
    let values = json!({
        "side": side.name(),
        "assigned": side.assigned(),
        "opposite": side.other().assigned(),
        "ours": strongest(check, side),
        "theirs": strongest(check, side.other()),
        "closest": least_harmful(check, side),
        "turns": earlier().map(turn_values).collect::<Value>(),
        "their_turns": their_turns.collect::<Value>(),
    });
    let mut request = prompts.request(prompts.tasks.turn(stage), check, values)?;
    request.avoid = earlier().map(|(.., speech)| speech.text.clone()).collect();
    speak(request, check, ask).await
}

/// A team's answer to a person, after the debate.
pub async fn answer(prompts: &Prompts, side: Side, question: &str, check: &Check, ask: &dyn Ask) -> Result<Speech> {
    let values = json!({
        "side": side.name(),
        "assigned": side.assigned(),
        "question": question,
        "turns": transcript(check),
    });
    speak(prompts.request(&prompts.tasks.question, check, values)?, check, ask).await
}

pub async fn synthesise(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Speech> {
    let values = json!({
        "turns": transcript(check),
        "supporting": strongest(check, Side::Proponent),
        "refuting": strongest(check, Side::Opponent),
    });
    speak(prompts.request(&prompts.tasks.synthesis, check, values)?, check, ask).await
}

async fn speak(request: Request, check: &Check, ask: &dyn Ask) -> Result<Speech> {
    let reply = ask.aloud(Request { priority: Priority::Watched, ..request }).await?;
    let text = unwrapped(&reply.text).to_owned();
    ensure!(!text.trim().is_empty(), "the model wrote nothing. Try again, or use another model");
    Ok(Speech { flags: citations::flags(&text, &check.claim, &check.ledger), text })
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
