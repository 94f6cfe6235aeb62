use std::sync::atomic::AtomicUsize;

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
    Endpoint {
        profile: &profile::GENERIC,
        base_url: format!("{url}/v1").parse().unwrap(),
        key: key.into(),
        timeout: USUAL_TIMEOUT,
    }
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
async fn reasoning_that_is_marked_only_at_its_end_is_taken_back() {
    let (reply, notices) = call(&scripted(&[|| stream("Hm, let me see.</think> Fares stay.")]), "", prose()).await;
    assert!(
        matches!(&notices[..], [.., Notice::Retrying { .. }, Notice::Text(first), _] if first == "Fares "),
        "{notices:?}"
    );
    assert_eq!(reply.unwrap().text, "Fares stay.");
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
    let cases: [(Script, &str); 8] = [
        (&[|| Answer::status(402, r#"{"error": {"code": 402, "message": "Pay up"}}"#)], "out of credit"),
        (&[|| events([json!({"error": {"code": "insufficient_quota"}})], "")], "out of credit"),
        (&[|| Answer::status(307, "").header("location", "/elsewhere")], "--base-url"),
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

fn finished(mut chunk: Value, reason: &str) -> Value {
    chunk["choices"][0]["finish_reason"] = json!(reason);
    chunk
}

#[tokio::test]
async fn servers_that_are_only_nearly_compatible_are_understood() {
    let quirks: Script = &[
        || {
            events(
                [
                    json!({"choices": [], "id": ""}),
                    finished(delta("Fares stay."), "stop"),
                    json!({"choices": [{"index": 0}]}),
                ],
                "",
            )
        },
        || {
            events(
                [
                    json!({"choices": [{"delta": {"reasoning_content": "Hm.", "content": null}}]}),
                    finished(delta("Fares stay."), "eos"),
                ],
                ": keep-alive\n\n",
            )
        },
        || {
            events(
                ["<th", "ink>Hm.</th", "ink>\n", "```text\nFares stay.\n```"]
                    .map(delta)
                    .into_iter()
                    .chain([finished(delta(""), "stop")]),
                "",
            )
        },
        || {
            events(
                [finished(
                    json!({"choices": [{"delta": {"content": [{"thinking": "Hm."}, {"text": "Fares stay."}]}}]}),
                    "stop",
                )],
                "",
            )
        },
        || events([finished(delta("Fares stay. And what is mo"), "length")], ""),
        || stream("Fares stay.").header("content-type", "application/json"),
        || {
            Answer::status(
                200,
                finished(json!({"choices": [{"message": {"content": "Fares stay."}}]}), "stop").to_string(),
            )
            .header("content-type", "application/json")
        },
    ];
    for quirk in quirks.chunks(1) {
        let server = scripted(quirk);
        assert_eq!(
            (call(&server, "", prose()).await.0.unwrap().text.as_str(), server.requests().len()),
            ("Fares stay.", 1)
        );
    }
}

#[tokio::test]
async fn each_passing_failure_is_retried_and_none_of_its_text_is_kept() {
    let scripts: [Script; 6] = [
        &[
            || events([delta("Half"), json!({"error": {"code": 502, "message": "Upstream"}})], "data: [DONE]\n\n"),
            || stream("Whole."),
        ],
        &[|| events([finished(delta("Half"), "insufficient_system_resource")], ""), || stream("Whole.")],
        &[|| events([delta("Half")], "data: {\"choi\n\n"), || stream("Whole.")],
        &[|| stream("Half of it").header("content-length", "100"), || stream("Whole.")],
        &[|| Answer::status(502, "<html>Bad gateway</html>"), || stream("Whole.")],
        &[|| stream("<think>Hm.</think>"), || stream("Whole.")],
    ];
    let retried = async |script| {
        let (reply, notices) = call(&scripted(script), "", prose()).await;
        assert!(
            matches!(&notices[..], [.., Notice::Retrying { .. }, Notice::Text(text)] if text == "Whole."),
            "{notices:?}"
        );
        assert_eq!(reply.unwrap().text, "Whole.");
    };
    futures_util::future::join_all(scripts.map(retried)).await;
}

#[tokio::test]
async fn a_silence_is_shown_tried_once_more_and_then_named() {
    let server = scripted(&[|| events([], ": keep-alive\n\n").stalling()]);
    let endpoint = Endpoint { timeout: Duration::from_millis(200), ..endpoint(&server.url(), "") };
    let mut notices = Vec::new();
    let reply = Server::connect(endpoint, Some("m"))
        .await
        .unwrap()
        .complete(&prose(), &mut |notice| notices.push(notice))
        .await;
    assert!(reply.unwrap_err().to_string().contains("raise `timeout`"));
    assert!(matches!(notices[0], Notice::Stalled { .. }));
    assert_eq!(notices.iter().filter(|notice| matches!(notice, Notice::Retrying { .. })).count(), 1);
}

#[tokio::test]
async fn a_server_that_has_answered_gets_more_tries() {
    let busy: fn() -> Answer = || Answer::status(503, "").header("retry-after", "0");
    let calls = AtomicUsize::new(0);
    let server = server::Server::start(move |_| {
        if calls.fetch_add(1, Ordering::SeqCst) == TRIES as usize { stream("So.") } else { busy() }
    });
    let client = Server::connect(endpoint(&server.url(), ""), Some("m")).await.unwrap();
    for (answers, calls) in [(false, TRIES), (true, TRIES + 1), (false, TRIES + 1 + PATIENT_TRIES)] {
        assert_eq!(
            (client.complete(&prose(), &mut drop).await.is_ok(), server.requests().len()),
            (answers, calls as usize)
        );
    }
}

#[tokio::test]
async fn a_key_that_comes_back_in_pieces_is_hidden() {
    let server = scripted(&[|| {
        events(["It is sk-sec", "ret-1", "23, yes."].map(delta).into_iter().chain([finished(delta(""), "stop")]), "")
    }]);
    let (reply, notices) = call(&server, KEY, prose()).await;
    assert_eq!(reply.unwrap().text, "It is [key], yes.");
    assert!(!format!("{notices:?} {:?}", endpoint(&server.url(), KEY)).contains("sk-"));
}

#[test]
fn fuzzing_replies() {
    let seeds = [
        "<think>Hm, 好.</think> Sure: ```json\n{\"reason\": \"So {x}.\", \"choice\": \"true\"}```",
        "```\n**Fares** stay, sk-secret-123. And th",
    ];
    crate::test_support::mutation::fuzz(&seeds, |bytes| {
        let (text, mut gathered, mut shown) = (String::from_utf8_lossy(bytes), Gathered::hiding(KEY), String::new());
        for piece in text.split_inclusive(['e', ' ', '<']) {
            gathered.add(&delta(piece)).unwrap();
            if gathered.takes_back() {
                shown.clear();
            }
            shown.extend(gathered.unsent());
        }
        gathered.add(&finished(delta(""), "length")).unwrap();
        Failure::of(reqwest::StatusCode::BAD_REQUEST, None, &text);
        assert!(!shown.contains(KEY));
        assert!(
            gathered.finish(&choice()).iter().all(|reply| matches!(reply.choice.as_deref(), Some("true" | "false")))
        );
        gathered.finish(&prose()).is_ok_and(|reply| !reply.text.is_empty())
    });
}
