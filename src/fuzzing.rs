//! Our readers of outside text, on damaged input. None may panic, and each keeps its promise.

use clap::ValueEnum;

use crate::base::text::{decode, harmless, one_line, sentences, shorten};
use crate::base::{address, dates};
use crate::evidence::{self, files};
use crate::report::{Format, plain};
use crate::session::citations;
use crate::session::{Check, Claim, Document, Recording, Summary};
use crate::test_support::mutation::fuzz;
use crate::test_support::{fixture, settings};

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn sessions_and_their_exports() {
    let whole = std::fs::read_to_string(fixture("formats/session-1.jsonl")).unwrap();
    let is_bulk =
        |line: &&str| ["\"text_added\"", "\"prompted\"", "\"call_finished\""].iter().any(|kind| line.contains(kind));
    let seed: Vec<&str> = whole.lines().filter(|line| !is_bulk(line)).collect();
    let settings = settings("no-such-folder".as_ref(), Default::default());
    fuzz(&[&seed.join("\n")], |bytes| {
        Summary::read(std::io::Cursor::new(bytes)).ok();
        let Ok(Recording { events }) = Recording::parse(bytes) else { return false };
        let check = Check::fold(&events);
        assert!(
            events.is_sorted_by_key(|event| event.t) && check.ending.is_some() && !plain::blocks(&check).is_empty()
        );
        Format::value_variants().iter().all(|format| format.render(&check, None, &settings).is_ok())
    });
}

#[test]
fn sheets_of_headlines_and_ratings() {
    let sheets = [
        "Monday;;\r\nHeadline;Date;Evidence\r\n\"Buses; \"\"free\"\"\";14.05.2026;No.\r\nOtters;04/05/26;https://a.example\r\n",
        "sep=,\nid,claim,date,url\n1,Buses are free,46146,a.example\n",
        "claim\tdate\nBuses are free\t4-May-26\n",
        "{\"claim\": \"Buses are free\", \"id\": 1, \"evidence\": [{\"text\": \"No.\"}]}\n",
        "Buses are free\nOtters, too\n",
        "Domain;Score;Category\npost.co.uk;0,9;\npost.co.uk/humour;0,1;satire\n",
    ];
    fuzz(&sheets, |bytes| {
        let text = decode(bytes);
        let read = ["csv", "txt"].map(|extension| crate::desk::batch::read(&text, extension, None));
        assert!(read.iter().flatten().all(|rows| rows.is_sorted_by_key(|row| row.line)));
        crate::evidence::library::Import::parse(&text).is_ok() | read.iter().any(Result::is_ok)
    });
}

#[test]
fn labelled_claims_reviews_and_evidence_files() {
    let files = [
        r#"{"claim": "Buses are free", "label": "false", "date": "2026-05-04", "evidence": [{"text": "No."}], "turns": [{"side": "pro", "stage": "opening", "text": "So."}]}"#,
        r#"[{"claim": "Buses", "label": "Refuted", "claim_date": "4-5-2026", "questions": [{"question": "Why?", "answers": [{"answer": "No", "source_url": "https://a.example"}]}]}]"#,
        "id,news_url,title\n1,a.example/b,Buses are free\n",
        r#"{"@graph": [{"claimReviewed": "Buses", "author": {"name": "Desk"}, "datePublished": "2026-05-04", "reviewRating": {"alternateName": "Half true", "ratingValue": 3, "bestRating": 5}}]}"#,
        r#"<!doctype html><title>Fares | Post</title><meta property="article:published_time" content="2026-05-01T08:00:00Z"><article><h1>Fares</h1><p>Fares <b>stay</b> at &euro;2.</p></article>"#,
        "# Fares\n\n> **They** [stay](https://a.example).",
    ];
    let folder = tempfile::tempdir().unwrap();
    fuzz(&files, |bytes| {
        let read_as = |name: &str| {
            let path = folder.path().join(name);
            std::fs::write(&path, bytes).unwrap();
            let documents = files::read(&path);
            assert!(documents.iter().flatten().all(|document| document.text.contains(char::is_alphanumeric)));
            crate::lab::eval::Record::read_all(&path).is_ok() | documents.is_ok()
        };
        crate::evidence::library::Import::parse(&decode(bytes)).is_ok() | read_as("a_fake.jsonl") | read_as("a_fake.md")
    });
}

#[test]
fn prose() {
    let article = "Buses go free\n\nDr. Ito cut fares to $2.50 and closed two schools, but not the pool [1, 2]. “It is so,” she said [3-4]. See https://a.example/x. ";
    fuzz(
        &[article, &article.repeat(6), "河镇公交下月免费，电车也免费。真的吗？“是的”[1]"],
        |bytes| {
            let text = decode(bytes);
            assert_eq!(
                without_spaces(&sentences(&text).into_iter().map(|range| &text[range]).collect::<String>()),
                without_spaces(&text)
            );
            assert!(
                citations::marks(&text).all(|mark| text.get(mark).is_some())
                    && !shorten(&one_line(&text), 20).contains('\n')
            );
            let (claim, document) = (
                Claim { text: text.clone(), ..Claim::default() },
                Document { text: text.clone(), ..Document::default() },
            );
            let letters = |text: &str| text.matches(char::is_alphanumeric).count();
            assert_eq!(
                evidence::passages::cut(&document).iter().map(|passage| letters(&passage.text)).sum::<usize>(),
                letters(&harmless(&text))
            );
            citations::flags(&text, &claim, &[]);
            files::pasted(&text);
            crate::base::language::Language::of(&text);
            crate::check::Draft::new(claim)
                .is_ok_and(|draft| draft.choices().iter().all(|choice| draft.pick(choice).is_ok()))
        },
    );
}

#[test]
fn dates_and_addresses() {
    let seeds = [
        "2026-05-04T09:00:00Z",
        "May 4, 2026",
        "3 days ago",
        "20260504T031500Z",
        "https://m.news.example.co.uk:81/a/amp?utm_x=1&id=2",
    ];
    fuzz(&seeds, |bytes| {
        let text = decode(bytes);
        let date = dates::read_relative(&text, jiff::civil::date(2026, 5, 4));
        assert!(date.iter().all(|date| !dates::is_later(Some(date), Some(date))));
        let places = [address::page_key(&text), address::registrable_domain(&text)];
        date.is_some() || places.iter().any(Option::is_some)
    });
}

#[test]
fn files_of_settings() {
    let config = std::fs::read_to_string(fixture("formats/config.yaml")).unwrap();
    let bank = std::fs::read_to_string(fixture("formats/experiences.yaml")).unwrap();
    let workflow = "tools:\n  - name: figures\n    checklist: So.\n    full:\n      ask: 'Is {{ claim.text }} so?'\n      choices: [{ name: clear }, { name: warning }]\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.yaml");
    let settings =
        settings(folder.path(), crate::config::Flags { workflow: path.to_str().map(Into::into), ..Default::default() });
    fuzz(&[&config, &bank, workflow], |bytes| {
        std::fs::write(&path, bytes).unwrap();
        let errors = [
            crate::config::ConfigFile::read(&path).err(),
            crate::methods::bank::Bank::read(&path).err(),
            crate::methods::workflow::Workflow::load(&settings, crate::base::language::Language::English).err(),
        ];
        assert!(errors.iter().flatten().all(|error| error.to_string().contains("file.yaml")));
        errors.iter().any(Option::is_none)
    });
}
