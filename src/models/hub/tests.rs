use super::*;
use crate::test_support::server::{Answer, Server};

const HELLO_SHA256: &str = "b94d27b9934d3e08a52e52d7da7dabfac484efe37a5380ee9088f7ace2efcde9";
const WANTED: Wanted = Wanted { repo: "a/b", commit: "c", file: "f", sha256: Some(HELLO_SHA256) };

fn hub(server: &Server, cache: &Path) -> Hub {
    Hub { endpoint: server.url(), cache: cache.into(), token: None, offline: false }
}

#[tokio::test]
async fn a_cut_download_resumes_and_is_then_served_from_the_cache() {
    let server = Server::start(|request| match request.header("range") {
        Some("bytes=6-") => Answer::status(206, "world"),
        _ => Answer::status(200, "hello ").header("content-length", "11"),
    });
    let cache = tempfile::tempdir().unwrap();
    let hub = hub(&server, cache.path());
    for _ in 0..2 {
        hub.fetch(&WANTED, &Reporter::new(drop)).await.unwrap();
    }
    assert_eq!(fs::read_to_string(hub.snapshot("a/b", "c").join("f")).unwrap(), "hello world");
    assert_eq!(server.requests().len(), 2);
}

#[tokio::test]
async fn a_file_with_the_wrong_hash_is_not_kept() {
    let server = Server::start(|_| Answer::status(200, "<html>sign in</html>"));
    let cache = tempfile::tempdir().unwrap();
    let hub = hub(&server, cache.path());
    let error = hub.fetch(&WANTED, &Reporter::new(drop)).await.unwrap_err();
    assert!(error.to_string().contains("damaged"), "{error}");
    assert!(!hub.snapshot("a/b", "c").join("f").exists());
}

#[tokio::test]
async fn offline_makes_no_request() {
    let server = Server::start(|_| Answer::status(200, "hello world"));
    let cache = tempfile::tempdir().unwrap();
    let hub = Hub { offline: true, ..hub(&server, cache.path()) };
    let error = hub.folder("135m", &Reporter::new(drop)).await.unwrap_err();
    assert!(error.to_string().contains("offline"), "{error}");
    assert!(server.requests().is_empty());
}

#[tokio::test]
async fn a_damaged_start_is_fetched_afresh_and_a_file_cut_many_times_still_arrives() {
    let server = Server::start(|request| {
        let from: usize = request.header("range").map_or(0, |range| range[6..range.len() - 1].parse().unwrap());
        let rest = &"hello world"[from..];
        Answer::status(if from == 0 { 200 } else { 206 }, &rest[..rest.len().min(3)])
            .header("content-length", &rest.len().to_string())
    });
    let cache = tempfile::tempdir().unwrap();
    let hub = hub(&server, cache.path());
    fs::create_dir_all(hub.repo_folder("a/b").join("blobs")).unwrap();
    fs::write(hub.repo_folder("a/b").join("blobs/c-f.incomplete"), "jello wor").unwrap();
    hub.fetch(&WANTED, &Reporter::new(drop)).await.unwrap();
    assert_eq!(fs::read_to_string(hub.snapshot("a/b", "c").join("f")).unwrap(), "hello world");
}

#[tokio::test]
async fn downloads_at_once_fetch_one_whole_copy() {
    let server = Server::start(|_| Answer::status(200, "hello world"));
    let (cache, quiet) = (tempfile::tempdir().unwrap(), Reporter::new(drop));
    let hub = hub(&server, cache.path());
    futures_util::future::try_join_all([(); 3].map(|()| hub.fetch(&WANTED, &quiet))).await.unwrap();
    assert_eq!(
        (fs::read_to_string(hub.snapshot("a/b", "c").join("f")).unwrap().as_str(), server.requests().len()),
        ("hello world", 1)
    );
}

#[test]
fn a_file_that_was_damaged_after_its_download_is_found() {
    let (cache, model) = (tempfile::tempdir().unwrap(), &catalog::ENCODER);
    let hub = Hub { endpoint: String::new(), cache: cache.path().into(), token: None, offline: true };
    let file = hub.snapshot(model.repo, model.commit).join("config.json");
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, "{}").unwrap();
    assert_eq!(hub.damaged_files(model.repo), [file]);
}
