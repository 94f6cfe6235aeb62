//! `amend`, `resume` and `export`.

use serde_json::json;

use crate::desk::{Desk, chat, tiny};

#[test]
fn every_act_is_appended_and_the_original_stays() {
    let desk = Desk::new(chat::agreeable);
    let session = desk.session("Buses are free");
    let (original, before) = (std::fs::read(&session).unwrap(), desk.run(&["replay", &session, "--json"]).json());
    let calls = desk.server.requests().len();
    let struck = desk.run(&["amend", &session, "--strike", "1"]);
    assert!(
        struck.text.contains("[1] struck")
            && struck.text.contains("to unproven")
            && desk.prompts_after(calls).is_empty(),
        "{}",
        struck.errors
    );

    let more = desk.write("more.txt", tiny::CONFIRMING);
    assert_eq!(
        desk.run(&["amend", &session, "--evidence", &more, "--ask-opponent", "Says who?", "--note", "Rang them."]).code,
        0
    );
    assert!(
        matches!(&desk.prompts_after(calls)[..], [asked] if asked.contains("Says who?") && asked.contains(tiny::CONFIRMING) && !asked.contains(tiny::DENYING))
    );
    desk.run(&["sign", &session, "mixed"]);
    let after = desk.run(&["export", &session, "--format", "json"]).json();
    assert_eq!(
        [
            "/evidence/0/struck",
            "/evidence/1/id",
            "/earlier_verdicts/0/p_true",
            "/questions/0/assigned",
            "/notes/0/text",
            "/signed/label"
        ]
        .map(|field| after.pointer(field).unwrap()),
        [json!(true), json!(2), before["p_true"].clone(), json!("false"), json!("Rang them."), json!("mixed")]
            .each_ref()
    );
    assert!(after["p_true"] != before["p_true"] && std::fs::read(&session).unwrap().starts_with(&original));
    assert_eq!(desk.run(&["sessions", "--verdict", "signed", "--json"]).json()[0]["verdict"], after["verdict"]);

    let refusals: [(&[&str], &str); 4] = [
        (&["amend", &session, "--strike", "7"], "no passage 7"),
        (&["amend", &session, "--evidence", &more], "here already"),
        (&["amend", "free-buses", "--note", "Hm"], "sample cannot be changed"),
        (&["export", &session, "-o", &session], "would overwrite"),
    ];
    for (arguments, cause) in refusals {
        assert!(desk.run(arguments).errors.contains(cause), "{cause}");
    }
    assert_eq!(desk.run(&["replay", &session, "--json"]).json(), after);
}

#[test]
fn a_session_cut_anywhere_is_finished_with_no_finished_call_made_again() {
    let desk = Desk::new(chat::agreeable);
    let whole = std::fs::read_to_string(desk.session("Buses are free")).unwrap();
    let all_calls = desk.server.requests().len();
    let lines: Vec<&str> = whole.lines().collect();
    for kept in (4..lines.len() - 1).step_by(lines.len() / 9) {
        let text = format!("{}\n{}", lines[..kept].join("\n"), &lines[kept][..10]);
        let (session, earlier) = (desk.write("cut.jsonl", &text), desk.server.requests().len());
        let result = desk.run(&["resume", &session, "--json"]).json();
        assert!(
            result["error"].is_null()
                && result["turns"].as_array().unwrap().len() == 8
                && result["opinions"]["roe"].is_object(),
            "{result}"
        );
        assert_eq!(
            desk.prompts_after(earlier).len(),
            all_calls - text.matches("\"call_finished\"").count(),
            "cut at line {kept}"
        );
        assert!(desk.run(&["resume", &session]).errors.contains("already finished"));
    }
}
