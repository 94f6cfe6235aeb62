//! `batch`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::desk::server::Answer;
use crate::desk::{Desk, chat};

#[test]
fn a_bad_row_costs_only_itself_and_a_second_run_does_only_what_is_left() {
    let broken = Arc::new(AtomicBool::new(true));
    let is_broken = broken.clone();
    let desk = Desk::new(move |request| match chat::prompt(request) {
        prompt if prompt.contains("Otters") && prompt.contains("your rebuttal") && is_broken.load(Ordering::SeqCst) => {
            Answer::status(402, "")
        }
        _ => chat::agreeable(request),
    });
    let sheet = "Monday;;\r\nHeadline;Date;Evidence\r\n=Café is free;14.05.2026;No.\r\nLate;soon;\r\n;;\r\nOtters return;04.05.2026;\r\n";
    std::fs::write(desk.path("in.csv"), sheet.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();

    let first = desk.run(&["batch", "in.csv", "--json"]);
    let rows: Vec<serde_json::Value> = first.text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        rows.iter().map(|row| (row["line"].as_u64().unwrap(), row["verdict"].is_string())).collect::<Vec<_>>(),
        [(3, true), (4, false), (6, false)]
    );
    assert!(
        first.code == 1
            && rows[0]["evidence"][0]["text"] == "No."
            && rows[2]["date"] == "2026-05-04"
            && first.errors.contains("Line 4: \"soon\"")
    );

    broken.store(false, Ordering::SeqCst);
    let earlier = desk.server.requests().len();
    assert!(desk.run(&["batch", "in.csv", "-o", "out.csv"]).errors.contains("Checked 2 of 3 rows. 1 came from"));
    assert!(
        desk.prompts_after(earlier)
            .iter()
            .all(|prompt| prompt.contains("Otters") && !prompt.contains("opening statement"))
    );
    let table = std::fs::read_to_string(desk.path("out.csv")).unwrap();
    assert!(
        table.lines().count() == 4
            && table.contains(",'=Café is free,")
            && std::fs::read_dir(desk.path("sessions")).unwrap().count() == 2
    );
    assert_eq!(desk.run(&["batch", "in.csv", "-o", "in.csv"]).code, 2);
}
