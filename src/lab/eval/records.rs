//! A labelled claim, as our JSON Lines hold it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize};

use super::layouts::{self, EXAMPLE};
use crate::base::day::Dated;
use crate::base::storage::read_bytes;
use crate::base::text::{decode, one_line};
use crate::check::Case;
use crate::check::calibration::Labelled;
use crate::desk::archive::Source;
use crate::methods::analysis::LABELS;
use crate::session::{Check, Claim, Document, Label, Node, Sentence, Side, Step, label_or_bool};

const MAX_BYTES: u64 = 1_000_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    side: String,
    stage: String,
    pub text: String,
    /// Nothing reads them back.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    sentences: Vec<Sentence>,
}

impl Turn {
    /// `None` for a speaker or a stage that our debates do not have.
    pub fn node(&self) -> Option<Node> {
        let side = match self.side.as_str() {
            "pro" | "proponent" => Side::Proponent,
            "con" | "opponent" => Side::Opponent,
            _ => return None,
        };
        Some(Node::Turn(self.stage.parse().ok()?, side))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub claim: String,
    #[serde(deserialize_with = "label_or_bool")]
    pub label: Label,
    /// Verdicts that a careful editor would pass as well.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "labels")]
    pub accept: Vec<Label>,
    pub url: Option<String>,
    #[serde(default, deserialize_with = "Dated::from_field")]
    pub date: Option<Dated>,
    pub speaker: Option<String>,
    #[serde(default)]
    pub evidence: Vec<Document>,
    #[serde(default)]
    pub turns: Vec<Turn>,
    pub report: Option<String>,
}

/// Each is spelt as freely as `label` may be.
fn labels<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Label>, D::Error> {
    #[derive(Deserialize)]
    struct Spelt(#[serde(deserialize_with = "label_or_bool")] Label);
    let spelt: Option<Vec<Spelt>> = Deserialize::deserialize(list)?;
    Ok(spelt.into_iter().flatten().map(|Spelt(label)| label).collect())
}

impl Record {
    pub fn new(claim: &str, label: Label) -> Self {
        Self {
            claim: claim.into(),
            label,
            accept: Vec::new(),
            url: None,
            date: None,
            speaker: None,
            evidence: Vec::new(),
            turns: Vec::new(),
            report: None,
        }
    }

    pub fn accepts(&self, verdict: Label) -> bool {
        verdict == self.label || self.accept.contains(&verdict)
    }

    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let read = || layouts::read(&decode(&read_bytes(path, MAX_BYTES)?), path);
        let mut records = read().with_context(|| format!("could not read the claims in {}", path.display()))?;
        for record in &mut records {
            record.claim = one_line(&record.claim);
        }
        records.retain(|record| !record.claim.is_empty() && record.label != Label::NotCheckable);
        ensure!(!records.is_empty(), "{} holds no claims. Each line should be like {EXAMPLE}", path.display());
        Ok(records)
    }

    /// A check's passages that count, and its debate, with a label from elsewhere.
    pub fn of_check(check: &Check, label: Label) -> Self {
        let turns = check.turns().map(|(stage, side, speech)| Turn {
            side: side.name().into(),
            stage: stage.name().into(),
            text: speech.text.clone(),
            sentences: speech.sentences.clone(),
        });
        Self {
            url: check.claim.url.clone(),
            date: check.claim.date.map(Dated::On),
            speaker: check.claim.speaker.clone(),
            evidence: check.ledger.counting().map(|entry| entry.passage.source.clone()).collect(),
            turns: turns.collect(),
            report: check.speech(Step::Synthesis).map(|report| report.text.clone()),
            ..Self::new(&check.claim.text, label)
        }
    }

    /// The saved sessions that a person has signed, with that verdict as their label.
    pub fn signed(folder: &Path) -> Result<Vec<Self>> {
        let mut records = Vec::new();
        for listed in Source::saved(folder)?.into_iter().map(Source::listed) {
            let Some(signature) = listed.summary.and_then(|summary| summary.signature) else { continue };
            if signature.label != Label::NotCheckable {
                records.push(Self::of_check(&listed.source.open()?.check(), signature.label));
            }
        }
        Ok(records)
    }

    pub fn labelled(&self) -> Labelled {
        Labelled { case: self.case(), acceptable: LABELS.into_iter().filter(|&label| self.accepts(label)).collect() }
    }

    /// All that a system under test may see.
    pub fn case(&self) -> Case {
        let day = self.date.as_ref().and_then(Dated::day);
        let claim = Claim {
            url: self.url.clone(),
            date: day,
            until: self.date.as_ref().and_then(Dated::latest),
            speaker: self.speaker.clone(),
            ..Claim::new(&self.claim)
        };
        Case { claim, documents: self.evidence.clone(), anyway: true, ..Case::default() }
    }
}
