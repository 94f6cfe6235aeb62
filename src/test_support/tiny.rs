//! Tiny models, and claims that they can learn.

use std::path::Path;

use serde_json::json;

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

/// A file of claims whose label can be told from their evidence alone.
pub fn labelled_claims(home: &Path) -> String {
    let record = |index: usize| {
        let (label, text) = [("true", CONFIRMING), ("false", DENYING)][index % 2];
        let turns = [("pro", "It is so."), ("con", "It is not.")]
            .map(|(side, text)| json!({"side": side, "stage": "opening", "text": text}));
        json!({"claim": format!("Claim {}", index / 2), "label": label, "evidence": [{"text": text}], "turns": if index < 4 { &turns[..] } else { &[] }})
    };
    let path = home.join("claims.jsonl");
    std::fs::write(&path, (0..64).map(|index| format!("{}\n", record(index))).collect::<String>()).unwrap();
    path.to_string_lossy().into_owned()
}
