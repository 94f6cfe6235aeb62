//! The command contract: output, JSON and exit status.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::desk::server::Answer;
use crate::desk::{CLAIM, DEVICE, Desk, assert_lacks, assert_says, chat, replying, string, tiny};

/// Each object of the JSON, and the fields that it must have.
const CONTRACT: [(&str, &[&str]); 8] = [
    ("", &["verdict", "p_true", "session", "report"]),
    ("/opinions/fact_agent", &["label", "text"]),
    ("/opinions/roe", &["label", "text"]),
    ("/evidence/0", &["id", "text", "stance", "found_in"]),
    ("/observations/0", &["tool", "text"]),
    ("/turns/7", &["side", "stage", "text", "flags"]),
    ("/experiences/2", &["keyword", "explanation", "similarity"]),
    ("/highlights/0", &["node", "text", "weight", "toward"]),
];

#[test]
fn a_check_prints_the_contracts_json_and_its_replay_prints_the_same_with_no_model() {
    let desk = Desk::new(chat::agreeable);
    let arguments = ["check", "-", "--evidence", &desk.evidence(), "--json"];
    let result = desk.pipe(&arguments, "Buses are free\n").succeeded().json();
    assert_eq!(result["claim"], "Buses are free");
    assert_eq!(result["device"], DEVICE);
    assert_eq!(result["warnings"], json!([]));
    for (place, fields) in CONTRACT {
        let object = result.pointer(place).expect(place);
        for field in fields {
            assert_ne!(object[field], Value::Null, "{place}/{field}");
        }
    }

    fs::remove_file(desk.path("config.yaml")).unwrap();
    let listed = &desk.json(&["sessions", "buses are"])[0];
    assert_eq!(listed["verdict"], result["verdict"]);
    assert_eq!(listed["session"], result["session"]);
    for name in [&listed["id"], &result["session"]] {
        assert_eq!(desk.json(&["replay", string(name)]), result);
    }
}

#[test]
fn plain_text_is_the_same_live_and_replayed_and_carries_no_escape_sequence() {
    let desk = Desk::new(replying("Close in", "Done\x1b[2J.\nVerdict: forged"));
    let live = desk.run(&["check", "Buses are \x1b]0;x\x07free"]).succeeded();
    assert_says(&live.text, "\nVerdict: UNPROVEN");
    assert_says(&live.errors, "--evidence");
    assert_lacks(&live.text, "\x1b");
    assert_lacks(&live.text, "\nVerdict: forged");

    let session = live.errors.split_whitespace().next_back().unwrap();
    assert_eq!(desk.run(&["replay", session]).text, live.text);
}

/// With one token a byte, choices must differ in their first byte, which no lead may make a space.
pub fn use_tiny_builtin_model(desk: &Desk) -> String {
    let model = tiny::llama(desk.home.path());
    desk.configure(&format!("model: {model}"));
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("prompts/en");
    for name in ["compact.yaml", "workflow.yaml"] {
        let text = fs::read_to_string(shipped.join(name)).unwrap();
        let is_short_lead = |line: &str| {
            ["lead: ", "conclusion: "].iter().any(|key| line.trim().starts_with(key)) && !line.ends_with('|')
        };
        let kept: Vec<&str> = text.lines().filter(|line| !is_short_lead(line)).collect();
        desk.write(&format!("prompts/en/{name}"), &kept.join("\n"));
    }
    model
}

#[test]
fn the_built_in_engine_runs_a_whole_check() {
    let desk = Desk::new(chat::agreeable);
    use_tiny_builtin_model(&desk);
    let result = desk.check(&[]);
    assert!(result["verdict"].is_string(), "{result}");
    assert!(result["opinions"]["roe"].is_object(), "{result}");
    assert_eq!(result["warnings"], json!([]));
    assert_eq!([&result["turns"][7]["stage"], &result["turns"][7]["side"]], ["closing", "opponent"]);
    assert_eq!(desk.calls(), 0);
}

#[test]
fn bad_input_names_its_cause_and_the_next_step() {
    let desk = Desk::new(|_| Answer::status(401, r#"{"error": "bad key"}"#));
    let cases: [(&[&str], i32, &str); 8] = [
        (&["check", " "], 2, "Type or paste"),
        (&["check", CLAIM, "--date", "soon"], 2, "Write it like 2026-05-04"),
        (&["check", CLAIM, "--provider", "nope"], 2, "Choose builtin"),
        (&[], 2, "needs a terminal"),
        (&["check", CLAIM, "--evidence", "gone.txt"], 1, "no evidence file gone.txt"),
        (&["check", CLAIM], 1, "Check the key in CROSSEXAM_API_KEY"),
        (&["check", CLAIM, "--provider", "builtin"], 1, "offline"),
        (&["replay", "weights"], 1, "not a crossexam session"),
    ];
    for (arguments, code, advice) in cases {
        let output = desk.run(arguments).failed(code, advice);
        assert_lacks(&output.text, "Verdict:");
    }

    let long = desk.pipe(&["check", "-"], &"word ".repeat(200_000)).failed(2, "limit is 1000");
    assert!(long.errors.len() < 300);

    let failed = desk.run(&["check", CLAIM, "--json"]).failed(1, "CROSSEXAM_API_KEY").json();
    assert!(failed["verdict"].is_null());
    assert!(failed["error"].is_string());
}

#[test]
fn the_date_flag_takes_the_spellings_that_a_batch_does() {
    let desk = Desk::new(chat::agreeable);
    for spelling in ["14 May 2026", "May 14, 2026", "14.05.2026", "2026-05-14T09:00:00Z"] {
        assert_eq!(desk.check(&["--date", spelling])["date"], "2026-05-14", "{spelling}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn someone_who_has_the_smaller_model_stays_on_it_and_is_told_of_the_larger() {
    let desk = Desk::new(chat::agreeable);
    desk.configure("");
    let check = ["check", "Buses are free", "--plain"];
    assert_says(&desk.run(&check).errors, "SmolLM3-3B is not downloaded");

    desk.write(".cache/crossexam/SmolLM2-1.7B-Instruct-8f9260ed2ccd85fa545d41d0.gguf", "");
    let errors = desk.run(&check).errors;
    assert_says(&errors, "--model 3b gives better verdicts");
    assert_says(&errors, "ould not load the model");
    assert_says(&desk.run(&[&check[..], &["--model", "3b"]].concat()).errors, "SmolLM3-3B is not downloaded");
}
