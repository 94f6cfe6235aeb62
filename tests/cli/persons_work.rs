//! `amend`, `resume` and `export`.

use serde_json::json;

use crate::desk::{Desk, assert_lacks, assert_says, chat, items, replying, string, tiny};

#[test]
fn every_act_is_appended_and_the_original_stays() {
    let desk = Desk::new(chat::agreeable);
    let session = desk.session();
    let original = desk.read(&session);
    let before = desk.json(&["replay", &session]);
    let calls = desk.calls();

    let struck = desk.run(&["amend", &session, "--strike", "1"]).succeeded();
    assert_says(&struck.text, "[1] struck");
    assert_says(&struck.text, "now unproven");
    assert_eq!(desk.calls(), calls);

    let more = desk.write("more.txt", tiny::CONFIRMING);
    let acts = ["amend", &session, "--evidence", &more, "--ask-opponent", "Says who?", "--note", "Rang them."];
    desk.run(&acts).succeeded();
    let [_read_again, asked] = desk.prompts_after(calls).try_into().unwrap();
    assert_says(&asked, "Says who?");
    assert_says(&asked, tiny::CONFIRMING);
    assert_lacks(&asked, tiny::DENYING);

    desk.run(&["sign", &session, "mixed"]).succeeded();
    let after = desk.run(&["export", &session, "--format", "json"]).json();
    assert_eq!(after["evidence"][0]["struck"], true);
    assert_eq!(after["evidence"][1]["id"], 2);
    assert_eq!(after["earlier_verdicts"][0]["p_true"], before["p_true"]);
    assert_ne!(after["p_true"], before["p_true"]);
    assert_eq!(after["questions"][0]["assigned"], "false");
    assert_eq!(after["notes"][0]["text"], "Rang them.");
    assert_eq!(after["signed"]["label"], "mixed");
    assert!(desk.read(&session).starts_with(&original));
    assert_eq!(desk.json(&["sessions", "--verdict", "signed"])[0]["verdict"], after["verdict"]);

    let refusals: [(&[&str], &str); 4] = [
        (&["amend", &session, "--strike", "7"], "no passage 7"),
        (&["amend", &session, "--evidence", &more], "here already"),
        (&["amend", "free-buses", "--note", "Hm"], "sample cannot be changed"),
        (&["export", &session, "-o", &session], "would overwrite"),
    ];
    for (arguments, cause) in refusals {
        assert_says(&desk.run(arguments).errors, cause);
    }
    assert_eq!(desk.json(&["replay", &session]), after);
}

#[test]
fn a_change_that_costs_the_verdict_its_reading_says_so() {
    let desk = Desk::new(chat::agreeable);
    let session = desk.session();
    let more = desk.write("more.txt", tiny::CONFIRMING);
    let amended = desk.run(&["amend", &session, "--evidence", &more, "--model", "another"]).succeeded();
    assert_says(&amended.errors, "goes without the Synthesis Agent's reading");
}

#[test]
fn a_teams_answer_that_cites_or_quotes_a_struck_passage_is_flagged() {
    let desk = Desk::new(|request| match chat::prompt(request) {
        prompt if prompt.contains("Which source?") => chat::stream("It is in [1]."),
        prompt if prompt.contains("Which words?") => chat::stream("It says \"No no no no. Not so.\" and no more."),
        _ => chat::agreeable(request),
    });
    let session = desk.session();
    let flags_of_answer_to = |question| {
        desk.run(&["amend", &session, "--ask-opponent", question]).succeeded();
        let result = desk.json(&["replay", &session]);
        items(&result["questions"]).last().unwrap()["flags"].clone()
    };
    let questions = ["Which source?", "Which words?"];
    for question in questions {
        assert_eq!(flags_of_answer_to(question), json!([]), "{question}");
    }

    desk.run(&["amend", &session, "--strike", "1"]).succeeded();
    for question in questions {
        assert_eq!(flags_of_answer_to(question), json!(["relies on [1], which was struck"]), "{question}");
    }
}

#[test]
fn with_no_entailment_model_the_chat_model_gives_an_added_passage_its_stance() {
    let desk = Desk::new(replying("The depot sells tickets", r#"{"choice": "refutes"}"#));
    desk.train("none", &[]);
    let session = desk.session();

    let more = desk.write("more.txt", "The depot sells tickets.");
    desk.run(&["amend", &session, "--evidence", &more]).succeeded();
    let added = &desk.json(&["replay", &session])["evidence"][1];
    assert_eq!(added["stance"], "refutes");
    assert_eq!(added["found_in"], "amendment");
}

#[test]
fn a_session_cut_anywhere_is_finished_with_no_finished_call_made_again() {
    let desk = Desk::new(chat::agreeable);
    let whole = desk.read(&desk.session());
    let all_calls = desk.calls();
    let lines: Vec<&str> = whole.lines().collect();
    for kept in (4..lines.len() - 1).step_by(lines.len() / 9) {
        let torn_line = &lines[kept][..10];
        let text = format!("{}\n{torn_line}", lines[..kept].join("\n"));
        let session = desk.write("cut.jsonl", &text);
        let earlier = desk.calls();

        let result = desk.json(&["resume", &session]);
        assert!(result["error"].is_null(), "{result}");
        assert_eq!(items(&result["turns"]).len(), 8);
        assert!(!string(&result["opinions"]["roe"]["text"]).is_empty());
        let finished_calls = text.matches("\"call_finished\"").count();
        assert_eq!(desk.calls() - earlier, all_calls - finished_calls, "cut at line {kept}");
        assert_says(&desk.run(&["resume", &session]).errors, "already finished");
    }
}
