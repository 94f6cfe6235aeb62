//! Tiny models, and claims that they can learn.

use std::path::Path;

use serde_json::{Value, json};

use super::generated::Generator;

fn generator(folder: &Path) -> Generator<'_> {
    Generator { folder, width: 64, spread: 0.2 }
}

pub fn encoder(home: &Path) -> String {
    generator(home).encoder().unwrap()
}

pub fn entailment(home: &Path) -> String {
    generator(home).entailment().unwrap()
}

pub fn llama(home: &Path) -> String {
    generator(home).llama().unwrap()
}

pub const CONFIRMING: &str = "Yes yes yes. Yes indeed.";
pub const DENYING: &str = "No no no no. Not so.";

const CLAIMS: usize = 64;
/// How many of them come with a debate.
const DEBATED: usize = 4;

fn opening(side: &str, text: &str) -> Value {
    json!({
        "side": side,
        "stage": "opening",
        "text": text,
    })
}

fn labelled_claim(index: usize) -> Value {
    let is_true = index.is_multiple_of(2);
    let evidence = if is_true { CONFIRMING } else { DENYING };
    let turns = if index < DEBATED { vec![opening("pro", "It is so."), opening("con", "It is not.")] } else { vec![] };
    json!({
        "claim": format!("Claim {}", index / 2),
        "label": is_true.to_string(),
        "evidence": [{"text": evidence}],
        "turns": turns,
    })
}

/// A file of claims whose label can be told from their evidence alone.
pub fn labelled_claims(home: &Path) -> String {
    let lines: String = (0..CLAIMS).map(|index| format!("{}\n", labelled_claim(index))).collect();
    let path = home.join("claims.jsonl");
    std::fs::write(&path, lines).unwrap();
    path.to_string_lossy().into_owned()
}
