//! Keys stay out of replies and debugging output, and the log holds no text of anyone's.

use std::fs;

use tracing::Dispatch;
use tracing::subscriber::NoSubscriber;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::*;
use crate::test_support::chat::{delta, events, stream};

#[tokio::test]
async fn a_key_that_comes_back_in_pieces_is_hidden() {
    let server =
        scripted(&[|| events([delta("It is sk-sec"), delta("ret-1"), finished(delta("23, yes."), "stop")], "")]);
    let call = call(&server, KEY, prose()).await;
    assert_eq!(call.reply().text, "It is [key], yes.");
    assert_eq!(call.shown(), "It is [key], yes.");
}

#[test]
fn an_endpoint_is_printed_without_its_key_or_its_password() {
    let printed = format!("{:?}", endpoint("http://ann:hunter2@localhost:8080", KEY));
    assert!(printed.contains("localhost:8080"), "{printed}");
    assert!(!printed.contains(KEY), "{printed}");
    assert!(!printed.contains("hunter2"), "{printed}");
}

/// This crate's lines, while `work` runs on this thread.
async fn log_of(work: impl Future) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    let only_ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), tracing::Level::TRACE);
    let lines = tracing_subscriber::fmt::layer().with_writer(file.reopen().unwrap());
    // With one subscriber alive, tracing turns a line off for good if another test's thread reaches it first.
    let _second = Dispatch::new(NoSubscriber::new());
    let _guard = tracing::subscriber::set_default(tracing_subscriber::registry().with(only_ours).with(lines));

    work.await;
    fs::read_to_string(file.path()).unwrap()
}

#[tokio::test]
async fn the_log_tells_how_calls_went_and_holds_no_key_prompt_or_reply() {
    let server = scripted(&[
        || Answer::status(503, "Cannot Argue. for sk-secret-123").header("retry-after", "0"),
        || stream("Fares stay."),
        || Answer::status(401, "Cannot Argue. for sk-secret-123"),
    ]);
    let log = log_of(async {
        call(&server, KEY, prose()).await;
        call(&server, KEY, prose()).await;
    });
    let log = log.await;

    for told in ["status=503 remedy=wait", "tries.faults=1", "tokens_written=10", "status=401", "a call failed"] {
        assert!(log.contains(told), "{told} is not in {log}");
    }
    for secret in [KEY, "Argue", "Fares", "127.0.0.1"] {
        assert!(!log.contains(secret), "{secret} is in {log}");
    }
}

#[tokio::test]
async fn a_query_stays_at_the_end_and_its_values_are_hidden() {
    let server = Scripted::start(|request| match request.path.as_str() {
        path if path.starts_with("/v1/models?") => Answer::status(200, r#"{"data": [{"id": "m"}]}"#),
        path if request.body.contains("Argue") => crate::test_support::chat::stream(&format!("You asked for {path}.")),
        path => Answer::status(404, format!("No {path} for hush/hush-123")),
    });
    let address: url::Url =
        format!("{}/v1/?api-version=2024-10-21&api-key=hush%2Fhush-123", server.url()).parse().unwrap();
    let client =
        Server::connect(Endpoint { base_url: address.into(), ..endpoint(&server.url(), NO_KEY) }, None).await.unwrap();
    let reply = client.complete(&prose(), &mut drop).await.unwrap();
    assert_eq!(reply.text, "You asked for /v1/chat/completions?api-version=2024-10-21&api-key=[key].");
    let error = client.complete(&Request::default(), &mut drop).await.unwrap_err().to_string();
    assert!(error.contains("[key] for [key]") && !error.contains("hush"), "{error}");
}
