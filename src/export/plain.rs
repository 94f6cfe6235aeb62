//! A check as plain text. Blocks come in a fixed order, so a live check can print each once it is whole.

use super::wording;
use crate::session::{Check, Speech, Status, Step};
use crate::text::one_line;

/// The blocks that are final so far. Once the check has ended, that is all of them.
pub fn blocks(check: &Check) -> Vec<String> {
    let settled = |step: Step| check.ending.is_some() || check.steps.get(&step).is_some_and(|state| !state.is_active());
    let mut blocks = vec![(true, heading(check)), (settled(Step::Evidence), evidence(check))];
    blocks.extend(Step::turns().chain([Step::Synthesis]).map(|step| (settled(step), speech(check, step))));
    blocks.extend([
        (settled(Step::Checklist), fact_agent(check)),
        (settled(Step::Judger), roe(check)),
        (check.ending.is_some(), verdict(check)),
        (true, section("A person's verdict", check.signatures.iter().map(wording::signature).collect())),
    ]);
    // Each entry is one line, so that no text from outside can pose as a heading.
    let indented = |lines: Vec<String>| lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n  ");
    blocks
        .into_iter()
        .take_while(|(ready, _)| *ready)
        .map(|(_, lines)| indented(lines))
        .filter(|block| !block.is_empty())
        .collect()
}

fn heading(check: &Check) -> Vec<String> {
    let lines = [
        format!("Claim: {}", check.claim.text),
        wording::provenance(&check.claim),
        format!("Model: {}", wording::model(check)),
    ];
    lines.into_iter().filter(|line| !line.is_empty()).collect()
}

fn section(title: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { lines } else { [vec![title.to_owned()], lines].concat() }
}

fn evidence(check: &Check) -> Vec<String> {
    let Some(evidence) = check.evidence() else { return Vec::new() };
    let mut lines = Vec::new();
    for earlier in &evidence.earlier {
        let link = earlier.check.url.as_deref().unwrap_or_default();
        lines.push(format!("{}: {} {link}", wording::relation(earlier.relation), wording::earlier_check(earlier)));
    }
    for passage in &evidence.passages {
        lines.push(format!(
            "[{}] {} · {} {}",
            passage.id,
            if passage.predates { "too early to refute" } else { passage.odds.likeliest().name() },
            wording::source(&passage.source),
            passage.source.url.as_deref().unwrap_or_default()
        ));
        lines.push(passage.source.text.clone());
    }
    lines.extend(evidence.passages.is_empty().then(|| wording::no_evidence(evidence)));
    lines.extend(wording::search_notes(evidence));
    section("Evidence", lines)
}

fn speech(check: &Check, step: Step) -> Vec<String> {
    let Some(Speech { text, flags }) = check.speech(step) else { return Vec::new() };
    let title = match step {
        Step::Turn(stage, side) => format!("{} · {}", stage.title(), wording::team(side)),
        _ => "Report of the Synthesis Agent".into(),
    };
    [title, text.clone()].into_iter().chain(flags.iter().map(|flag| format!("Flagged: it {flag}."))).collect()
}

fn fact_agent(check: &Check) -> Vec<String> {
    let tools = check.tools().filter_map(|(step, tool)| {
        let finding = match (check.observation(step), check.status(step)?) {
            (Some(observation), _) => format!("{}. {}", wording::signal(observation.signal), observation.text),
            (_, Status::Skipped(reason)) => format!("skipped, as {reason}."),
            (_, Status::Failed(_)) => "failed.".into(),
            _ => return None,
        };
        Some(format!("{}{}: {finding}", tool.title, if tool.cue { " (a cue)" } else { "" }))
    });
    let opinion =
        check.opinion(Step::Checklist).map(|opinion| format!("Opinion: {}. {}", opinion.label.name(), opinion.text));
    section("FactAgent", tools.chain(opinion).collect())
}

fn roe(check: &Check) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(check.intuition().map(|(opinion, votes)| {
        format!("Intuitive analysis: {} ({votes} of 3). {}", opinion.label.name(), opinion.text)
    }));
    lines.extend(
        check
            .opinion(Step::Informed)
            .map(|opinion| format!("Informed analysis, assigned {}. {}", opinion.label.name(), opinion.text)),
    );
    for experience in check.retrieval().into_iter().flat_map(|retrieval| &retrieval.experiences) {
        lines.push(format!(
            "Experience ({:.2}, {}): {}. {}",
            experience.similarity, experience.origin, experience.keyword, experience.explanation
        ));
    }
    if let Some(judgement) = check.judgement() {
        lines.push(format!(
            "Scorecard: intuitive {}; informed {}.",
            wording::scorecard(&judgement.intuitive),
            wording::scorecard(&judgement.informed)
        ));
        lines.push(format!("Opinion: {}{}.", judgement.opinion.label.name(), wording::near_miss(judgement)));
    }
    section("RoE", lines)
}

fn verdict(check: &Check) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(verdict) = check.verdict() {
        lines.push(format!(
            "Verdict: {} ({}% true, from the Analysis Agent on {})",
            verdict.wording().to_uppercase(),
            verdict.percent_true(),
            verdict.device
        ));
        lines.extend(verdict.caveat.clone());
        for (method, step) in wording::SECOND_OPINIONS {
            lines.push(format!(
                "{method} {}.",
                check
                    .opinion(step)
                    .map_or("gave no opinion".into(), |opinion| wording::agreement(opinion.label, verdict.label))
            ));
        }
        lines.extend(
            verdict
                .highlights
                .iter()
                .map(|highlight| format!("Attention {}: “{}”", wording::highlight(highlight), highlight.text)),
        );
    } else if let Some(kind) = check.uncheckable() {
        lines.extend(["Verdict: NOT CHECKABLE".into(), wording::uncheckable(kind).into()]);
    } else {
        lines.push("No verdict".into());
    }
    lines.extend(wording::ending(check));
    lines.extend(check.warnings.iter().map(|warning| format!("Warning: {warning}")));
    lines
}
