//! The real client against scripted servers on loopback. This file holds what the tests share.

mod failures;
mod replies;
mod secrets;
mod thinking;

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use serde_json::{Value, json};

use super::{Endpoint, Server, USUAL_TIMEOUT, profile};
use crate::llm::{Choice, LanguageModel, Notice, Reply, Request};
use crate::test_support::server::{Answer, Server as Scripted};

const KEY: &str = "sk-secret-123";
const NO_KEY: &str = "";

type MakeAnswer = fn() -> Answer;

/// Gives each answer in turn, and the last from then on.
fn scripted(answers: &[MakeAnswer]) -> Scripted {
    let answers = answers.to_vec();
    let calls = AtomicUsize::new(0);
    Scripted::start(move |_| {
        let turn = calls.fetch_add(1, Ordering::SeqCst);
        answers[turn.min(answers.len() - 1)]()
    })
}

/// `chunk` as the last of its reply.
fn finished(mut chunk: Value, reason: &str) -> Value {
    chunk["choices"][0]["finish_reason"] = json!(reason);
    chunk
}

fn endpoint(url: &str, key: &str) -> Endpoint {
    let base_url: url::Url = format!("{url}/v1").parse().unwrap();
    Endpoint { profile: &profile::GENERIC, base_url: base_url.into(), key: key.into(), timeout: USUAL_TIMEOUT }
}

fn prose() -> Request {
    Request { instruction: "Argue.".into(), tokens: 50, ..Request::default() }
}

fn choice() -> Request {
    let named = |name: &str| Choice { name: name.into(), ..Choice::default() };
    Request { choices: vec![named("true"), named("false")], ..prose() }
}

struct Call {
    outcome: Result<Reply>,
    notices: Vec<Notice>,
}

impl Call {
    fn reply(&self) -> &Reply {
        self.outcome.as_ref().unwrap()
    }

    fn error(&self) -> String {
        self.outcome.as_ref().unwrap_err().to_string()
    }

    fn retries(&self) -> usize {
        self.notices.iter().filter(|notice| matches!(notice, Notice::Retrying { .. })).count()
    }

    /// What a listener is left showing, as each retry voids the text before it.
    fn shown(&self) -> String {
        let mut shown = String::new();
        for notice in &self.notices {
            match notice {
                Notice::Text(text) => shown += text,
                Notice::Retrying { .. } => shown.clear(),
                Notice::Stalled { .. } | Notice::Withdrawn(_) => {}
            }
        }
        shown
    }
}

async fn call(server: &Scripted, key: &str, request: Request) -> Call {
    call_at(endpoint(&server.url(), key), request).await
}

async fn call_at(endpoint: Endpoint, request: Request) -> Call {
    let client = Server::connect(endpoint, Some("m")).await.unwrap();
    let mut notices = Vec::new();
    let outcome = client.complete(&request, &mut |notice| notices.push(notice)).await;
    Call { outcome, notices }
}
