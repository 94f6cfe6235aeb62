//! Word, Excel and OpenDocument files.

use std::io::{Cursor, Write};

use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::*;

fn package(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn word(body: &str) -> Vec<u8> {
    let styles = r#"<styles><style styleId="Titel"><name val="Title"/></style>
        <style styleId="Gone"><rPr><strike/></rPr></style><style styleId="Cut"><basedOn val="Gone"/></style></styles>"#;
    let notes = r#"<footnotes><footnote id="2"><p><r><t>Until June.</t></r></p></footnote></footnotes>"#;
    package(&[
        ("word/document.xml", &format!("<document><body>{body}</body></document>")),
        ("word/styles.xml", styles),
        ("word/footnotes.xml", notes),
    ])
}

pub fn open_document(kind: &str, body: &str) -> Vec<u8> {
    let styles = r#"<style name="T1"><text-properties text-position="super 58%"/></style>"#;
    let content =
        format!("<content><automatic-styles>{styles}</automatic-styles><body><{kind}>{body}</{kind}></body></content>");
    package(&[("mimetype", &format!("application/vnd.oasis.opendocument.{kind}")), ("content.xml", &content)])
}

/// Style 1 is a percentage, style 2 a date, and style 3 is indented.
pub fn excel(sheet: &str) -> Vec<u8> {
    excel_with(sheet, "")
}

fn excel_with(sheet: &str, comments: &str) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="r1" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    package(&[
        ("_rels/.rels", &relation("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", &relation("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook xmlns:r="r"><sheets><sheet name="Rents" sheetId="1" r:id="r1"/></sheets></workbook>"#,
        ),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="10"/><xf numFmtId="14"/>
            <xf numFmtId="0" applyAlignment="1"><alignment indent="1"/></xf></cellXfs></styleSheet>"#,
        ),
        ("xl/comments1.xml", &format!("<comments>{comments}</comments>")),
        ("xl/worksheets/sheet1.xml", &format!("<worksheet>{sheet}</worksheet>")),
    ])
}

fn text_cells(texts: &[(&str, &str)]) -> String {
    texts.iter().map(|(place, text)| format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#)).collect()
}

#[test]
fn word_and_open_document_read_alike_with_tracked_deletions_gone() {
    let cell = |text: &str| format!("<tc><p><r><t>{text}</t></r></p></tc>");
    let docx = word(&format!(
        r#"<p><pPr><pStyle val="Titel"/></pPr><r><t>Minutes</t></r></p><p><r><t>Date: 4 May 2026</t></r></p>
        <p><r><t>The pool will </t></r><del><r><delText>not </delText></r></del><ins><r><t>open in 2027</t></r></ins>
        <r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r><r><t>.</t></r></p>
        <p><r><t>Costs (£m)</t></r></p><tbl><tr>{}{}</tr><tr><trPr><del/></trPr>{}{}</tr><tr>{}{}</tr></tbl><p><r><t>All agreed.</t></r></p>"#,
        cell("Item"),
        cell("Cost"),
        cell("Roof"),
        cell("9"),
        cell("Pool"),
        cell("4.1"),
    ));
    let odt = open_document(
        "text",
        r#"<tracked-changes><deletion><p>not</p></deletion></tracked-changes><p style-name="Title">Minutes</p><p>Date: 4 May 2026</p>
        <p>The pool will<s/>open in 2027<span style-name="T1">2</span>.<annotation><p>Really?</p></annotation></p>
        <p style-name="Caption">Costs (£m)</p>
        <table><table-row><table-cell><p>Item</p></table-cell><table-cell><p>Cost</p></table-cell></table-row>
        <table-row><table-cell><p>Pool</p></table-cell><table-cell><p>4.1</p></table-cell></table-row></table><p>All agreed.</p>"#,
    );
    for (name, file) in [("a.docx", docx), ("misnamed.docx", odt)] {
        let expected = [
            "paragraph 1 | The pool will open in 2027.",
            "table 1, row 2 | Costs (£m). Item: Pool, Cost: 4.1.",
            "paragraph 2 | All agreed.",
        ];
        assert_eq!(placed(name, &file), expected, "{name}");
        let first = &passages(name, &file)[0];
        assert_eq!(
            (first.title.as_deref(), first.date.as_ref().unwrap().to_string().as_str()),
            (Some("Minutes"), "2026-05-04")
        );
    }
}

#[test]
fn a_workbooks_cells_are_read_as_it_shows_them() {
    let header = text_cells(&[("A2", "Town"), ("B2", "Rise"), ("C2", "Counted")]);
    let xlsx = excel(&format!(
        r#"<sheetData><row r="2">{header}</row><row r="3">{}<c r="B3" s="1"><v>0.041</v></c><c r="C3" s="2"><v>46146</v></c></row>
        <row r="4"><c r="B4" s="1"><v>0.005</v></c></row></sheetData><mergeCells><mergeCell ref="A3:A4"/></mergeCells>"#,
        text_cells(&[("A3", "Esk")])
    ));
    let ods = open_document(
        "spreadsheet",
        r#"<table name="Rents"><table-row><table-cell number-columns-repeated="16384"/></table-row>
        <table-row><table-cell><p>Town</p></table-cell><table-cell><p>Rise</p></table-cell><table-cell><p>Counted</p></table-cell></table-row>
        <table-row><table-cell number-rows-spanned="2"><p>Esk</p></table-cell><table-cell value="0.041"><p>4,10%</p></table-cell>
        <table-cell date-value="2026-05-04"><p>04/05/26</p></table-cell></table-row>
        <table-row><covered-table-cell/><table-cell value="0.005"><p>0,50%</p></table-cell></table-row>
        <table-row number-rows-repeated="1048572"><table-cell/></table-row></table>"#,
    );
    for (name, file) in [("a.xlsx", xlsx), ("a.ods", ods)] {
        let expected = [
            "sheet Rents, row 3 | Rents. Town: Esk, Rise: 4.10%, Counted: 2026-05-04.",
            "sheet Rents, row 4 | Rents. Town: Esk, Rise: 0.50%.",
        ];
        assert_eq!(placed(name, file), expected, "{name}");
    }
}

#[test]
fn a_batch_reads_a_workbook() {
    let cells = [
        text_cells(&[("A1", "Monday")]),
        text_cells(&[("A2", "Claim"), ("B2", "Date")]),
        text_cells(&[("A3", "Buses are free")]),
    ];
    let [title, header, claim] = cells;
    let file = excel(&format!(
        r#"<sheetData><row>{title}</row><row>{header}</row><row>{claim}<c r="B3" s="2"><v>46146</v></c></row></sheetData>"#
    ));
    let rows = sheets::of_workbook(&file).unwrap().unwrap().remove(0).rows;
    let table = crate::base::table::Table::of_rows(rows, &["claim"]).unwrap();
    assert_eq!((table.rows[0].line, table.rows[0].cell(table.column(&["date"]))), (3, Some("2026-05-04")));
}

#[test]
fn a_small_file_that_stands_for_a_huge_one_is_refused() {
    let repeated =
        r#"<table><table-row number-rows-repeated="999999999"><table-cell><p>1</p></table-cell></table-row></table>"#;
    assert_refused("a.ods", open_document("spreadsheet", repeated), "limit of 200000 rows");
    assert_refused("a.docx", word(&format!("{}{}", "<sdt>".repeat(300), "</sdt>".repeat(300))), "nest deeper");

    // Its directory gives the size that a part unpacks to.
    let mut file = word("");
    let entry = file.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    file[entry + 24..entry + 28].copy_from_slice(&200_000_000_u32.to_le_bytes());
    assert_refused("a.docx", file, "unpacks to over the limit of 100 MB");
}

#[test]
fn word_keeps_what_an_equation_a_box_a_style_and_a_footnote_mean() {
    let cases = [
        (
            "<r><t>It is 2</t></r><oMath><f><num><r><t>1</t></r></num><den><r><t>4</t></r></den></f></oMath>",
            "It is 2 1/4",
        ),
        (
            r#"<r><t>It will </t></r><r><rPr><rStyle val="Cut"/></rPr><t>not </t></r><r><t>shut.</t></r>"#,
            "It will shut.",
        ),
        (r#"<r><t>It shut.</t></r><r><footnoteReference id="2"/></r>"#, "It shut. (Note: Until June.)"),
        (
            r#"<r><fldChar><ffData><checkBox><default val="0"/></checkBox></ffData></fldChar></r>
            <r><t>I agree.</t></r>"#,
            "Box not ticked: “I agree”.",
        ),
    ];
    for (runs, expected) in cases {
        assert_eq!(texts("a.docx", word(&format!("<p>{runs}</p>"))), [expected]);
    }
}

#[test]
fn open_document_joins_a_footnote_hides_a_section_and_reads_a_figure_by_its_value() {
    let text = r#"<p>It shut.<note><note-citation>1</note-citation><note-body><p>Until June.</p></note-body></note></p>
        <section display="none"><p>He resigned.</p></section>"#;
    assert_eq!(texts("a.odt", open_document("text", text)), ["It shut. (Note: Until June.)"]);
    for (value, expected) in [("1240", "Esk: 1,240."), ("1.24", "Esk: 1.240.")] {
        let cells =
            format!(r#"<table-cell><p>Esk</p></table-cell><table-cell value="{value}"><p>1.240</p></table-cell>"#);
        let sheet = open_document("spreadsheet", &format!("<table><table-row>{cells}</table-row></table>"));
        assert_eq!(texts("a.ods", sheet), [expected]);
    }
}

#[test]
fn excel_keeps_what_formatting_means_and_names_a_comment() {
    let rich = r#"<c r="A3" s="3" t="inlineStr"><is><r><rPr><strike/></rPr><t>Arson</t></r><r><t>Theft</t></r></is></c>
        <c r="B3" t="inlineStr"><is><r><t>12</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r></is></c>"#;
    let header = text_cells(&[("A1", "Area"), ("B1", "Cases")]);
    let town = text_cells(&[("A2", "Esk"), ("B2", "20")]);
    let sheet = format!("<sheetData><row>{header}</row><row>{town}</row><row>{rich}</row></sheetData>");
    let file = excel_with(&sheet, r#"<comment ref="B2"/>"#);
    assert_eq!(texts("a.xlsx", &file)[1], "Rents. Esk. Area: Theft, Cases: 12.");
    assert!(warnings("a.xlsx", &file).contains("cell B2"));
}
