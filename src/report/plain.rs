//! A check as plain text. Blocks come in a fixed order, so a live check can print each once it is whole.

use super::wording;
use crate::base::text::one_line;
use crate::session::{Check, Exchange, Speech, Step};

/// The blocks that are final so far. Once the check has ended, that is all of them.
pub fn blocks(check: &Check) -> Vec<String> {
    let settled = |step: Step| check.ending.is_some() || check.steps.get(&step).is_some_and(|state| !state.is_active());
    let mut blocks = vec![(true, heading(check)), (settled(Step::Evidence), evidence(check))];
    blocks.extend(Step::turns().chain([Step::Synthesis]).map(|step| (settled(step), speech(check, step))));
    blocks.extend([
        (settled(Step::Checklist), fact_agent(check)),
        (settled(Step::Judger), roe(check)),
        (check.ending.is_some(), verdict(check)),
        (true, section("A person's work", amendments(check))),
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

/// The claim, and the person's verdict apart from the machine's. `None` if there is neither.
pub fn finding(check: &Check) -> Option<String> {
    let signed =
        check.signatures.last().map(|signature| format!("A person's verdict: {}", wording::signature(signature)));
    let suggested = check.verdict().into_iter().flat_map(|verdict| {
        let line = format!(
            "The machine's suggestion: {}. {}",
            wording::score(verdict),
            wording::second_opinions(check, verdict).join(" ")
        );
        [line]
            .into_iter()
            .chain(verdict.caveat.clone())
            .chain(verdict.rests_on().map(|highlight| format!("It rests on: “{}”", highlight.text)))
    });
    let lines: Vec<String> = [format!("Claim: {}", check.claim.text)]
        .into_iter()
        .chain(signed)
        .chain(suggested)
        .map(|line| one_line(&line))
        .collect();
    (lines.len() > 1).then(|| lines.join("\n"))
}

fn flagged(flags: &[String]) -> impl Iterator<Item = String> {
    flags.iter().map(|flag| format!("Flagged: it {flag}."))
}

pub fn exchange(exchange: &Exchange) -> Vec<String> {
    let Speech { text, flags } = &exchange.answer;
    [wording::question(exchange), format!("Answer: {text}")].into_iter().chain(flagged(flags)).collect()
}

fn amendments(check: &Check) -> Vec<String> {
    wording::revisions(check)
        .into_iter()
        .chain(check.exchanges.iter().flat_map(exchange))
        .chain(check.notes.iter().map(wording::note))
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
            wording::stance(check, passage),
            wording::source(&passage.source),
            passage.source.url.as_deref().unwrap_or_default()
        ));
        lines.push(passage.source.text.clone());
    }
    lines.extend(evidence.passages.is_empty().then(|| wording::no_evidence(evidence)));
    lines.extend(wording::search_notes(evidence));
    section("Evidence", lines)
}

pub fn speech(check: &Check, step: Step) -> Vec<String> {
    let Some(Speech { text, flags }) = check.speech(step) else { return Vec::new() };
    let title = match step {
        Step::Turn(stage, side) => format!("{} · {}", stage.title(), wording::team(side)),
        _ => "Report of the Synthesis Agent".into(),
    };
    [title, text.clone()].into_iter().chain(flagged(flags)).collect()
}

pub(super) fn fact_agent(check: &Check) -> Vec<String> {
    let tools = check.tools().filter_map(|(step, tool)| Some(wording::observation(check, step, tool)?.join(": ")));
    let opinion =
        check.opinion(Step::Checklist).map(|opinion| format!("Opinion: {}. {}", opinion.label.name(), opinion.text));
    section("FactAgent", tools.chain(opinion).collect())
}

pub(super) fn roe(check: &Check) -> Vec<String> {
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
        lines.extend(wording::second_opinions(check, verdict));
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
