//! PDFs, written out by hand with no index, which a reader rebuilds.

use super::*;

/// Each of `pages` is a page's drawing, in Helvetica. Code 1 is the ligature of f and i.
fn pdf(about: &str, page_settings: &str, pages: &[String]) -> String {
    let font =
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>>>";
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]>>", pages.len()),
        format!("<<{about}>>"),
    ];
    for drawing in pages {
        let contents = objects.len() + 2;
        let resources = format!("/Resources<</Font<</F {font}>>>>");
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{page_settings}{resources}/Contents {contents} 0 R>>"
        ));
        objects.push(format!("<</Length {}>>\nstream\n{drawing}\nendstream", drawing.len()));
    }
    let body: String =
        (1..).zip(objects).map(|(number, object)| format!("{number} 0 obj\n{object}\nendobj\n")).collect();
    format!("%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 3 0 R>>\n%%EOF")
}

fn drawn(pieces: &[(u32, u32, &str)]) -> String {
    pieces.iter().map(|(x, y, text)| format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")).collect()
}

pub fn report() -> String {
    let page = |number: &str, body: &[(u32, u32, &str)]| {
        drawn(&[&[(50, 770, "Harbour Board papers"), (300, 30, number)], body].concat())
    };
    let first = [
        (50, 700, r"The \001nal report says that the flood bar-"),
        (50, 688, "rier held, and sets out a new twenty-"),
        (50, 676, "year plan for the quay, which the board"),
    ];
    let second = [
        (50, 700, "will not pay for."),
        (50, 660, "Fees in pounds"),
        (50, 640, "Berth"),
        (150, 640, "2024"),
        (220, 640, "2025"),
        (50, 625, "North quay"),
        (155, 625, "910"),
        (220, 625, "1,020"),
        (50, 610, "Basin"),
        (228, 610, "700"),
    ];
    pdf("/Title(Annual report)/CreationDate(D:20250514120000Z)", "", &[page("1", &first), page("2", &second)])
}

#[test]
fn a_report_gives_whole_words_paragraphs_and_rows_and_no_running_header() {
    let expected = [
        "page 1 | The final report says that the flood barrier held, and sets out a new twenty-year plan for the quay, \
        which the board will not pay for.",
        "page 2, table 1, row 2 | Fees in pounds. North quay 910 1,020 (Berth: North quay, 2024: 910, 2025: 1,020).",
        "page 2, table 1, row 3 | Fees in pounds. Basin 700 (Berth: Basin, 2025: 700).",
    ];
    assert_eq!(placed("a.pdf", report()), expected);
    let first = &passages("a.pdf", format!("Converted.\n{}", report()))[0];
    assert_eq!(
        (first.title.as_deref(), first.date.as_ref().unwrap().to_string().as_str()),
        (Some("Annual report"), "2025-05-14")
    );
}

#[test]
fn words_are_told_by_their_gaps_whichever_way_the_page_is_turned() {
    let drawings = [
        "BT /F 10 Tf 50 700 Td [(F)20(ares)-280(st)-30(ay)-280(put.)] TJ ET",
        "BT /F 10 Tf 0 1 -1 0 300 100 Tm [(Fares)-280(stay)-280(put.)] TJ ET",
        "BT /F 10 Tf 2 Tr 12 TL 50 700 Td (Fares stay) Tj (put.) ' ET",
    ];
    for (drawing, turn) in drawings.iter().flat_map(|drawing| [(drawing, ""), (drawing, "/Rotate 90")]) {
        assert_eq!(
            texts("a.pdf", pdf("/Title(Microsoft Word - a.doc)", turn, &[drawing.to_string()])),
            ["Fares stay put."],
            "{drawing}"
        );
    }
}

#[test]
fn a_scan_is_named_as_one() {
    let picture = "600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID FF> EI".to_owned();
    assert_refused("a.pdf", pdf("", "", std::slice::from_ref(&picture)), "it is a scan");

    let partly = read_named("a.pdf", pdf("", "", &[drawn(&[(50, 700, "Fares stay.")]), picture])).unwrap();
    assert!(remarks::warning(&partly.warnings[0]).starts_with("Page 2 of a.pdf is a scan"));
}

#[test]
fn a_table_keeps_its_caption_and_header_over_a_page_break() {
    let row = |y, name, figure| drawn(&[(50, y, name), (150, y, figure)]);
    let first = drawn(&[(50, 720, "Potholes mended")]) + &row(700, "Ward", "Holes") + &row(685, "East", "410");
    let second = row(700, "West", "520") + &row(685, "North", "630");
    let found = texts("a.pdf", pdf("", "", &[first, second]));
    assert_eq!(found[2], "Potholes mended. North 630 (Ward: North, Holes: 630).");
}

#[test]
fn a_damaged_page_and_a_scan_under_a_stamp_are_named() {
    let warning = |page: String| {
        let read = read_named("a.pdf", pdf("", "", &[drawn(&[(50, 700, "Fares stay.")]), page])).unwrap();
        read.warnings.first().map(remarks::warning).unwrap_or_default()
    };
    assert!(warning("#".repeat(400)).contains("Nothing could be read on page 2"));
    assert_eq!(warning(String::new()), "");

    let stamp = drawn(&[(50, 780, "Released under the Freedom of Information Act on request")]);
    let picture = |shade| format!("q 600 0 0 600 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID {shade}> EI Q {stamp}");
    assert!(warning(picture("FF")).starts_with("Page 2 of a.pdf is a scan"));
    assert_eq!(warning(picture("40")), "", "a photograph is no scan");
}

#[test]
fn a_sentence_goes_on_past_a_footnote_to_a_name_on_the_next_page() {
    let first =
        drawn(&[(50, 120, "She found nothing to suggest that")]) + "BT /F 7 Tf 50 60 Td (1 See the letter.) Tj ET";
    let found = texts("a.pdf", pdf("", "", &[first, drawn(&[(50, 760, "Mayor Doe took money.")])]));
    assert_eq!(found[0], "She found nothing to suggest that Mayor Doe took money.");
}

#[test]
fn a_finding_that_several_pages_share_is_no_footer() {
    let page = |town| drawn(&[(50, 700, town), (50, 60, "The inspection was failed.")]);
    let found = texts("a.pdf", pdf("", "", &[page("This is Esk."), page("This is Lund.")]));
    assert_eq!(found.concat().matches("failed").count(), 2);
}

#[test]
fn a_forms_fields_join_their_labels() {
    let fields = "/Annots[<</Subtype/Widget/FT/Tx/V(12 pounds)/Rect[220 690 340 720]>>\
        <</Subtype/Widget/FT/Btn/AS/Off/Rect[65 645 85 665]>>]";
    let page = drawn(&[(70, 700, "Value of gifts:"), (90, 650, "I had no gifts.")]);
    let expected = ["Value of gifts: 12 pounds", "Box not ticked: “I had no gifts”."];
    assert_eq!(texts("a.pdf", pdf("", fields, &[page])), expected);
}

#[test]
fn a_wrapped_name_a_tick_and_an_empty_column_keep_their_places() {
    let header = [(50, 700, "Member"), (150, 700, "For"), (200, 700, "Against"), (270, 700, "Absent")];
    let first = [(50, 682, "Jane Doe"), (150, 682, "X"), (50, 664, "Tom"), (50, 652, "Ray"), (200, 652, "X")];
    let last = [(50, 634, "Al Poe"), (150, 634, "X")];
    let found = texts("a.pdf", pdf("", "", &[drawn(&header) + &drawn(&first) + &drawn(&last)]));
    assert_eq!(found[1], "Tom Ray X (Member: Tom Ray, Against: X).");
}

#[test]
fn a_column_is_in_the_group_over_its_name_wherever_its_figures_are_set() {
    let groups = drawn(&[(212, 700, "Sold"), (337, 700, "Let")]);
    let names = ["Town", "Old", "New", "Other", "Old", "New"];
    let places: [u32; 6] = [50, 165, 215, 265, 315, 365];
    let row = |y, shift: u32, cells: [&str; 6]| -> String {
        places.iter().zip(cells).map(|(x, text)| drawn(&[(x + shift, y, text)])).collect()
    };
    let page = groups + &row(688, 0, names) + &row(670, 20, ["Esk", "1", "2", "3", "4", "5"]);
    let found = texts("a.pdf", pdf("", "", &[page])).concat();
    assert!(found.contains("Sold Other: 3, Let Old: 4"), "{found}");
}
