//! Reads labelled claims from JSON Lines.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use crate::session::{Document, Label, Node, Side, Stage};
use crate::text::decode;

#[derive(Clone, Debug, Deserialize)]
pub struct Turn {
    side: String,
    stage: String,
    pub text: String,
}

impl Turn {
    /// `None` for a speaker or a stage that our debates do not have.
    pub fn node(&self) -> Option<Node> {
        let side = match self.side.as_str() {
            "pro" | "proponent" => Side::Proponent,
            "con" | "opponent" => Side::Opponent,
            _ => return None,
        };
        Stage::ALL.into_iter().find(|stage| stage.name() == self.stage).map(|stage| Node::Turn(stage, side))
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Record {
    pub claim: String,
    pub label: Label,
    #[serde(default)]
    pub evidence: Vec<Document>,
    #[serde(default)]
    pub turns: Vec<Turn>,
}

impl Record {
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let bytes =
            std::fs::read(path).with_context(|| format!("could not read {}. Check the path", path.display()))?;
        let records: Result<Vec<Self>, _> = serde_json::Deserializer::from_str(&decode(&bytes)).into_iter().collect();
        let example = r#"{"claim": "…", "label": "false", "evidence": [{"text": "…"}]}"#;
        let records = records.map_err(|error| {
            anyhow!("{} has a mistake: {error}. Each line should be like {example}", path.display())
        })?;
        ensure!(!records.is_empty(), "{} holds no claims. Each line should be like {example}", path.display());
        Ok(records)
    }
}
