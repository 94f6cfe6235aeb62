//! Prompts that outgrow a server's context.

use serde_json::json;

use crate::desk::server::{Answer, Request};
use crate::desk::{Desk, Output, assert_lacks, assert_says, chat, string};

const ROOM_IN_WORDS: usize = 480;

fn overflows(request: &Request) -> bool {
    chat::prompt(request).split_whitespace().count() > ROOM_IN_WORDS
}

fn long_passage(number: usize) -> String {
    let words = format!(" r{number} b{number}").repeat(80);
    json!({"text": format!("Report {number}:{words}.")}).to_string()
}

fn check(desk: &Desk) -> Output {
    let passages: Vec<String> = (1..=6).map(long_passage).collect();
    let evidence = desk.write("long.jsonl", &passages.join("\n"));
    let claim = format!("Buses are {}free", "very ".repeat(50));
    desk.run(&["check", &claim, "--evidence", &evidence, "--json"])
}

fn assert_trimmed_to_fit(overflow: fn() -> Answer) {
    let desk = Desk::new(move |request| if overflows(request) { overflow() } else { chat::agreeable(request) });
    let result = check(&desk).succeeded().json();
    assert!(result["verdict"].is_string());
    assert_lacks(&result["turns"].to_string(), "Unread");
    assert_says(&result["warnings"].to_string(), "only the first 100 characters");
    assert!(string(&result["evidence"][5]["text"]).len() > 480, "the passage itself stays whole");
    for prompt in desk.prompts_after(0) {
        assert_says(&prompt, string(&result["claim"]));
    }
}

#[test]
fn a_refused_prompt_is_trimmed_until_it_fits_with_a_warning() {
    assert_trimmed_to_fit(|| Answer::status(400, r#"{"error": {"code": 400, "type": "exceed_context_size_error"}}"#));
    assert_trimmed_to_fit(|| {
        chat::events([json!({"error": "Trying to keep more tokens than the context length"})], "")
    });
}

#[test]
fn a_silently_cut_prompt_is_trimmed_too() {
    assert_trimmed_to_fit(|| {
        let content = r#"{"reason": "Unread.", "choice": "true"}"#;
        let reply = json!({
            "choices": [{"delta": {"content": content}, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 256, "completion_tokens": 9},
        });
        chat::events([reply], "")
    });
}

#[test]
fn a_context_too_small_for_the_shortest_prompt_is_named() {
    let desk = Desk::new(|_| Answer::status(400, "context_length_exceeded"));
    check(&desk).failed(1, "Give the server a longer context");
}
