//! Where keys and prompts go, and who can read what is stored.

use serde_json::json;
use walkdir::WalkDir;

use crate::desk::server::{Answer, Request, Server};
use crate::desk::{CLAIM, Desk, assert_lacks, assert_says, chat, replying};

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

/// A model's server that repeats its key in a speech, and its key and the prompt in an error.
fn indiscreet(request: &Request) -> Answer {
    let key = request.header("authorization").unwrap();
    match chat::prompt(request) {
        prompt if prompt.contains("Close in") => chat::stream(&format!("You sent {key} to me.")),
        prompt if prompt.contains("about politics") => Answer::status(403, format!("Bad {key} for {prompt}")),
        _ => chat::agreeable(request),
    }
}

/// A search provider that repeats the query, and with it the key.
fn indiscreet_search() -> Server {
    Server::start(|request| Answer::status(401, json!({"error": request.path}).to_string()))
}

/// Checks, signs, learns and exports with every key set. Gives all that was printed.
fn work_with_keys(desk: &Desk, search: &Server, variables: &[(&str, &str)]) -> String {
    let url = search.url();
    let searching = [("CROSSEXAM_SERPAPI_URL", url.as_str()), ("CROSSEXAM_SEARCH", "serpapi")];
    let variables = [&KEYS[..], &searching, variables].concat();
    let mut printed = String::new();
    let mut run = |arguments: &[&str]| {
        let output = desk.run_with(arguments, &variables);
        printed += &(output.text + &output.errors);
    };

    run(&["check", CLAIM, "--evidence", &desk.evidence()]);
    let session = desk.only_session();
    run(&["sign", &session, "false"]);
    run(&["amend", &session, "--strike", "7"]);
    run(&["batch", &desk.write("in.txt", "Trams fly"), "-o", "out.csv"]);
    run(&["learn", "claims.jsonl", "--limit", "2"]);
    run(&["doctor"]);
    for format in ["md", "html", "json", "claimreview"] {
        run(&["export", &session, "--format", format]);
    }
    printed
}

#[cfg(unix)]
#[track_caller]
fn assert_private(desk: &Desk, name: &str) {
    use std::os::unix::fs::PermissionsExt;
    let mode = desk.path(name).metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o077, 0, "{name}");
}

#[test]
fn each_key_goes_to_its_own_provider_and_is_written_nowhere_even_if_echoed() {
    let mut desk = Desk::new(indiscreet);
    desk.offline = false;
    let search = indiscreet_search();
    let printed = work_with_keys(&desk, &search, &[]);
    assert_eq!(secrets_sent_to(&desk.server), ["CROSSEXAM_API_KEY"]);
    assert_eq!(secrets_sent_to(&search), ["SERPAPI_API_KEY"]);
    assert_says(&printed, "You sent Bearer [key]");
    assert_lacks(&printed, "secret-");

    let files = WalkDir::new(desk.home.path()).into_iter().flatten().filter(|entry| entry.path().is_file());
    for file in files {
        let bytes = std::fs::read(file.path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("secret-"), "{file:?}");
    }
    #[cfg(unix)]
    {
        for session in std::fs::read_dir(desk.path("sessions")).unwrap() {
            assert_private(&desk, session.unwrap().path().to_str().unwrap());
        }
        for name in ["sessions", "library.sqlite", "search-cache.sqlite", "batches.sqlite"] {
            assert_private(&desk, name);
        }
        assert_private(&desk, "experiences.yaml");
        assert_private(&desk, "experiences.journal.jsonl");
    }
}

#[test]
fn the_log_tells_what_happened_and_holds_no_key_claim_or_evidence() {
    let mut desk = Desk::new(indiscreet);
    desk.offline = false;
    work_with_keys(&desk, &indiscreet_search(), &[("CROSSEXAM_LOG", "logs/all.log")]);

    let log = desk.read("logs/all.log");
    for happening in ["command=\"check\"", "command=\"export\"", "turn:closing:opponent", "status=403", "searched"] {
        assert_says(&log, happening);
    }
    // A session's file is named after its claim, in lower case.
    for private in ["secret-", "buses", "trams", "not so", "notes.txt"] {
        assert_lacks(&log.to_lowercase(), private);
    }
    #[cfg(unix)]
    assert_private(&desk, "logs/all.log");
}

#[test]
fn the_log_flag_wins_over_the_variable_and_an_unwritable_log_is_named() {
    let desk = Desk::new(chat::agreeable);
    desk.run_with(&["sessions", "--log", "flag.log"], &[("CROSSEXAM_LOG", "variable.log")]).succeeded();
    assert_says(&desk.read("flag.log"), "finished");
    assert!(!desk.path("variable.log").exists());

    let output = desk.run(&["sessions", "--log", "flag.log/inside"]);
    assert_ne!(output.code, 0);
    assert_says(&output.errors, "Could not open the log");
}

#[test]
fn a_proxy_carries_calls_searches_and_downloads_but_not_to_this_machines_own_server() {
    let mut desk = Desk::new(chat::agreeable);
    desk.offline = false;
    let proxy = Server::start(chat::agreeable);
    let address = proxy.url();
    let variables = [
        ("http_proxy", address.as_str()),
        ("HF_ENDPOINT", "http://hub.invalid"),
        ("HF_HUB_OFFLINE", "0"),
        ("CROSSEXAM_SEARXNG_URL", "http://search.invalid"),
    ];
    let check = |options: &[&str]| desk.run_with(&[&["check", CLAIM], options].concat(), &variables);

    check(&[]).succeeded();
    assert!(proxy.requests().is_empty());

    check(&["--base-url", "http://model.invalid/v1", "--search", "searxng"]).succeeded();
    check(&["--provider", "builtin", "--model", "135m"]).failed(1, "SHA-256 is wrong");
    for host in ["model", "search", "hub"] {
        let site = format!("http://{host}.invalid/");
        assert!(proxy.requests().iter().any(|request| request.path.starts_with(&site)), "{host}");
    }
}

#[test]
fn offline_reaches_only_the_named_model_server() {
    let mut desk = Desk::new(chat::agreeable);
    desk.offline = false;
    let outside = Server::start(chat::agreeable);
    let url = outside.url();
    let variables = [
        ("HF_ENDPOINT", url.as_str()),
        ("HF_HUB_OFFLINE", "0"),
        ("CROSSEXAM_SEARXNG_URL", &url),
        ("CROSSEXAM_SEARCH", "searxng"),
    ];
    let cases: [(&[&str], i32); 6] = [
        (&["check", CLAIM, "--url", &url], 0),
        (&["doctor"], 0),
        (&["check", &url], 1),
        (&["check", CLAIM, "--evidence", &url], 1),
        (&["check", CLAIM, "--provider", "builtin"], 1),
        (&["train", "claims.jsonl", "-o", "other"], 1),
    ];
    for (arguments, code) in cases {
        let output = desk.run_with(&[arguments, &["--offline"]].concat(), &variables);
        assert_eq!(output.code, code, "{arguments:?}");
    }
    assert!(outside.requests().is_empty());
    assert!(desk.calls() > 0);
}

#[test]
fn odd_text_is_stored_whole_and_printed_harmlessly() {
    const ODD: &str = "Fares\u{a0}in \u{202E}תל אביב\u{200F} rose\x1b]0;x\x07 cafe\u{301}.";
    let desk = Desk::new(replying("Close in", ODD));
    let evidence = json!({"text": format!("So: {ODD}")}).to_string();
    let output = desk.run(&["check", ODD, "--evidence", &desk.write("odd.jsonl", &evidence)]);
    assert_says(&output.text, "תל אביב rose");
    assert!(!output.text.contains(['\x1b', '\x07', '\u{202E}']));

    let stored = desk.read(&desk.only_session());
    let as_json = json!(ODD).to_string();
    for kind in ["check_started", "evidence_brought", "call_finished"] {
        let holds_it = |line: &str| line.contains(kind) && line.contains(as_json.trim_matches('"'));
        assert!(stored.lines().any(holds_it), "{kind}");
    }
}
