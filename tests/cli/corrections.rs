//! `amend`: correcting passages, choosing quotations, and private notes.

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::desk::{CLAIM, Desk, assert_lacks, assert_says, chat, string, tiny};

/// A quick check of `claim`, made on 4 May 2026.
fn session_on(desk: &Desk, claim: &str, passages: &[Value]) -> String {
    let lines: Vec<String> = passages.iter().map(Value::to_string).collect();
    let evidence = desk.write("evidence.jsonl", &lines.join("\n"));
    string(&desk.json(&["check", claim, "--quick", "--date", "2026-05-04", "--evidence", &evidence])["session"]).into()
}

/// Gives what was said, and the check as it then stands.
fn amended(desk: &Desk, session: &str, flags: &[&str]) -> (String, Value) {
    let said = desk.run(&[&["amend", session], flags].concat()).succeeded().text;
    (said, desk.json(&["replay", session]))
}

#[test]
fn a_stance_that_a_person_sets_moves_the_verdict_which_says_so_everywhere() {
    let desk = Desk::new(chat::agreeable);
    let session = session_on(&desk, CLAIM, &[json!({"text": tiny::DENYING})]);
    let before = desk.json(&["replay", &session]);
    assert_eq!(before["changed_by_person"], false);

    for (stance, verdict) in [("supports", "true"), ("neutral", "unproven"), ("refutes", "false")] {
        let (said, after) = amended(&desk, &session, &["--stance", &format!("1={stance}")]);
        assert_says(&said, &format!("[1] corrected ({stance})"));
        assert_eq!([&after["verdict"], &after["evidence"][0]["stance"]], [verdict, stance]);
        assert_eq!(after["changed_by_person"], true);
        assert_lacks(&after["caveat"].to_string(), "no evidence");
    }
    for format in ["md", "html", "brief", "answer-key"] {
        assert_says(&desk.run(&["export", &session, "--format", format]).text, "A person changed the evidence");
    }
    assert_says(&desk.run(&["replay", &session]).text, "A person set its stance.");
    assert_says(&desk.run(&["sessions", "--verdict", "false"]).text, "changed by a person");
    desk.run(&["amend", &session, "--stance", "1=refutes"]).failed(1, "like that already");

    let (_, reset) = amended(&desk, &session, &["--reset", "1"]);
    for field in ["verdict", "p_true", "evidence"] {
        assert_eq!(reset[field], before[field], "{field}");
    }
}

#[test]
fn stances_that_conflict_settle_nothing() {
    let desk = Desk::new(chat::agreeable);
    let session = session_on(&desk, CLAIM, &[json!({"text": tiny::DENYING}), json!({"text": tiny::CONFIRMING})]);
    let (said, after) = amended(&desk, &session, &["--stance", "1=for", "--stance", "2=against"]);
    assert_eq!(after["verdict"], "unproven");
    assert_says(&said, "goes against other evidence");
}

#[test]
fn a_date_a_source_and_trust_decide_whether_a_passage_counts() {
    let desk = Desk::new(chat::agreeable);
    let session = session_on(&desk, "The mayor resigned", &[json!({"text": tiny::DENYING})]);
    let steps: [(&[&str], &str, &str); 7] = [
        (&["--stance", "1=refutes", "--source", "1=Town hall"], "counts", "false"),
        (&["--date", "1=5 May 2026"], "later", "unproven"),
        (&["--date", "1=2019"], "too_early", "unproven"),
        (&["--date", "1=2026-05-01"], "counts", "false"),
        (&["--source", "1=https://www.theonion.com/mayor"], "satire", "unproven"),
        (&["--trust", "1"], "counts", "false"),
        (&["--distrust", "1"], "distrusted", "unproven"),
    ];
    for (flags, standing, verdict) in steps {
        let (said, after) = amended(&desk, &session, flags);
        assert_eq!([&after["evidence"][0]["standing"], &after["verdict"]], [standing, verdict], "{flags:?}");
        assert_eq!(said.contains("does not count"), !["counts", "distrusted"].contains(&standing), "{said}");
    }
    let passage = &desk.json(&["replay", &session])["evidence"][0];
    assert_eq!([&passage["publisher"], &passage["date"]], ["Town hall", "2026-05-01"]);

    let refusals: [(&[&str], i32, &str); 5] = [
        (&["--date", "1=03/04/2026"], 2, "could be 2026-04-03 or 2026-03-04"),
        (&["--stance", "refutes"], 2, "as in 2=refutes"),
        (&["--trust", "1", "--distrust", "1"], 2, "both trusted and distrusted"),
        (&["--trust", "9"], 1, "no passage 9"),
        (&["--private"], 2, "--note"),
    ];
    for (flags, code, cause) in refusals {
        desk.run(&[&["amend", &session], flags].concat()).failed(code, cause);
    }
}

#[test]
fn a_trusted_passage_is_read_as_if_nothing_had_been_held_against_it() {
    let desk = Desk::new(chat::agreeable);
    let on = |url: &str| session_on(&desk, CLAIM, &[json!({"text": tiny::DENYING, "url": url})]);
    let unsuspected = desk.json(&["replay", &on("https://post.example/a")]);
    let (_, trusted) = amended(&desk, &on("https://theonion.com/a"), &["--trust", "1"]);
    assert_eq!(trusted["evidence"][0]["stance"], unsuspected["evidence"][0]["stance"]);
    assert_eq!(trusted["p_true"], unsuspected["p_true"]);
    assert_ne!(trusted["p_true"], trusted["earlier_verdicts"][0]["p_true"]);
}

#[test]
fn a_key_quotation_is_in_its_passages_own_words_and_goes_when_that_is_struck() {
    let desk = Desk::new(chat::agreeable);
    let session = session_on(&desk, CLAIM, &[json!({"text": "Fares won’t change. Trams are late."})]);
    let calls = desk.calls();
    let (_, after) = amended(&desk, &session, &["--quote", "1=fares won't change"]);
    assert_eq!(after["quotations"], json!([{"passage": 1, "text": "Fares won’t change"}]));
    assert_eq!((desk.calls(), &after["changed_by_person"]), (calls, &json!(false)));
    desk.run(&["amend", &session, "--quote", "1=Fares will change"]).failed(1, "does not say");

    let (_, after) = amended(&desk, &session, &["--unquote", "1", "--quote", "1"]);
    assert_eq!(after["quotations"], json!([{"passage": 1, "text": after["evidence"][0]["text"]}]));
    assert_eq!(amended(&desk, &session, &["--strike", "1"]).1["quotations"], json!([]));
    desk.run(&["amend", &session, "--quote", "1"]).failed(1, "is struck");
}

#[test]
fn a_private_note_is_in_its_session_and_nowhere_else() {
    const SECRET: &str = "Zebulon";
    let desk = Desk::new(chat::agreeable);
    desk.write("in.csv", &format!("claim,evidence\n{CLAIM},{}", tiny::DENYING));
    desk.run(&["batch", "in.csv"]).succeeded();
    let session = desk.only_session();
    let run = |arguments: &[&str]| {
        let output = desk.run_with(arguments, &[("CROSSEXAM_LOG", "log.txt")]).succeeded();
        output.text + &output.errors
    };
    assert_says(&run(&["amend", &session, "--note", &format!("{SECRET} told me."), "--private"]), "Private note");
    run(&["amend", &session, "--note", "On the record."]);

    let commands: [&[&str]; 10] = [
        &["amend", &session, "--stance", "1=supports", "--ask-opponent", "Who told you?"],
        &["sign", &session, "false"],
        &["replay", &session],
        &["replay", &session, "--json"],
        &["resume", &session, "--json"],
        &["sessions", SECRET, "--json"],
        &["batch", "in.csv"],
        &["batch", "in.csv", "--json"],
        &["check", CLAIM],
        &["export", &session, "-o", "copy.jsonl"],
    ];
    for arguments in commands {
        assert_lacks(&run(arguments), SECRET);
    }
    for format in ["md", "html", "json", "brief", "claimreview", "worksheet", "answer-key"] {
        assert_lacks(&run(&["export", &session, "--format", format]), SECRET);
    }
    assert_lacks(&format!("{:?}", desk.server.requests()), SECRET);
    let files = WalkDir::new(desk.home.path()).into_iter().flatten().filter(|entry| entry.path().is_file());
    let holds_it =
        |entry: &walkdir::DirEntry| String::from_utf8_lossy(&std::fs::read(entry.path()).unwrap()).contains(SECRET);
    let holders: Vec<String> = files.filter(holds_it).map(|entry| entry.path().display().to_string()).collect();
    assert_eq!(holders, std::slice::from_ref(&session));

    assert_says(&run(&["sessions", "--notes"]), SECRET);
    assert_says(&run(&["export", &session]), "On the record.");
    assert_eq!(run(&["replay", "copy.jsonl"]), run(&["replay", &session]));

    let whole = desk.read(&session);
    desk.write("torn.jsonl", &whole[..whole.find(" told me").unwrap()]);
    run(&["export", "torn.jsonl", "-o", "copy.jsonl"]);
    assert_lacks(&desk.read("copy.jsonl"), SECRET);
}
