//! `export -o`, and finding sessions again.

use std::fs;

use crate::desk::{Desk, assert_lacks, assert_says, chat, items};

#[test]
fn a_file_holds_what_its_name_says_or_is_not_written() {
    let desk = Desk::new(chat::agreeable);
    let session = desk.session();
    let written: [(&[&str], &str, &str); 9] = [
        (&[], "a.PDF", "%PDF-"),
        (&[], "a.Docx", "PK"),
        (&[], "a.HTM", "<!doctype html>"),
        (&[], "a.JSON", "{"),
        (&[], "fares-2.50", "# Claim"),
        (&["--format", "brief"], "b.pdf", "%PDF-"),
        (&["--format", "brief"], "b.html", "<!doctype html>"),
        (&["--format", "brief"], "b.MD", "Fact check"),
        (&["--format", "claimreview"], "b.json", "{"),
    ];
    for (flags, name, start) in written {
        desk.run(&[&["export", &session, "-o", name], flags].concat()).succeeded();
        assert!(fs::read(desk.path(name)).unwrap().trim_ascii().starts_with(start.as_bytes()), "{name}");
    }

    let refused: [(&[&str], &str); 5] = [
        (&[], "c.odt"),
        (&["--format", "brief"], "c.doc"),
        (&["--format", "md"], "c.pdf"),
        (&["--format", "worksheet"], "c.docx"),
        (&["--format", "json"], "c.html"),
    ];
    for (flags, name) in refused {
        desk.run(&[&["export", &session, "-o", name], flags].concat()).failed(2, &format!("as a {} file", &name[1..]));
        assert!(!desk.path(name).exists());
    }
}

#[test]
fn chinese_survives_in_a_pdf_or_is_refused_on_a_machine_with_no_font_for_it() {
    let desk = Desk::new(chat::agreeable);
    let session = desk.session();
    desk.run(&["sign", &session, "false", "--note", "公交票价保持不变"]).succeeded();
    let exported = desk.run(&["export", &session, "-o", "a.pdf"]);
    if exported.code == 0 {
        assert_says(&desk.run(&["passages", "a.pdf"]).text, "公交票价保持不变");
    } else {
        exported.failed(1, "Export to .docx");
        assert!(!desk.path("a.pdf").exists());
    }
}

#[test]
fn a_session_is_found_by_its_evidence_notes_signer_or_row() {
    let desk = Desk::new(chat::agreeable);
    desk.write(
        "in.csv",
        "id,claim,evidence\nTIP-77,Buses are free,The Zürich depot sells tickets.\nTIP-78,Owls swim,No.",
    );
    let rows = desk.run(&["batch", "in.csv", "--quick", "--json"]).succeeded().text;
    let row: serde_json::Value = serde_json::from_str(rows.lines().next().unwrap()).unwrap();
    let session = row["session"].as_str().unwrap();
    desk.run(&["amend", session, "--note", "Rang Quill.", "--source", "1=Harbour Gazette"]).succeeded();
    desk.run(&["amend", session, "--note", "Orde knows.", "--private"]).succeeded();
    desk.run(&["sign", session, "false", "--by", "Ana Peña"]).succeeded();

    let searches = [
        ("zurich depot", "evidence"),
        ("gazette", "evidence"),
        ("QUILL", "notes"),
        ("buses orde", "notes"),
        ("peña", "signature"),
        ("tip-77", "row id"),
    ];
    for (words, part) in searches {
        let found = desk.json(&["sessions", words]);
        assert_eq!(items(&found).len(), 1, "{words}");
        assert_eq!([&found[0]["session"], &found[0]["row_id"]], [session, "TIP-77"]);
        assert_says(&desk.run(&["sessions", words]).text, &format!("found in its {part}"));
    }
    assert_lacks(&desk.run(&["sessions", "owls zurich"]).text, "Owls");

    let old = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats/session-1.jsonl");
    fs::copy(&old, desk.path("sessions/old.jsonl")).unwrap();
    let passage = desk.json(&["replay", "old"])["evidence"][0]["text"].clone();
    assert_eq!(desk.json(&["sessions", passage.as_str().unwrap()])[0]["id"], "old");
}

#[test]
fn an_export_spares_the_checks_evidence_and_says_when_it_replaces_another_file() {
    let desk = Desk::new(chat::agreeable);
    let evidence = desk.write("in/buses.md", "Fares stay.");
    let check = desk.json(&["check", "Buses are free", "--quick", "--evidence", &evidence]);
    let session = check["session"].as_str().unwrap();
    desk.run(&["export", session, "-o", "in/buses.md"]).failed(2, "evidence");
    assert_eq!(desk.read("in/buses.md"), "Fares stay.");

    // An earlier export may have the same name as the evidence.
    assert_lacks(&desk.run(&["export", session, "-o", "buses.md"]).succeeded().errors, "Replaced");
    for format in ["md", "brief", "md"] {
        assert_says(&desk.run(&["export", session, "-f", format, "-o", "buses.md"]).succeeded().errors, "Replaced");
    }
}

#[test]
fn a_signed_verdict_leads_in_the_list_and_keeps_its_paragraphs() {
    let desk = Desk::new(chat::agreeable);
    let check = desk.check(&["--quick", "--speaker", "The mayor of Łódź", "--url", "https://depot.example/a"]);
    let session = check["session"].as_str().unwrap();
    desk.run(&["sign", session, "mixed", "--note", "Fares\nstay.\r\n \r\nPupils ride free."]).succeeded();

    for (words, part) in [("lodz", "speaker"), ("depot.example", "address")] {
        let listed = desk.run(&["sessions", words]).text;
        assert_says(&listed, "  signed Mixed  Buses are free (the machine suggested ");
        assert_says(&listed, &format!("found in its {part}"));
    }
    for format in ["md", "brief"] {
        assert_says(&desk.run(&["export", session, "-f", format]).text, "Fares stay.\n\nPupils ride free.");
    }
}
