//! `doctor`, mistakes in the user's own files, completions and the manual page.

use crate::desk::server::{Answer, Server};
use crate::desk::{Desk, chat};

#[test]
fn a_sound_desk_passes_and_every_network_is_run() {
    let output = Desk::new(chat::agreeable).run(&["doctor", "--device", "cpu"]);
    assert_eq!(
        (output.code, output.text.matches('✓').count(), output.text.matches("ran in").count()),
        (0, 7, 4),
        "{}",
        output.text
    );
    assert!(output.text.contains("the CPU was asked for") && output.text.contains("scripted at 127.0.0.1"));
}

#[test]
fn every_fault_is_named_with_its_remedy_in_one_run() {
    let mut desk = Desk::new(|_| Answer::status(401, ""));
    let searxng = Server::start(|_| Answer::status(403, ""));
    desk.offline = false;
    desk.write("config.yaml", "theme: dark\nprovider: nope");
    let output = desk.run(&["doctor", "--base-url", &desk.server.url(), "--model", "m"]);
    for words in
        ["at line 2, there is no provider", "Run one check without", "Check the key in CROSSEXAM_API_KEY", "✓ Device"]
    {
        assert!(output.code == 1 && output.text.contains(words), "{words}: {}", output.text);
    }
    desk.configure(&format!("search: searxng\nsearch_urls: {{searxng: '{}'}}", searxng.url()));
    assert!(desk.run(&["doctor"]).text.contains("Add json to search.formats"));
}

#[test]
fn a_mistake_in_any_file_of_the_users_names_the_file_and_the_line_or_limit() {
    let desk = Desk::new(chat::agreeable);
    let (config, huge) = (std::fs::read_to_string(desk.path("config.yaml")).unwrap(), "# padding\n".repeat(200_000));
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
        assert!(output.code != 0 && output.errors.contains(name) && output.errors.contains(place), "{}", output.errors);
        std::fs::remove_file(desk.path(name)).unwrap();
        desk.write("config.yaml", &config);
    }
    assert!(desk.server.requests().is_empty());
    desk.write("themes/mine.yaml", "text: '#ffffff'\nbackground: blue");
    let theme = desk.run(&["doctor", "--theme", "mine"]).text;
    assert!(theme.contains("mine.yaml") && theme.contains("\"blue\" is not a colour"), "{theme}");
}

#[test]
fn completions_and_the_manual_cover_the_commands_whatever_the_config_holds() {
    let desk = Desk::new(chat::agreeable);
    desk.write("config.yaml", "[");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = desk.run(&["completions", shell]).text;
        assert!(script.contains("teach") && script.contains("base-url"), "{shell}");
    }
    let page = desk.run(&["man"]).text;
    assert!(
        page.contains(".SS crossexam library add")
            && page.contains("\\-\\-projector")
            && page.contains(".SH EXIT STATUS")
    );
}
