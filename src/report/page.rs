//! Web pages that need no other file: the report, the worksheet and its answer key. The templates escape every value.

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};
use serde_json::{Value, json};

use super::pieces::{Piece, pieces};
use super::{link, plain, wording};
use crate::base::text::harmless;
use crate::config::Settings;
use crate::report::lesson::{self, Guide};
use crate::session::citations::cited;
use crate::session::{Check, Node, Passage, Side, Speech, Stage, Step};

const PARTS: &str = include_str!("pages/parts.html");

fn render(template: &str, values: &Value) -> Result<String> {
    let mut templates = Environment::new();
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    Ok(harmless(&templates.render_str(&[PARTS, template].concat(), Serde(values))?))
}

fn prose(check: &Check, text: &str, node: Option<Node>) -> Value {
    let piece = |Piece { text, highlight, is_citation }| {
        let toward =
            highlight.map(|highlight| wording::direction(highlight.effect).map_or("neither", |label| label.name()));
        json!({ "text": text, "toward": toward, "about": highlight.map(wording::highlight), "cites": cited(text).first().filter(|_| is_citation) })
    };
    pieces(text, node, check.verdict().map_or(&[], |verdict| &verdict.highlights)).into_iter().map(piece).collect()
}

fn attention(check: &Check, node: Node) -> Option<String> {
    let found = check.attention(node)?;
    Some(format!("{} of the attention, {}", wording::percent(found.weight), wording::push(found.effect)))
}

fn speech(check: &Check, speech: &Speech, node: Option<Node>) -> Value {
    json!({ "text": speech.text, "prose": prose(check, &speech.text, node), "flags": speech.flags, "attention": node.and_then(|node| attention(check, node)) })
}

fn passage(check: &Check, passage: &Passage) -> Value {
    let (node, source) = (Node::Passage(passage.id), &passage.source);
    json!({
        "id": passage.id, "stance": wording::stance(check, passage), "source": wording::source(source), "url": link(source.url.as_deref()),
        "text": source.text, "prose": prose(check, &source.text, Some(node)), "attention": attention(check, node),
        "source_for_class": lesson::source(passage), "is_for_class": lesson::is_for_class(check, passage),
    })
}

fn values(check: &Check) -> Value {
    let stages = Stage::ALL.map(|stage| {
        let turn = |side: Side| {
            let spoken = check.speech(Step::Turn(stage, side))?;
            Some(json!({ "side": side, "team": wording::team(side), "speech": speech(check, spoken, Some(Node::Turn(stage, side))) }))
        };
        json!({ "name": stage, "title": stage.title(), "turns": Side::BOTH.into_iter().filter_map(turn).collect::<Value>() })
    });
    let verdict = check.verdict().map(|verdict| {
        json!({
            "label": verdict.label, "wording": verdict.wording(), "percent": verdict.percent_true(), "caveat": verdict.caveat,
            "opinions": wording::second_opinions(check, verdict).join(" "),
            "rests_on": verdict.rests_on().map(|highlight| format!("{} “{}”", highlight.node.title(), highlight.text)),
        })
    });
    let earlier = check.earlier_checks().iter().map(|earlier| {
        json!({ "relation": wording::relation(earlier.relation), "text": wording::earlier_check(earlier), "url": link(earlier.check.url.as_deref()) })
    });
    let exchanges = check.exchanges.iter().map(|exchange| json!({ "side": exchange.side, "question": wording::question(exchange), "speech": speech(check, &exchange.answer, None) }));
    json!({
        "claim": check.claim.text,
        "provenance": wording::provenance(&check.claim),
        "url": link(check.claim.url.as_deref()),
        "model": check.setup.model,
        "signature": check.signatures.last(),
        "signatures": check.signatures.iter().rev().map(wording::signature).collect::<Value>(),
        "verdict": verdict,
        "no_verdict": check.uncheckable().map(|kind| wording::uncheckable(kind).into()).or(wording::ending(check)),
        "remarks": wording::revisions(check).into_iter().chain(check.notes.iter().map(wording::note)).collect::<Value>(),
        "warnings": check.warnings,
        "earlier": earlier.collect::<Value>(),
        "passages": check.passages().iter().map(|found| passage(check, found)).collect::<Value>(),
        "no_evidence": check.evidence().map(wording::no_evidence),
        "assigned": wording::ASSIGNED,
        "stages": stages,
        "report": check.speech(Step::Synthesis).map(|report| speech(check, report, Some(Node::Report))),
        "exchanges": exchanges.collect::<Value>(),
        "opinions": [plain::fact_agent(check), plain::roe(check)],
    })
}

pub fn report(check: &Check) -> Result<String> {
    render(include_str!("pages/report.html"), &values(check))
}

pub fn worksheet(check: &Check, with_answers: bool, settings: &Settings) -> Result<String> {
    lesson::slides(check)?;
    let mut values = values(check);
    values["guide"] = json!(Guide::load(&settings.paths.config)?);
    render(
        if with_answers { include_str!("pages/answers.html") } else { include_str!("pages/worksheet.html") },
        &values,
    )
}
