//! Checks on the shipped light weights, one of them with the smallest built-in model. `.ci/run` runs them.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::desk::server::Server;
use crate::desk::{BINARY, Output, chat, items};
use crate::reading::{READING, finding};

const EVIDENCE: &str =
    "Riverton's buses are not free. The fare is $2.50, and the transit office says that it will stay so.";

#[test]
#[ignore = "downloads 740 MB of models"]
fn the_verdict_follows_the_evidence() {
    let home = tempfile::tempdir().unwrap();
    let evidence = home.path().join("fares.txt");
    std::fs::write(&evidence, EVIDENCE).unwrap();

    let mut command = Command::new(BINARY);
    command.args(["check", "Riverton's buses are free", "--provider", "builtin", "--model", "135m", "--json"]);
    command.arg("--evidence").arg(evidence);
    command.env("CROSSEXAM_HOME", home.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let result = Output::of(command.spawn().unwrap()).succeeded().json();

    assert_eq!(result["evidence"][0]["stance"], "refutes");
    assert!(result["p_true"].as_f64().unwrap() < 0.3, "{result}");
    assert_eq!(items(&result["turns"]).len(), 8);
    assert_eq!(result["highlights"][0]["node"], "evidence:1");
    for method in ["fact_agent", "roe"] {
        assert!(result["opinions"][method].is_object(), "{result}");
    }
}

#[test]
#[ignore = "downloads 470 MB of models"]
fn each_part_gets_a_verdict_and_the_reason_keeps_only_what_the_passages_bear_out() {
    let server = Server::start(|request| {
        let prompt = chat::prompt(request);
        if prompt.contains("separate statements") {
            chat::stream("Riverton's buses are free. Riverton has opened a new library.")
        } else if prompt.contains(READING) && prompt.contains("buses are free") {
            finding("false", "The bus fare is $4 [1, 2]. The bus fare is $2.50 [1, 2].")
        } else if prompt.contains(READING) {
            finding("true", "The library was burned down. Riverton's new library opened on Monday.")
        } else {
            chat::agreeable(request)
        }
    });
    let home = tempfile::tempdir().unwrap();
    let passages =
        [EVIDENCE, "Riverton opened its new library on Monday."].map(|text| json!({"text": text}).to_string());
    std::fs::write(home.path().join("notes.jsonl"), passages.join("\n")).unwrap();
    let host = server.url().split('/').nth(2).unwrap().to_owned();
    std::fs::create_dir(home.path().join("assets")).unwrap();
    let calibration = format!("scripted at {host}: {{ network: 1, reader: 1 }}");
    std::fs::write(home.path().join("assets/readers.yaml"), calibration).unwrap();

    let mut command = Command::new(BINARY);
    command.args(["check", "Riverton's buses are free and it has opened a new library", "--quick", "--json"]);
    command.args(["--base-url", &server.url(), "--weights", "light", "--evidence", "notes.jsonl"]);
    command.current_dir(home.path()).env("CROSSEXAM_HOME", home.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let result = Output::of(command.spawn().unwrap()).succeeded().json();

    let verdicts: Vec<_> = items(&result["parts"]).iter().map(|part| &part["verdict"]).collect();
    assert_eq!(verdicts, ["false", "true"], "{result}");
    assert_eq!(result["verdict"], "mixed");
    let reason = result["reason"].as_str().unwrap();
    assert!(reason.starts_with("The bus fare is $2.50 [1, 2]. Riverton's new library opened on Monday ["), "{reason}");
}
