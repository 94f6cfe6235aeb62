//! Links, the library, signing and workflows.

use serde_json::json;

use crate::desk::server::Server;
use crate::desk::{Desk, chat, web};

#[test]
fn a_link_becomes_a_claim_and_its_own_page_is_no_evidence_for_it() {
    let site = Server::start(|request| match request.path.as_str() {
        "/story" => web::story("Buses go free", "2026-05-04", "The mayor cut fares to zero and closed two schools."),
        _ => web::story("Fares stay", "2026-05-06", "Fares stay at two euros."),
    });
    let (mut desk, [story, reply]) =
        (Desk::new(chat::agreeable), ["story", "reply"].map(|path| format!("{}/{path}", site.url())));
    assert!(desk.run(&["check", &story]).errors.contains("offline") && site.requests().is_empty());
    desk.offline = false;
    let output = desk.run(&["check", &story, "--evidence", &story, "--evidence", &reply, "--json"]);
    let result = output.json();
    assert_eq!(
        [&result["claim"], &result["url"], &result["date"]],
        [&json!("Buses go free"), &json!(story), &json!("2026-05-04")]
    );
    assert_eq!(
        [&result["evidence"][0]["publisher"], &result["evidence"][1], &result["left_out"]["own_page"]],
        [&json!("Riverton Post"), &json!(null), &json!(1)]
    );
    assert!(output.errors.contains("3  The mayor closed two schools"));
    assert_eq!(desk.run(&["check", &story, "--pick", "3", "--json"]).json()["claim"], "The mayor closed two schools.");
    assert_eq!(desk.run(&["check", &story, "--pick", "4"]).code, 2);
}

#[test]
fn a_question_is_not_checkable() {
    let output = Desk::new(chat::agreeable).run(&["check", "Are buses free?", "--json"]);
    assert_eq!(
        (output.code, &output.json()["verdict"], &output.json()["p_true"]),
        (0, &json!("not_checkable"), &json!(null))
    );
}

#[test]
fn a_check_searches_the_archive_which_follows_its_folder() {
    let desk = Desk::new(chat::agreeable);
    desk.write("archive/2026/fares.md", "**Buses** are not free.");
    desk.write("archive/scan.pdf", "%PDF-1.7 torn");
    let old = desk.write("archive/old.txt", "Buses were dear.");
    let added = desk.run(&["library", "add", "archive"]);
    assert!(
        added.code == 0
            && added.text.contains("2 passages from 2 files; 1 left out")
            && added.errors.contains("scan.pdf"),
        "{}",
        added.errors
    );
    std::fs::remove_file(old).unwrap();
    assert!(desk.run(&["library", "add", "archive"]).text.contains("1 unchanged; 1 gone"));
    let evidence =
        |search: &str| desk.run(&["check", "Buses are free", "--search", search, "--json"]).json()["evidence"].clone();
    assert_eq!((&evidence("library")[0]["origin"], evidence("none")), (&json!("fares.md"), json!([])));
}

#[test]
fn fact_checks_come_first_and_only_a_signature_adds_to_a_sites_history() {
    let desk = Desk::new(chat::agreeable);
    let review = json!({"claimReviewed": "Buses are free", "author": {"name": "Check It"}, "reviewRating": {"alternateName": "Fake"}});
    assert_eq!(desk.run(&["library", "import", &desk.write("reviews.jsonld", &review.to_string())]).code, 0);
    let check = || {
        desk.run(&[
            "check",
            "Buses are free",
            "--url",
            "https://news.post.example/a",
            "--evidence",
            &desk.evidence(),
            "--json",
        ])
        .json()
    };
    let about_site =
        |result: &serde_json::Value| result["observations"].as_array().unwrap().last().unwrap()["text"].to_string();
    let first = check();
    assert_eq!(
        [&first["fact_checks"][0]["relation"], &first["evidence"][0]["publisher"]],
        [&json!("same"), &json!("Check It")]
    );
    assert!(!about_site(&check()).contains("signed"));

    let session = first["session"].as_str().unwrap();
    assert_eq!(desk.run(&["sign", session, "nonsense"]).code, 2);
    for rating in ["true", "FALSE"] {
        assert_eq!(desk.run(&["sign", session, rating, "--note", "I rang the depot."]).code, 0);
    }
    let (replayed, next) = (desk.run(&["replay", session, "--json"]).json(), check());
    assert_eq!((&replayed["signed"]["label"], &replayed["verdict"]), (&json!("false"), &first["verdict"]));
    assert!(
        about_site(&next).contains("signed here on post.example: 1 false.")
            && next["fact_checks"][0]["publisher"] == "Your desk"
    );
}

#[test]
fn the_model_can_design_the_workflow_and_the_tools_can_vote() {
    let desk = Desk::new(|request| match chat::prompt(request) {
        prompt if prompt.contains("on offer is Standing") || prompt.contains("on offer is Search") => {
            chat::stream(r#"{"choice": "yes"}"#)
        }
        _ => chat::agreeable(request),
    });
    let result = desk
        .run(&[
            "check",
            "Buses are free",
            "--evidence",
            &desk.evidence(),
            "--workflow",
            "self-designed",
            "--decision",
            "majority",
            "--json",
        ])
        .json();
    let tools: Vec<_> =
        result["observations"].as_array().unwrap().iter().map(|observation| &observation["tool"]).collect();
    assert_eq!(tools, ["search", "standing"]);
    assert!(result["opinions"]["fact_agent"]["text"].as_str().unwrap().contains("majority vote"));
}
