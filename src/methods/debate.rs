//! TED: the two teams' queries and turns, and the Synthesis Agent's report.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Ask;
use super::exhibits::{closest, helpful, strongest, target};
use super::prompts::{Prompts, Style};
use super::scrutiny::is_question;
use super::synthesis::comparison::{Comparison, is_called_for, lacks_history, needs_a_sum};
use crate::base::text::{QUOTATION_MARKS, one_line, shorten};
use crate::evidence::keywords::keywords;
use crate::llm::{Priority, Reply, Request};
use crate::session::citations::{self, cited, first_cited, without_footnotes};
use crate::session::{Check, Fault, Flag, Sentence, Side, Speech, Stage, Step};

const QUERY_CHARACTERS: usize = 160;

/// No team and no judge is given a statement that failed its check. A loaded question is put all the same, since its
/// answer is the place to correct it.
fn standing(speech: &Speech) -> String {
    let mut judged = speech.sentences.clone();
    judged.retain(|sentence| !is_question(&sentence.text));
    Sentence::without_failed(&judged, &speech.text)
}

fn turn_values((stage, side, speech): (Stage, Side, &Speech)) -> Value {
    json!({ "stage": stage.title(), "side": side.title(), "text": standing(speech) })
}

/// Every finished turn, as templates take them.
pub fn transcript(check: &Check) -> Value {
    check.turns().map(turn_values).collect()
}

/// A team sees only earlier stages, so both sides of a stage can work at once.
fn team_values(stage: Stage, side: Side, check: &Check, sums: &[&Comparison]) -> Value {
    let earlier = || check.turns().filter(|(earlier, ..)| *earlier < stage);
    let turns_of = |team: Side| earlier().filter(move |(_, speaker, _)| *speaker == team);
    let texts_of = |team: Side| turns_of(team).map(|(.., speech)| standing(speech)).collect::<Value>();
    let cited_by = |team: Side| turns_of(team).flat_map(|(.., speech)| cited(&speech.text)).collect::<Value>();
    let question = turns_of(side.other()).find(|(stage, ..)| *stage == Stage::CrossExamination);
    let asked_about = question.and_then(|(.., question)| first_cited(&question.text));
    let is_our_own =
        |id| turns_of(side).any(|(stage, _, speech)| stage == Stage::Opening && first_cited(&speech.text) == Some(id));
    let found = check.ledger.citable().filter(|entry| entry.found_in == Step::Search(stage, side));
    json!({
        "side": side.name(),
        "assigned": side.assigned(),
        "opposite": side.other().assigned(),
        "turns": earlier().map(turn_values).collect::<Value>(),
        "our_turns": texts_of(side),
        "their_turns": texts_of(side.other()),
        "found": found.map(|entry| entry.id).collect::<Value>(),
        "calls_for_a_sum": needs_a_sum(check) || lacks_history(check),
        "sums": sums.iter().map(|sum| json!({ "text": sum.working.text, "note": sum.note() })).collect::<Value>(),
        "our_cites": cited_by(side),
        "their_cites": cited_by(side.other()),
        "asked_about": asked_about,
        "is_confronted": asked_about.is_some_and(|id| !is_our_own(id)),
        // These are for a small model, which cannot tell which passages are on its side.
        "ours": strongest(check, side),
        "theirs": strongest(check, side.other()),
        "helpful": helpful(check, side),
        "closest": closest(check, side),
        "target": target(check, side),
        "their_target": target(check, side.other()),
    })
}

/// A small model takes up the subject of any passage that it is shown.
fn in_view(prompts: &Prompts, check: &Check) -> Check {
    let ledger = if prompts.style == Style::Compact { check.ledger.only_on_the_point() } else { check.ledger.clone() };
    Check { ledger, ..check.clone() }
}

/// What a team would search for before its turn.
pub async fn query(prompts: &Prompts, stage: Stage, side: Side, check: &Check, ask: &dyn Ask) -> Result<String> {
    let seen = &in_view(prompts, check);
    let request = prompts.request(&prompts.tasks.query, seen, team_values(stage, side, seen, &[]))?;
    let lead = request.lead.clone();
    let request = Request { priority: Priority::Watched, is_a_phrase: true, citable: Vec::new(), ..request };
    let reply = ask.aloud(request).await?;
    let first_line = reply.text.strip_prefix(&lead).unwrap_or(&reply.text).lines().next().unwrap_or_default();
    let query = one_line(&without_footnotes(first_line).replace(QUOTATION_MARKS, ""));
    let query = shorten(query.trim_end_matches(['.', '…']), QUERY_CHARACTERS);
    ensure!(!keywords(&query).is_empty(), "the model wrote nothing to search for");
    Ok(query)
}

/// A small model cannot do them itself.
pub fn closings_need_sums(prompts: &Prompts, check: &Check) -> bool {
    prompts.style == Style::Compact && is_called_for(check)
}

pub async fn turn(
    prompts: &Prompts,
    stage: Stage,
    side: Side,
    check: &Check,
    sums: &[&Comparison],
    ask: &dyn Ask,
) -> Result<Speech> {
    let seen = &in_view(prompts, check);
    let mut request = prompts.request(prompts.tasks.turn(stage), seen, team_values(stage, side, seen, sums))?;
    let earlier = check.turns().filter(|(earlier, ..)| *earlier < stage);
    request.avoid = earlier.map(|(.., speech)| speech.text.clone()).collect();
    speak(request, seen, ask).await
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
    let seen = &in_view(prompts, check);
    speak(prompts.request(&prompts.tasks.synthesis, seen, values)?, seen, ask).await
}

async fn speak(request: Request, check: &Check, ask: &dyn Ask) -> Result<Speech> {
    let (Reply { text, was_cut, .. }, sentences) =
        ask.checked(Request { priority: Priority::Watched, ..request }, check).await?;
    ensure!(!text.trim().is_empty(), "the model wrote nothing. Try again, or use another model");
    let mut flags = citations::flags(&text, &check.claim, &check.ledger);
    flags.extend(was_cut.then_some(Flag { span: text.len()..text.len(), fault: Fault::Cut }));
    Ok(Speech { text, flags, sentences })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::language::Language;
    use crate::methods::prompts::PromptOptions;
    use crate::session::{Document, Event, Happening, Outcome, Passage, Stance, StanceOdds};
    use crate::test_support::check_on;

    fn compact_prompts() -> Prompts {
        let home = tempfile::tempdir().unwrap();
        let options = PromptOptions {
            config_folder: home.path().into(),
            style: Style::Compact,
            model: None,
            workflow: None,
            decision: None,
        };
        Prompts::load(&options, Language::English).unwrap()
    }

    fn check_with(stances: &[Stance]) -> Check {
        let passage = |&stance| Passage {
            source: Document::new("A text."),
            odds: StanceOdds::certain(stance),
            ..Passage::default()
        };
        check_on("The pier was sold", stances.iter().map(passage))
    }

    /// A compact debate up to the rebuttals, in which a team says no more than its first words.
    fn before_the_closings(stances: &[Stance]) -> Check {
        let (prompts, mut check) = (compact_prompts(), check_with(stances));
        for stage in [Stage::Opening, Stage::CrossExamination, Stage::Rebuttal] {
            for side in Side::BOTH {
                let values = team_values(stage, side, &check, &[]);
                let request = prompts.request(prompts.tasks.turn(stage), &check, values).unwrap();
                let text = request.choices.last().map_or(request.lead, |no| no.then.clone());
                let outcome = Outcome::Speech(Speech { text, flags: Vec::new(), sentences: Vec::new() });
                check.apply(&Event { t: 0, what: Happening::StepFinished { step: Step::Turn(stage, side), outcome } });
            }
        }
        check
    }

    fn first_words(stances: &[Stance]) -> Vec<String> {
        before_the_closings(stances).turns().map(|(.., speech)| speech.text.clone()).collect()
    }

    /// How the opponent's closing goes on, once it has found the claim true.
    fn on_finding_it_true(check: &Check) -> String {
        let prompts = compact_prompts();
        let values = team_values(Stage::Closing, Side::Opponent, check, &[]);
        prompts.request(prompts.tasks.turn(Stage::Closing), check, values).unwrap().choices.remove(0).then
    }

    #[test]
    fn a_team_with_no_passage_of_its_own_is_asked_for_one() {
        let expected = [
            "[1] says that",
            "The other side will rely on [1].",
            "What record have you against the claim that",
            "Does [1] rule out the possibility that",
            "No, [1] only says that",
            "We have none, but it is for you to prove the claim. We would want to see",
        ];
        assert_eq!(first_words(&[Stance::Supports]), expected);
    }

    #[test]
    fn a_team_concedes_only_if_something_is_against_it() {
        assert_eq!(on_finding_it_true(&check_with(&[Stance::Supports])), "So we concede that the claim is true.");
        assert!(on_finding_it_true(&check_with(&[Stance::Neutral])).starts_with("We do not concede"));
    }

    #[test]
    fn a_team_that_has_preferred_its_own_source_does_not_concede() {
        let check = before_the_closings(&[Stance::Refutes, Stance::Supports]);
        assert_eq!(on_finding_it_true(&check), "But [1] disagrees, so we do not concede.");
    }

    #[test]
    fn teams_with_a_passage_each_must_answer_the_others() {
        let expected = [
            "How do you explain [2], which says that",
            "How do you explain [1], which says that",
            "Our [2] is better evidence than [1], because",
            "Our [1] is better evidence than [2], because",
        ];
        assert_eq!(first_words(&[Stance::Refutes, Stance::Supports])[2..], expected);
    }
}
