//! `doctor`, mistakes in the user's own files, completions and the manual page.

use std::fs;

use crate::desk::server::{Answer, Server};
use crate::desk::{Desk, assert_says, chat};

#[test]
fn a_sound_desk_passes_and_every_network_is_run() {
    let output = Desk::new(chat::agreeable).run(&["doctor", "--device", "cpu"]);
    let text = &output.text;
    assert_eq!(output.code, 0, "{text}");
    assert_eq!(text.matches('✓').count(), 7, "{text}");
    assert_eq!(text.matches("ran in").count(), 8, "{text}");
    assert_says(text, "Scoring a verdict");
    assert_says(text, "the CPU was asked for");
    assert_says(text, "--full times the real sizes");
    assert_says(text, "scripted at 127.0.0.1");
}

#[test]
#[cfg(not(feature = "cuda"))]
fn a_device_that_the_build_lacks_is_a_problem_with_a_remedy() {
    let output = Desk::new(chat::agreeable).run(&["doctor", "--full", "--device", "cuda"]);
    assert_eq!(output.code, 1);
    assert_says(&output.text, "✗ Device");
    assert_says(&output.text, "Build with `--features cuda`");
}

#[test]
fn every_fault_is_named_with_its_remedy_in_one_run() {
    let mut desk = Desk::new(|_| Answer::status(401, ""));
    let searxng = Server::start(|_| Answer::status(403, ""));
    desk.offline = false;
    desk.write("config.yaml", "theme: dark\nprovider: nope");
    let output = desk.run(&["doctor", "--base-url", &desk.server.url(), "--model", "m"]);
    assert_eq!(output.code, 1, "{}", output.text);
    assert_says(&output.text, "at line 2, there is no provider");
    assert_says(&output.text, "Run one check without");
    assert_says(&output.text, "Check the key in CROSSEXAM_API_KEY");
    assert_says(&output.text, "✓ Device");

    desk.configure(&format!("search: searxng\nsearch_urls: {{searxng: '{}'}}", searxng.url()));
    assert_says(&desk.run(&["doctor"]).text, "Add json to search.formats");
}

#[test]
fn a_mistake_in_any_file_of_the_users_names_the_file_and_the_line_or_limit() {
    let desk = Desk::new(chat::agreeable);
    let config = fs::read_to_string(desk.path("config.yaml")).unwrap();
    let huge = "# padding\n".repeat(200_000);
    let cases = [
        ("config.yaml", "name: Ada\ncolour: red", "line 2"),
        ("config.yaml", "name: Ada\nsearch: bing", "line 2"),
        ("config.yaml", "name: Ada\ntimeout: 0", "line 2"),
        ("config.yaml", &huge, "limit of 1 MB"),
        ("prompts/en/full.yaml", "tasks:\n  opening:\n    ask: '{% if %}'\n    tokens: 9", "line 2"),
        ("prompts/en/full.yaml", "tasks:\n  opening:\n    ask: Go\n    tokens: 99999999", "limit of 4000"),
        ("prompts/en/workflow.yaml", "tools:\n  - name: [", "line 2"),
        ("experiences.yaml", "experiences:\n  - keyword: A", "line 2"),
    ];
    for (name, content, place) in cases {
        desk.write(name, content);
        let output = desk.run(&["check", "Buses are free"]);
        assert_ne!(output.code, 0, "{name}");
        assert_says(&output.errors, name);
        assert_says(&output.errors, place);
        fs::remove_file(desk.path(name)).unwrap();
        desk.write("config.yaml", &config);
    }
    assert!(desk.server.requests().is_empty());

    desk.write("themes/mine.yaml", "text: '#ffffff'\nbackground: blue");
    let report = desk.run(&["doctor", "--theme", "mine"]).text;
    assert_says(&report, "mine.yaml");
    assert_says(&report, "\"blue\" is not a colour");
}

#[test]
fn completions_and_the_manual_cover_the_commands_whatever_the_config_holds() {
    let desk = Desk::new(chat::agreeable);
    desk.write("config.yaml", "[");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = desk.run(&["completions", shell]).text;
        assert!(script.contains("teach"), "{shell}");
        assert!(script.contains("base-url"), "{shell}");
    }
    let page = desk.run(&["man"]).text;
    assert_says(&page, ".SS crossexam library add");
    assert_says(&page, "\\-\\-projector");
    assert_says(&page, ".SH EXIT STATUS");
}
