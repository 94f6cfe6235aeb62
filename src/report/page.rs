//! Web pages that need no other file, and the full record as one of them. The templates escape every value.

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};
use serde_json::{Value, json};

use super::pieces::{Piece, pieces};
use super::{debate, grounds, link, plain, remarks, wording};
use crate::base::text::harmless;
use crate::session::citations::cited;
use crate::session::{
    Check, EarlierCheck, Entry, Exchange, Highlight, Node, Sentence, Side, Speech, Stage, Step, Verdict,
};

const PARTS: &str = include_str!("pages/parts.html");

pub fn report(check: &Check) -> Result<String> {
    render(include_str!("pages/report.html"), &values(check))
}

pub(super) fn render(template: &str, values: &Value) -> Result<String> {
    fill(&[PARTS, template].concat(), values)
}

/// For HTML or XML.
pub(super) fn fill(template: &str, values: &Value) -> Result<String> {
    let mut templates = Environment::new();
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    Ok(harmless(&templates.render_str(template, Serde(values))?))
}

fn values(check: &Check) -> Value {
    let persons_work = [
        ("Key quotations", wording::quotations(check)),
        ("Changes to the evidence", wording::revisions(check)),
        ("Notes", check.notes.iter().map(wording::note).collect()),
    ];
    let uncheckable = check.uncheckable().map(|kind| wording::uncheckable(kind).to_owned());
    json!({
        "claim": check.claim.text,
        "provenance": wording::provenance(&check.claim),
        "url": link(check.claim.url.as_deref()),
        "model": check.setup.model,
        "signature": check.signatures.last(),
        "whose": check.signatures.last().map_or("A person's verdict", wording::whose_verdict),
        "signatures": Value::from_iter(check.signatures.iter().rev().map(wording::signature)),
        "verdict": check.verdict().map(|found| verdict(check, found)),
        "no_verdict": uncheckable.or(wording::ending(check)),
        "persons_work": persons_work,
        "warnings": remarks::warnings(check),
        "earlier": Value::from_iter(check.earlier_checks().iter().map(earlier_check)),
        "passages": Value::from_iter(check.ledger.entries().iter().map(|entry| passage(check, entry))),
        "no_evidence": check.gathering().map(wording::no_evidence),
        "whose_stances": wording::WHOSE_STANCES,
        "is_quick": check.setup.quick,
        "assigned": wording::ASSIGNED,
        "stages": Value::from_iter(Stage::all().map(|each| stage(check, each))),
        "report": check.speech(Step::Synthesis).map(|report| speech(check, report, Some(Node::Report))),
        "exchanges": Value::from_iter(check.exchanges.iter().map(|each| exchange(check, each))),
        "opinions": [plain::fact_agent(check), plain::roe(check)],
    })
}

fn verdict(check: &Check, verdict: &Verdict) -> Value {
    let quoted = |highlight: &Highlight| format!("{} “{}”", highlight.node.title(), highlight.quotation());
    json!({
        "label": verdict.label,
        "wording": verdict.wording(),
        "odds": wording::odds(verdict),
        "caveat": verdict.caveat.as_ref().map(remarks::caveat),
        "changed": wording::changed(check),
        "grounds": grounds::sentences(&verdict.grounds),
        "opinions": wording::second_opinions(check, verdict).join(" "),
        "rests_on": verdict.rests_on().map(quoted),
    })
}

fn earlier_check(earlier: &EarlierCheck) -> Value {
    json!({
        "relation": wording::relation(earlier.relation),
        "text": wording::earlier_check(earlier),
        "url": link(earlier.check.url.as_deref()),
    })
}

fn passage(check: &Check, entry: &Entry) -> Value {
    let node = Node::Passage(entry.id);
    let source = &entry.passage.source;
    json!({
        "id": entry.id,
        "stance": wording::stance(check, entry),
        "source": debate::source(entry),
        "url": link(source.url.as_deref()),
        "prose": prose(check, &source.text, Some(node), &[]),
        "attention": attention(check, node),
    })
}

fn stage(check: &Check, stage: Stage) -> Value {
    let turn = |side: Side| {
        let spoken = check.speech(Step::Turn(stage, side))?;
        Some(json!({
            "side": side,
            "team": wording::team(side),
            "search": debate::search(check, stage, side),
            "speech": speech(check, spoken, Some(Node::Turn(stage, side))),
        }))
    };
    json!({
        "title": stage.title(),
        "turns": Value::from_iter(Side::BOTH.into_iter().filter_map(turn)),
    })
}

fn exchange(check: &Check, exchange: &Exchange) -> Value {
    json!({
        "side": exchange.side,
        "question": wording::question(exchange),
        "speech": speech(check, &exchange.answer, None),
    })
}

fn speech(check: &Check, speech: &Speech, node: Option<Node>) -> Value {
    json!({
        "prose": prose(check, &speech.text, node, &speech.sentences),
        "inventions": remarks::inventions(speech),
        "attention": node.and_then(|node| attention(check, node)),
    })
}

fn attention(check: &Check, node: Node) -> Option<String> {
    let found = check.attention(node)?;
    Some(format!("{} of the weight, {}", wording::percent(found.weight), wording::push(found.effect)))
}

/// A text in pieces, which the templates paint and link.
fn prose(check: &Check, text: &str, node: Option<Node>, sentences: &[Sentence]) -> Value {
    let highlights = check.verdict().map(|verdict| verdict.highlights.as_slice()).unwrap_or_default();
    pieces(text, node, highlights, sentences).iter().map(piece).collect()
}

fn piece(piece: &Piece<'_>) -> Value {
    let toward = |highlight: &Highlight| wording::direction(highlight.effect).map_or("neither", |label| label.name());
    json!({
        "text": piece.text,
        "toward": piece.highlight.map(toward),
        "about": piece.highlight.map(wording::highlight),
        "cites": cited(piece.text).first().filter(|_| piece.is_citation),
        "check": piece.ends.map(|sentence| sentence.check),
        "mark": piece.ends.and_then(debate::mark),
    })
}
