//! `batch`.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use crate::desk::server::Answer;
use crate::desk::{Desk, assert_lacks, assert_says, chat, items, tiny};

const SHEET: &str = "\u{FEFF}Monday;;\r
Headline;Date;Evidence\r
=Café is free;14.05.2026;No.\r
Late;soon;\r
;;\r
Otters return;04.05.2026;\r
";

fn utf_16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_bad_row_costs_only_itself_and_a_second_run_does_only_what_is_left() {
    let broken = Arc::new(AtomicBool::new(true));
    let is_broken = broken.clone();
    let desk = Desk::new(move |request| {
        let prompt = chat::prompt(request);
        let is_otters_rebuttal = prompt.contains("Otters") && prompt.contains("your rebuttal");
        if is_otters_rebuttal && is_broken.load(Ordering::SeqCst) {
            return Answer::status(400, "flagged by moderation");
        }
        chat::agreeable(request)
    });
    fs::write(desk.path("in.csv"), utf_16(SHEET)).unwrap();

    let first = desk.run(&["batch", "in.csv", "--json"]).failed(1, "Line 4: \"soon\"");
    let rows: Vec<Value> = first.text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let ruled: Vec<_> = rows.iter().map(|row| (row["line"].as_u64().unwrap(), row["verdict"].is_string())).collect();
    assert_eq!(ruled, [(3, true), (4, false), (6, false)]);
    assert_eq!(rows[0]["evidence"][0]["text"], "No.");
    assert_eq!(rows[2]["date"], "2026-05-04");

    broken.store(false, Ordering::SeqCst);
    let earlier = desk.calls();
    assert_says(&desk.run(&["batch", "in.csv", "-o", "out.csv"]).errors, "Checked 2 of 3 rows. 1 came from");
    for prompt in desk.prompts_after(earlier) {
        assert_says(&prompt, "Otters");
        assert_lacks(&prompt, "opening statement");
    }
    let table = desk.read("out.csv");
    assert_eq!(table.lines().count(), 4);
    assert_says(&table, ",'=Café is free,");
    assert_eq!(desk.session_count(), 2);
    assert_eq!(desk.run(&["batch", "in.csv", "-o", "in.csv"]).code, 2);
}

#[test]
fn evidence_timestamped_on_the_claims_own_day_is_kept() {
    let desk = Desk::new(chat::agreeable);
    let row = serde_json::json!({
        "claim": "Buses are free",
        "date": "2026-05-04",
        "evidence": [
            {"text": "Fares stay.", "date": "2026-05-04T09:00:00Z"},
            {"text": "Tickets are gone.", "date": "2026-05-05T09:00:00Z"},
        ],
    });
    let result = desk.json(&["batch", &desk.write("in.jsonl", &row.to_string())]);
    let kept: Vec<_> = items(&result["evidence"]).iter().map(|passage| &passage["text"]).collect();
    assert_eq!(kept, ["Fares stay."]);
}

#[test]
fn a_row_is_checked_again_when_the_bank_the_prompts_or_the_weights_change() {
    let desk = Desk::new(chat::agreeable);
    desk.write("in.txt", "Buses are free");
    let is_checked = || {
        let before = desk.session_count();
        desk.run(&["batch", "in.txt"]).succeeded();
        desk.session_count() > before
    };
    assert!(is_checked());
    assert!(!is_checked());

    desk.write("experiences.yaml", "experiences:\n- {keyword: Plans, explanation: A plan is no decision.}");
    assert!(is_checked(), "with another bank");

    let prompts = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats/prompts.yaml");
    fs::copy(prompts, desk.write("prompts/en/full.yaml", "")).unwrap();
    assert!(is_checked(), "with other prompts");

    desk.train(&tiny::entailment(desk.home.path()), &["--seed", "2"]);
    assert!(is_checked(), "with other weights in the same file");
    assert!(!is_checked());
}

#[test]
fn a_quick_check_or_batch_holds_no_debate_and_never_passes_for_a_whole_one() {
    let desk = Desk::new(chat::agreeable);
    let quick = desk.check(&["--quick"]);
    assert!(quick["p_true"].is_number());
    assert!(items(&quick["turns"]).is_empty());
    assert!(quick["opinions"]["roe"].is_null());
    assert_eq!(desk.calls(), 2, "only intake and the reader ask the model");
    let session = quick["session"].as_str().unwrap();
    assert_says(&desk.run(&["replay", session]).text, "a quick check");
    assert_says(&desk.run(&["resume", session]).errors, "nothing to resume");

    desk.write("in.txt", "Otters return\n");
    assert!(items(&desk.json(&["batch", "in.txt", "--quick"])["turns"]).is_empty());
    assert_says(&desk.run(&["batch", "in.txt", "--quick"]).errors, "1 came from an earlier run");
    assert_eq!(items(&desk.json(&["batch", "in.txt"])["turns"]).len(), 8);
}

#[test]
fn a_row_whose_language_needs_a_missing_model_costs_only_itself() {
    let desk = Desk::new(chat::agreeable);
    // These weights then serve English alone, and those for Chinese need readers that are not downloaded.
    fs::copy(desk.path("weights"), desk.write("assets/analysis.safetensors", "")).unwrap();
    desk.write("config.yaml", &format!("base_url: {}\nmodel: scripted", desk.server.url()));
    desk.write("in.txt", "河镇公交下月免费\nBuses are free");
    let batch = desk.run(&["batch", "in.txt", "--quick"]).failed(1, "Line 1: ");
    assert_says(&batch.errors, "Checked 1 of 2 rows");
}
