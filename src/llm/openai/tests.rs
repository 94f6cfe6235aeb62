use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use super::*;
use crate::llm::Choice;
use crate::test_support::chat::{body, delta, events, stream};
use crate::test_support::server::{self, Answer};

const KEY: &str = "sk-secret-123";

type Script = &'static [fn() -> Answer];

/// Gives each answer in turn, and the last from then on.
fn scripted(answers: Script) -> server::Server {
    let calls = AtomicUsize::new(0);
    server::Server::start(move |_| answers[calls.fetch_add(1, Ordering::SeqCst).min(answers.len() - 1)]())
}

fn endpoint(url: &str, key: &str) -> Endpoint {
    Endpoint { profile: &profile::GENERIC, base_url: format!("{url}/v1").parse().unwrap(), key: key.into() }
}

fn prose() -> Request {
    Request { instruction: "Argue.".into(), tokens: 50, ..Request::default() }
}

fn choice() -> Request {
    Request {
        choices: ["true", "false"].map(|name| Choice { name: name.into(), ..Choice::default() }).into(),
        ..prose()
    }
}

async fn call(server: &server::Server, key: &str, request: Request) -> (Result<Reply>, Vec<Notice>) {
    let (client, mut notices) = (Server::connect(endpoint(&server.url(), key), Some("m")).await.unwrap(), Vec::new());
    (client.complete(&request, &mut |notice| notices.push(notice)).await, notices)
}

#[tokio::test]
async fn text_streams_without_its_reasoning_and_no_key_is_sent_unless_set() {
    let server = scripted(&[|| stream("<think>Hm, well.</think> 公交 is free 🚌.")]);
    let (reply, notices) = call(&server, "", prose()).await;
    let reply = reply.unwrap();
    assert_eq!((reply.text.as_str(), reply.tokens_read, reply.tokens_written), ("公交 is free 🚌.", 100, 10));
    assert_eq!(notices, ["公交 ", "is ", "free ", "🚌."].map(|text| Notice::Text(text.into())));
    let sent = &server.requests()[0];
    assert_eq!((sent.path.as_str(), sent.header("authorization")), ("/v1/chat/completions", None));
}

#[tokio::test]
async fn a_choice_is_asked_for_by_schema_and_found_inside_fences_and_prose() {
    let server = scripted(&[|| stream("Sure!\n```json\n{\"reason\": \"Fares {stay}.\", \"choice\": \"FALSE\"}\n```")]);
    let (reply, notices) = call(&server, KEY, choice()).await;
    let reply = reply.unwrap();
    assert_eq!((reply.choice.as_deref(), reply.text.as_str(), notices.len()), (Some("false"), "Fares {stay}.", 0));
    let sent = &server.requests()[0];
    assert_eq!(
        body(sent)["response_format"]["json_schema"]["schema"]["properties"]["choice"]["enum"],
        json!(["true", "false"])
    );
    assert_eq!(sent.header("authorization"), Some("Bearer sk-secret-123"));
}

#[tokio::test]
async fn an_invalid_choice_is_retried_and_never_defaulted() {
    let server = scripted(&[|| stream(r#"{"reason": "Hard to say.", "choice": "maybe"}"#)]);
    let message = call(&server, "", choice()).await.0.unwrap_err().to_string();
    assert!(message.contains("not the JSON") && message.contains("--model"), "{message}");
    assert_eq!(server.requests().len(), TRIES as usize);
}

#[tokio::test]
async fn a_cut_stream_and_a_rate_limit_are_retried_visibly() {
    let server = scripted(&[
        || events([delta("Half a")], ""),
        || Answer::status(429, "slow down").header("retry-after", "0"),
        || stream("Whole."),
    ]);
    let (reply, notices) = call(&server, "", prose()).await;
    assert_eq!(reply.unwrap().text, "Whole.");
    assert!(
        matches!(&notices[..], [Notice::Text(_), Notice::Retrying { .. }, Notice::Retrying { reason, seconds: 0.0 }, Notice::Text(_)] if reason.contains("429")),
        "{notices:?}"
    );
}

#[tokio::test]
async fn what_a_retry_cannot_mend_stops_at_once_with_its_cause() {
    let cases: [(Script, &str); 5] = [
        (
            &[|| Answer::status(401, r#"{"error": {"message": "Bad key sk-secret-123"}}"#)],
            "Check the key in CROSSEXAM_API_KEY",
        ),
        (&[|| Answer::status(429, r#"{"error": {"code": "insufficient_quota"}}"#)], "out of credit"),
        (&[|| Answer::status(429, "").header("retry-after", "3600")], "limiting requests"),
        (&[|| Answer::status(200, "<html>").header("content-type", "text/html")], "--base-url"),
        (&[|| Answer::status(400, r#"{"error": "maximum context length is 512"}"#)], "prompts: compact"),
    ];
    for (answers, cause) in cases {
        let server = scripted(answers);
        let message = call(&server, KEY, prose()).await.0.unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains(KEY), "{message}");
        assert_eq!(server.requests().len(), 1);
    }
}

#[tokio::test]
async fn a_field_that_the_server_refuses_is_dropped() {
    let server = server::Server::start(|request| match body(request) {
        body if body["response_format"]["type"] == "json_schema" => Answer::status(400, "json_schema is not supported"),
        body if body.get("max_tokens").is_some() => Answer::status(400, "Unsupported parameter: 'max_tokens'"),
        _ => stream(r#"{"reason": "So.", "choice": true}"#),
    });
    assert_eq!(call(&server, "", choice()).await.0.unwrap().choice.as_deref(), Some("true"));
    let last = body(server.requests().last().unwrap());
    assert!(last["response_format"]["type"] == "json_object" && last["max_completion_tokens"].is_number());
}

#[tokio::test]
async fn a_server_is_asked_for_its_model_and_a_dead_one_is_named() {
    let server = scripted(&[|| Answer::status(200, r#"{"data": [{"id": "smol"}]}"#)]);
    assert_eq!(Server::connect(endpoint(&server.url(), ""), None).await.unwrap().model, "smol");
    // Bound but not listening: the port is ours, and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    let message = Server::connect(endpoint(&format!("http://{address}"), ""), None).await.err().unwrap().to_string();
    assert!(
        message.starts_with(&format!("{address} could not be reached")) && message.contains("--base-url"),
        "{message}"
    );
}
