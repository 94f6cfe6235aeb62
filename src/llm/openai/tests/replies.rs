//! What is sent, and how the answers of servers that work are read.

use reqwest::StatusCode;

use super::*;
use crate::llm::openai::failure::Failure;
use crate::llm::openai::reply::Gathered;
use crate::test_support::chat::{body, delta, events, stream};
use crate::test_support::mutation::fuzz;

#[tokio::test]
async fn text_streams_without_its_reasoning_and_no_key_is_sent_unless_set() {
    let server = scripted(&[|| stream("<think>Hm, well.</think> 公交 is free 🚌.")]);
    let call = call(&server, NO_KEY, prose()).await;
    assert_eq!(call.reply().text, "公交 is free 🚌.");
    assert_eq!(call.reply().tokens_read, 100);
    assert_eq!(call.reply().tokens_written, 10);
    assert_eq!(call.notices, ["公交 ", "is ", "free ", "🚌."].map(|text| Notice::Text(text.into())));

    let sent = &server.requests()[0];
    assert_eq!(sent.path, "/v1/chat/completions");
    assert_eq!(sent.header("authorization"), None);
}

#[tokio::test]
async fn reasoning_that_is_marked_only_at_its_end_is_taken_back() {
    let server = scripted(&[|| stream("Hm, let me see.</think> Fares stay.")]);
    let call = call(&server, NO_KEY, prose()).await;
    assert_eq!(call.retries(), 1);
    assert_eq!(call.shown(), "Fares stay.");
    assert_eq!(call.reply().text, "Fares stay.");
}

#[tokio::test]
async fn a_choice_is_asked_for_by_schema_and_found_inside_fences_and_prose() {
    let server = scripted(&[|| stream("Sure!\n```json\n{\"reason\": \"Fares {stay}.\", \"choice\": \"FALSE\"}\n```")]);
    let call = call(&server, KEY, choice()).await;
    assert_eq!(call.reply().choice.as_deref(), Some("false"));
    assert_eq!(call.reply().text, "Fares {stay}.");
    assert_eq!(call.notices, []);

    let sent = &server.requests()[0];
    let schema = &body(sent)["response_format"]["json_schema"]["schema"];
    assert_eq!(schema["properties"]["choice"]["enum"], json!(["true", "false"]));
    assert_eq!(
        body(sent)["messages"][1]["content"],
        "Argue.\n\nAnswer with one JSON object that has \"reason\" (at most 37 words) and \"choice\" \
         (one of \"true\", \"false\")."
    );
    assert_eq!(sent.header("authorization"), Some("Bearer sk-secret-123"));
}

#[tokio::test]
async fn a_field_that_the_server_refuses_is_dropped() {
    let server = Scripted::start(|request| match body(request) {
        body if body["response_format"]["type"] == "json_schema" => Answer::status(400, "json_schema is not supported"),
        body if body.get("max_tokens").is_some() => Answer::status(400, "Unsupported parameter: 'max_tokens'"),
        _ => stream(r#"{"reason": "So.", "choice": true}"#),
    });
    let call = call(&server, NO_KEY, choice()).await;
    assert_eq!(call.reply().choice.as_deref(), Some("true"));

    let last = body(server.requests().last().unwrap());
    assert_eq!(last["response_format"]["type"], "json_object");
    assert!(last["max_completion_tokens"].is_number());
}

#[tokio::test]
async fn a_server_is_asked_for_its_model() {
    let server = scripted(&[|| Answer::status(200, r#"{"data": [{"id": "nomic-embed-text"}, {"id": "smol"}]}"#)]);
    let client = Server::connect(endpoint(&server.url(), NO_KEY), None).await.unwrap();
    assert_eq!(client.model, "smol");
}

#[tokio::test]
async fn a_refusal_to_list_models_is_passed_on_and_a_missing_list_asks_for_a_name() {
    let error_from = async |answer: fn() -> Answer| {
        let server = Scripted::start(move |_| answer());
        format!("{:#}", Server::connect(endpoint(&server.url(), NO_KEY), None).await.err().unwrap())
    };
    let refused = error_from(|| Answer::status(403, r#"{"error": {"message": "The trial has ended"}}"#)).await;
    assert!(refused.contains("The trial has ended"), "{refused}");
    let missing = error_from(|| Answer::status(404, "Not found")).await;
    assert!(missing.contains("Name one with --model"), "{missing}");
}

#[tokio::test]
async fn servers_that_are_only_nearly_compatible_are_understood() {
    let empty_chunks = || {
        let first = json!({"choices": [], "id": ""});
        let last = json!({"choices": [{"index": 0}]});
        events([first, finished(delta("Fares stay."), "stop"), last], "")
    };
    let reasoning_in_a_field = || {
        let reasoning = json!({"choices": [{"delta": {"reasoning_content": "Hm.", "content": null}}]});
        events([reasoning, finished(delta("Fares stay."), "eos")], ": keep-alive\n\n")
    };
    let split_tags_and_a_fence = || {
        let end = finished(delta(""), "stop");
        events([delta("<th"), delta("ink>Hm.</th"), delta("ink>\n"), delta("```text\nFares stay.\n```"), end], "")
    };
    let content_in_parts = || {
        let parts = json!([{"thinking": "Hm."}, {"text": "Fares stay."}]);
        events([finished(json!({"choices": [{"delta": {"content": parts}}]}), "stop")], "")
    };
    let blank_finish_reason =
        || events([finished(delta("Fares "), ""), finished(delta("stay."), "")], "data: [DONE]\n\n");
    let stream_called_json = || stream("Fares stay.").header("content-type", "application/json");
    let no_stream = || {
        let whole = finished(json!({"choices": [{"message": {"content": "Fares stay."}}]}), "stop");
        Answer::status(200, whole.to_string()).header("content-type", "application/json")
    };

    let quirks: [MakeAnswer; 7] = [
        empty_chunks,
        reasoning_in_a_field,
        split_tags_and_a_fence,
        content_in_parts,
        blank_finish_reason,
        stream_called_json,
        no_stream,
    ];
    for quirk in quirks {
        let server = scripted(&[quirk]);
        assert_eq!(call(&server, NO_KEY, prose()).await.reply().text, "Fares stay.");
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn fuzzing_replies() {
    let seeds = [
        "<think>Hm, 好.</think> Sure: ```json\n{\"reason\": \"So {x}.\", \"choice\": \"true\"}```",
        "```\n**Fares** stay, sk-secret-123. And th",
    ];
    fuzz(&seeds, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        Failure::of(StatusCode::BAD_REQUEST, None, &text);

        let mut gathered = Gathered::hiding(endpoint("http://localhost", KEY).secrets());
        let mut shown = String::new();
        for piece in text.split_inclusive(['e', ' ', '<']) {
            gathered.add(&delta(piece)).unwrap();
            if gathered.takes_back() {
                shown.clear();
            }
            shown.extend(gathered.unsent());
        }
        gathered.add(&finished(delta(""), "length")).unwrap();

        assert!(!shown.contains(KEY));
        if let Ok(reply) = gathered.finish(&choice()) {
            assert!(matches!(reply.choice.as_deref(), Some("true" | "false")));
        }
        gathered.finish(&prose()).is_ok_and(|reply| !reply.text.is_empty())
    });
}
