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

    for told in ["status=503 remedy=wait", "failed_tries=1", "tokens_written=10", "status=401", "a call failed"] {
        assert!(log.contains(told), "{told} is not in {log}");
    }
    for secret in [KEY, "Argue", "Fares", "127.0.0.1"] {
        assert!(!log.contains(secret), "{secret} is in {log}");
    }
}
