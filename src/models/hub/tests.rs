//! Downloads from a scripted hub.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::test_support::server::{Answer, Request, Server};

const HELLO: &str = "hello world";
const HELLO_SHA256: &str = "b94d27b9934d3e08a52e52d7da7dabfac484efe37a5380ee9088f7ace2efcde9";
const WANTED: Wanted = Wanted { repo: "a/b", commit: "c", file: "f", sha256: Some(HELLO_SHA256) };

/// A hub with an empty cache, and the server that it asks.
struct Rig {
    hub: Hub,
    server: Server,
    _cache: TempDir,
}

impl Rig {
    fn new(script: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        let server = Server::start(script);
        let cache = tempfile::tempdir().unwrap();
        let hub = Hub { endpoint: server.url(), cache: cache.path().into(), token: None, offline: false };
        Self { hub, server, _cache: cache }
    }

    async fn fetch(&self) -> Result<()> {
        self.hub.fetch(&WANTED, &Reporter::new(drop)).await
    }

    fn fetched_text(&self) -> Option<String> {
        fs::read_to_string(self.hub.snapshot(WANTED.repo, WANTED.commit).join(WANTED.file)).ok()
    }
}

#[tokio::test]
async fn a_cut_download_resumes_and_is_then_served_from_the_cache() {
    let rig = Rig::new(|request| match request.header("range") {
        Some("bytes=6-") => Answer::status(206, "world"),
        _ => Answer::status(200, "hello ").header("content-length", "11"),
    });
    rig.fetch().await.unwrap();
    rig.fetch().await.unwrap();
    assert_eq!(rig.fetched_text().unwrap(), HELLO);
    assert_eq!(rig.server.requests().len(), 2);
}

#[tokio::test]
async fn a_file_with_the_wrong_hash_is_not_kept() {
    let rig = Rig::new(|_| Answer::status(200, "<html>sign in</html>"));
    let error = rig.fetch().await.unwrap_err();
    assert!(error.to_string().contains("damaged"), "{error}");
    assert_eq!(rig.fetched_text(), None);
}

#[tokio::test]
async fn offline_makes_no_request() {
    let mut rig = Rig::new(|_| Answer::status(200, HELLO));
    rig.hub.offline = true;
    let error = rig.hub.folder("135m", &Reporter::new(drop)).await.unwrap_err();
    assert!(error.to_string().contains("offline"), "{error}");
    assert!(rig.server.requests().is_empty());
}

/// Promises all the rest of the file, and breaks off.
fn three_bytes_at_a_time(request: &Request) -> Answer {
    let range = request.header("range").unwrap_or("bytes=0-");
    let from: usize = range.trim_start_matches("bytes=").trim_end_matches('-').parse().unwrap();
    let status = if from == 0 { 200 } else { 206 };
    let rest = &HELLO[from..];
    Answer::status(status, &rest[..rest.len().min(3)]).header("content-length", &rest.len().to_string())
}

#[tokio::test]
async fn a_damaged_start_is_fetched_afresh_and_a_file_cut_many_times_still_arrives() {
    let rig = Rig::new(three_bytes_at_a_time);
    let blobs = rig.hub.repo_folder(WANTED.repo).join("blobs");
    fs::create_dir_all(&blobs).unwrap();
    fs::write(blobs.join("c-f.incomplete"), "jello wor").unwrap();

    rig.fetch().await.unwrap();
    assert_eq!(rig.fetched_text().unwrap(), HELLO);
}

#[tokio::test]
async fn downloads_at_once_fetch_one_whole_copy() {
    let rig = Rig::new(|_| Answer::status(200, HELLO));
    tokio::try_join!(rig.fetch(), rig.fetch(), rig.fetch()).unwrap();
    assert_eq!(rig.fetched_text().unwrap(), HELLO);
    assert_eq!(rig.server.requests().len(), 1);
}

/// A repository at the commit `c`, whose weights are in one shard. As the hub does, it answers for a small file with
/// a relative redirect that has no `etag`.
fn sharded_repository(request: &Request) -> Answer {
    let file = request.path.rsplit('/').next().unwrap();
    let answer = match file {
        TEMPLATE_FILE | files::WHOLE_WEIGHTS => Answer::status(404, ""),
        "shard" | "model.gguf" => Answer::status(200, HELLO).header("x-linked-etag", &format!("\"{HELLO_SHA256}\"")),
        "damaged.gguf" => Answer::status(200, "jello").header("x-linked-etag", HELLO_SHA256),
        _ if !request.path.starts_with("/cache/") => {
            return Answer::status(307, "").header("location", &format!("/cache/{file}"));
        }
        files::SHARD_INDEX => Answer::status(200, json!({"weight_map": {"norm": "shard"}}).to_string()),
        _ => Answer::status(200, "{}"),
    };
    answer.header("x-repo-commit", "c")
}

#[tokio::test]
async fn a_file_that_a_repository_lacks_is_asked_about_once() {
    let rig = Rig::new(sharded_repository);
    for _ in 0..2 {
        let folder = rig.hub.settings_before_weights("a/b", &Reporter::new(drop)).await.unwrap();
        assert_eq!(folder, Some(rig.hub.snapshot("a/b", "c")));
    }
    let requests = rig.server.requests();
    assert_eq!(requests.iter().filter(|request| request.path.ends_with(TEMPLATE_FILE)).count(), 1);
}

#[tokio::test]
async fn a_model_downloaded_with_no_word_of_its_template_still_opens_offline() {
    let mut rig = Rig::new(sharded_repository);
    rig.hub.folder("a/b", &Reporter::new(drop)).await.unwrap();
    rig.hub.offline = true;
    assert_eq!(rig.hub.settings_before_weights("a/b", &Reporter::new(drop)).await.unwrap(), None);
}

#[tokio::test]
async fn one_file_is_fetched_alone_checked_by_its_hash_and_then_opens_offline() {
    let mut rig = Rig::new(sharded_repository);
    let quiet = Reporter::new(drop);
    let named = |name| HubFile::parse(name).unwrap();
    let damaged = rig.hub.file(named("a/b/damaged.gguf"), &quiet).await.unwrap_err();
    assert!(damaged.to_string().contains("SHA-256 is wrong"), "{damaged}");

    let path = rig.hub.file(named("a/b/model.gguf"), &quiet).await.unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), HELLO);
    assert!(rig.server.requests().iter().all(|request| request.path.ends_with(".gguf")));

    rig.hub.offline = true;
    assert_eq!(rig.hub.file(named("a/b/model.gguf"), &quiet).await.unwrap(), path);
}

#[tokio::test]
async fn a_hub_that_lacks_refuses_or_fails_is_told_apart() {
    for (status, cause) in [(404, "does not offer config.json of a/b"), (401, "needs HF_TOKEN"), (503, "again later")] {
        let rig = Rig::new(move |_| Answer::status(status, ""));
        let error = rig.hub.folder("a/b", &Reporter::new(drop)).await.unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[tokio::test]
async fn any_repository_is_fetched_with_the_token_and_then_opens_offline() {
    let mut rig = Rig::new(sharded_repository);
    rig.hub.token = Some("hf_secret".into());
    let folder = rig.hub.folder("a/b", &Reporter::new(drop)).await.unwrap();
    assert_eq!(folder, rig.hub.snapshot("a/b", "c"));
    assert_eq!(fs::read_to_string(folder.join("shard")).unwrap(), HELLO);
    for request in rig.server.requests() {
        assert_eq!(request.header("authorization"), Some("Bearer hf_secret"));
    }

    rig.hub.offline = true;
    assert_eq!(rig.hub.folder("a/b", &Reporter::new(drop)).await.unwrap(), folder);
}

#[test]
fn a_file_that_was_damaged_after_its_download_is_found() {
    let cache = tempfile::tempdir().unwrap();
    let hub = Hub { endpoint: String::new(), cache: cache.path().into(), token: None, offline: true };
    let model = &catalog::ENCODER;
    let folder = hub.snapshot(model.repo, model.commit);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("config.json"), "{}").unwrap();

    assert_eq!(hub.damaged_files(model.repo), [folder.join("config.json")]);
}

#[test]
fn deleting_a_models_weights_frees_their_blob_and_leaves_its_other_files() {
    let Rig { hub, _cache, .. } = Rig::new(|_| Answer::status(404, ""));
    let model = &catalog::CHAT_135M;
    let folders = [hub.snapshot(model.repo, model.commit), hub.repo_folder(model.repo).join("blobs")];
    folders.iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    for (file, hash) in model.files {
        fs::write(folders[0].join(file), HELLO).unwrap();
        fs::write(folders[1].join(hash), HELLO).unwrap();
    }
    hub.delete_weights("135m").unwrap();
    assert_eq!(folders.each_ref().map(|folder| fs::read_dir(folder).unwrap().count()), [model.files.len() - 1; 2]);
    assert!(!folders[0].join("model.safetensors").exists());
}
