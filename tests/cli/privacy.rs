//! Where keys and prompts go, and who can read what is stored.

use crate::desk::server::{Answer, Server};
use crate::desk::{Desk, chat};

const KEYS: [(&str, &str); 5] = [
    ("CROSSEXAM_API_KEY", "secret-of-the-server"),
    ("OPENAI_API_KEY", "secret-of-openai"),
    ("OPENAI_ORG_ID", "secret-organisation"),
    ("SERPAPI_API_KEY", "secret-of-serpapi"),
    ("HF_TOKEN", "secret-of-the-hub"),
];

fn secrets_sent_to(server: &Server) -> Vec<&'static str> {
    let sent = format!("{:?}", server.requests());
    KEYS.iter().filter(|(_, key)| sent.contains(key)).map(|(name, _)| *name).collect()
}

#[test]
fn each_key_goes_to_its_own_provider_and_is_written_nowhere_even_if_echoed() {
    let mut desk = Desk::new(|request| match (chat::prompt(request), request.header("authorization").unwrap()) {
        (prompt, key) if prompt.contains("Close in") => chat::stream(&format!("You sent {key} to me.")),
        (prompt, key) if prompt.contains("about politics") => Answer::status(403, format!("Bad {key}")),
        _ => chat::agreeable(request),
    });
    let search = Server::start(|request| Answer::status(401, serde_json::json!({"error": request.path}).to_string()));
    let url = search.url();
    desk.offline = false;
    let mut written = String::new();
    let mut run = |arguments: &[&str]| {
        let output = desk.run_with(
            arguments,
            &[&KEYS[..], &[("CROSSEXAM_SERPAPI_URL", &url), ("CROSSEXAM_SEARCH", "serpapi")]].concat(),
        );
        written += &(output.text + &output.errors);
    };
    run(&["check", "Buses are free", "--evidence", &desk.evidence()]);
    let session = desk.only_session();
    run(&["sign", &session, "false"]);
    run(&["batch", &desk.write("in.txt", "Trams fly"), "-o", "out.csv"]);
    run(&["learn", "claims.jsonl", "--limit", "2"]);
    run(&["doctor"]);
    ["md", "html", "json", "claimreview"].into_iter().for_each(|format| run(&["export", &session, "--format", format]));
    assert_eq!(
        (secrets_sent_to(&desk.server), secrets_sent_to(&search)),
        (vec!["CROSSEXAM_API_KEY"], vec!["SERPAPI_API_KEY"])
    );
    assert!(written.contains("You sent Bearer [key]") && !written.contains("secret-"), "{written}");

    let files = walkdir::WalkDir::new(desk.home.path()).into_iter().flatten().filter(|entry| entry.path().is_file());
    for file in files {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).contains("secret-"), "{file:?}");
    }
    #[cfg(unix)]
    for name in [
        "sessions",
        &session,
        "library.sqlite",
        "search-cache.sqlite",
        "batches.sqlite",
        "experiences.yaml",
        "experiences.journal.jsonl",
    ] {
        let mode = std::os::unix::fs::PermissionsExt::mode(&desk.path(name).metadata().unwrap().permissions());
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}

#[test]
fn a_proxy_carries_calls_searches_and_downloads_but_not_to_this_machines_own_server() {
    let (mut desk, proxy) = (Desk::new(chat::agreeable), Server::start(chat::agreeable));
    desk.offline = false;
    let address = proxy.url();
    let variables = [
        ("http_proxy", address.as_str()),
        ("HF_ENDPOINT", "http://hub.invalid"),
        ("HF_HUB_OFFLINE", "0"),
        ("CROSSEXAM_SEARXNG_URL", "http://search.invalid"),
    ];
    assert!(desk.run_with(&["check", "Buses are free"], &variables).code == 0 && proxy.requests().is_empty());
    assert_eq!(
        desk.run_with(
            &["check", "Buses are free", "--base-url", "http://model.invalid/v1", "--search", "searxng"],
            &variables
        )
        .code,
        0
    );
    let download = desk.run_with(&["check", "Buses are free", "--provider", "builtin", "--model", "135m"], &variables);
    assert!(download.errors.contains("SHA-256 is wrong"), "{}", download.errors);
    for host in ["model", "search", "hub"] {
        assert!(
            proxy.requests().iter().any(|request| request.path.starts_with(&format!("http://{host}.invalid/"))),
            "{host}"
        );
    }
}

#[test]
fn offline_reaches_only_the_named_model_server() {
    let (mut desk, outside) = (Desk::new(chat::agreeable), Server::start(chat::agreeable));
    desk.offline = false;
    let url = outside.url();
    let variables = [
        ("HF_ENDPOINT", url.as_str()),
        ("HF_HUB_OFFLINE", "0"),
        ("CROSSEXAM_SEARXNG_URL", &url),
        ("CROSSEXAM_SEARCH", "searxng"),
    ];
    let cases: [(&[&str], i32); 6] = [
        (&["check", "Buses are free", "--url", &url], 0),
        (&["doctor"], 0),
        (&["check", &url], 1),
        (&["check", "Buses are free", "--evidence", &url], 1),
        (&["check", "Buses are free", "--provider", "builtin"], 1),
        (&["train", "claims.jsonl", "-o", "other"], 1),
    ];
    for (arguments, code) in cases {
        assert_eq!(desk.run_with(&[arguments, &["--offline"]].concat(), &variables).code, code, "{arguments:?}");
    }
    assert!(outside.requests().is_empty() && !desk.server.requests().is_empty());
}

#[test]
fn odd_text_is_stored_whole_and_printed_harmlessly() {
    const ODD: &str = "Fares\u{a0}in \u{202E}תל אביב\u{200F} rose\x1b]0;x\x07 cafe\u{301}.";
    let desk = Desk::new(|request| {
        if chat::prompt(request).contains("Close in") { chat::stream(ODD) } else { chat::agreeable(request) }
    });
    let output = desk.run(&["check", ODD, "--evidence", &desk.write("odd.txt", &format!("So: {ODD}"))]);
    assert!(output.text.contains("תל אביב rose") && !output.text.contains(['\x1b', '\x07', '\u{202E}']));
    let (stored, as_json) = (std::fs::read_to_string(desk.only_session()).unwrap(), serde_json::json!(ODD).to_string());
    for kind in ["check_started", "evidence_brought", "call_finished"] {
        assert!(stored.lines().any(|line| line.contains(kind) && line.contains(as_json.trim_matches('"'))), "{kind}");
    }
}
