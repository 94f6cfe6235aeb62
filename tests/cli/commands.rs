//! The command contract: output, JSON and exit status.

use serde_json::json;

use crate::desk::server::Answer;
use crate::desk::{Desk, chat, tiny};

#[test]
fn a_check_prints_the_contracts_json_and_its_replay_prints_the_same_with_no_model() {
    let desk = Desk::new(chat::agreeable);
    let output = desk.pipe(&["check", "-", "--evidence", &desk.evidence(), "--json"], "Buses are free\n");
    let result = output.json();
    assert_eq!(
        (output.code, &result["claim"], &result["device"], &result["warnings"]),
        (0, &json!("Buses are free"), &json!("cpu"), &json!([]))
    );
    let fields = [
        "/verdict /p_true /session /report /opinions/fact_agent/label /opinions/roe/text /evidence/0/id /evidence/0/text /evidence/0/stance",
        "/observations/0/tool /observations/0/text /turns/7/side /turns/7/stage /turns/7/text /turns/7/flags /experiences/2/keyword",
        "/experiences/2/explanation /experiences/2/similarity /highlights/0/node /highlights/0/text /highlights/0/weight /highlights/0/toward",
    ];
    for field in fields.iter().flat_map(|line| line.split(' ')) {
        assert!(result.pointer(field).is_some_and(|value| !value.is_null()), "{field}");
    }

    std::fs::remove_file(desk.path("config.yaml")).unwrap();
    let listed = desk.run(&["sessions", "buses are", "--json"]).json();
    assert_eq!((&listed[0]["verdict"], &listed[0]["session"]), (&result["verdict"], &result["session"]));
    for name in [&listed[0]["id"], &result["session"]] {
        assert_eq!(desk.run(&["replay", name.as_str().unwrap(), "--json"]).json(), result);
    }
}

#[test]
fn plain_text_is_the_same_live_and_replayed_and_carries_no_escape_sequence() {
    let desk = Desk::new(|request| {
        if chat::prompt(request).contains("Close in") {
            chat::stream("Done\x1b[2J.\nVerdict: forged")
        } else {
            chat::agreeable(request)
        }
    });
    let live = desk.run(&["check", "Buses are \x1b]0;x\x07free"]);
    assert!(
        live.code == 0 && live.text.contains("\nVerdict: UNPROVEN") && live.errors.contains("--evidence"),
        "{}",
        live.text
    );
    assert!(!live.text.contains('\x1b') && !live.text.contains("\nVerdict: forged"));
    assert_eq!(desk.run(&["replay", live.errors.split(' ').next_back().unwrap().trim()]).text, live.text);
}

#[test]
fn the_built_in_engine_runs_a_whole_check() {
    let desk = Desk::new(chat::agreeable);
    desk.configure(&format!("model: {}", tiny::llama(desk.home.path())));
    // With one token a byte, choices must differ in their first byte, which no lead may make a space.
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("prompts/en");
    std::fs::create_dir_all(desk.path("prompts/en")).unwrap();
    for name in ["compact.yaml", "workflow.yaml"] {
        let text = std::fs::read_to_string(source.join(name)).unwrap();
        let kept = text.lines().filter(|line| !line.trim().starts_with("lead: ") || line.ends_with('|'));
        std::fs::write(desk.path("prompts/en").join(name), kept.collect::<Vec<_>>().join("\n")).unwrap();
    }
    let result = desk.run(&["check", "Buses are free", "--evidence", &desk.evidence(), "--json"]).json();
    assert!(
        result["verdict"].is_string() && result["opinions"]["roe"].is_object() && result["warnings"] == json!([]),
        "{result}"
    );
    assert!(
        result["turns"][7]["text"].as_str().unwrap().starts_with("In closing") && desk.server.requests().is_empty()
    );
}

#[test]
fn bad_input_names_its_cause_and_the_next_step() {
    let desk = Desk::new(|_| Answer::status(401, r#"{"error": "bad key"}"#));
    let cases: [(&[&str], i32, &str); 8] = [
        (&["check", " "], 2, "Type or paste"),
        (&["check", "A claim", "--date", "soon"], 2, "Write it like 2026-05-04"),
        (&["check", "A claim", "--provider", "nope"], 2, "Choose builtin"),
        (&[], 2, "needs a terminal"),
        (&["check", "A claim", "--evidence", "gone.txt"], 1, "no evidence file gone.txt"),
        (&["check", "A claim"], 1, "Check the key in CROSSEXAM_API_KEY"),
        (&["check", "A claim", "--provider", "builtin"], 1, "offline"),
        (&["replay", "weights"], 1, "not a crossexam session"),
    ];
    for (arguments, code, advice) in cases {
        let output = desk.run(arguments);
        assert!(
            output.code == code && output.errors.contains(advice) && !output.text.contains("Verdict:"),
            "{arguments:?}: {}",
            output.errors
        );
    }
    let long = desk.pipe(&["check", "-"], &"word ".repeat(200_000));
    assert!(long.code == 2 && long.errors.contains("limit is 1000") && long.errors.len() < 300);
    let failed = desk.run(&["check", "A claim", "--json"]);
    assert!(failed.code == 1 && failed.json()["verdict"].is_null() && failed.json()["error"].is_string());
}
