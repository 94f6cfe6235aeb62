//! The Synthesis Agent's reading: how it is weighed, calibrated, corrected, and done without.

use serde_json::{Value, json};

use crate::desk::server::{Answer, Request};
use crate::desk::{Desk, assert_says, chat, items, string, tiny};

/// One that the network has learned, and which `Desk::evidence` denies.
const CLAIM: &str = "Claim 1";
/// Only the reading's prompt holds these words.
pub const READING: &str = "Decide from the evidence alone";

pub fn finding(choice: &str, reason: &str) -> Answer {
    chat::stream(&json!({"reason": reason, "choice": choice}).to_string())
}

fn reading_with(read: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Desk {
    let desk = Desk::new(move |request| match chat::prompt(request).contains(READING) {
        true => read(request),
        false => chat::agreeable(request),
    });
    // Long enough for the network to rule.
    let readers = ["--encoder", &tiny::encoder(desk.home.path()), "--entailment", &tiny::entailment(desk.home.path())];
    let plan = ["train", "claims.jsonl", "--epochs", "8", "--learning-rate", "0.004", "-o", "weights"];
    desk.run(&[&plan[..], &readers].concat()).succeeded();
    desk
}

fn check(desk: &Desk, options: &[&str]) -> Value {
    desk.json(&[&["check", CLAIM, "--evidence", &desk.evidence()], options].concat())
}

fn readings(desk: &Desk) -> Vec<String> {
    desk.prompts_after(0).into_iter().filter(|prompt| prompt.contains(READING)).collect()
}

/// Right on every shipped case, and "true" on any other claim.
fn flawless(request: &Request) -> Answer {
    let prompt = chat::prompt(request);
    let cases = include_str!("../../assets/cases/calibration.jsonl").lines();
    let mut cases = cases.map(|line| serde_json::from_str::<Value>(line).unwrap());
    let case = cases.find(|case| prompt.contains(string(&case["claim"])));
    finding(case.as_ref().map_or("true", |case| string(&case["label"])), "It is so.")
}

#[test]
fn a_reader_only_casts_doubt_until_it_is_calibrated_and_can_then_overturn_the_network() {
    let desk = reading_with(flawless);
    let doubted = check(&desk, &["--quick"]);
    assert_eq!(doubted["verdict"], "unproven");
    assert!(doubted["p_true"].as_f64().unwrap() < 0.5);
    assert_says(string(&doubted["caveat"]), "the network finds the claim false, and the Synthesis Agent true");
    assert_says(&desk.run(&["replay", string(&doubted["session"])]).text, "`crossexam calibrate`");

    let fitted = desk.json(&["calibrate"]);
    assert_eq!(fitted["reader_alone"], json!({"acceptable": items(&fitted["cases"]).len(), "wrong_rulings": 0}));
    assert_eq!(fitted["together"], fitted["reader_alone"]);
    let calls = desk.calls();
    assert_says(&desk.run(&["calibrate"]).succeeded().text, "now has a weight of");
    assert_eq!(desk.calls(), calls);

    let overturned = check(&desk, &["--quick"]);
    assert_eq!(overturned["verdict"], "true");
    assert_eq!(overturned["reader"], json!({"model": "scripted", "calibrated": true, "verdicts": ["true"]}));
    assert_eq!(check(&desk, &["--quick", "--model", "another"])["verdict"], "unproven");
    assert_eq!(desk.json(&["check", CLAIM, "--quick"])["verdict"], "unproven");
}

#[test]
fn a_reader_that_adds_nothing_is_no_longer_asked() {
    let desk = reading_with(|_| finding("true", "It is so."));
    assert_says(&desk.run(&["calibrate"]).succeeded().text, "added nothing");
    let asked = readings(&desk).len();
    assert_eq!(check(&desk, &["--quick"])["verdict"], "false");
    assert_eq!(readings(&desk).len(), asked);
}

#[test]
fn too_few_cases_and_a_mistake_in_the_weights_are_refused_by_name() {
    let desk = reading_with(flawless);
    desk.write("one.jsonl", r#"{"claim": "Buses fly", "label": "false"}"#);
    desk.run(&["calibrate", "one.jsonl"]).failed(1, "20 are needed");
    desk.write("assets/readers.yaml", "# Ours\nmine: { network: 1, reader: 99 }");
    desk.run(&["check", CLAIM]).failed(1, "at line 2, each weight must be from 0 to 3");
}

#[test]
fn a_reader_that_fails_costs_its_reading_and_a_warning() {
    let desk = reading_with(|_| Answer::status(400, "no"));
    let result = check(&desk, &[]);
    assert_eq!(result["verdict"], "false");
    assert_eq!(result["error"], Value::Null);
    assert_says(&result["warnings"].to_string(), "without the Synthesis Agent's reading");
    let scores = desk.json(&["eval", "claims.jsonl", "--limit", "4", "--method", "analysis", "--ablate", "debate"]);
    assert_eq!(scores["unread"], 4);
}

#[test]
fn a_server_that_forbids_logprobs_is_asked_without_them() {
    let desk = reading_with(|request| match chat::body(request)["logprobs"] {
        Value::Null => finding("false", "It is not so."),
        _ => {
            Answer::status(403, r#"{"error": {"message": "You are not allowed to request logprobs from this model"}}"#)
        }
    });
    assert_eq!(check(&desk, &["--quick"])["reader"]["verdicts"], json!(["false"]));
    assert_eq!(readings(&desk).len(), 2);
}

#[test]
fn a_wrong_sum_is_put_right_and_the_reader_is_asked_again() {
    let desk = reading_with(|request| match chat::prompt(request).contains("1,260 / 900 = 1.4") {
        true => finding("false", "That is no doubling."),
        false => finding("true", "1,260 / 900 = 2."),
    });
    let evidence = desk.write("rents.txt", &format!("{} Rent went from 900 to 1,260.", tiny::DENYING));
    let result = desk.json(&["check", CLAIM, "--quick", "--evidence", &evidence]);
    assert_eq!(result["workings"], json!([{"text": "1,260 / 900 = 1.4", "passages": [1]}]));
    assert_eq!(result["reader"]["verdicts"], json!(["false"]));
}

#[test]
fn a_reader_that_repeats_a_wrong_sum_is_not_counted_and_a_warning_says_so() {
    let desk = reading_with(|_| finding("false", "250 - 200 = 80."));
    let result = check(&desk, &["--quick"]);
    assert_eq!(result["verdict"], "unproven");
    assert_says(&result["warnings"].to_string(), "got a sum wrong twice");
}

#[test]
fn changed_evidence_is_read_again_only_by_the_model_that_first_read_it() {
    let desk = reading_with(|_| finding("false", "It is not so."));
    let session = string(&check(&desk, &[])["session"]).to_owned();
    desk.run(&["amend", &session, "--evidence", &desk.write("more.txt", "No, not free.")]).succeeded();
    assert_says(readings(&desk).last().unwrap(), "No, not free.");

    let calls = desk.calls();
    desk.run(&["amend", &session, "--strike", "2", "--model", "another"]).succeeded();
    assert_eq!(desk.calls(), calls);
    assert_says(&desk.json(&["replay", &session])["warnings"].to_string(), "first read by scripted");
}

#[test]
fn eval_goes_without_the_reader_when_it_is_taken_out_or_no_chat_model_can_be_had() {
    let desk = reading_with(|_| finding("unproven", "Who knows."));
    let eval = ["eval", "claims.jsonl", "--limit", "4", "--method", "analysis", "--ablate"];
    assert_eq!(desk.json(&[&eval[..], &["debate,reader"]].concat())["coverage"], 1.0);
    assert_eq!(desk.calls(), 0);
    assert_eq!(desk.json(&[&eval[..], &["debate"]].concat())["coverage"], 0.0);

    desk.configure("");
    let output = desk.run(&[&eval[..], &["debate", "--json"]].concat()).succeeded();
    assert_says(&output.errors, "Going on without the reader");
    assert_eq!(output.json()["ablate"], json!(["debate", "reader"]));
}
