//! Models that think before they answer, and refusals that do not say what was wrong.

use super::*;
use crate::test_support::chat::{body, delta, events, stream};

fn reasoning(text: &str) -> Value {
    json!({"choices": [{"delta": {"reasoning": text, "content": ""}}]})
}

fn has_room(request: &crate::test_support::server::Request) -> bool {
    body(request)["max_tokens"].as_u64() > Some(1000)
}

#[tokio::test]
async fn however_thinking_uses_up_the_cap_the_model_gets_room_and_keeps_it() {
    let cramped: [MakeAnswer; 4] = [
        || events([finished(delta("Thinking Process: 1. Analyze."), "length")], ""),
        || events([reasoning("Hm."), finished(delta("Fares"), "length")], ""),
        || {
            events(
                [
                    finished(reasoning("Hm."), "length"),
                    json!({"error": {"code": 400, "message": "Token limit reached"}}),
                ],
                "",
            )
        },
        || Answer::status(400, r#"{"error": {"message": "max_tokens or model output limit was reached"}}"#),
    ];
    for cramped in cramped {
        let server = Scripted::start(
            move |request| if has_room(request) { stream("Hm.</think>Fares stay.") } else { cramped() },
        );
        let client = Server::connect(endpoint(&server.url(), NO_KEY), Some("m")).await.unwrap();
        for requests in [2, 3] {
            assert_eq!(client.complete(&prose(), &mut drop).await.unwrap().text, "Fares stay.");
            assert_eq!(server.requests().len(), requests);
        }
    }
}

#[tokio::test]
async fn a_model_that_only_runs_on_is_given_room_once_and_then_marked_as_cut() {
    let server = Scripted::start(|request| match has_room(request) {
        true => stream(&"Fares stay. ".repeat(40)),
        false => events([finished(delta("Fares stay. And what is mo"), "length")], ""),
    });
    let client = Server::connect(endpoint(&server.url(), NO_KEY), Some("m")).await.unwrap();
    assert!(!client.complete(&prose(), &mut drop).await.unwrap().was_cut);
    let second = client.complete(&prose(), &mut drop).await.unwrap();
    assert_eq!((second.text.as_str(), second.was_cut, server.requests().len()), ("Fares stay.", true, 3));
}

#[tokio::test]
async fn a_choice_is_found_in_a_reasoning_field_or_asked_for_less_strictly() {
    const CHOSEN: &str = r#"{"reason": "So.", "choice": "true"}"#;
    let misplaced = scripted(&[|| events([finished(reasoning(CHOSEN), "stop")], "")]);
    assert_eq!(call(&misplaced, NO_KEY, choice()).await.reply().choice.as_deref(), Some("true"));

    let gagged =
        Scripted::start(|request| stream(if body(request).get("response_format").is_some() { "" } else { CHOSEN }));
    let ollama = Endpoint { profile: profile::find("ollama").unwrap(), ..endpoint(&gagged.url(), NO_KEY) };
    assert_eq!(call_at(ollama, choice()).await.reply().choice.as_deref(), Some("true"));
    let efforts: Vec<Value> =
        gagged.requests().iter().map(|request| body(request)["reasoning_effort"].clone()).collect();
    assert_eq!(efforts, ["none", "low", "low"]);
}

#[tokio::test]
async fn a_refusal_is_read_for_its_cause_and_a_vague_one_gets_one_bare_try() {
    for (raw, keeps_usage) in
        [(r#"{"error": {"message": "Unsupported", "param": "temperature"}}"#, true), ("Bad request", false)]
    {
        let refusal = json!({"error": {"message": "Provider returned error", "metadata": {"raw": raw}}}).to_string();
        let server = Scripted::start(move |request| match body(request).get("temperature") {
            Some(_) => Answer::status(400, refusal.clone()),
            None => stream("So."),
        });
        assert_eq!(call(&server, NO_KEY, prose()).await.reply().text, "So.");
        assert_eq!(body(&server.requests()[1]).get("stream_options").is_some(), keeps_usage);
    }
}
