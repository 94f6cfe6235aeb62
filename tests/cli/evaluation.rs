//! `eval` and `train`.

use std::fs::File;
use std::path::Path;
use std::time::UNIX_EPOCH;

use crate::commands::use_tiny_builtin_model;
use crate::desk::server::Answer;
use crate::desk::{Desk, assert_lacks, assert_says, chat};

#[test]
fn the_analysis_agent_alone_calls_no_model_and_prints_the_contracts_scores() {
    let desk = Desk::new(chat::agreeable);
    desk.configure("provider: builtin");
    let arguments = ["eval", "claims.jsonl", "--method", "analysis", "--ablate", "debate", "--limit", "10"];
    let scores = desk.json(&arguments);
    for field in ["accuracy", "macro_f1", "f1_true", "f1_false", "ece", "coverage", "ruled_accuracy"] {
        assert!(scores[field].is_number(), "{field}");
    }
    assert_eq!(scores["n"], 10);
    assert_eq!(scores["tokens_per_claim"]["read"], 0);
    assert_says(&desk.run(&arguments).text, "label \\ verdict");
    assert!(!desk.path("sessions").exists());
}

#[test]
fn each_method_makes_only_its_own_calls_and_none_twice() {
    let desk = Desk::new(chat::agreeable);
    let calls = |options: &str| {
        let before = desk.calls();
        let command = format!("eval claims.jsonl --limit 1 {options}");
        let arguments: Vec<&str> = command.split(' ').collect();
        assert_eq!(desk.json(&arguments)["records"], 1);
        desk.calls() - before
    };
    let expected = [
        ("--method zero-shot", 1),
        ("--method zero-shot --ablate evidence", 1),
        ("--method cot", 2),
        ("--method phrase", 1),
        ("--method fact-agent --ablate search --ablate standing", 3),
        ("--method fact-agent", 3),
        ("--method analysis --ablate synthesis,reader", 8),
        ("--method analysis --ablate debate", 1),
        ("--method analysis", 1),
        ("--method analysis --ablate analysis", 1),
        ("--method analysis", 0),
        ("--method analysis --fresh", 10),
    ];
    for (options, count) in expected {
        assert_eq!(calls(options), count, "{options}");
    }
    assert!(calls("--method roe") >= 9);
    assert_eq!(calls("--method full"), 0);
    assert_lacks(&desk.prompts_after(0).concat(), "label");
}

#[test]
fn a_model_that_replaces_another_under_its_name_gets_none_of_its_replies() {
    let desk = Desk::new(chat::agreeable);
    let model = use_tiny_builtin_model(&desk);
    let calls_after_a_run = || {
        desk.run(&["eval", "claims.jsonl", "--method", "zero-shot", "--limit", "1", "--log", "log"]).succeeded();
        desk.read("log").matches("a call was answered").count()
    };
    assert_eq!(calls_after_a_run(), 1);
    assert_eq!(calls_after_a_run(), 1);

    let file = File::options().write(true).open(Path::new(&model).join("model.safetensors")).unwrap();
    file.set_modified(UNIX_EPOCH).unwrap();
    assert_eq!(calls_after_a_run(), 2);
}

#[test]
fn a_failed_claim_is_in_no_score_and_three_in_a_row_stop_the_run() {
    let desk = Desk::new(|request| {
        let is_allowed = chat::prompt(request).contains("Claim 0");
        if is_allowed { chat::agreeable(request) } else { Answer::status(400, "flagged by moderation") }
    });
    let run = |limit| desk.run(&["eval", "claims.jsonl", "--method", "zero-shot", "--limit", limit, "--json"]);
    let scores = run("3").json();
    assert_eq!(scores["n"], 2);
    assert_eq!(scores["failed"], 1);
    assert_eq!(scores["accuracy"], 0.5);
    run("9").failed(1, "rules on content");
}

#[test]
fn saved_debates_and_signed_sessions_train_further_weights() {
    let desk = Desk::new(chat::agreeable);
    let saving = ["eval", "claims.jsonl", "--method", "analysis", "--limit", "15", "--save-debates", "debates.jsonl"];
    desk.run(&saving).succeeded();
    let training = ["train", "debates.jsonl", "--signed", "--from", "weights", "--epochs", "1", "-o", "next"];
    assert_says(&desk.run(&training).errors, "there are 15");

    desk.run(&["sign", &desk.session(), "false"]).succeeded();
    assert_eq!(desk.run(&training).text.matches("held-out loss").count(), 3);
    assert!(desk.check(&["--weights", "next"])["p_true"].is_number());
}

#[test]
fn a_verdict_that_an_editor_would_accept_is_no_wrong_ruling() {
    let desk = Desk::new(chat::agreeable);
    let records = [
        r#"{"claim": "Otters vote", "label": "false", "accept": ["false", "Unproven"]}"#,
        r#"{"claim": "Owls swim", "label": "false", "accept": null}"#,
    ];
    desk.write("desk.jsonl", &records.join("\n"));
    let declined = desk.json(&["eval", "desk.jsonl", "--method", "analysis", "--ablate", "debate"]);
    assert_eq!([&declined["acceptable"], &declined["wrong_rulings"]], [1, 0]);

    // The scripted model finds every claim false.
    desk.write("desk.jsonl", &records.join("\n").replacen(r#""label": "false""#, r#""label": "true""#, 2));
    let ruled = desk.json(&["eval", "desk.jsonl", "--method", "zero-shot", "--save-checks", "checks.jsonl"]);
    assert_eq!([&ruled["acceptable"], &ruled["wrong_rulings"]], [1, 1]);

    let saved = desk.read("checks.jsonl");
    let checks: Vec<serde_json::Value> = saved.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let marks: Vec<_> = checks.iter().map(|check| (check["claim"].as_str(), check["acceptable"].as_bool())).collect();
    assert_eq!(marks, [(Some("Otters vote"), Some(true)), (Some("Owls swim"), Some(false))]);
}

#[test]
fn a_desk_can_choose_the_odds_that_a_ruling_needs() {
    let desk = Desk::new(chat::agreeable);
    let again = ["train", "claims.jsonl", "--from", "weights", "--epochs", "0", "--threshold"];
    assert_says(&desk.run(&[&again[..], &["0.83"]].concat()).succeeded().text, "ruling threshold 0.83");
    desk.run(&[&again[..], &["83"]].concat()).failed(1, "from 0.5 to 0.99");
}
