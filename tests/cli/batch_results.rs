//! What `batch` writes, and how it stops.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use calamine::{Data, Reader, Xlsx, open_workbook};
use serde_json::{Value, json};

use crate::desk::server::Answer;
use crate::desk::{Desk, assert_says, chat};

const RELEASED: &str = "line,id,claim,url,date,verdict,p_true,fact_agent,roe,rests_on,caveat,warnings,error,session";
const SHEET: &str =
    "Desk,ID,Claim,Verdict,Date,=Sum\n\"Métro\nnights\",007,Buses are free,mine,,=1+1\n,8,Late,,soon,-2";

fn records(text: &str, separator: u8) -> Vec<Vec<String>> {
    let text = text.trim_start_matches('\u{FEFF}').as_bytes();
    let reader = csv::ReaderBuilder::new().has_headers(false).delimiter(separator).from_reader(text);
    reader.into_deserialize().map(Result::unwrap).collect()
}

fn cells<const N: usize>(table: &[Vec<String>], row: usize, titles: [&str; N]) -> [String; N] {
    titles.map(|title| table[row][table[0].iter().position(|own| own == title).unwrap()].clone())
}

#[test]
fn results_keep_the_users_columns_and_give_the_signed_verdict_in_each_type_of_file() {
    let desk = Desk::new(chat::agreeable);
    desk.write("in.csv", SHEET);
    let run = |name: &str| desk.run(&["batch", "in.csv", "--quick", "-o", name]).failed(1, "no verdict for 1 row");
    run("out.csv");
    desk.run(&["sign", &desk.only_session(), "false", "--note", "Fares stay.", "--by", "Ana"]).succeeded();
    // Another bank would have an unsigned row checked again.
    desk.write("experiences.yaml", "experiences:\n- {keyword: Plans, explanation: A plan is no decision.}");

    for (name, separator) in [("out.csv", b','), ("out.TSV", b'\t')] {
        run(name);
        let table = records(&desk.read(name), separator);
        assert!(table[0].join(",").starts_with(RELEASED));
        assert_eq!(cells(&table, 1, ["signed_verdict", "signed_reason", "signed_by"]), ["False", "Fares stay.", "Ana"]);
        assert_eq!(cells(&table, 1, ["Desk", "Verdict (yours)", "'=Sum"]), ["Métro\nnights", "mine", "'=1+1"]);
        assert_eq!(cells(&table, 2, ["date", "'=Sum"]), ["soon", "-2"]);
    }

    run("out.XLSX");
    let mut workbook: Xlsx<_> = open_workbook(desk.path("out.XLSX")).unwrap();
    assert!(workbook.worksheet_formula("Results").unwrap().is_empty());
    let sheet = workbook.worksheet_range("Results").unwrap();
    assert!(sheet.used_cells().all(|(.., cell)| matches!(cell, Data::String(_))));
    let table: Vec<Vec<String>> = sheet.rows().map(|row| row.iter().map(Data::to_string).collect()).collect();
    assert_eq!(cells(&table, 1, ["id", "=Sum", "signed_verdict"]), ["007", "=1+1", "False"]);

    run("out.json");
    let rows: Value = serde_json::from_str(&desk.read("out.json")).unwrap();
    assert_eq!(rows[0]["columns"], json!({"Desk": "Métro\nnights", "Verdict": "mine", "=Sum": "=1+1"}));
    assert_eq!(rows[0]["signed"]["note"], "Fares stay.");
    assert_eq!(desk.session_count(), 1);
}

#[test]
fn a_type_of_file_that_cannot_be_written_is_refused_before_any_row_is_checked() {
    let desk = Desk::new(chat::agreeable);
    desk.write("in.csv", SHEET);
    desk.run(&["batch", "in.csv", "-o", "out.ods"]).failed(2, "as a .ods file");
    desk.run(&["batch", "in.csv", "--json", "-o", "out.xlsx"]).failed(2, "as a .xlsx file");
    assert_eq!(desk.calls(), 0);
}

#[test]
fn a_refused_key_stops_the_batch_at_once_and_the_same_command_goes_on() {
    let refuses = Arc::new(AtomicBool::new(true));
    let still_refuses = refuses.clone();
    let desk = Desk::new(move |request| {
        let is_refused = still_refuses.load(Ordering::SeqCst) && !chat::prompt(request).contains("Bus 0 ");
        if is_refused && !request.path.ends_with("/models") {
            Answer::status(401, "")
        } else {
            chat::agreeable(request)
        }
    });
    let claims: Vec<String> = (0..12).map(|number| format!("Bus {number} is free")).collect();
    desk.write("in.txt", &claims.join("\n"));
    let batch = ["batch", "in.txt", "--quick", "--jobs", "1", "-o", "out.csv"];

    let stopped = desk.run(&batch).failed(1, "401");
    assert_says(&stopped.errors, "Checked 1 of 12 rows");
    assert_says(&stopped.errors, "goes on from there");
    assert_eq!(desk.prompts_after(0).len(), 2);
    assert_eq!(desk.read("out.csv").lines().count(), 13);

    refuses.store(false, Ordering::SeqCst);
    assert_says(&desk.run(&batch).succeeded().errors, "Checked 12 of 12 rows. 1 came from an earlier run");
    assert_eq!(desk.session_count(), 12);
}

#[test]
fn a_batch_that_is_stopped_with_no_verdict_keeps_the_earlier_results() {
    let desk = Desk::new(|_| Answer::status(401, ""));
    desk.write("in.txt", "Buses are free");
    desk.write("out.csv", "yesterday's");
    assert_says(
        &desk.run(&["batch", "in.txt", "--model", "m", "-o", "out.csv"]).failed(1, "401").errors,
        "left as it was",
    );
    assert_eq!(desk.read("out.csv"), "yesterday's");
}

#[test]
fn a_row_that_the_model_failed_to_read_is_read_by_the_next_run() {
    let is_down = Arc::new(AtomicBool::new(true));
    let is_still_down = is_down.clone();
    let desk = Desk::new(move |request| {
        let fails = is_still_down.load(Ordering::SeqCst) && chat::prompt(request).contains("Fares stay");
        if fails { Answer::status(400, "flagged by moderation") } else { chat::agreeable(request) }
    });
    desk.write("in.csv", "claim,evidence\nBuses are free,Fares stay.");
    let batch = ["batch", "in.csv", "--quick", "--json"];
    let first = desk.run(&batch).succeeded();
    assert_says(&first.errors, "missing from 1 row");
    assert!(first.json()["reader"].is_null());

    is_down.store(false, Ordering::SeqCst);
    let second = desk.run(&batch).succeeded().json();
    assert!(second["reader"].is_object());
    assert_eq!((&second["warnings"], desk.session_count()), (&json!([]), 1));
}

/// A limit on the size of files fails a write as a full disk does. The smallest stops the batch's own record too.
#[cfg(unix)]
#[test]
fn after_a_failed_write_a_batch_warns_and_its_rerun_leaves_one_whole_session() {
    use crate::desk::{BINARY, Output, assert_lacks, items};
    for blocks in [1, 40, 100] {
        let desk = Desk::new(chat::agreeable);
        desk.write("in.csv", &format!("claim,evidence\nBuses are free,{}", "No. ".repeat(400)));
        let limit = format!(r#"trap "" XFSZ; ulimit -f {blocks}; exec "$@""#);
        let child = desk.command("/bin/sh", &["-c", &limit, "sh", BINARY, "batch", "in.csv"]).spawn().unwrap();
        assert_says(&Output::of(child).errors, "1 session could not be saved whole");

        let rerun = desk.run(&["batch", "in.csv", "--json"]).succeeded();
        assert_lacks(&rerun.errors, "could not be saved");
        for result in [rerun.json(), desk.json(&["replay", &desk.only_session()])] {
            assert_eq!((&result["warnings"], items(&result["turns"]).len()), (&json!([]), 8), "{blocks} blocks");
        }
    }
}

#[test]
fn a_file_past_a_limit_is_refused_by_that_limit() {
    let desk = Desk::new(chat::agreeable);
    let files = [
        ("rows.csv", format!("claim\n{}", "a\n".repeat(100_001)), "100000 rows"),
        ("lines.txt", "\n".repeat(500_001), "500000 lines"),
        ("cells.json", format!("[{}1]", "1,".repeat(2_000_001)), "2000000 cells"),
        ("columns.csv", format!("claim{}\na", (0..1001).map(|n| format!(",c{n}")).collect::<String>()), "1000 columns"),
    ];
    for (name, text, limit) in files {
        desk.run(&["batch", &desk.write(name, &text)]).failed(1, &format!("over the limit of {limit}"));
    }
    fs::File::create(desk.path("huge.csv")).unwrap().set_len(100_000_001).unwrap();
    desk.run(&["batch", "huge.csv"]).failed(1, "over the limit of 100 MB");
    assert_eq!(desk.calls(), 0);
}

#[test]
fn a_signed_verdict_follows_its_row_into_a_copy_and_through_the_results() {
    let desk = Desk::new(chat::agreeable);
    let sheet = "id,claim,evidence,verdict\nA,=Buses are free,fares.txt,mine\n";
    for folder in ["monday", "copy", "changed"] {
        desk.write(&format!("{folder}/in.csv"), sheet);
        desk.write(&format!("{folder}/fares.txt"), if folder == "changed" { "Fares go." } else { "Fares stay." });
    }
    let run = |input: &str, output: &str| {
        let errors = desk.run(&["batch", input, "--quick", "-o", output]).succeeded().errors;
        (records(&desk.read(output), b','), errors)
    };
    run("monday/in.csv", "monday/out.csv");
    let session = desk.only_session();
    run("copy/in.csv", "copy/out.csv");
    desk.run(&["sign", &session, "mixed"]).succeeded();

    let (copied, _) = run("copy/in.csv", "copy/out.csv");
    assert_eq!(cells(&copied, 1, ["signed_verdict", "verdict (yours)"]), ["Mixed", "mine"]);
    let (again, _) = run("copy/out.csv", "copy/again.csv");
    assert_eq!((&again[0], cells(&again, 1, ["signed_verdict"])), (&copied[0], ["Mixed".to_owned()]));

    fs::copy(desk.path("copy/out.csv"), desk.path("changed/in.csv")).unwrap();
    let (changed, errors) = run("changed/in.csv", "changed/out.csv");
    assert_eq!(cells(&changed, 1, ["signed_verdict"]), [""]);
    assert_says(&errors, "a signed verdict for 1 row that the results lack");
}

#[test]
fn a_row_that_must_be_corrected_is_not_promised_another_try_and_no_evidence_is_overwritten() {
    let desk = Desk::new(chat::agreeable);
    desk.write("fares.csv", "route,fare\nA,2");
    desk.write("in.csv", "id,claim,evidence\n1,,\n2,Buses are free,fares.csv");
    desk.run(&["batch", "in.csv", "-o", "fares.csv"]).failed(2, "would overwrite");
    desk.run(&["batch", "in.csv", "--quick"]).failed(1, "no verdict for 1 row. Correct the file");
}
