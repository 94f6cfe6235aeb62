//! Files that releases wrote. They are never rewritten: every later version must open them whole.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::desk::{CLAIM, Desk, assert_says, chat, items, string};

fn fixture(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats").join(name).to_string_lossy().into_owned()
}

fn expected(name: &str) -> Value {
    serde_json::from_slice(&fs::read(fixture(&format!("{name}.expected.json"))).unwrap()).unwrap()
}

/// A desk with each fixture copied to the place beside it.
fn desk_with(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new(chat::agreeable);
    for (from, to) in files {
        fs::copy(fixture(from), desk.write(to, "")).unwrap();
    }
    desk
}

/// Later versions may add fields, and may neither drop nor change one.
fn assert_holds(actual: &Value, expected: &Value, place: &str) {
    match expected {
        Value::Object(fields) => {
            for (name, field) in fields {
                let found = actual.get(name).unwrap_or_else(|| panic!("{place}/{name} is gone"));
                assert_holds(found, field, &format!("{place}/{name}"));
            }
        }
        Value::Array(list) => {
            assert_eq!(items(actual).len(), list.len(), "{place}");
            for (index, item) in list.iter().enumerate() {
                assert_holds(&actual[index], item, &format!("{place}/{index}"));
            }
        }
        _ => assert_eq!(actual, expected, "{place}"),
    }
}

#[test]
fn a_session_of_each_format_gives_the_json_that_it_always_did() {
    let desk = Desk::new(chat::agreeable);
    for name in ["session-1", "session-2"] {
        let result = desk.json(&["replay", &fixture(&format!("{name}.jsonl"))]);
        assert_holds(&result, &expected(name), name);
    }
}

#[test]
fn a_session_of_format_1_is_amended_and_signed_and_keeps_all_that_it_held() {
    let desk = desk_with(&[("session-1.jsonl", "old.jsonl")]);
    let before = desk.json(&["replay", "old.jsonl"]);
    let more = desk.write("more.txt", "The depot sells tickets.");
    let acts = ["amend", "old.jsonl", "--evidence", &more, "--ask-proponent", "Since when?", "--note", "Rang again."];
    desk.run(&acts).succeeded();
    desk.run(&["sign", "old.jsonl", "true"]).succeeded();

    let after = desk.json(&["replay", "old.jsonl"]);
    for unchanged in ["claim", "turns", "observations", "opinions", "experiences", "report", "warnings"] {
        assert_eq!(after[unchanged], before[unchanged], "{unchanged}");
    }
    for extended in ["evidence", "questions", "notes", "signatures", "earlier_verdicts"] {
        let (_, earlier) = items(&after[extended]).split_last().unwrap();
        assert_eq!(earlier, items(&before[extended]), "{extended}");
    }
    assert_eq!(items(&after["evidence"]).last().unwrap()["text"], "The depot sells tickets.");
    assert_eq!(after["signed"]["label"], "true");
}

#[test]
fn a_session_of_format_1_that_was_cut_short_is_resumed_on_its_own_evidence() {
    let desk = Desk::new(chat::agreeable);
    let whole = fs::read_to_string(fixture("session-1.jsonl")).unwrap();
    let cuts = [r#""step_finished","step":"evidence""#, r#""step_started","step":"turn:rebuttal"#];
    for mark in cuts {
        assert_says(&whole, mark);
        let start: String = whole.split_inclusive('\n').take_while(|line| !line.contains(mark)).collect();
        let session = desk.write("cut.jsonl", &start);
        let before = desk.json(&["replay", &session]);

        let after = desk.json(&["resume", &session]);
        assert_eq!(after["error"], Value::Null, "{mark}");
        assert_eq!(items(&after["turns"]).len(), 8);
        assert!(items(&after["turns"]).starts_with(items(&before["turns"])));
        assert!(items(&after["evidence"]).starts_with(items(&before["evidence"])));
        let first = &expected("session-1")["evidence"][0]["text"];
        assert!(items(&after["evidence"]).iter().any(|passage| passage["text"] == *first), "{mark}");
        assert_eq!(desk.json(&["replay", &session]), after);
    }
}

#[test]
fn a_library_of_format_2_a_config_and_a_bank_all_serve_a_check() {
    let desk = desk_with(&[
        ("library-2.sqlite", "library.sqlite"),
        ("config.yaml", "config.yaml"),
        ("experiences.yaml", "experiences.yaml"),
    ]);
    let check = ["check", "Riverton's buses are free", "--url", "https://riverton-now.example/a"];
    let models = ["--base-url", &desk.server.url(), "--model", "scripted", "--weights", "weights"];
    let result = desk.json(&[&check[..], &models].concat());
    assert_eq!(result["searches"][0]["failure"], Value::Null);
    assert_says(&result["evidence"].to_string(), "transit office");
    assert_says(&result["observations"].to_string(), "0.20 of 1");
    assert_says(&result["experiences"].to_string(), "A proposal is no decision");

    assert_holds(&desk.json(&["library", "list"]), &expected("library-2"), "library-2");
    assert_says(&desk.run(&["sign", string(&result["session"]), "Missing context"]).text, "The Desk");
}

/// Processors round differently.
#[track_caller]
fn assert_near(actual: &Value, expected: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() < 0.03, "{actual} is not {expected}");
}

#[test]
fn weights_of_each_format_give_the_odds_that_they_always_did() {
    for (weights, ece, p_true) in [("weights-1.safetensors", 0.22, 0.64), ("weights-2.safetensors", 0.23, 0.88)] {
        let desk = desk_with(&[(weights, "weights"), ("session-1.jsonl", "old.jsonl")]);
        // Their card names these two folders as their readers.
        for reader in ["bert", "deberta"] {
            for file in ["config.json", "model.safetensors", "tokenizer.json"] {
                let name = format!("{reader}/{file}");
                fs::copy(fixture(&format!("../{name}")), desk.write(&name, "")).unwrap();
            }
        }
        let scores = desk.json(&["eval", "claims.jsonl", "--method", "analysis", "--ablate", "debate,reader"]);
        assert_near(&scores["macro_f1"], 1.0);
        assert_near(&scores["ece"], ece);

        desk.run(&["amend", "old.jsonl", "--strike", "2"]).succeeded();
        assert_near(&desk.json(&["replay", "old.jsonl"])["p_true"], p_true);
    }
}

#[test]
fn a_journal_still_holds_every_claim_that_was_learned() {
    let desk = desk_with(&[("experiences.journal.jsonl", "experiences.journal.jsonl")]);
    let claims = [CLAIM, "Fares fell", "Trams fly", "Otters vote", "Owls swim"];
    let records = claims.map(|claim| json!({"claim": claim, "label": "true"}).to_string());
    desk.write("few.jsonl", &records.join("\n"));
    assert_eq!(desk.json(&["learn", "few.jsonl"])["known"], claims.len());
    assert_says(&desk.run(&["experiences", "distill"]).text, "Owls swim");
}

#[test]
fn a_users_own_prompts_workflow_lesson_and_theme_still_serve() {
    let desk = desk_with(&[
        ("prompts.yaml", "prompts/en/full.yaml"),
        ("workflow.yaml", "prompts/en/workflow.yaml"),
        ("lesson.yaml", "prompts/en/lesson.yaml"),
        ("theme.yaml", "themes/ours.yaml"),
    ]);
    let result = desk.check(&[]);
    assert_eq!(result["warnings"], json!([]));
    assert_eq!(result["observations"][0]["tool"], "figures");
    assert_says(&desk.prompts_after(0).concat(), "Sum up for the proponent: true, not false, after 6 turns.");
    assert_says(&desk.run(&["export", "venus-day", "--format", "worksheet"]).text, "What about the evidence?");
    assert_says(&desk.run(&["doctor", "--theme", "ours"]).text, "✓ Config");
}
