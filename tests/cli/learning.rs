//! `learn`, `experiences` and RoE's ablations.

use serde_json::{Value, json};

use crate::desk::server::{Answer, Request};
use crate::desk::{Desk, assert_lacks, assert_says, chat, string};

const LESSON: &str = "A denial was read into silence. Check what is said.";
const BANK: &str = "experiences:
- {keyword: Idle, explanation: It helps no one.}
- {keyword: Mine, explanation: I like it., keep: true}";
const CLAIMS: [(&str, &str); 6] = [
    ("Buses are free", "true"),
    ("Fares fell", "true"),
    ("Trams fly", "true"),
    ("Otters vote", "true"),
    ("Owls swim", "false"),
    ("It may rain", "mixed"),
];

/// An analyst that says false until it is given a lesson, which helps with every claim but the trams.
fn pupil(request: &Request) -> Answer {
    let choose = |choice: &str| chat::stream(&json!({"reason": "A reason.", "choice": choice}).to_string());
    match chat::prompt(request) {
        prompt if prompt.contains("A right analysis") => {
            chat::stream(if prompt.contains("Otters") { "Ask in Riverton." } else { LESSON })
        }
        prompt if prompt.contains("Give it a title") => chat::stream("Silence"),
        prompt if prompt.contains("question of method") => chat::stream(&format!("Silence. {LESSON}")),
        prompt if prompt.contains("Score the analysis") => {
            choose(if prompt.contains("finds the claim true") && prompt.contains(LESSON) { "7" } else { "4" })
        }
        prompt if prompt.contains(LESSON) && prompt.contains("Analyse the claim") && !prompt.contains("Trams") => {
            choose("true")
        }
        _ => chat::agreeable(request),
    }
}

/// The first two passages give the label away, so learning must not show them.
fn record((claim, label): (&str, &str)) -> String {
    let evidence = json!([{"text": "Debunked: a hoax."}, {"text": format!("{claim}!")}, {"text": "Plain."}]);
    json!({"claim": claim, "label": label, "evidence": evidence}).to_string()
}

/// A desk that has learned from `CLAIMS`, and the summary of that.
fn taught() -> (Desk, Value) {
    let desk = Desk::new(pupil);
    desk.configure(&format!("base_url: {}\nmodel: scripted\nmerge_threshold: 0.9999", desk.server.url()));
    desk.write("experiences.yaml", BANK);
    desk.write("few.jsonl", &CLAIMS.map(record).join("\n"));
    let summary = desk.json(&["learn", "few.jsonl"]);
    (desk, summary)
}

#[test]
fn lessons_are_safeguarded_merged_and_measured() {
    let (desk, summary) = taught();
    assert_eq!(summary["tried"], 5);
    assert_eq!(summary["missed"], 4);
    assert_eq!(summary["entries"], 2);
    for fate in ["particular", "useless", "kept", "merged", "dropped"] {
        assert_eq!(summary[fate], 1, "{fate}");
    }

    let entries = desk.json(&["experiences", "list"]);
    assert_eq!(entries[0]["keyword"], "Mine");
    assert_eq!(entries[1]["explanation"], LESSON);
    assert_eq!(entries[1]["count"], 2);
    assert_eq!(entries[1]["advantage"], 3.0);

    let prompts = desk.prompts_after(0);
    assert_eq!(prompts.iter().filter(|prompt| prompt.contains("Owls swim")).count(), 3);
    assert_says(&prompts[0], "Plain.");
    assert_lacks(&prompts.concat(), "hoax");
    assert_lacks(&prompts.concat(), "fell!");
}

#[test]
fn lessons_are_learned_once_and_then_retrieved_distilled_and_copied() {
    let (desk, _) = taught();
    let calls = desk.calls();
    assert_eq!(desk.json(&["learn", "few.jsonl"])["known"], 5);
    assert_eq!(desk.calls(), calls);

    assert_eq!(desk.json(&["check", "Ferries are free"])["experiences"][0]["explanation"], LESSON);

    let messages = &desk.run(&["experiences", "distill"]).json()["messages"];
    assert_says(string(&messages[1]["content"]), "Owls swim");
    assert_says(string(&messages[2]["content"]), "false");

    desk.run(&["experiences", "export", "-o", "copy.yaml"]).succeeded();
    desk.run(&["experiences", "import", "copy.yaml", "--replace", "--bank", "other.yaml"]).succeeded();
    assert_eq!(desk.json(&["experiences", "list", "--bank", "other.yaml"]), desk.json(&["experiences", "list"]));
}

#[test]
fn each_ablation_changes_what_the_judger_is_given() {
    let (desk, _) = taught();
    let cases: [(&str, &[&str], &[&str]); 9] = [
        ("--retrieval advisor", &["informed", "advisor"], &["Silence", "Mine"]),
        ("--ablate informed", &["advisor"], &["Silence", "Mine"]),
        ("--ablate advisor", &["informed"], &["Silence", "Mine"]),
        ("--retrieval fixed", &["informed"], &["Silence", "Mine"]),
        ("--retrieval random", &["informed"], &["Silence", "Mine"]),
        ("--retrieval news", &["informed"], &["Silence"]),
        ("--ablate management", &["informed", "advisor"], &["Silence"]),
        ("--ablate reflector", &["informed", "advisor"], &["A scripted"]),
        ("--ablate bank", &["informed"], &["Sound"]),
    ];
    for (options, agents, lessons) in cases {
        let earlier = desk.calls();
        let command = format!("eval few.jsonl --limit 1 --method roe --fresh {options}");
        let arguments: Vec<&str> = command.split(' ').collect();
        assert_eq!(desk.json(&arguments)["n"], 1);

        let prompts = desk.prompts_after(earlier).concat();
        for (agent, words) in [("informed", "known to be"), ("advisor", "question of method")] {
            assert_eq!(prompts.contains(words), agents.contains(&agent), "{options}: {agent}");
        }
        for lesson in ["Silence", "Mine", "A scripted", "Sound"] {
            let is_scored_by = prompts.contains(&format!("past mistakes: {lesson}"));
            assert_eq!(is_scored_by, lessons.contains(&lesson), "{options}: {lesson}");
        }
    }

    let unlearned = desk.run(&["eval", "few.jsonl", "--ablate", "reflector", "--bank", "new.yaml"]);
    assert_says(&unlearned.errors, "Run `crossexam learn` first");
}
