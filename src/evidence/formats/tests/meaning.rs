//! Files whose passages would say something else if they were cut or joined in the plain way.

use super::*;

fn mail(subject: &str, body: &str) -> Vec<String> {
    let file =
        format!("From: Press Office <p@esk.example>\nSubject: {subject}\nDate: 14 Apr 2026 09:00 +0000\n\n{body}");
    let told = |it: Document| format!("{} | {} | {}", it.publisher.unwrap(), it.date.unwrap(), it.text);
    passages("a.eml", file).into_iter().map(told).collect()
}

#[test]
fn a_forwarded_message_keeps_its_own_sender_and_day() {
    let headers = [
        "---------- Forwarded message ---------\nFrom: Jo Park <j@esk.example>\nDate: Mon, 3 Feb 2025 at 09:12\nTo: All\n\n",
        "Von: \"Jo Park\" <j@esk.example>\nGesendet: 3 February 2025 09:12\nBetreff: Pool\n\n",
        "Begin forwarded message:\n\n> From: Jo Park <j@esk.example>\n> Subject: Pool\n> Date: 3 February 2025\n>\n> ",
    ];
    for header in headers {
        let found = mail("Fwd: Pool", &format!("See this.\n\n{header}The pool shut yesterday."));
        assert_eq!(found, ["Press Office | 2026-04-14 | See this.", "Jo Park | 2025-02-03 | The pool shut yesterday."]);
    }
}

#[test]
fn a_question_that_a_reply_quotes_is_not_the_repliers_statement() {
    let body = "That is not correct.\n\n-----Original Message-----\nFrom: Sam Lee <s@news.example>\n\
        Sent: 13 April 2026 10:00\nSubject: Staff\n\nEsk sacked 300 staff.";
    assert_eq!(
        mail("RE: Staff", body)[1],
        "Sam Lee | 2026-04-13 | Sam Lee wrote: “Esk sacked 300 staff.” Press Office replied: “That is not correct.”"
    );
}

#[test]
fn an_answer_stays_with_its_own_question() {
    let in_turn = "> Did the pool shut?\n\nYes.\n\n> Did it cost £9m?\n\nNo, £4m.";
    assert_eq!(texts("a.txt", in_turn), ["“Did the pool shut?” Yes.", "“Did it cost £9m?” No, £4m."]);

    let spoken = "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Lee>Did taxes rise?</v> <v Reed>They fell.</v>";
    assert_eq!(texts("a.vtt", spoken), ["Lee: Did taxes rise? Reed: They fell."]);
}

#[test]
fn a_caption_belongs_to_the_same_table_whether_it_is_above_or_below() {
    let table = |homes: u32| format!("|Ward|Homes|\n|-|-|\n|East|{homes}|");
    let above = ["Table 1: In 2025", &table(120), "Table 2: In 2015", &table(20)].join("\n\n");
    let below = [&table(120), "Table 1: In 2025", &table(20), "Table 2: In 2015"].join("\n\n");
    for file in [above, below] {
        let rows = ["Table 1: In 2025. Ward: East, Homes: 120.", "Table 2: In 2015. Ward: East, Homes: 20."];
        assert_eq!(texts("a.md", file), rows);
    }
}

#[test]
fn a_paragraph_that_names_no_subject_gets_its_sections() {
    let report = "# Esk\n\nThe council met.\n\nIt spent £4m.\n\n# Lund\n\nThe council met.\n\nIt spent £9m.";
    let found = texts("a.md", report);
    assert_eq!([&found[1], &found[3]], ["Esk: It spent £4m.", "Lund: It spent £9m."]);
}

#[test]
fn only_a_texts_own_date_dates_it() {
    let date = |name, file| passages(name, file)[0].date.as_ref().map(ToString::to_string);
    assert_eq!(date("a.md", "---\ntitle: Notes\ndate: 2026-03-02\n---\nIt shut.").as_deref(), Some("2026-03-02"));
    assert_eq!(date("a.txt", "Date of birth\n\n4 May 1961\n\nReed was elected in 2024."), None);
    let beside = "<article><h1>Esk marks a flood</h1><p>The town met on the quay to remember the night of the flood.</p>\
        </article><aside>Bins change <time datetime=2026-12-30>30 Dec 2026</time></aside>";
    assert_eq!(date("a.html", beside), None);
}

#[test]
fn a_page_keeps_its_correction_and_its_ticks_and_loses_what_it_strikes_out() {
    let page = "<article><h1>Pool repairs agreed at last</h1><p>The repairs will cost £40m, and a swim will then be \
        <span style='text-decoration: line-through'>£6</span> £7.</p><table><tr><th>Town<th>Open<tr><td>Esk<td>\
        <img alt=No></table><footer><p>This article was amended on 4 March. They will cost £4m.</p></footer></article>";
    let text = texts("a.html", page).join(" ");
    assert!(["then be £7", "Town: Esk, Open: No", "They will cost £4m"].iter().all(|it| text.contains(it)), "{text}");
}

#[test]
fn a_figure_keeps_its_sign_and_is_rounded_as_a_spreadsheet_rounds_it() {
    let cases = [
        (-120.0, "#,##0;[Red]#,##0", "-120"),
        (-1200.0, "#,##0_);(#,##0)", "-1,200"),
        (2_999_999.0, "#,##0,", "3,000"),
        (2_460_000.0, "0.0,,\"m\"", "2.5m"),
    ];
    for (number, format, shown) in cases {
        assert_eq!(excel::number_as(number, format).trim(), shown);
    }
}

#[test]
fn a_formula_with_no_saved_result_says_so() {
    let file = office::excel(r#"<sheetData><row r="1"><c r="A1"><f>1+1</f><v/></c></row></sheetData>"#);
    assert_eq!(texts("a.xlsx", file), [grid::UNCALCULATED]);
}
