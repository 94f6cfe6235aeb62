//! `eval` and `train`.

use serde_json::json;

use crate::desk::server::Answer;
use crate::desk::{Desk, chat};

#[test]
fn the_analysis_agent_alone_calls_no_model_and_prints_the_contracts_scores() {
    let desk = Desk::new(chat::agreeable);
    desk.configure("provider: builtin");
    let arguments = ["eval", "claims.jsonl", "--method", "analysis", "--ablate", "debate", "--limit", "10"];
    let scores = desk.run(&[&arguments[..], &["--json"]].concat()).json();
    assert!(
        ["accuracy", "macro_f1", "f1_true", "f1_false", "ece", "coverage", "ruled_accuracy"]
            .iter()
            .all(|field| scores[field].is_number())
    );
    assert_eq!((&scores["n"], &scores["tokens_per_claim"]["read"]), (&json!(10), &json!(0)));
    assert!(desk.run(&arguments).text.contains("label \\ verdict") && !desk.path("sessions").exists());
}

#[test]
fn each_method_makes_only_its_own_calls_and_none_twice() {
    let desk = Desk::new(chat::agreeable);
    let calls = |options: &str| {
        let before = desk.server.requests().len();
        let arguments: Vec<&str> = "eval claims.jsonl --limit 1 --json".split(' ').chain(options.split(' ')).collect();
        assert_eq!(desk.run(&arguments).json()["records"], 1);
        desk.server.requests().len() - before
    };
    let expected = [
        ("--method zero-shot", 1),
        ("--method zero-shot --ablate evidence", 1),
        ("--method cot", 2),
        ("--method phrase", 1),
        ("--method fact-agent --ablate search --ablate standing", 3),
        ("--method fact-agent", 3),
        ("--method analysis --ablate synthesis", 8),
        ("--method analysis", 1),
        ("--method analysis --ablate analysis", 1),
        ("--method analysis", 0),
        ("--method analysis --fresh", 9),
    ];
    assert_eq!(expected.map(|(options, _)| (options, calls(options))), expected);
    assert!(calls("--method roe") >= 9 && calls("--method full") == 0);
    assert!(desk.server.requests().iter().all(|request| !chat::prompt(request).contains("label")));
}

#[test]
fn a_failed_claim_is_in_no_score_and_a_dead_server_stops_the_run() {
    let desk = Desk::new(|request| {
        if chat::prompt(request).contains("Claim 0") { chat::agreeable(request) } else { Answer::status(402, "") }
    });
    let run = |limit| desk.run(&["eval", "claims.jsonl", "--method", "zero-shot", "--limit", limit, "--json"]);
    let scores = run("3").json();
    assert_eq!([&scores["n"], &scores["failed"], &scores["accuracy"]], [&json!(2), &json!(1), &json!(0.5)]);
    assert!(run("9").code == 1 && run("9").errors.contains("out of credit"));
}

#[test]
fn saved_debates_and_signed_sessions_train_further_weights() {
    let desk = Desk::new(chat::agreeable);
    assert_eq!(
        desk.run(&["eval", "claims.jsonl", "--method", "analysis", "--limit", "15", "--save-debates", "debates.jsonl"])
            .code,
        0
    );
    let train =
        || desk.run(&["train", "debates.jsonl", "--signed", "--from", "weights", "--epochs", "1", "-o", "next"]);
    assert!(train().errors.contains("there are 15"));
    let session =
        desk.run(&["check", "Buses are free", "--evidence", &desk.evidence(), "--json"]).json()["session"].clone();
    desk.run(&["sign", session.as_str().unwrap(), "false"]);
    assert_eq!(train().text.matches("held-out loss").count(), 3);
    assert!(desk.run(&["check", "Buses are free", "--weights", "next", "--json"]).json()["p_true"].is_number());
}
