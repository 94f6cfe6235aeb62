//! Adding, importing, searching and migrating, on real SQLite files.

use super::schema::MIGRATIONS;
use super::*;
use crate::evidence::Query;
use crate::models::Embedder;
use crate::session::{Claim, Document, Label, Signal, Signature};
use crate::test_support::readers;

fn library() -> (Library, tempfile::TempDir) {
    let home = tempfile::tempdir().unwrap();
    (Library::open(&home.path().join("library")).unwrap(), home)
}

fn dated(text: &str, date: &str) -> Document {
    Document { text: text.into(), date: Dated::read(date), ..Document::default() }
}

#[tokio::test]
async fn a_file_is_indexed_once_replaced_when_it_changes_and_gone_when_removed() {
    let (mut library, home) = library();
    let readers = readers(home.path()).await;
    let embedder = readers.embedder();
    let found = |library: &Library, embedder| -> Vec<String> {
        let hits = library.search(&Query::new("Are \"ferry\" fares rising AND (how)?"), 5, embedder).unwrap();
        hits.into_iter().map(|hit| hit.passage.text).collect()
    };
    let first = [dated("The ferry fare rises.", "2026-01-01"), dated("Otters swim.", "2026-01-01")];
    assert_eq!(library.add("/desk/a", &first, embedder, drop).unwrap(), Some(2));
    assert_eq!(library.add("/desk/a", &first, embedder, drop).unwrap(), None);
    assert_eq!(found(&library, embedder), ["The ferry fare rises."]);
    assert_eq!(found(&library, Embedder { name: "another", ..embedder }), ["The ferry fare rises."]);
    assert!(library.search(&Query::new("is it?"), 5, embedder).unwrap().is_empty());

    library.add("/desk/a", &[dated("Fares fall.", "2026-01-01")], embedder, drop).unwrap();
    library.add("/desktop/b", &[dated("Ferries sail.", "2026-01-01")], embedder, drop).unwrap();
    assert_eq!(found(&library, embedder).len(), 2);
    assert_eq!(library.remove("/desk".as_ref()).unwrap(), 1);
    assert_eq!(found(&library, embedder), ["Ferries sail."]);
}

#[tokio::test]
async fn later_passages_do_not_use_up_the_limit() {
    let (mut library, home) = library();
    let readers = readers(home.path()).await;
    let documents = [dated("Ferry fares", "2026-09-01"), dated("A ferry sailed at noon.", "2026-01-01")];
    library.add("a", &documents, readers.embedder(), drop).unwrap();
    let count = |until: Option<&str>| {
        let query = Query { until: until.map(|day| day.parse().unwrap()), ..Query::new("Ferry fares") };
        library.search(&query, 1, readers.embedder()).unwrap().len()
    };
    assert_eq!(count(None), 1);
    assert_eq!(count(Some("2026-05-04")), 2);
}

#[test]
fn a_sites_history_has_its_ratings_and_only_signed_verdicts() {
    let (mut library, _home) = library();
    let ratings =
        Import::parse("Domain;Score;Category\npost.co.uk;0,9;\npost.co.uk/humour;0,1;satire\nbad.example;7;").unwrap();
    assert_eq!(ratings.problems, ["line 4: its score is not a number from 0 to 1"]);
    library.import("/lists/sites.csv", &ratings).unwrap();
    let review = r#"{
        "claimReviewed": "Buses are free",
        "url": "https://post.co.uk/a",
        "reviewRating": {"alternateName": "False"}
    }"#;
    library.import("reviews.json", &Import::parse(review).unwrap()).unwrap();
    let known = |library: &Library, address| {
        library.history(address).map(|history| (history.summary(), history.signal())).unwrap()
    };
    assert_eq!(
        known(&library, "https://news.post.co.uk/humourless"),
        (Some("sites.csv rates post.co.uk 0.90 of 1.".into()), Some(Signal::Clear))
    );
    assert_eq!(
        known(&library, "post.co.uk/humour/1").0.unwrap(),
        "sites.csv rates post.co.uk/humour satire, 0.10 of 1."
    );
    assert_eq!(known(&library, "compost.co.uk"), (None, None));

    let claim = Claim { text: "Trams are free".into(), url: Some("https://m.post.co.uk/b".into()), ..Claim::default() };
    for (session, label) in [("one", Label::True), ("one", Label::False), ("two", Label::False)] {
        let signature =
            Signature { rating: label.name().into(), label, by: None, note: None, at: jiff::Timestamp::now() };
        library.record_signed(session, &claim, &signature).unwrap();
    }
    let (summary, signal) = known(&library, "post.co.uk");
    assert!(summary.unwrap().starts_with("Verdicts signed here on post.co.uk: 2 false."));
    assert_eq!(signal, Some(Signal::Warning));
    assert_eq!(library.fact_checks(&Query::new("a free tram")).unwrap().len(), 3);
}

#[test]
fn a_newer_or_foreign_file_is_refused_and_left_alone() {
    let (library, home) = library();
    library.database.pragma_update(None, "user_version", 9).unwrap();
    assert!(Library::open(&home.path().join("library")).err().unwrap().to_string().contains("library format 9"));
    let foreign = home.path().join("notes");
    std::fs::write(&foreign, "my notes ".repeat(99)).unwrap();
    assert!(Library::open(&foreign).is_err());
    assert_eq!(std::fs::read_to_string(&foreign).unwrap(), "my notes ".repeat(99));
}

#[tokio::test]
async fn chinese_is_found_by_its_words_also_in_a_library_of_the_first_format() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("library");
    let readers = readers(home.path()).await;
    let first = "PRAGMA user_version = 1; INSERT INTO sources VALUES (1, 'old', '');
        INSERT INTO passages VALUES (1, 1, '明年公交票价保持不变。', NULL, NULL, NULL, NULL, '', '', x'00');
        INSERT INTO fact_checks VALUES (1, 1, '公交将免费', '假', 'false', 'desk', NULL, NULL, NULL)";
    Connection::open(&path).unwrap().execute_batch(&[MIGRATIONS[0], first].concat()).unwrap();
    let mut library = Library::open(&path).unwrap();
    let documents = ["河镇的水獭回来了。", "电车免费。", "天气很好。"].map(Document::new);
    library.add("new", &documents, readers.embedder(), drop).unwrap();
    let found = |library: &Library| library.search(&Query::new("河镇公交免费"), 5, readers.embedder()).unwrap().len();
    assert_eq!(found(&library), 3);
    assert_eq!(library.fact_checks(&Query::new("河镇公交免费")).unwrap().len(), 1);
    library.remove("old".as_ref()).unwrap();
    assert_eq!(found(&library), 2);
}

#[test]
fn format_2_is_read_where_it_cannot_be_written_and_otherwise_migrated() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("old");
    let old = Connection::open(&path).unwrap();
    old.create_scalar_function("han_terms", 1, Default::default(), |_| Ok(None::<String>)).unwrap();
    let rows = "PRAGMA user_version = 2; INSERT INTO sources VALUES (1, 'old', '');
        INSERT INTO fact_checks VALUES (1, 1, 'Buses are free', 'The true fare is 2', 'true', 'Check It', NULL, NULL, NULL);
        INSERT INTO sources VALUES (2, '/old/a.jsonl', ''), (3, '/new/a.jsonl', '');
        INSERT INTO fact_checks VALUES (2, 2, 'Buses are free', 'One sheep', 'true', 'Your desk', NULL, NULL, NULL);
        INSERT INTO fact_checks VALUES (3, 3, 'Buses are free', 'Three sheep', 'false', 'Your desk', NULL, NULL, NULL)";
    old.execute_batch(&[MIGRATIONS[0], MIGRATIONS[1], rows].concat()).unwrap();
    drop(old);
    let labels = |library: Library| {
        library.fact_checks(&Query::new("buses")).unwrap().iter().map(|check| check.label).collect::<Vec<_>>()
    };

    // With a folder in the place of its log, the file cannot be written to.
    let obstacle = home.path().join("old-journal");
    std::fs::create_dir(&obstacle).unwrap();
    assert!(!Library::open(&path).err().unwrap().to_string().contains("afresh"));
    assert_eq!(labels(Library::open_to_read(&path).unwrap()), [Some(Label::False), Some(Label::True), None]);

    std::fs::remove_dir(obstacle).unwrap();
    assert_eq!(labels(Library::open(&path).unwrap()), [Some(Label::False), None]);
}

const REVIEW: &str =
    r#"{"@graph": [null, {"claimReviewed": "Buses are free", "reviewRating": {"alternateName": "False"}}]}"#;

#[tokio::test]
async fn adding_a_file_and_importing_it_leave_each_other_alone() {
    let (mut library, home) = library();
    let readers = readers(home.path()).await;
    let held = |library: &Library| {
        library.holdings().unwrap().iter().map(|it| (it.passages, it.fact_checks)).collect::<Vec<_>>()
    };
    library.import("page", &Import::parse(REVIEW).unwrap()).unwrap();
    library.add("page", &[Document::new("Fares stay.")], readers.embedder(), drop).unwrap();
    library.import("page", &Import::parse(REVIEW).unwrap()).unwrap();
    assert_eq!(held(&library), [(1, 1)]);
    library.forget_passages("page").unwrap();
    assert_eq!(held(&library), [(0, 1)]);
}

#[tokio::test]
async fn a_killed_run_keeps_its_batches_and_a_passage_that_has_moved_keeps_its_embedding() {
    let (mut library, home) = library();
    let readers = readers(home.path()).await;
    let notes = |first: u32| {
        [crate::evidence::formats::plain::read(&(first..100).map(|n| format!("Bus {n} runs.\n\n")).collect::<String>())]
    };
    let kill = |share: f32| assert!(share == 0.0, "killed");
    let killed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        library.add("a", &notes(1), readers.embedder(), kill)
    }));
    assert!(killed.is_err());
    assert_eq!(library.database.execute("UPDATE passages SET embedding = x'07'", []).unwrap(), 64);

    assert_eq!(library.add("a", &notes(0), readers.embedder(), drop).unwrap(), Some(100));
    let counts = library
        .database
        .query_row("SELECT count(*), sum(embedding = x'07') FROM passages", [], |row| Ok((row.get(0)?, row.get(1)?)));
    assert_eq!(counts.unwrap(), (100, 64));
}

#[test]
fn a_session_is_known_by_its_id_wherever_its_folder_is() {
    let (mut library, _home) = library();
    let claim = Claim { url: Some("https://post.example/a".into()), ..Claim::new("Buses are free") };
    for (session, label) in [("/old/0504-buses.jsonl", Label::True), (r"D:\new\0504-buses.jsonl", Label::False)] {
        let signature =
            Signature { rating: label.name().into(), label, by: None, note: None, at: jiff::Timestamp::now() };
        library.record_signed(session, &claim, &signature).unwrap();
    }
    assert!(library.history("post.example").unwrap().summary().unwrap().ends_with(": 1 false."));
}
