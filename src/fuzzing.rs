//! Our readers of outside text, on damaged input. None may panic, and each keeps its promise.

use std::io::Cursor;

use clap::ValueEnum;

use crate::base::address;
use crate::base::day::{Day, dates_in};
use crate::base::language::Language;
use crate::base::text::{decode, harmless, one_line, sentences, shorten};
use crate::check::{Draft, Input};
use crate::config::{ConfigFile, Flags};
use crate::desk::batch;
use crate::evidence::formats::plain::with_rows_written_out;
use crate::evidence::library::Import;
use crate::evidence::{files, passages, typed};
use crate::lab::eval::Record;
use crate::methods::bank::Bank;
use crate::methods::workflow::Workflow;
use crate::report::{Format, plain};
use crate::session::{Check, Claim, Document, Ledger, Recording, Summary, citations};
use crate::test_support::mutation::fuzz;
use crate::test_support::{fixture, settings};

fn stored(name: &str) -> String {
    std::fs::read_to_string(fixture("formats").join(name)).unwrap()
}

/// Streamed text and prompts are most of a session, and would draw most of the damage.
fn without_bulk(session: &str) -> String {
    let is_bulk =
        |line: &str| ["\"text_added\"", "\"prompted\"", "\"call_finished\""].iter().any(|kind| line.contains(kind));
    session.split_inclusive('\n').filter(|line| !is_bulk(line)).collect()
}

#[test]
fn sessions_and_their_exports() {
    let seeds = ["session-1.jsonl", "session-2.jsonl"].map(|name| without_bulk(&stored(name)));
    let options = settings("no-such-folder".as_ref(), Flags::default()).export_options();
    fuzz(&seeds.each_ref().map(String::as_str), |bytes| {
        let summary = Summary::read(Cursor::new(bytes));
        let Ok(Recording { events }) = Recording::parse(bytes) else { return false };
        let check = Check::fold(&events);
        assert!(events.is_sorted_by_key(|event| event.t));
        assert!(check.ending.is_some());
        assert!(!plain::blocks(&check).is_empty());
        let exports = Format::value_variants().iter().all(|format| format.render(&check, None, &options).is_ok());
        summary.is_ok() && exports
    });
}

#[test]
fn sheets_of_headlines_and_ratings() {
    let sheets = [
        "Monday;;\r\nHeadline;Date;Evidence\r\n\"Buses; \"\"free\"\"\";14.05.2026;No.\r\n\
        Otters;04/05/26;https://a.example\r\n",
        "sep=,\nid,claim,date,url\n1,Buses are free,46146,a.example\n",
        "claim\tdate\nBuses are free\t4-May-26\n",
        "{\"claim\": \"Buses are free\", \"id\": 1, \"evidence\": [{\"text\": \"No.\"}]}\n",
        "Buses are free\nOtters, too\n",
        "Domain;Score;Category\npost.co.uk;0,9;\npost.co.uk/humour;0,1;satire\n",
    ];
    fuzz(&sheets, |bytes| {
        let text = decode(bytes);
        let batches = ["a.csv", "a.txt"].map(|name| batch::read(bytes, name.as_ref(), None));
        assert!(batches.iter().flatten().all(|rows| rows.is_sorted_by_key(|row| row.line)));
        Import::parse(&text).is_ok() || batches.iter().any(Result::is_ok)
    });
}

#[test]
fn labelled_claims_reviews_and_evidence_files() {
    let files = [
        concat!(
            r#"{"claim": "Buses are free", "label": "false", "date": "2026-05-04", "evidence": [{"text": "No."}], "#,
            r#""turns": [{"side": "pro", "stage": "opening", "text": "So."}]}"#,
        ),
        r#"[{"claim": "Buses", "label": "Refuted", "claim_date": "4-5-2026",
            "questions": [{"question": "Why?", "answers": [{"answer": "No", "source_url": "https://a.example"}]}]}]"#,
        "id,news_url,title\n1,a.example/b,Buses are free\n",
        r#"{"@graph": [{"claimReviewed": "Buses", "author": {"name": "Desk"}, "datePublished": "2026-05-04",
            "reviewRating": {"alternateName": "Half true", "ratingValue": 3, "bestRating": 5}}]}"#,
        r#"<!doctype html><title>Fares | Post</title>
            <meta property="article:published_time" content="2026-05-01T08:00:00Z">
            <article><h1>Fares</h1><p>Fares <b>stay</b> at &euro;2.</p></article>"#,
        "# Fares\n\n> **They** [stay](https://a.example).",
    ];
    let folder = tempfile::tempdir().unwrap();
    fuzz(&files, |bytes| {
        let mut is_accepted = Import::parse(&decode(bytes)).is_ok();
        for name in ["a_fake.jsonl", "a_fake.md"] {
            let path = folder.path().join(name);
            std::fs::write(&path, bytes).unwrap();
            let documents = files::read(&path);
            assert!(
                documents
                    .iter()
                    .flat_map(|read| &read.documents)
                    .all(|document| document.text.contains(char::is_alphanumeric))
            );
            is_accepted |= Record::read_all(&path).is_ok() || documents.is_ok();
        }
        is_accepted
    });
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

fn letters(text: &str) -> usize {
    text.matches(char::is_alphanumeric).count()
}

#[test]
fn prose() {
    let article = "Buses go free\n\nDr. Ito cut fares to $2.50 and closed two schools, but not the pool [1, 2]. \
        “It is so,” she said [3-4]. See https://a.example/x. ";
    let chinese = "河镇公交下月免费，电车也免费。真的吗？“是的”[1]";
    let table = "Fares\n\nTown\tFare\nEsk\t$2\nLund\t$3";
    fuzz(&[article, &article.repeat(6), chinese, table], |bytes| {
        let text = decode(bytes);
        let rejoined: String = sentences(&text).into_iter().map(|range| &text[range]).collect();
        assert_eq!(without_spaces(&rejoined), without_spaces(&text));
        assert!(!shorten(&one_line(&text), 20).contains('\n'));

        let cut = passages::cut(&Document::new(&text));
        // A table's header is repeated in each of its rows.
        let whole = harmless(&with_rows_written_out(&text));
        assert_eq!(cut.iter().map(|passage| letters(&passage.text)).sum::<usize>(), letters(&whole));
        assert!(typed::read(&text).0.iter().all(|document| document.url.is_some() || !document.text.is_empty()));

        let flags = citations::flags(&text, &Claim::new("Buses"), &Ledger::default());
        assert!(flags.into_iter().all(|flag| text.get(flag.span).is_some()));
        let draft = Draft::new(Input { text, ..Input::default() });
        draft.is_ok_and(|draft| draft.choices().iter().all(|choice| draft.pick(choice).is_ok()))
    });
}

#[test]
fn dates_and_addresses() {
    let seeds = [
        "2026-05-04T09:00:00Z",
        "May 4, 2026",
        "2026年5月",
        "14/05/26",
        "3 days ago",
        "20260504T031500Z",
        "https://m.news.example.co.uk:81/a/amp?utm_x=1&id=2",
    ];
    let today = Day::from(jiff::civil::date(2026, 5, 4));
    fuzz(&seeds, |bytes| {
        let text = decode(bytes);
        let day = Day::read(&text, None).ok().or_else(|| today.ago(&text));
        // A session holds a day as its text, so one that did not read back would cost the claim's line.
        if let Some(day) = day {
            assert_eq!(day.to_string().parse(), Ok(day));
        }
        assert!(dates_in(&text, None).into_iter().all(|(span, _)| text.get(span).is_some()));
        let page = address::page_key(&text);
        let domain = address::registrable_domain(&text);
        if let Some((page, domain)) = page.as_ref().zip(domain.as_ref()) {
            let (_, suffix) = domain.rsplit_once('.').unwrap_or_default();
            assert!(page.contains(suffix), "{page} is not on {domain}");
        }
        day.is_some() || page.is_some()
    });
}

#[test]
fn files_of_settings() {
    let workflow = "
tools:
  - name: figures
    checklist: So.
    full:
      ask: 'Is {{ claim.text }} so?'
      choices: [{ name: clear }, { name: warning }]
";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.yaml");
    let flags = Flags { workflow: path.to_str().map(Into::into), ..Flags::default() };
    let prompts = settings(folder.path(), flags).options().prompts;
    fuzz(&[&stored("config.yaml"), &stored("experiences.yaml"), workflow], |bytes| {
        std::fs::write(&path, bytes).unwrap();
        let errors =
            [ConfigFile::read(&path).err(), Bank::read(&path).err(), Workflow::load(&prompts, Language::English).err()];
        assert!(errors.iter().flatten().all(|error| error.to_string().contains("file.yaml")));
        errors.iter().any(Option::is_none)
    });
}
