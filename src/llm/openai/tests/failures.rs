//! Which failures are tried again, how often, and what the user is told.

use std::time::Duration;

use futures_util::future::join_all;

use super::*;
use crate::llm::openai::retry::{PATIENT_TRIES, TRIES};
use crate::test_support::chat::{delta, events, stream};

#[tokio::test]
async fn an_invalid_choice_is_retried_and_never_defaulted() {
    let server = scripted(&[|| stream(r#"{"reason": "Hard to say.", "choice": "maybe"}"#)]);
    let message = call(&server, NO_KEY, choice()).await.error();
    assert!(message.contains("not the JSON"), "{message}");
    assert!(message.contains("--model"), "{message}");
    assert_eq!(server.requests().len(), TRIES as usize);
}

#[tokio::test]
async fn a_cut_stream_and_a_rate_limit_are_retried_visibly() {
    let server = scripted(&[
        || events([delta("Half a")], ""),
        || Answer::status(429, "slow down").header("retry-after", "0"),
        || stream("Whole."),
    ]);
    let call = call(&server, NO_KEY, prose()).await;
    assert_eq!(call.reply().text, "Whole.");

    let [Notice::Text(_), Notice::Retrying { .. }, Notice::Retrying { reason, seconds }, Notice::Text(_)] =
        &call.notices[..]
    else {
        panic!("{:?}", call.notices);
    };
    assert!(reason.contains("429"), "{reason}");
    assert_eq!(*seconds, 0.0);
}

#[tokio::test]
async fn what_a_retry_cannot_mend_stops_at_once_with_its_cause() {
    let cases: [(MakeAnswer, &str); 10] = [
        (|| Answer::status(402, r#"{"error": {"code": 402, "message": "Pay up"}}"#), "out of credit"),
        (|| events([json!({"error": {"code": "insufficient_quota"}})], ""), "out of credit"),
        (|| Answer::status(429, r#"{"error": {"message": "Rate limit exceeded: free-models-per-day"}}"#), "today"),
        (|| Answer::status(403, r#"{"error": {"message": "Input was flagged by moderation"}}"#), "rules on content"),
        (|| Answer::status(307, "").header("location", "/elsewhere"), "--base-url"),
        (|| Answer::status(401, r#"{"error": {"message": "Bad key sk-secret-123"}}"#), "key in CROSSEXAM_API_KEY"),
        (|| Answer::status(429, r#"{"error": {"code": "insufficient_quota"}}"#), "out of credit"),
        (|| Answer::status(429, "").header("retry-after", "3600"), "limiting requests"),
        (|| Answer::status(200, "<html>").header("content-type", "text/html"), "--base-url"),
        (|| Answer::status(400, r#"{"error": "maximum context length is 512"}"#), "prompts: compact"),
    ];
    for (answer, cause) in cases {
        let server = scripted(&[answer]);
        let message = call(&server, KEY, prose()).await.error();
        assert!(message.contains(cause), "{message}");
        assert!(!message.contains(KEY), "{message}");
        assert_eq!(server.requests().len(), 1);
    }
}

#[tokio::test]
async fn a_dead_server_is_named() {
    // Bound but not listening: the port is ours, and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();

    let connected = Server::connect(endpoint(&format!("http://{address}"), NO_KEY), None).await;
    let message = connected.err().unwrap().to_string();
    assert!(message.starts_with(&format!("{address} could not be reached")), "{message}");
    assert!(message.contains("--base-url"), "{message}");
}

#[tokio::test]
async fn each_passing_failure_is_retried_and_none_of_its_text_is_kept() {
    let failures: [MakeAnswer; 6] = [
        || events([delta("Half"), json!({"error": {"code": 502, "message": "Upstream"}})], "data: [DONE]\n\n"),
        || events([finished(delta("Half"), "insufficient_system_resource")], ""),
        || events([delta("Half")], "data: {\"choi\n\n"),
        || stream("Half of it").header("content-length", "100"),
        || Answer::status(502, "<html>Bad gateway</html>"),
        || stream("<think>Hm.</think>"),
    ];
    let servers = failures.map(|failure| scripted(&[failure, || stream("Whole.")]));
    for call in join_all(servers.iter().map(|server| call(server, NO_KEY, prose()))).await {
        assert_eq!(call.retries(), 1);
        assert_eq!(call.shown(), "Whole.");
        assert_eq!(call.reply().text, "Whole.");
    }
}

#[tokio::test]
async fn a_silence_is_shown_tried_once_more_and_then_named() {
    let server = scripted(&[|| events([], ": keep-alive\n\n").stalling()]);
    let impatient = Endpoint { timeout: Duration::from_millis(200), ..endpoint(&server.url(), NO_KEY) };
    let call = call_at(impatient, prose()).await;
    assert!(call.error().contains("raise `timeout`"));
    assert!(matches!(call.notices[0], Notice::Stalled { .. }));
    assert_eq!(call.retries(), 1);
}

#[tokio::test]
async fn a_server_that_has_answered_gets_more_tries() {
    let busy: MakeAnswer = || Answer::status(503, "").header("retry-after", "0");
    let mut answers = vec![busy; TRIES as usize];
    answers.push(|| stream("So."));
    answers.push(busy);
    let server = scripted(&answers);
    let client = Server::connect(endpoint(&server.url(), NO_KEY), Some("m")).await.unwrap();

    for (is_answered, tries) in [(false, TRIES), (true, 1), (false, PATIENT_TRIES)] {
        let before = server.requests().len();
        let outcome = client.complete(&prose(), &mut drop).await;
        assert_eq!(outcome.is_ok(), is_answered);
        assert_eq!(server.requests().len() - before, tries as usize);
    }
}

#[tokio::test]
async fn faults_do_not_use_up_the_tries_for_a_bad_answer_and_a_web_page_is_quoted() {
    let fault: MakeAnswer = || Answer::status(502, "<style>p{}</style><h1>Bad gateway</h1>").header("retry-after", "0");
    let server = scripted(&[fault, fault, fault, || stream(""), || stream("So.")]);
    let call = call(&server, NO_KEY, prose()).await;
    assert_eq!(call.reply().text, "So.");
    assert!(
        matches!(&call.notices[0], Notice::Retrying { reason, .. } if reason.ends_with("says: Bad gateway)")),
        "{:?}",
        call.notices
    );
}

#[tokio::test]
async fn a_rate_limit_inside_a_stream_holds_up_the_next_call_too() {
    let limit =
        || events([json!({"error": {"code": 429, "message": "Slow down", "availability": {"retry_after": 60}}})], "");
    let server = scripted(&[limit, || stream("So.")]);
    let client = Server::connect(endpoint(&server.url(), NO_KEY), Some("m")).await.unwrap();
    for _ in 0..2 {
        let (sender, mut notices) = tokio::sync::mpsc::unbounded_channel();
        let (request, mut listener) = (prose(), |notice| sender.send(notice).unwrap());
        let notice = tokio::select! {
            reply = client.complete(&request, &mut listener) => panic!("{reply:?}"),
            notice = notices.recv() => notice.unwrap(),
        };
        assert!(
            matches!(&notice, Notice::Retrying { reason, seconds } if reason.contains("limiting") && *seconds > 1.0),
            "{notice:?}"
        );
    }
    assert_eq!(server.requests().len(), 1);
}
