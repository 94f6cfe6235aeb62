//! `learn`, `experiences` and RoE's ablations.

use serde_json::{Value, json};

use crate::desk::server::{Answer, Request};
use crate::desk::{Desk, chat};

const LESSON: &str = "A denial was read into silence. Check what is said.";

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

fn taught() -> (Desk, Value) {
    let desk = Desk::new(pupil);
    desk.configure(&format!("base_url: {}\nmodel: scripted\nmerge_threshold: 0.9999", desk.server.url()));
    desk.write("experiences.yaml", "experiences:\n- {keyword: Idle, explanation: It helps no one.}\n- {keyword: Mine, explanation: I like it., keep: true}");
    let claims = [
        ("Buses are free", "true"),
        ("Fares fell", "true"),
        ("Trams fly", "true"),
        ("Otters vote", "true"),
        ("Owls swim", "false"),
        ("It may rain", "mixed"),
    ];
    let line = |(claim, label): (&str, &str)| {
        json!({"claim": claim, "label": label, "evidence": [{"text": "Debunked: a hoax."}, {"text": format!("{claim}!")}, {"text": "Plain."}]}).to_string()
    };
    desk.write("few.jsonl", &claims.map(line).join("\n"));
    let summary = desk.run(&["learn", "few.jsonl", "--json"]).json();
    (desk, summary)
}

#[test]
fn lessons_are_safeguarded_merged_measured_and_learned_once() {
    let (desk, summary) = taught();
    let figures = ["tried", "missed", "particular", "useless", "kept", "merged", "dropped", "entries"]
        .map(|field| summary[field].as_u64().unwrap());
    assert_eq!(figures, [5, 4, 1, 1, 1, 1, 1, 2]);
    let entries = desk.run(&["experiences", "list", "--json"]).json();
    assert_eq!(
        json!([entries[0]["keyword"], entries[1]["explanation"], entries[1]["count"], entries[1]["advantage"]]),
        json!(["Mine", LESSON, 2, 3.0])
    );
    let prompts = desk.prompts_after(0);
    assert_eq!(prompts.iter().filter(|prompt| prompt.contains("Owls swim")).count(), 3);
    assert!(
        prompts.iter().all(|prompt| !prompt.contains("hoax") && !prompt.contains("fell!"))
            && prompts[0].contains("Plain.")
    );

    assert_eq!(desk.run(&["learn", "few.jsonl", "--json"]).json()["known"], 5);
    assert!(desk.prompts_after(prompts.len()).is_empty());
    let example = desk.run(&["experiences", "distill"]).json();
    assert!(
        example["messages"][1]["content"].as_str().unwrap().contains("Owls swim")
            && example["messages"][2]["content"].as_str().unwrap().contains("false")
    );
    assert_eq!(desk.run(&["check", "Ferries are free", "--json"]).json()["experiences"][0]["explanation"], LESSON);

    desk.run(&["experiences", "export", "-o", "copy.yaml"]);
    desk.run(&["experiences", "import", "copy.yaml", "--replace", "--bank", "other.yaml"]);
    assert_eq!(desk.run(&["experiences", "list", "--json", "--bank", "other.yaml"]).json(), entries);
}

#[test]
fn each_ablation_changes_what_the_judger_is_given() {
    let (desk, _) = taught();
    // Whether the InformedAnalyst and the Advisor are asked, and the lessons that are scored by.
    let run = |options: &str| {
        let earlier = desk.server.requests().len();
        let arguments: Vec<&str> =
            "eval few.jsonl --limit 1 --method roe --fresh --json".split(' ').chain(options.split(' ')).collect();
        assert_eq!(desk.run(&arguments).json()["n"], 1);
        let prompts = desk.prompts_after(earlier).concat();
        let lessons = ["Silence", "Mine", "A scripted", "Sound"]
            .map(|keyword| u8::from(prompts.contains(&format!("past mistakes: {keyword}"))));
        (prompts.contains("known to be"), prompts.contains("question of method"), lessons)
    };
    let expected = [
        ("--retrieval advisor", (true, true, [1, 1, 0, 0])),
        ("--ablate informed", (false, true, [1, 1, 0, 0])),
        ("--ablate advisor", (true, false, [1, 1, 0, 0])),
        ("--retrieval fixed", (true, false, [1, 1, 0, 0])),
        ("--retrieval random", (true, false, [1, 1, 0, 0])),
        ("--retrieval news", (true, false, [1, 0, 0, 0])),
        ("--ablate management", (true, true, [1, 0, 0, 0])),
        ("--ablate reflector", (true, true, [0, 0, 1, 0])),
        ("--ablate bank", (true, false, [0, 0, 0, 1])),
    ];
    assert_eq!(expected.map(|(options, _)| (options, run(options))), expected);
    assert!(
        desk.run(&["eval", "few.jsonl", "--ablate", "reflector", "--bank", "new.yaml"])
            .errors
            .contains("Run `crossexam learn` first")
    );
}
