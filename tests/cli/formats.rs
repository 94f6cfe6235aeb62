//! Files that earlier versions wrote. They are never rewritten: every later version must open them whole.

use std::path::Path;

use serde_json::Value;

use crate::desk::{Desk, chat};

fn fixture(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats").join(name).to_string_lossy().into_owned()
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
    let desk = Desk::new(chat::agreeable);
    for (from, to) in [
        ("library-2.sqlite", "library.sqlite"),
        ("config.yaml", "config.yaml"),
        ("experiences.yaml", "experiences.yaml"),
    ] {
        std::fs::copy(fixture(from), desk.path(to)).unwrap();
    }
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
