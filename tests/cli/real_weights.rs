//! Checks on the shipped weights, one of them with the smallest built-in model. `.ci/run` runs them.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::desk::server::Server;
use crate::desk::{BINARY, Output, chat, items};
use crate::reading::{READING, finding};

const EVIDENCE: &str =
    "Riverton's buses are not free. The fare is $2.50, and the transit office says that it will stay so.";

const LIGHT: [&str; 2] = ["--weights", "light"];

/// With `server` as a calibrated reader.
fn verdict_alone(claim: &str, passages: &[&str], server: &Server, options: &[&str]) -> Value {
    let home = tempfile::tempdir().unwrap();
    let host = server.url().split('/').nth(2).unwrap().to_owned();
    std::fs::create_dir(home.path().join("assets")).unwrap();
    let calibration = format!("scripted at {host}: {{ network: 1, reader: 1 }}");
    std::fs::write(home.path().join("assets/readers.yaml"), calibration).unwrap();
    check_in(home.path(), claim, passages, server, &[&["--quick"], options].concat())
}

fn check_in(home: &Path, claim: &str, passages: &[&str], server: &Server, options: &[&str]) -> Value {
    let lines: Vec<String> = passages.iter().map(|text| json!({"text": text}).to_string()).collect();
    std::fs::write(home.join("notes.jsonl"), lines.join("\n")).unwrap();
    let mut command = Command::new(BINARY);
    command.args(["check", claim, "--json", "--base-url", &server.url(), "--evidence", "notes.jsonl"]);
    command.args(options).current_dir(home).env("CROSSEXAM_HOME", home);
    Output::of(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()).succeeded().json()
}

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
    let passages = [EVIDENCE, "Riverton opened its new library on Monday."];
    let result = verdict_alone("Riverton's buses are free and it has opened a new library", &passages, &server, &LIGHT);

    let verdicts: Vec<_> = items(&result["parts"]).iter().map(|part| &part["verdict"]).collect();
    assert_eq!(verdicts, ["false", "true"], "{result}");
    assert_eq!(result["verdict"], "mixed");
    let reason = result["reason"].as_str().unwrap();
    assert!(reason.starts_with("The bus fare is $2.50 [1, 2]. Riverton's new library opened on Monday ["), "{reason}");
}

#[test]
#[ignore = "downloads 470 MB of models"]
fn a_part_that_no_passage_speaks_of_is_not_false() {
    let server = Server::start(|request| match chat::prompt(request) {
        prompt if prompt.contains("separate statements") => {
            chat::stream("Riverton has opened a new library. Riverton's mayor is a keen cyclist.")
        }
        prompt if prompt.contains(READING) && prompt.contains("cyclist") => finding("false", "Nothing says so."),
        prompt if prompt.contains(READING) => finding("true", "Riverton opened its new library on Monday."),
        _ => chat::agreeable(request),
    });
    let claim = "Riverton has opened a new library and its mayor is a keen cyclist";
    let result = verdict_alone(claim, &["Riverton opened its new library on Monday."], &server, &LIGHT);

    let verdicts: Vec<_> = items(&result["parts"]).iter().map(|part| &part["verdict"]).collect();
    assert_eq!(verdicts, ["true", "unproven"], "{result}");
    assert_eq!(result["verdict"], "unproven");
}

#[test]
#[ignore = "downloads 470 MB of models"]
fn a_reason_that_repeats_the_claim_or_is_beside_the_point_gives_way_to_what_decides_it() {
    let reasoning = "Riverton's buses are free. Riverton's library opens on Mondays.";
    let server = Server::start(move |request| match chat::prompt(request).contains(READING) {
        true => finding("false", reasoning),
        false => chat::agreeable(request),
    });
    let passages = [EVIDENCE, "Riverton's library opens on Mondays."];
    let result = verdict_alone("Riverton's buses are free", &passages, &server, &LIGHT);
    assert_eq!(result["reason"], format!("“{}” [1].", EVIDENCE.trim_end_matches('.')), "{result}");
}

#[test]
#[ignore = "downloads 470 MB of models"]
fn code_compares_the_figures_and_a_reader_that_got_them_wrong_is_told() {
    let server = Server::start(|request| match chat::prompt(request) {
        prompt if prompt.contains("Name the one figure") => chat::stream("Answer: A is the unemployment rate now."),
        prompt if prompt.contains("Going by the evidence") => chat::stream("4.1%"),
        prompt if prompt.contains("List the numbers") => chat::stream("3.4% in 2023, and 2.2% in 2019."),
        prompt if prompt.contains("4.1% is more than 3.4%") => finding("false", "It was lower in 2023."),
        prompt if prompt.contains(READING) => finding("true", "It is low."),
        _ => chat::agreeable(request),
    });
    let passages = ["The unemployment rate is now 4.1%.", "Unemployment was 3.4% in 2023."];
    let result = verdict_alone("Unemployment just hit its lowest level in 50 years", &passages, &server, &LIGHT);
    assert_eq!(result["verdict"], "false", "{result}");
    assert_eq!(result["workings"], json!([{"text": "4.1% is more than 3.4%", "passages": [1, 2]}]));
}

#[test]
#[ignore = "downloads 1.1 GB of models"]
fn evidence_is_read_in_each_measured_language_and_across_them() {
    let server = Server::start(|request| match chat::prompt(request).contains(READING) {
        true => finding("false", "It is not so."),
        false => chat::agreeable(request),
    });
    let cases = [
        (
            "El hospital de Valdemora cerrará en enero",
            "Das Krankenhaus von Valdemora wird nicht geschlossen und bleibt offen.",
        ),
        (
            "The Valdemora hospital will close in January",
            "L'hôpital de Valdemora ne fermera pas et restera ouvert en janvier.",
        ),
        ("河镇医院将在一月关闭", "河镇医院不会关闭，一月将照常开放。"),
    ];
    for (claim, passage) in cases {
        let result = verdict_alone(claim, &[passage], &server, &[]);
        assert_eq!([&result["evidence"][0]["stance"], &result["verdict"]], ["refutes", "false"], "{result}");
        assert!(result["caveat"].to_string().contains("Outside English"), "{result}");
    }
    let unrelated = verdict_alone(cases[0].0, &["La receta no lleva huevos ni harina de trigo."], &server, &[]);
    assert_eq!(unrelated["verdict"], "unproven", "{unrelated}");
}

#[test]
#[ignore = "downloads 470 MB of models"]
fn teams_find_only_what_answers_them_and_a_small_model_is_shown_no_passage_on_another_subject() {
    let server = Server::start(|request| match chat::prompt(request).contains("search query") {
        true => chat::stream("Who owns Greyspan Ltd"),
        false => chat::agreeable(request),
    });
    let owner = "Greyspan Ltd is wholly owned by Anton Reszke.";
    let passages = [
        "The contract for the stadium's roof went to Greyspan Ltd.",
        "The sports minister's brother is Anton Reszke.",
        "The pitcher grew up with an older brother, who played baseball in college.",
        "The stadium's car park will close on Sunday.",
        "The sports minister opened a swimming pool.",
        "A roofing course starts at the college in May.",
        "The stadium seats 40,000.",
        "The minister's driver has retired.",
        "Hail damaged the roof of the sports hall.",
        "The club's stadium tours have sold out.",
        owner,
    ];
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("config.yaml"), "prompts: compact").unwrap();
    let claim = "The stadium's roofing contract went to the sports minister's brother";
    let result = check_in(home.path(), claim, &passages, &server, &LIGHT);

    let (finds, first): (Vec<&Value>, Vec<&Value>) =
        items(&result["evidence"]).iter().partition(|passage| passage["found_by"].is_string());
    assert_eq!(finds.iter().map(|passage| &passage["text"]).collect::<Vec<_>>(), [owner], "{result}");

    let prompts: Vec<String> = server.requests().iter().map(chat::prompt).collect();
    let opening = prompts.iter().find(|prompt| prompt.contains("Look only at passage")).unwrap();
    let is_shown = |passage: &&Value| opening.contains(passage["text"].as_str().unwrap());
    assert!(opening.contains(passages[0]) && opening.contains(owner), "{opening}");
    assert!(!first.iter().all(is_shown), "{opening}");
}
