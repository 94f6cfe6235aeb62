//! Files that earlier versions wrote. They are never rewritten: every later version must open them whole.

use std::path::Path;

use serde_json::{Value, json};

use crate::desk::{Desk, chat};

fn fixture(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats").join(name).to_string_lossy().into_owned()
}

/// A desk with each fixture copied to the place beside it.
fn desk_with(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new(chat::agreeable);
    for (from, to) in files {
        std::fs::copy(fixture(from), desk.write(to, "")).unwrap();
    }
    desk
}

/// Later versions may add fields, and may neither drop nor change one.
fn assert_holds(actual: &Value, expected: &Value, place: &str) {
    match expected {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| assert_holds(&actual[name], field, &format!("{place}/{name}")))
        }
        Value::Array(items) => {
            assert_eq!(actual.as_array().map(Vec::len), Some(items.len()), "{place}");
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| assert_holds(&actual[index], item, &format!("{place}/{index}")));
        }
        _ => assert_eq!(actual, expected, "{place}"),
    }
}

#[test]
fn a_session_of_format_1_gives_the_json_that_it_always_did() {
    let expected = serde_json::from_slice(&std::fs::read(fixture("session-1.expected.json")).unwrap()).unwrap();
    assert_holds(
        &Desk::new(chat::agreeable).run(&["replay", &fixture("session-1.jsonl"), "--json"]).json(),
        &expected,
        "",
    );
}

#[test]
fn a_library_of_format_2_a_config_and_a_bank_all_serve_a_check() {
    let desk = desk_with(&[
        ("library-2.sqlite", "library.sqlite"),
        ("config.yaml", "config.yaml"),
        ("experiences.yaml", "experiences.yaml"),
    ]);
    let url = desk.server.url();
    let local = ["--base-url", &url, "--model", "scripted", "--weights", "weights", "--json"];
    let result = desk
        .run(&[&["check", "Riverton's buses are free", "--url", "https://riverton-now.example/a"], &local[..]].concat())
        .json();
    assert_eq!(result["searches"][0]["failure"], Value::Null);
    for (field, text) in
        [("evidence", "transit office"), ("observations", "0.20 of 1"), ("experiences", "A proposal is no decision")]
    {
        assert!(result[field].to_string().contains(text), "{field}: {}", result[field]);
    }
    let holdings = desk.run(&["library", "list", "--json"]).json();
    assert_holds(
        &holdings,
        &serde_json::from_slice(&std::fs::read(fixture("library-2.expected.json")).unwrap()).unwrap(),
        "",
    );
    assert!(desk.run(&["sign", result["session"].as_str().unwrap(), "Missing context"]).text.contains("The Desk"));
}

#[test]
fn weights_of_format_1_give_the_odds_that_they_always_did() {
    let desk = desk_with(&[("weights-1.safetensors", "weights"), ("session-1.jsonl", "old.jsonl")]);
    // Their card names these two folders as their readers.
    for reader in ["bert", "deberta"] {
        for file in ["config.json", "model.safetensors", "tokenizer.json"] {
            let name = format!("{reader}/{file}");
            std::fs::copy(fixture(&format!("../{name}")), desk.write(&name, "")).unwrap();
        }
    }
    let scores = desk.run(&["eval", "claims.jsonl", "--method", "analysis", "--ablate", "debate", "--json"]).json();
    assert_eq!(desk.run(&["amend", "old.jsonl", "--strike", "2"]).code, 0);
    let rescored = desk.run(&["replay", "old.jsonl", "--json"]).json();
    for (actual, expected) in [(&scores["macro_f1"], 1.0), (&scores["ece"], 0.22), (&rescored["p_true"], 0.64)] {
        // Processors round differently.
        assert!((actual.as_f64().unwrap() - expected).abs() < 0.03, "{actual} is not {expected}");
    }
}

#[test]
fn a_journal_still_holds_every_claim_that_was_learned() {
    let desk = desk_with(&[("experiences.journal.jsonl", "experiences.journal.jsonl")]);
    let claims = ["Buses are free", "Fares fell", "Trams fly", "Otters vote", "Owls swim"];
    desk.write("few.jsonl", &claims.map(|claim| json!({"claim": claim, "label": "true"}).to_string()).join("\n"));
    assert_eq!(desk.run(&["learn", "few.jsonl", "--json"]).json()["known"], claims.len());
    assert!(desk.run(&["experiences", "distill"]).text.contains("Owls swim"));
}

#[test]
fn a_users_own_prompts_workflow_lesson_and_theme_still_serve() {
    let desk = desk_with(&[
        ("prompts.yaml", "prompts/en/full.yaml"),
        ("workflow.yaml", "prompts/en/workflow.yaml"),
        ("lesson.yaml", "prompts/en/lesson.yaml"),
        ("theme.yaml", "themes/ours.yaml"),
    ]);
    let result = desk.run(&["check", "Buses are free", "--evidence", &desk.evidence(), "--json"]).json();
    assert_eq!((&result["warnings"], &result["observations"][0]["tool"]), (&json!([]), &json!("figures")));
    assert!(desk.prompts_after(0).concat().contains("Sum up for the proponent: true, not false, after 6 turns."));
    assert!(desk.run(&["export", "venus-day", "--format", "worksheet"]).text.contains("What about the evidence?"));
    assert!(desk.run(&["doctor", "--theme", "ours"]).text.contains("✓ Config"));
}
