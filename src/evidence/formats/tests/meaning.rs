//! Files whose passages would say something else if they were cut or joined in the plain way.

use super::*;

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
        (-0.03, "▲0%;▼0%", "▼3%"),
        (-3.0, "\"up \"0;\"down \"0", "down 3"),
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

#[test]
fn a_marked_heading_reaches_its_whole_section_and_no_further() {
    let table = "|Year|Beds|\n|-|-|\n|2024|4|";
    let report = format!("# Esk\n\n## 2023\n\nAll was calm.\n\nThefts rose.\n\n# Lund\n\n{table}\n\nThefts fell.");
    let expected =
        ["Esk: 2023: All was calm.", "Esk: 2023: Thefts rose.", "Lund. Year: 2024, Beds: 4.", "Lund: Thefts fell."];
    assert_eq!(texts("a.md", report), expected);
    assert_eq!(texts("a.md", "# Myths\n\nIt shut.\n\n**Facts**\n\nFees rose.\n\nUse fell.")[2], "Use fell.");
}

#[test]
fn plain_text_keeps_its_columns_and_its_bounds() {
    let table = "Town     2023   2024\nEsk       100    120\nLund               6";
    assert_eq!(texts("a.txt", table), ["Town: Esk, 2023: 100, 2024: 120.", "Town: Lund, 2024: 6."]);
    assert_eq!(texts("a.txt", "> 52 weeks: 120\n< 18 weeks: 40"), ["> 52 weeks: 120", "< 18 weeks: 40"]);
}

#[test]
fn a_list_is_no_caption() {
    let notes = "Rises:\n\n- 5% in Esk\n\n|Town|Beds|\n|-|-|\n|Lund|4|";
    assert_eq!(texts("a.md", notes), ["Rises: 5% in Esk", "Town: Lund, Beds: 4."]);
}

#[test]
fn a_box_is_given_a_label_only_where_that_is_plain() {
    assert_eq!(boxes::worded("Sold? ☐ Yes ☒ No"), "Sold? Box not ticked: “Yes”. Box ticked: “No”.");
    assert_eq!(boxes::worded("Yes ☐ No ☒"), "Yes (not ticked) No (ticked)");
}
