//! FactAgent: tools that each look at one aspect of a claim, and a checklist that weighs them.

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use serde_json::json;

use super::prompts::Prompts;
use super::workflow::{Decision, Design, Need, Tool};
use super::{Ask, checked_opinion, chosen, has_evidence, offer_unproven_only_with_evidence, opinion};
use crate::base::address::site;
use crate::evidence::library::History;
use crate::llm::Request;
use crate::session::{Check, Label, Observation, Opinion, Sentence, Side, Signal, Support};

const NOTHING_OBSERVED: &str = "no tool gave an observation to weigh";

pub async fn is_political(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<bool> {
    let reply = ask.quietly(prompts.request(&prompts.tasks.political, check, json!({}))?).await?;
    Ok(chosen(&reply)? == "yes")
}

/// The self-designed workflow: the model says of each tool whether it would use it on this claim.
pub async fn plan(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Vec<String>> {
    let consider = async |tool: &Tool| {
        let values = json!({ "tool": { "title": tool.info().title, "rule": tool.checklist } });
        let reply = ask.quietly(prompts.request(&prompts.tasks.plan, check, values)?).await?;
        anyhow::Ok((chosen(&reply)? == "yes").then(|| tool.name.clone()))
    };
    let answers = try_join_all(prompts.workflow.tools.iter().map(consider)).await?;
    Ok(answers.into_iter().flatten().collect())
}

pub fn reason_to_skip(tool: &Tool, design: Design, check: &Check) -> Option<&'static str> {
    let unmet = |need: &Need| match need {
        Need::Political if design == Design::SelfDesigned => None,
        Need::Political if check.is_political().is_none() => Some("the political check failed"),
        Need::Political if check.is_political() == Some(false) => Some("the claim is not political"),
        Need::Url if check.claim.url.is_none() => Some("no address was given"),
        Need::Evidence if check.ledger.citable().next().is_none() => Some("there is no evidence to read"),
        _ => None,
    };
    match check.plan() {
        None if design == Design::SelfDesigned => Some("the model made no plan"),
        Some(plan) if !plan.contains(&tool.name) => Some("the model left it out of its plan"),
        _ => tool.needs.iter().find_map(unmet),
    }
}

/// The library's record is quoted as it stands, and outweighs the model's memory of the site.
pub async fn observe(
    prompts: &Prompts,
    tool: &Tool,
    history: &History,
    check: &Check,
    ask: &dyn Ask,
) -> Result<Observation> {
    let values = json!({
        "site": check.claim.url.as_deref().and_then(site),
        "history": history.summary(),
        "supporting": super::exhibits::strongest(check, Side::Proponent),
        "refuting": super::exhibits::strongest(check, Side::Opponent),
    });
    let task = tool.task(prompts.style)?;
    let request = prompts.request(task, check, values)?;
    let (reply, sentences) = if task.reads_evidence() {
        ask.checked(request, check).await?
    } else {
        (ask.aloud(request).await?, Vec::new())
    };
    let signal = if Sentence::are_unfounded(&sentences) { None } else { chosen(&reply)?.parse().ok() };
    let text = match history.summary() {
        Some(record) => format!("{record} {}", reply.text),
        None => reply.text,
    };
    Ok(Observation { signal: history.signal().or(signal).unwrap_or(Signal::Unsure), text, sentences })
}

pub async fn decide(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Opinion> {
    if prompts.workflow.decision == Decision::Majority {
        let observations = check.tools().filter_map(|(step, _)| check.observation(step));
        let signals: Vec<Signal> = observations.map(|observation| observation.signal).collect();
        let opinion = majority(&signals)?;
        return Ok(if has_evidence(check) { opinion } else { opinion.withheld() });
    }

    let mut observations = Vec::new();
    for ((step, info), tool) in check.tools().zip(&prompts.workflow.tools) {
        if let Some(Observation { signal, text, sentences }) = check.observation(step) {
            observations.push(json!({
                "title": info.title,
                "cue": info.cue,
                "signal": signal,
                "text": Sentence::without_failed(sentences, text),
                "rule": tool.checklist,
            }));
        }
    }
    ensure!(!observations.is_empty(), NOTHING_OBSERVED);
    let mut request = prompts.request(&prompts.tasks.checklist, check, json!({ "observations": observations }))?;
    if has_evidence(check) {
        let opinion = checked_opinion(request, check, ask).await?;
        return Ok(on_sound_ground(opinion, check.tools().filter_map(|(step, _)| check.observation(step))));
    }

    // Asked for a reason, a model would invent findings.
    offer_unproven_only_with_evidence(&mut request, check);
    let lean = opinion(ask.quietly(Request { tokens: 0, ..request }).await?)?.label;
    Ok(Opinion::new(lean, format!("There is no evidence to go by. Its guess is {}.", lean.name())).withheld())
}

/// A checklist that misstates the findings keeps its ruling only if a finding that is borne out points the same way,
/// and that finding is then its reason.
fn on_sound_ground<'a>(opinion: Opinion, mut observations: impl Iterator<Item = &'a Observation>) -> Opinion {
    if !Sentence::are_unfounded(&opinion.sentences) {
        return opinion;
    }
    let agreeing = opinion.label.truth().map(|is_true| if is_true { Signal::Clear } else { Signal::Warning });
    let is_borne_out = |seen: &Observation| seen.sentences.iter().any(|it| it.check == Support::BorneOut);
    let Some(finding) = observations.find(|seen| Some(seen.signal) == agreeing && is_borne_out(seen)) else {
        return opinion.withheld();
    };
    let sentences = finding.sentences.iter().filter(|sentence| !sentence.check.fails()).cloned().collect();
    Opinion { text: Sentence::without_failed(&finding.sentences, &finding.text), sentences, ..opinion }
}

/// Each tool has one vote, and one that is unsure abstains.
fn majority(signals: &[Signal]) -> Result<Opinion> {
    ensure!(!signals.is_empty(), NOTHING_OBSERVED);
    let votes = |kind: Signal| signals.iter().filter(|signal| **signal == kind).count();
    let clear = votes(Signal::Clear);
    let warning = votes(Signal::Warning);
    let label = if clear == warning { Label::Unproven } else { Label::from_truth(clear > warning) };
    Ok(Opinion::new(label, format!("By majority vote of the tools: {clear} clear, {warning} with a warning.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checklist_that_misstates_the_findings_falls_back_on_one_that_agrees_and_is_borne_out() {
        let sentence = |text: &str, check| Sentence { text: text.into(), check, cites: vec![], against: vec![] };
        let decided = |signal, check| {
            let sentences = vec![sentence("It is open.", check), sentence("It is red.", Support::NotInPassage)];
            let finding = Observation { signal, text: "It is open. It is red.".into(), sentences };
            let sentences = vec![sentence("It is new.", Support::NotInPassage)];
            let checklist = Opinion { sentences, ..Opinion::new(Label::False, "It is new.") };
            let opinion = on_sound_ground(checklist, [&finding].into_iter());
            (opinion.label, opinion.text)
        };
        assert_eq!(decided(Signal::Warning, Support::BorneOut), (Label::False, "It is open.".into()));
        assert_eq!(decided(Signal::Clear, Support::BorneOut).0, Label::Unproven);
        assert_eq!(decided(Signal::Warning, Support::NoClaim).0, Label::Unproven);
    }

    #[test]
    fn an_unsure_tool_abstains_and_a_tie_decides_nothing() {
        use Signal::*;
        assert_eq!(majority(&[Clear, Unsure, Unsure]).unwrap().label, Label::True);
        assert_eq!(majority(&[Clear, Warning, Warning]).unwrap().label, Label::False);
        assert_eq!(majority(&[Clear, Warning, Unsure]).unwrap().label, Label::Unproven);
    }
}
