//! The Synthesis Agent's own reading of the evidence, which the Analysis Agent weighs.
//!
//! The chat model reasons briefly and then gives odds. Nothing that it writes is taken on trust: `workings` does its
//! sums again, `comparison` does those that the claim calls for, `parts` tests how it split a claim, `seconding`
//! tests its conclusion, `reservations` and `other_languages` withhold one that goes too far, `proposals` mends one
//! that stops short, and `reason` keeps only the sentences that the passages bear out.

pub mod comparison;
pub(super) mod figures;
pub mod other_languages;
pub mod parts;
pub mod proposals;
pub mod reason;
pub mod reservations;
pub mod seconding;
#[cfg(test)]
mod tests;
pub mod trust;
pub(super) mod workings;

use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;
use serde_json::json;

use self::comparison::Comparison;
use self::workings::Checked;
use super::analysis::LABELS;
use super::prompts::{Prompts, Task};
use super::{Ask, chosen};
use crate::base::text::{capitalise, pattern};
use crate::evidence::keywords::{coverage, stems};
use crate::llm::{Priority, Reply, Request};
use crate::session::{Check, Finding, Label, Working, citations};

/// Odds that move no verdict.
const EVEN_ODDS: [f32; 4] = [0.25; 4];
/// The share of a passage's own keywords from which a text retells it, if it has enough to tell.
const RETOLD: f32 = 0.6;
const FEWEST_RETOLD: usize = 5;

pub struct Reading {
    pub finding: Finding,
    pub workings: Vec<Working>,
}

/// The model is asked once more if a sum of its own is wrong, and is then told the right one.
pub async fn read(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Reading> {
    let first = find(prompts, &[], check, ask).await?;
    let mut sums = workings::check(&first.reasoning, check);
    let corrections: Vec<&str> = sums.iter().filter(|sum| !sum.was_right).map(|sum| sum.text.as_str()).collect();
    if corrections.is_empty() {
        return Ok(Reading { finding: first, workings: shown(sums) });
    }

    let mut finding = find(prompts, &corrections, check, ask).await?;
    let later_sums = workings::check(&finding.reasoning, check);
    if later_sums.iter().any(|sum| !sum.was_right) {
        finding = discarded(finding);
    }
    sums.extend(later_sums);
    Ok(Reading { finding, workings: shown(sums) })
}

/// For a reader that came to another result than code did.
pub async fn read_again(prompts: &Prompts, comparison: &Comparison, check: &Check, ask: &dyn Ask) -> Result<Reading> {
    Ok(Reading { finding: find(prompts, &[&comparison.note()], check, ask).await?, workings: Vec::new() })
}

/// For a reader that has got a sum wrong twice.
pub fn discarded(finding: Finding) -> Finding {
    Finding { is_discarded: true, odds: EVEN_ODDS, ..finding }
}

/// Those whose figures are in the passages, each once.
fn shown(sums: Vec<Checked>) -> Vec<Working> {
    let mut workings = Vec::new();
    for Checked { text, passages, .. } in sums {
        let working = Working { text, passages };
        if !working.passages.is_empty() && !workings.contains(&working) {
            workings.push(working);
        }
    }
    workings
}

async fn find(prompts: &Prompts, corrections: &[&str], check: &Check, ask: &dyn Ask) -> Result<Finding> {
    let request = prompts.request(&prompts.tasks.reading, check, json!({ "corrections": corrections }))?;
    let request = Request { priority: Priority::Watched, wants_odds: true, ..request };
    let names: Vec<String> = request.choices.iter().map(|choice| choice.name.clone()).collect();
    let reply = ask.quietly(request).await?;

    let choice = chosen(&reply)?;
    let label = LABELS.into_iter().find(|label| label.name() == choice).context("the model chose no verdict")?;
    Ok(Finding::new(label, odds_by_label(&reply, &names, label), reply.text))
}

/// A server that shows no odds is taken to be sure of its choice.
fn odds_by_label(reply: &Reply, names: &[String], choice: Label) -> [f32; 4] {
    if reply.odds.len() != names.len() {
        return LABELS.map(|label| f32::from(label == choice));
    }
    LABELS.map(|label| names.iter().position(|name| name == label.name()).map_or(0.0, |place| reply.odds[place]))
}

/// What would settle the claim. `None` if the answer quotes or links to something that no source holds, or retells a
/// passage.
pub async fn missing(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Option<String>> {
    static ECHO: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^A (?:record|source)\b[^.]* settle [^.]*? (?:would be|is) "));
    let text = capitalise(&ECHO.replace(&write(prompts, &prompts.tasks.missing, check, ask).await?, ""));
    let is_sound = citations::flags(&text, &check.claim, &check.ledger).is_empty();
    Ok(Some(text).filter(|text| is_sound && !text.is_empty() && !retells_a_passage(text, check)))
}

/// It goes by the words that a passage adds to the claim, since any answer may have the claim's own.
fn retells_a_passage(text: &str, check: &Check) -> bool {
    let [said, claimed] = [text, &check.claim.text].map(stems);
    let mut added = check.ledger.counting().map(|entry| &stems(&entry.passage.source.text) - &claimed);
    added.any(|added| added.len() >= FEWEST_RETOLD && coverage(&added, &said) >= RETOLD)
}

async fn write(prompts: &Prompts, task: &Task, check: &Check, ask: &dyn Ask) -> Result<String> {
    let request = Request { priority: Priority::Watched, may_repeat: true, ..prompts.request(task, check, json!({}))? };
    Ok(ask.quietly(request).await?.text.trim().to_owned())
}
