//! Links, the library, signing and workflows.

use serde_json::{Value, json};

use crate::desk::server::Server;
use crate::desk::{CLAIM, Desk, assert_lacks, assert_says, chat, items, string, web};

#[test]
fn a_link_becomes_a_claim_and_its_own_page_is_no_evidence_for_it() {
    let site = Server::start(|request| match request.path.as_str() {
        "/story" => web::story("Buses go free", "2026-05-04", "The mayor cut fares to zero and closed two schools."),
        _ => web::story("Fares stay", "2026-05-06", "Fares stay at two euros."),
    });
    let story = format!("{}/story", site.url());
    let reply = format!("{}/reply", site.url());
    let mut desk = Desk::new(chat::agreeable);
    desk.run(&["check", &story]).failed(1, "offline");
    assert!(site.requests().is_empty());

    desk.offline = false;
    let output = desk.run(&["check", &story, "--evidence", &story, "--evidence", &reply, "--json"]);
    let result = output.json();
    assert_eq!(result["claim"], "Buses go free");
    assert_eq!(result["url"], story);
    assert_eq!(result["date"], "2026-05-04");
    assert_eq!(items(&result["evidence"]).len(), 1);
    assert_eq!(result["evidence"][0]["publisher"], "Riverton Post");
    assert_eq!(result["left_out"]["own_page"], 1);

    assert_says(&output.errors, "3  The mayor closed two schools");
    assert_eq!(desk.json(&["check", &story, "--pick", "3"])["claim"], "The mayor closed two schools.");
    assert_eq!(desk.run(&["check", &story, "--pick", "4"]).code, 2);
}

#[test]
fn a_question_is_not_checkable() {
    let result = Desk::new(chat::agreeable).run(&["check", "Are buses free?", "--json"]).succeeded().json();
    assert_eq!(result["verdict"], "not_checkable");
    assert_eq!(result["p_true"], Value::Null);
}

#[test]
fn a_count_that_looks_like_a_year_hides_no_dated_refutation() {
    let desk = Desk::new(chat::agreeable);
    let refutation = json!({"text": "Riverton has 180 buses.", "date": "2024-03-01"});
    let evidence = desk.write("fleet.jsonl", &refutation.to_string());
    let result = desk.json(&["check", "Riverton has 2500 buses", "--evidence", &evidence]);
    assert_eq!(result["evidence"][0]["predates"], false);
    assert!(items(&result["highlights"]).iter().any(|highlight| highlight["node"] == "evidence:1"));
}

#[test]
fn a_check_searches_the_archive_which_follows_its_folder() {
    let desk = Desk::new(chat::agreeable);
    desk.write("archive/2026/fares.md", "**Buses** are not free.");
    desk.write("archive/scan.pdf", "%PDF-1.7 torn");
    let old = desk.write("archive/old.txt", "Buses were dear.");
    let added = desk.run(&["library", "add", "archive"]).succeeded();
    assert_says(&added.text, "2 passages from 2 files; 1 left out");
    assert_says(&added.errors, "scan.pdf");

    std::fs::remove_file(old).unwrap();
    assert_says(&desk.run(&["library", "add", "archive"]).text, "1 unchanged; 1 gone");
    let searching = |sources| desk.json(&["check", CLAIM, "--search", sources]);
    assert_eq!(searching("library")["evidence"][0]["origin"], "fares.md");
    assert_eq!(searching("none")["evidence"], json!([]));

    std::fs::remove_dir_all(desk.path("archive/2026")).unwrap();
    std::fs::remove_file(desk.path("archive/scan.pdf")).unwrap();
    assert_says(&desk.run(&["library", "add", "archive"]).succeeded().text, "1 gone");
    desk.run(&["library", "add", "archive"]).failed(1, "Name another");
}

#[test]
fn a_file_that_can_no_longer_be_read_is_said_to_keep_its_passages() {
    let desk = Desk::new(chat::agreeable);
    desk.write("archive/fares.md", "Buses are not free.");
    desk.write("archive/tolls.md", "Tolls go.");
    desk.run(&["library", "add", "archive"]).succeeded();
    desk.write("archive/fares.md", "%PDF-1.7 torn");
    desk.write("archive/new.pdf", "%PDF-1.7 torn");
    let again = desk.run(&["library", "add", "archive"]).succeeded();
    assert_eq!(again.errors.matches("keeps what it read").count(), 1, "{}", again.errors);
    assert_says(&desk.run(&["library", "search", "buses"]).text, "Buses are not free");
}

/// What FactAgent's last tool says.
fn about_site(result: &Value) -> &str {
    string(&items(&result["observations"]).last().unwrap()["text"])
}

#[test]
fn fact_checks_come_first_and_only_a_signature_adds_to_a_sites_history() {
    let desk = Desk::new(chat::agreeable);
    let review = json!({
        "claimReviewed": CLAIM,
        "author": {"name": "Check It"},
        "reviewRating": {"alternateName": "Fake"},
    });
    desk.run(&["library", "import", &desk.write("reviews.jsonld", &review.to_string())]).succeeded();
    let check = || desk.check(&["--url", "https://news.post.example/a"]);
    let first = check();
    assert_eq!(first["fact_checks"][0]["relation"], "same");
    assert_eq!(first["evidence"][0]["publisher"], "Check It");
    assert_lacks(about_site(&check()), "signed");

    let session = string(&first["session"]);
    assert_eq!(desk.run(&["sign", session, "nonsense"]).code, 2);
    for rating in ["true", "FALSE"] {
        desk.run(&["sign", session, rating, "--note", "I rang the depot."]).succeeded();
    }
    let replayed = desk.json(&["replay", session]);
    assert_eq!(replayed["signed"]["label"], "false");
    assert_eq!(replayed["verdict"], first["verdict"]);

    let next = check();
    assert_says(about_site(&next), "signed here on post.example: 1 false.");
    assert_eq!(next["fact_checks"][0]["publisher"], "Your desk");
}

#[test]
fn the_model_can_design_the_workflow_and_the_tools_can_vote() {
    let desk = Desk::new(|request| match chat::prompt(request) {
        prompt if prompt.contains("on offer is Standing") || prompt.contains("on offer is Search") => {
            chat::stream(r#"{"choice": "yes"}"#)
        }
        _ => chat::agreeable(request),
    });
    let result = desk.check(&["--workflow", "self-designed", "--decision", "majority"]);
    let tools: Vec<_> = items(&result["observations"]).iter().map(|observation| &observation["tool"]).collect();
    assert_eq!(tools, ["search", "standing"]);
    assert_says(string(&result["opinions"]["fact_agent"]["text"]), "majority vote");
}

#[test]
fn a_satirical_site_proves_nothing_and_is_named_for_what_it_is() {
    let desk = Desk::new(chat::agreeable);
    let story = json!({"text": "Riverton has made every bus free.", "url": "https://www.theonion.com/buses"});
    let evidence = desk.write("story.jsonl", &story.to_string());
    let result = desk.json(&["check", CLAIM, "--evidence", &evidence]);
    assert_eq!(result["verdict"], "unproven");
    assert_eq!(result["evidence"][0]["standing"], "satire");
    assert_eq!(result["evidence"][0]["stance"], "neutral");
    assert_says(string(&result["caveat"]), "was set aside");
    assert_says(&desk.run(&["replay", string(&result["session"])]).text, "[1] satire");
}
