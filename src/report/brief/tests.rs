//! What the editor's copy holds, read back from each type of file.

use std::path::Path;

use super::*;
use crate::evidence::formats;
use crate::report::tests::{options, signed, stored};
use crate::report::{Format, cases};
use crate::session::{Check, Choice, Claim, Quotation};

const TYPES: [&str; 4] = ["md", "html", "docx", "pdf"];

/// Its words with no spaces, as the readers of evidence find them.
fn read_back(check: &Check, extension: &str) -> String {
    let name = format!("brief.{extension}");
    let bytes = Format::Brief.export(check, None, &options(), Path::new(&name)).unwrap();
    let text = match extension {
        "md" => String::from_utf8(bytes).unwrap().replace('\\', ""),
        "html" => html_escape::decode_html_entities(&String::from_utf8(bytes).unwrap()).into_owned(),
        _ => formats::read(&name, &bytes, None).unwrap().documents.iter().map(|document| document.titled()).collect(),
    };
    squeezed(&text)
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn quoting(mut check: Check, quotations: &[(PassageId, &str)]) -> Check {
    let quotations = quotations.iter().map(|&(passage, text)| Quotation { passage, text: text.into() }).collect();
    check.choice = Some(Choice { quotations, by: None, at: jiff::Timestamp::UNIX_EPOCH });
    check
}

fn pdf_of(claim: &str) -> anyhow::Result<Vec<u8>> {
    let check = Check { claim: Claim::new(claim), ..stored() };
    pdf::write(&Brief::of(&check, None), fontdb::Database::new)
}

#[test]
fn every_type_holds_the_verdict_quotations_and_sources_and_no_note_struck_passage_or_debate() {
    let check = signed(stored(), "Missing context", "Zoë: Ελλάδα, Київ ≠ <b>&");
    let check = quoting(check, &[(2, "will stay at $2.50"), (3, "Hourly parking")]);
    let turn = check.turns().next().unwrap().2.text.clone();
    for extension in TYPES {
        let text = read_back(&check, extension).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        let held = [
            "Riverton makes all buses free",
            "Missing context",
            "Zoë: Ελλάδα, Київ ≠ <b>&",
            "“…will stay at $2.50…”",
            "28 April 2026",
            "https://transit.riverton.example/fares",
            "not counted: satire",
            "call.txt",
        ];
        for words in held {
            assert!(text.contains(&squeezed(words)), "{extension} lacks {words}: {text}");
        }
        for words in ["Rang the transit", "Hourly parking", "council.riverton", "machine's", &turn] {
            assert!(!text.contains(&squeezed(words)), "{extension} holds {words}");
        }
    }
}

#[test]
fn an_unsigned_copy_says_that_it_is_the_machines_suggestion() {
    let check = Check { signatures: Vec::new(), ..stored() };
    for extension in TYPES {
        let text = read_back(&check, extension);
        for words in ["only the machine's suggestion", "A person changed the evidence", "that the machine picked"] {
            assert!(text.contains(&squeezed(words)), "{extension} lacks {words}");
        }
    }
    assert!(advice(&check)[0].contains("No one has signed"));
}

#[test]
fn a_reason_that_cites_a_struck_passage_is_pointed_out() {
    assert!(advice(&signed(stored(), "Mixed", "See [2] and [3]."))[0].contains("cites [3]"));
}

#[test]
fn a_pdf_names_what_it_cannot_draw_and_a_word_file_keeps_it() {
    for (claim, named) in [("公交免费", "交 免 公 费"), ("Free 🚌", "🚌"), ("لا", "ا ل")] {
        let refusal = pdf_of(claim).unwrap_err().to_string();
        assert!(refusal.contains(named) && refusal.contains(".docx"), "{refusal}");
        let check = Check { claim: Claim::new(format!("{claim}\u{FFFF}")), ..stored() };
        assert!(read_back(&check, "docx").contains(&squeezed(claim)));
    }
    assert!(pdf_of("Cafe\u{301} Tiếng Việt, soft\u{AD}hyphen").is_ok());
}

#[test]
fn a_long_copy_runs_over_pages_and_loses_no_word() {
    let words: Vec<String> = (0..3000).map(|number| format!("w{number}x")).collect();
    let unbroken = "y".repeat(400);
    let mut check = stored();
    check.signatures.last_mut().unwrap().note = Some(format!("{} {unbroken}", words.join(" ")));
    let text = read_back(&check, "pdf");
    assert_eq!(words.iter().find(|word| !text.contains(*word)), None);
    assert!(text.matches('y').count() >= unbroken.len());
}

fn texts(check: &Check, style: Style) -> Vec<String> {
    let paragraphs = Brief::of(check, None).paragraphs.into_iter();
    paragraphs.filter(|paragraph| paragraph.style == style).map(|paragraph| paragraph.text).collect()
}

#[test]
fn the_machine_quotes_its_figures_and_what_takes_a_side_and_nothing_beside_the_point() {
    let quoted = |events: Vec<_>| texts(&Check::fold(&events), Style::Quote);
    assert_eq!(quoted(cases::sum()), ["“Rent was $900.”", "“Rent is $1,260.”"]);
    assert_eq!(quoted(cases::compound()), ["“No bat is blind.”", "“Only bats fly.”"]);
    assert_eq!(quoted(cases::turned_by_a_find()), [format!("“{}”", cases::FIND)]);
}

#[test]
fn a_quotation_is_credited_by_its_title_and_marked_if_its_passage_does_not_count() {
    let check = quoting(Check::fold(&cases::turned_by_a_find()), &[(1, "Marlow gets a pool.")]);
    let credit = "[1] “Gazette” · 16 September 2025 · not counted: replaced by a later one";
    assert_eq!(texts(&check, Style::SourceDetail)[0], credit);
    assert!(crate::report::wording::quotations(&check)[0].contains("[1] (not counted: "));
}

#[test]
fn a_claim_with_no_speaker_is_claimed_on_its_day_or_in_its_month() {
    for (date, line) in [("2026-05-04", "Claimed on 4 May 2026"), ("2026-05", "Claimed in May 2026")] {
        let claim = Claim { date: Some(date.parse().unwrap()), ..Claim::new("Buses are free") };
        assert_eq!(texts(&Check { claim, ..stored() }, Style::Detail)[0], line);
    }
}
