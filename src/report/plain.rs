//! A check as plain text. Blocks come in a fixed order, so a live check can print each once it is whole.

use super::{debate, grounds, remarks, wording};
use crate::base::text::one_line;
use crate::session::{Check, Entry, Exchange, Experience, Opinion, Side, Speech, Stage, Step, Verdict};

/// A heading, and the lines under it. It is empty if there is nothing to say.
type Section = Vec<String>;

/// The blocks that are final so far. Once the check has ended, that is all of them.
pub fn blocks(check: &Check) -> Vec<String> {
    let sections = final_sections(check).into_iter().filter(|section| !section.is_empty());
    sections.map(|section| indented(&section)).collect()
}

/// Each entry is one line, so that no text from outside can pose as a heading.
fn indented(section: &Section) -> String {
    let lines: Vec<String> = section.iter().map(|line| one_line(line)).collect();
    lines.join("\n  ")
}

fn final_sections(check: &Check) -> Vec<Section> {
    let has_ended = check.ending.is_some();
    let is_settled = |step: &Step| has_ended || check.steps.get(step).is_some_and(|state| !state.is_active());
    let steps =
        [Step::Evidence].into_iter().chain(Step::turns()).chain([Step::Synthesis, Step::Checklist, Step::Judger]);

    let mut sections = vec![heading(check)];
    for step in steps.take_while(is_settled) {
        if let Step::Turn(stage, Side::Proponent) = step {
            sections.push(searches(check, stage));
        }
        sections.push(match step {
            Step::Evidence => evidence(check),
            Step::Checklist => fact_agent(check),
            Step::Judger => roe(check),
            _ => speech(check, step),
        });
    }
    if has_ended {
        sections.push(verdict(check));
        sections.push(section("A person's work", amendments(check)));
        let whose = check.signatures.last().map(wording::whose_verdict).unwrap_or_default();
        sections.push(section(whose, check.signatures.iter().map(wording::signature).collect()));
    }
    sections
}

fn section(title: &str, mut lines: Vec<String>) -> Section {
    if !lines.is_empty() {
        lines.insert(0, title.into());
    }
    lines
}

/// The claim, and the person's verdict apart from the machine's. `None` if there is neither.
pub fn finding(check: &Check) -> Option<String> {
    let mut lines = Vec::new();
    if let Some(signature) = check.signatures.last() {
        lines.push(format!("{}: {}", wording::whose_verdict(signature), wording::signature(signature)));
    }
    if let Some(verdict) = check.verdict() {
        let opinions = wording::second_opinions(check, verdict).join(" ");
        lines.push(format!("The machine's suggestion: {}. {opinions}", wording::score(verdict)));
        lines.extend(wording::changed(check).map(String::from));
        lines.extend(verdict.caveat.as_ref().map(remarks::caveat));
        lines.extend(grounds::sentences(&verdict.grounds));
        lines.extend(verdict.rests_on().map(|highlight| format!("It rests on: “{}”", highlight.quotation())));
    }
    let lines = section(&format!("Claim: {}", check.claim.text), lines);
    let lines: Vec<String> = lines.iter().map(|line| one_line(line)).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn marked(speech: &Speech) -> String {
    debate::marked(&speech.text, &speech.sentences)
}

fn reasoning(opinion: &Opinion) -> String {
    debate::marked(&opinion.text, &opinion.sentences)
}

fn flagged(speech: &Speech) -> impl Iterator<Item = String> {
    remarks::inventions(speech).into_iter().map(|flag| format!("Flagged: it {flag}."))
}

pub fn exchange(exchange: &Exchange) -> Vec<String> {
    let mut lines = vec![wording::question(exchange), format!("Answer: {}", marked(&exchange.answer))];
    lines.extend(flagged(&exchange.answer));
    lines
}

fn amendments(check: &Check) -> Vec<String> {
    let mut lines = wording::revisions(check);
    lines.extend(wording::quotations(check));
    lines.extend(check.exchanges.iter().flat_map(exchange));
    lines.extend(check.notes.iter().map(wording::note));
    lines
}

fn heading(check: &Check) -> Section {
    let mut lines = vec![
        format!("Claim: {}", check.claim.text),
        wording::provenance(&check.claim),
        format!("Model: {}", wording::model(check)),
    ];
    lines.retain(|line| !line.is_empty());
    lines
}

fn evidence(check: &Check) -> Section {
    let Some(gathering) = check.gathering() else { return Section::new() };
    let mut lines = Vec::new();
    for earlier in &gathering.earlier {
        let link = earlier.check.url.as_deref().unwrap_or_default();
        lines.push(format!("{}: {} {link}", wording::relation(earlier.relation), wording::earlier_check(earlier)));
    }
    let first: Vec<&Entry> = check.ledger.entries().iter().filter(|entry| entry.found_by().is_none()).collect();
    lines.extend(first.iter().flat_map(|entry| passage(check, entry)));
    if first.is_empty() {
        lines.push(wording::no_evidence(gathering));
    } else {
        lines.push(wording::WHOSE_STANCES.into());
    }
    lines.extend(wording::search_notes(gathering));
    section("Evidence", lines)
}

fn passage(check: &Check, entry: &Entry) -> [String; 2] {
    let source = &entry.passage.source;
    let link = source.url.as_deref().unwrap_or_default();
    let stance = wording::stance(check, entry);
    [format!("[{}] {stance} · {} {link}", entry.id, debate::source(entry)), source.text.clone()]
}

fn searches(check: &Check, stage: Stage) -> Section {
    let mut lines = Vec::new();
    for side in Side::BOTH {
        lines.extend(debate::search(check, stage, side));
        let finds = debate::finds(check, stage, side);
        lines.extend(finds.into_iter().filter_map(|id| check.ledger.get(id)).flat_map(|entry| passage(check, entry)));
    }
    section(&format!("Searches before the {}", stage.title().to_lowercase()), lines)
}

pub fn speech(check: &Check, step: Step) -> Section {
    let Some(speech) = check.speech(step) else { return Section::new() };
    let title = match step {
        Step::Turn(stage, side) => format!("{} · {}", stage.title(), wording::team(side)),
        _ => "Report of the Synthesis Agent".into(),
    };
    let mut lines = vec![title, marked(speech)];
    lines.extend(flagged(speech));
    lines
}

pub(super) fn fact_agent(check: &Check) -> Section {
    let observations = check.tools().filter_map(|(step, tool)| wording::observation(check, step, tool));
    let mut lines: Vec<String> = observations.map(|parts| parts.join(": ")).collect();
    if let Some(opinion) = check.opinion(Step::Checklist) {
        lines.push(format!("Opinion: {}. {}", opinion.label.name(), reasoning(opinion)));
    }
    section("FactAgent", lines)
}

pub(super) fn roe(check: &Check) -> Section {
    let mut lines = Vec::new();
    if let Some((opinion, votes)) = check.intuition() {
        let analyses = Step::INTUITIVE.len();
        lines.push(format!(
            "Intuitive analysis: {} ({votes} of {analyses}). {}",
            opinion.label.name(),
            reasoning(opinion)
        ));
    }
    if let Some(opinion) = check.opinion(Step::Informed) {
        lines.push(format!("Informed analysis, assigned {}. {}", opinion.label.name(), reasoning(opinion)));
    }
    if let Some(retrieval) = check.retrieval() {
        for Experience { keyword, explanation, origin, similarity } in &retrieval.experiences {
            lines.push(format!("Experience ({similarity:.2}, {origin}): {keyword}. {explanation}"));
        }
    }
    if let Some(judgement) = check.judgement() {
        let intuitive = wording::scorecard(&judgement.intuitive);
        let informed = wording::scorecard(&judgement.informed);
        lines.push(format!("Scorecard: intuitive {intuitive}; informed {informed}."));
        lines.push(format!("Opinion: {}{}.", judgement.opinion.label.name(), wording::near_miss(judgement)));
    }
    section("RoE", lines)
}

fn verdict(check: &Check) -> Section {
    let mut lines = match (check.verdict(), check.uncheckable()) {
        (Some(verdict), _) => ruling(check, verdict),
        (None, Some(kind)) => vec!["Verdict: NOT CHECKABLE".into(), wording::uncheckable(kind).into()],
        (None, None) => vec!["No verdict".into()],
    };
    lines.extend(wording::ending(check));
    lines.extend(remarks::warnings(check).iter().map(|warning| format!("Warning: {warning}")));
    lines
}

fn ruling(check: &Check, verdict: &Verdict) -> Section {
    let label = verdict.wording().to_uppercase();
    let odds = wording::odds(verdict).map(|odds| format!("{odds}, ")).unwrap_or_default();
    let mut lines = vec![format!("Verdict: {label} ({odds}from the Analysis Agent on {})", verdict.device)];
    lines.extend(wording::changed(check).map(String::from));
    lines.extend(verdict.caveat.as_ref().map(remarks::caveat));
    lines.extend(grounds::sentences(&verdict.grounds));
    lines.extend(wording::second_opinions(check, verdict));
    if let Some(highlight) = verdict.rests_on().filter(|highlight| highlight.context.is_some()) {
        lines.push(format!("It rests on {}: “{}”", highlight.node.title(), highlight.quotation()));
    }
    for highlight in &verdict.highlights {
        lines.push(format!("Attention {}: “{}”", wording::highlight(highlight), highlight.text));
    }
    lines
}
