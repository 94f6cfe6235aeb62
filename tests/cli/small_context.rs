//! Prompts that outgrow a server's context.

use serde_json::json;

use crate::desk::server::{Answer, Request};
use crate::desk::{Desk, chat};

const ROOM_IN_WORDS: usize = 480;

fn overflows(request: &Request) -> bool {
    chat::prompt(request).split_whitespace().count() > ROOM_IN_WORDS
}

fn check(desk: &Desk) -> crate::desk::Output {
    let passage = |number: usize| {
        json!({"text": format!("Report {number}:{}.", format!(" r{number} b{number}").repeat(80))}).to_string()
    };
    let evidence = desk.write("long.jsonl", &(1..=6).map(passage).collect::<Vec<_>>().join("\n"));
    desk.run(&["check", &format!("Buses are {}free", "very ".repeat(50)), "--evidence", &evidence, "--json"])
}

#[test]
fn a_refused_or_silently_cut_prompt_is_trimmed_until_it_fits_with_a_warning() {
    let overflow: [fn() -> Answer; 3] = [
        || Answer::status(400, r#"{"error": {"code": 400, "type": "exceed_context_size_error"}}"#),
        || chat::events([json!({"error": "Trying to keep more tokens than the context length"})], ""),
        || {
            let usage = json!({"prompt_tokens": 256, "completion_tokens": 9});
            let content = r#"{"reason": "Unread.", "choice": "true"}"#;
            chat::events(
                [json!({"choices": [{"delta": {"content": content}, "finish_reason": "stop"}], "usage": usage})],
                "",
            )
        },
    ];
    for (kind, overflow) in overflow.into_iter().enumerate() {
        let desk = Desk::new(move |request| if overflows(request) { overflow() } else { chat::agreeable(request) });
        let result = check(&desk).json();
        assert!(result["verdict"].is_string() && !result["turns"].to_string().contains("Unread"), "{kind}: {result}");
        assert!(
            result["warnings"].to_string().contains("only the first 100 characters"),
            "{kind}: {}",
            result["warnings"]
        );
        assert!(result["evidence"][5]["text"].as_str().unwrap().len() > 480);
        assert!(desk.prompts_after(0).iter().all(|prompt| prompt.contains(result["claim"].as_str().unwrap())));
    }
}

#[test]
fn a_context_too_small_for_the_shortest_prompt_is_named() {
    let output = check(&Desk::new(|_| Answer::status(400, "context_length_exceeded")));
    assert!(output.code == 1 && output.errors.contains("Give the server a longer context"), "{}", output.errors);
}
