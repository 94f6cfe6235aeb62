//! Each format, on files that are made here.

mod fuzzing;
mod mail;
mod meaning;
mod office;
mod pages;
mod pdf;

use super::*;
use crate::evidence::passages::cut;
use crate::report::remarks;

fn read_named(name: &str, bytes: impl AsRef<[u8]>) -> Result<Contents> {
    read(name, bytes.as_ref(), Format::of_extension(&crate::base::storage::extension(name.as_ref())))
}

fn passages(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Document> {
    read_named(name, bytes).unwrap().documents.iter().flat_map(cut).collect()
}

fn texts(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    passages(name, bytes).into_iter().map(|passage| passage.text).collect()
}

/// Each passage after its place.
fn placed(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    passages(name, bytes).iter().map(|passage| format!("{} | {}", passage.locator, passage.text)).collect()
}

fn warnings(name: &str, bytes: impl AsRef<[u8]>) -> String {
    read_named(name, bytes).unwrap().warnings.iter().map(remarks::warning).collect()
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let message = format!("{:#}", read_named(name, bytes).unwrap_err());
    assert!(message.contains(cause), "{message}");
}

#[test]
fn each_kind_of_text_gives_its_words_alone() {
    let utf16: Vec<u8> = "\u{FEFF}Fares stay at €2.".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, &[u8]); 7] = [
        ("a.txt", b"Fares stay at \x802."),
        ("a.txt", &utf16),
        ("a.txt", "We use cookies.\nFares stay at €2.\n\nPage 1 of 2".as_bytes()),
        ("a.MD", "**Fares** [stay](https://a.example) at €2.".as_bytes()),
        ("a.html", b"<script>x()</script><nav>Home</nav><p>Fares <b>stay</b> at &euro;2.</p>"),
        ("a.jsonl", "\u{FEFF}{\"text\": \"Fares stay at €2.\", \"url\": null}\r\n\r\n".as_bytes()),
        ("a.json", "[{\"text\": \"Fares stay at €2.\", \"origin\": \"fact-check\"}]".as_bytes()),
    ];
    for (name, bytes) in files {
        let [found] = &passages(name, bytes)[..] else { panic!("{name}") };
        assert_eq!((found.text.as_str(), &found.origin), ("Fares stay at €2.", &Origin::File(name.into())));
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let files: [(&str, &[u8], &str); 8] = [
        ("a.jsonl", b"{\"text\": \"a\"}\n{\"body\": \"b\"}", "line 2"),
        ("a.txt", b" \n", "no text"),
        ("a.docx", b"PK\x03\x04\0\0", "damaged"),
        ("a.docx", b"\xD0\xCF\x11\xE0", "password"),
        ("a.doc", br"{\rtf1 Fares}", "Rich Text"),
        ("a.pdf", b"%PDF-1.7 and no more", "damaged"),
        ("a.srt", b"Fares stay.", "no timed cues"),
        ("a.png", b"\x89PNG\0\0", "Save it as"),
    ];
    for (name, bytes, cause) in files {
        assert_refused(name, bytes, cause);
    }
    assert_refused("a.csv", "Town,Beds\nEsk\0,3", "line 2 has a zero byte");
    assert_refused("a.csv", "a,1\n".repeat(200_001), "limit of 200000 rows");
}

#[test]
fn a_sheet_gives_the_same_rows_however_it_was_saved() {
    let files = [
        "Rents\nTown,Rent,Rise\nEsk,\"1,910\",4.1%\n\"Lund, North\",700,0.5%",
        "sep=;\r\nRents;;\r\n;;\r\nTown;Rent;Rise\r\nEsk;1.910;4,1%\r\n\r\nLund, North;700;0,5%\r\n;;",
        "\u{FEFF}\tRents\n\tTown\tRent\tRise\n\tEsk\t1 910\t4.1%\n\tTown\tRent\tRise\n\tLund, North\t700\t0.5%\n",
    ];
    for file in files {
        let rows = ["Rents. Town: Esk, Rent: 1,910, Rise: 4.1%.", "Rents. Town: Lund, North, Rent: 700, Rise: 0.5%."];
        assert_eq!(texts("a.csv", file), rows, "{file}");
    }
    assert_eq!(placed("a.csv", "Town,Rent\n\n\nEsk,910"), ["row 4 | Town: Esk, Rent: 910."]);
}

#[test]
fn a_transcript_gives_whole_sentences_with_their_speakers_and_times() {
    let subrip = "1\r\n00:00:58,000 --> 00:01:00,000\r\nQUILL: Some say that <i>pools</i>\r\nare a waste.\r\n\r\n\
        2\r\n00:01:09,000 --> 00:01:11,000\r\nThey are wrong. [applause]\r\n\r\n3\r\n01:01:12,000 --> 01:01:14,000\r\nROE: I agree.";
    let web = "WEBVTT\n\nNOTE made by a machine\n\nfirst\n00:58.000 --> 00:59.000 align:start\n<v QUILL>Some say that pools\n\n\
        00:59.000 --> 01:00.000\nSome say that pools\nare a <00:59.500><c>waste.</c>\n\n01:09.000 --> 01:11.000\n\
        <v QUILL>They are wrong.\n\n01:01:12.000 --> 01:01:14.000\n<v.loud ROE>I agree.</v>";
    for (name, file) in [("a.srt", subrip), ("a.vtt", web), ("a.txt", web)] {
        let expected =
            ["at 00:00:58 | QUILL: Some say that pools are a waste. They are wrong.", "at 01:01:12 | ROE: I agree."];
        assert_eq!(placed(name, file), expected, "{name}");
    }
}

#[test]
fn a_csv_file_that_is_unclear_is_left_as_written_and_named() {
    let cases = [
        ("Town,People,Wards\nEsk,\"12,400\",\"1,2\"", "Town: Esk, People: 12,400, Wards: 1,2.", "such as 1,2"),
        ("Town;Cases\nEsk;1.240", "Town: Esk, Cases: 1.240.", "such as 1.240"),
        ("Town,Note,Beds\nEsk,shut, then open,12\nLund,open,4", "Esk, shut, then open, 12.", "in row 2"),
    ];
    for (file, row, warning) in cases {
        assert_eq!(texts("a.csv", file)[0], row);
        assert!(warnings("a.csv", file).contains(warning), "{file}");
    }
    let clear = "Town;Price;Rise\nEsk;1,789;4,1";
    assert_eq!(texts("a.csv", clear), ["Town: Esk, Price: 1.789, Rise: 4.1."]);
    for file in [clear, "Source,ONS\nTown,Beds,Staff\nEsk,\"1,240\",4\nLund,5,6"] {
        assert_eq!(warnings("a.csv", file), "");
    }
}

#[test]
fn a_transcript_loses_only_its_tags_and_its_rolling_lines() {
    let cue = |second: u32, text: &str| format!("00:0{second}.000 --> 00:0{}.000\n{text}\n\n", second + 1);
    let waits = cue(1, "<font color=\"red\">Waits</font> were <5 days or >100, and <half rose >2%.");
    assert_eq!(texts("a.vtt", waits), ["Waits were <5 days or >100, and <half rose >2%."]);
    let votes = [cue(1, "<v Doe>Against."), cue(2, "<v Doe>Against."), cue(3, "<v Poe>Against.")];
    assert_eq!(texts("a.vtt", votes.concat()), ["Doe: Against.", "Poe: Against."]);
}

pub const MAIL: &str = "From: Ana Quill <ana@esk.example>\nSubject: Re: The bridge is shut\nMIME-Version: 1.0\n\
    Date: Mon, 4 May 2026 23:30:00 -0700\nContent-Type: multipart/mixed; boundary=b1\n\nThis is a multi-part message.\n\
    --b1\nContent-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\n\
    It is open, and cost =A34m to me=\nnd.\n\nOn Sunday, Tom Roe wrote:\n> I hear that it is shut.\n\
    --b1\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename=\"use.csv\"\n\
    Content-Transfer-Encoding: base64\n\nRGF5LENhcnMKTW9uLDQw\n\
    --b1\nContent-Type: image/png\nContent-Disposition: attachment; filename=\"deck.png\"\n\nPNG\n--b1--\n";

#[test]
fn an_email_gives_its_words_and_its_attachments_and_names_the_one_that_it_cannot_read() {
    let found = passages("a.eml", MAIL);
    let day = |passage: &Document| passage.date.as_ref().map_or("undated".into(), ToString::to_string);
    let described: Vec<String> = found.iter().map(|it| format!("{} | {} | {}", it.origin, day(it), it.text)).collect();
    let expected = [
        "a.eml | 2026-05-04 | It is open, and cost £4m to mend.",
        "a.eml | undated | Tom Roe wrote: “I hear that it is shut.”",
        "a.eml › use.csv | 2026-05-04 | Day: Mon, Cars: 40.",
    ];
    assert_eq!(described, expected);
    assert_eq!(found[0].publisher.as_deref(), Some("Ana Quill"));
    assert!(!crate::session::Passage { source: found[0].clone(), ..Default::default() }.as_read().contains("shut"));
    assert!(
        remarks::warning(&read_named("a.eml", MAIL).unwrap().warnings[0]).starts_with("Left out a.eml › deck.png.")
    );
    assert_eq!(texts("saved.txt", MAIL), texts("a.eml", MAIL));
}
