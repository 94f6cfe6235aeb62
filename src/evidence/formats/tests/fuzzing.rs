//! Each reader on damaged files. None may panic, and every passage is one line with words in it.

use super::*;
use crate::test_support::mutation::fuzz;

fn is_read(format: Format, bytes: &[u8]) -> bool {
    let Ok(contents) = read_as(format, "a", bytes, 0) else { return false };
    for passage in contents.documents.iter().flat_map(cut) {
        assert!(!passage.text.contains('\n') && !passage.text.trim().is_empty());
    }
    true
}

/// Every reader gets every input, as files are often misnamed.
fn fuzz_as(formats: &[Format], seeds: &[&str]) {
    fuzz(seeds, |bytes| formats.iter().filter(|format| is_read(**format, bytes)).count() > 0);
}

#[test]
fn text_tables_mail_and_transcripts() {
    let seeds = [
        MAIL,
        "WEBVTT\n\n1\n00:58.000 --> 00:59.000\n<v A>Yes.\n>> No.\n",
        "Rents;;\nTown;2024;2025\n;£;£\nEsk;4,1;1.910\n\nTown;Fires\nFlats\nEsk;7\n",
        "# Fares\n\nIt said:\n> “No.”\n\n- a\n\n|a|b|\n|-|-|\n|c|1|\n\n<p>10<sup>6</sup></p>",
    ];
    fuzz_as(&[Format::Mail, Format::Transcript, Format::Separated, Format::Markdown, Format::Plain], &seeds);
}

#[test]
fn web_pages() {
    let table = "<h1>Rents</h1><time datetime=2026-05-04T23:00-07:00>4 May</time><table><caption>In £</caption>\
        <tr><th rowspan=2>Town<th colspan=2>Rent<tr><th>2024<th>2025<tr><td>Esk<td>910<sup>1</sup><td>965</table>";
    fuzz_as(&[Format::Html], &[pages::STORY, table]);
}

#[test]
fn pdfs() {
    fuzz_as(&[Format::Pdf], &[&pdf::report()]);
}

/// The damage is to the XML, since a damaged archive never reaches our code.
#[test]
fn office_files() {
    let seeds = [
        "<p><pPr><pStyle val=\"Titel\"/><numPr/></pPr><del><r><delText>Not</delText></r></del><r><t>So.</t></r></p>\
        <tbl><tr><tc><tcPr><gridSpan val=\"2\"/><vMerge/></tcPr><p><r><t>Esk</t></r></p></tc></tr></tbl>",
        "<h>Rents</h><p>A<s c=\"2\"/><span style-name=\"T1\">2</span></p><table name=\"A\">\
        <table-row number-rows-repeated=\"2\"><table-cell number-columns-spanned=\"2\" number-rows-spanned=\"2\" \
        number-columns-repeated=\"2\" value=\"0.5\"><p>50%</p></table-cell></table-row></table>",
        "<sheetData><row r=\"2\"><c r=\"A2\" t=\"inlineStr\"><is><t>Esk</t></is></c><c r=\"B2\" s=\"1\"><v>0.041</v></c>\
        <c r=\"C2\" s=\"2\"><v>46146</v></c></row></sheetData><mergeCells><mergeCell ref=\"A2:A4\"/></mergeCells>",
    ];
    fuzz(&seeds, |bytes| {
        let xml = String::from_utf8_lossy(bytes);
        let files = [
            (Format::Word, office::word(&xml)),
            (Format::OpenText, office::open_document("text", &xml)),
            (Format::OpenSheet, office::open_document("spreadsheet", &xml)),
            (Format::Excel, office::excel(&xml)),
        ];
        files.iter().filter(|(format, file)| is_read(*format, file)).count() > 0
    });
}
