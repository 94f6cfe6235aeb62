//! Each provider against a local server that answers as the service's documentation says.

mod specialists;
mod wikipedia;

use serde_json::json;

use super::*;
use crate::evidence::{Searched, Sources, Usage};
use crate::test_support::server::{Answer, Server};
use crate::test_support::web::story;

const KEY: &str = "secret-key";

struct Trial {
    options: SearchOptions,
    _home: tempfile::TempDir,
}

impl Trial {
    fn new(providers: &[Provider], server: &Server) -> Self {
        let home = tempfile::tempdir().unwrap();
        let access = Access { address: Some(server.url()), key: Some(KEY.into()) };
        let options = SearchOptions {
            scope: Scope { library: false, providers: providers.to_vec() },
            accesses: providers.iter().map(|&provider| (provider, access.clone())).collect(),
            // A busy machine must not make a search late.
            usage: Usage::Batch,
            contact: Some("desk@news.example".into()),
            allow_private_links: true,
            cache_file: home.path().join("cache"),
            ..SearchOptions::default()
        };
        Self { options, _home: home }
    }

    async fn search(&self) -> Searched {
        let query = Query { until: "2026-05-04".parse().ok(), ..Query::new("The \"buses\" are -free in NY") };
        self.search_for(&query).await
    }

    async fn search_for(&self, query: &Query) -> Searched {
        Sources::remote(&self.options).unwrap().search(query).await
    }
}

/// A service's answer that lists the given link.
type Results = fn(String) -> Value;

/// Answers a search with one link, to a story on the same server.
fn engine(answer: Results) -> Server {
    Server::start(move |request| match request.path.as_str() {
        "/story" => story("Fares stay", "2026-05-01", "Fares stay at two euros."),
        _ => Answer::status(200, answer(format!("http://{}/story", request.header("host").unwrap())).to_string()),
    })
}

#[tokio::test]
async fn each_engine_is_asked_in_its_own_terms_and_its_pages_are_read() {
    let cases: [(Provider, Results, &str); 4] = [
        (
            Provider::Gdelt,
            |url| json!({"articles": [{"url": url, "title": "T", "seendate": "20260502T031500Z"}]}),
            "/api/v2/doc/doc? query=buses+free+sourcelang enddatetime=20260504235959",
        ),
        (
            Provider::SerpApi,
            |url| json!({"organic_results": [{"link": url, "snippet": "S"}]}),
            "/search.json? q=The+buses+are+free+in+NY hl=en api_key=secret-key cd_max%3A5%2F4%2F2026",
        ),
        (
            Provider::Brave,
            |url| json!({"web": {"results": [{"url": url, "description": "S"}]}}),
            "/res/v1/web/search? q=The+buses+are+free+in+NY search_lang=en to2026-05-04",
        ),
        (
            Provider::Searxng,
            |url| json!({"results": [{"url": url, "content": "S", "publishedDate": null}, {"url": "javascript:x"}]}),
            "/search? format=json language=en",
        ),
    ];
    for (provider, answer, asked) in cases {
        let server = engine(answer);
        let documents = Trial::new(&[provider], &server).search().await.found.documents;
        let [page] = &documents[..] else { panic!("{provider:?}: {documents:?}") };
        assert_eq!(page.text, "Fares stay at two euros.");
        assert_eq!(page.date, Dated::read("2026-05-01"));
        assert_eq!(page.origin, Origin::Search(provider.id()));
        let requests = server.requests();
        assert!(asked.split(' ').all(|part| requests[0].path.contains(part)), "{}", requests[0].path);
        assert_eq!(requests[0].header("x-subscription-token"), (provider == Provider::Brave).then_some(KEY));
        assert!(!format!("{:?}", requests[1]).contains(KEY));
        assert!(!format!("{requests:?}").contains("desk@"));
    }
}

#[tokio::test]
async fn a_link_to_loopback_is_not_followed_and_its_snippet_stands_in() {
    let server = engine(|url| json!({"results": [{"url": url, "content": "A snippet."}]}));
    let mut trial = Trial::new(&[Provider::Searxng], &server);
    trial.options.allow_private_links = false;
    let searched = trial.search().await;
    assert_eq!((&*searched.found.documents[0].text, searched.unread, server.requests().len()), ("A snippet.", 1, 1));
}

#[tokio::test]
async fn a_page_that_two_engines_list_is_read_once_and_a_repeated_search_asks_nothing() {
    let server = engine(|url| json!({"results": [{"url": url}], "organic_results": [{"link": format!("{url}#top")}]}));
    let trial = Trial::new(&[Provider::SerpApi, Provider::Searxng], &server);
    for _ in 0..2 {
        assert_eq!(trial.search().await.found.documents.len(), 1);
        assert_eq!(server.requests().len(), 3);
    }
}

#[tokio::test]
async fn googles_reviews_come_as_fact_checks() {
    let server = engine(|url| {
        let review = json!({"publisher": {"site": "check.example"}, "url": url, "textualRating": "Fake"});
        json!({"claims": [{"text": "Buses are free", "claimReview": [review]}, {}]})
    });
    let found = Trial::new(&[Provider::FactCheck], &server).search().await.found;
    assert_eq!(found.count(), 1);
    assert_eq!(found.fact_checks[0].rating, "Fake");
    assert_eq!(found.fact_checks[0].publisher, "check.example");
    assert!(server.requests()[0].path.starts_with("/v1alpha1/claims:search?query=buses+free+NY&languageCode=en&key="));
}

#[tokio::test]
async fn finding_nothing_is_not_failing_and_no_failure_shows_the_key() {
    use Provider::*;
    let cases = [
        (Wikipedia, 200, "{}", None),
        (Wikipedia, 200, r#"{"error": {"code": "x", "info": "Search is busy"}}"#, Some("Search is busy")),
        (Wikipedia, 200, "<html>", Some("sign-in page")),
        (Wikipedia, 429, "", Some("Wait 900 seconds")),
        (Gdelt, 200, "{\"articles\": [], \"title\": \"a\u{1}\\'\"}", None),
        (Gdelt, 200, "Please limit requests to one every 5 seconds", Some("limit requests")),
        (SerpApi, 200, r#"{"search_metadata": {"status": "Success"}, "error": "No results"}"#, None),
        (SerpApi, 401, r#"{"error": "secret-key is invalid"}"#, Some("is invalid. Check the key in SERPAPI_API_KEY")),
        (Brave, 200, r#"{"type": "search"}"#, None),
        (Brave, 302, "", Some("Check its address")),
        (Searxng, 200, r#"{"results": [], "unresponsive_engines": []}"#, None),
        (
            Searxng,
            200,
            r#"{"results": [], "unresponsive_engines": [["bing", "timeout"]]}"#,
            Some("did not answer: bing"),
        ),
        (Searxng, 403, "", Some("search.formats")),
        (Tavily, 200, r#"{"results": []}"#, None),
        (
            Tavily,
            401,
            r#"{"detail": {"error": "secret-key is wrong"}}"#,
            Some("is wrong. Check the key in TAVILY_API_KEY"),
        ),
        (FactCheck, 200, "{}", None),
        (FactCheck, 400, r#"{"error": {"code": 400, "message": "API key not valid"}}"#, Some("API key not valid")),
    ];
    for (provider, status, body, cause) in cases {
        let server = Server::start(move |_| {
            Answer::status(status, body).header("retry-after", "900").header("location", "/elsewhere")
        });
        let report = Trial::new(&[provider], &server).search().await.reports.remove(0);
        let failure = report.failure.as_deref();
        assert_eq!((report.found, failure.is_some()), (0, cause.is_some()), "{report:?}");
        assert!(
            failure.zip(cause).is_none_or(|(failure, cause)| failure.contains(cause) && !failure.contains(KEY)),
            "{report:?}"
        );
    }
}

#[tokio::test]
async fn a_short_rate_limit_is_waited_out_once() {
    let server = Server::start(|_| Answer::status(429, r#"{"error": "Out of searches"}"#).header("retry-after", "0"));
    let failure = Trial::new(&[Provider::SerpApi], &server).search().await.reports.remove(0).failure.unwrap();
    assert!(failure.contains("Out of searches"), "{failure}");
    assert_eq!(server.requests().len(), 2);
}

#[tokio::test]
async fn braves_own_results_are_neither_used_nor_cached_nor_given_to_a_trial() {
    let server =
        engine(|url| json!({"web": {"results": [{"url": format!("{url}-gone"), "title": "T", "description": "S"}]}}));
    let mut trial = Trial::new(&[Provider::Brave], &server);
    trial.options.allow_private_links = false;
    for asked in 1..=2 {
        assert_eq!((trial.search().await.found.count(), server.requests().len()), (0, asked));
    }
    trial.options.usage = Usage::Trial;
    assert!(Sources::remote(&trial.options).err().unwrap().to_string().contains("Brave's terms"));
}

#[tokio::test]
async fn tavily_needs_no_key_for_one_check_and_its_offer_to_pay_is_not_passed_on() {
    let refusal =
        json!({"error": {"code": "daily_cap_reached", "message": "Pay at pay.example", "retry_after_seconds": 9000}});
    let server = Server::start(move |_| Answer::status(429, refusal.to_string()));
    let mut trial = Trial::new(&[Provider::Tavily], &server);
    trial.options.accesses.values_mut().for_each(|access| access.key = None);
    assert!(trial.options.check_terms().unwrap_err().to_string().contains("TAVILY_API_KEY"));

    let service = Service::alone(Provider::Tavily, &trial.options).unwrap();
    let query = Query { until: "2026-05-04".parse().ok(), ..Query::new("site:x Buses are free") };
    let failure = service.find(&query, None).await.unwrap_err().to_string();
    assert!(failure.contains("daily_cap_reached") && !failure.contains("pay.example"), "{failure}");
    let request = &server.requests()[0];
    assert_eq!((request.header("x-tavily-access-mode"), request.header("authorization")), (Some("keyless"), None));
    assert!(
        request.body.contains(r#""query":"site x Buses are free""#)
            && request.body.contains(r#""end_date":"2026-05-04""#)
    );
}

#[tokio::test]
async fn gdelt_is_sent_short_names_in_full_and_is_rested_after_a_failure() {
    let server = Server::start(|_| Answer::status(200, "Please limit requests"));
    let trial = Trial::new(&[Provider::Gdelt], &server);
    trial.search_for(&Query::new("UK bans meat")).await;
    assert!(server.requests()[0].path.contains("%22United+Kingdom%22+bans+meat"));
    assert!(trial.search().await.reports[0].failure.as_ref().unwrap().contains("left alone"));
    assert_eq!(server.requests().len(), 1);
}

#[tokio::test]
async fn someone_who_is_watching_is_not_kept_waiting_for_a_silent_source() {
    let server = Server::start(|_| Answer::status(200, "{").stalling());
    let mut trial = Trial::new(&[Provider::Searxng], &server);
    trial.options.usage = Usage::Watched;
    let failure = trial.search().await.reports.remove(0).failure.unwrap();
    assert!(failure.contains("no answer in 5 seconds"), "{failure}");
}
