//! A bare headline or a link, against servers that answer as the outside services do.

use serde_json::{Value, json};

use crate::desk::server::{Answer, Server};
use crate::desk::{CLAIM, Desk, assert_says, chat, items, replying, string, tiny, web};
use crate::files::fact_check_page;

/// A desk whose every service is `site`.
fn online(mut desk: Desk, site: &Server) -> Desk {
    let services = ["tavily", "wayback", "bluesky", "datacommons", "worldbank", "europepmc", "crossref"];
    let addresses: Value = services.iter().map(|name| (name.to_string(), site.url())).collect();
    desk.configure(&format!("base_url: {}\nmodel: scripted\nsearch_urls: {addresses}", desk.server.url()));
    desk.offline = false;
    desk
}

fn answer(value: &Value) -> Answer {
    Answer::status(200, value.to_string())
}

#[test]
fn a_headline_alone_is_searched_for_in_the_models_words_too() {
    let site = Server::start(|request| match request.body.contains("depot fare table") {
        true => answer(
            &json!({"results": [{"url": "http://127.0.0.1/fares", "content": format!("{CLAIM}? {}", tiny::DENYING)}]}),
        ),
        false => answer(&json!({"results": []})),
    });
    let desk = online(Desk::new(replying("Write web search queries", "Buses depot fare table\nOtters swim")), &site);
    let result = desk.json(&["check", CLAIM, "--search", "tavily,worldbank,europepmc", "--quick"]);
    assert_eq!(result["evidence"][0]["origin"], "Tavily");
    assert_eq!(site.requests().iter().map(|request| request.path.as_str()).collect::<Vec<_>>(), ["/search"; 2]);
    assert_says(&desk.run(&["replay", string(&result["session"])]).text, "Also searched for: Buses depot fare table.");

    let doctor = desk.run(&["doctor", "--search", "tavily,worldbank,europepmc,wayback"]).text;
    for source in ["Tavily gave", "World Bank gave", "Europe PMC gave", "Wayback Machine gave"] {
        assert_says(&doctor, source);
    }
    desk.run(&["batch", &desk.write("list.txt", CLAIM), "--search", "tavily"]).failed(1, "TAVILY_API_KEY");
}

#[test]
fn a_post_becomes_a_claim_with_its_author_and_its_day() {
    let site = Server::start(|request| {
        let labels = if request.path.contains("shy") { json!([{"val": "!no-unauthenticated"}]) } else { json!([]) };
        let author = json!({"handle": "ana.example", "displayName": "Ana", "labels": labels});
        let account = json!({"acct": "ana.example", "display_name": "Ana"});
        let time = "2026-05-04T09:00:00Z";
        match request.path.as_str() {
            "/api/v1/statuses/77" => {
                answer(&json!({"content": "<p>Buses are <b>free</b></p>", "created_at": time, "account": account}))
            }
            path if path.contains("gone") => Answer::status(400, r#"{"error": "NotFound"}"#),
            _ => answer(&json!({"thread": {"post": {"author": author, "record": {"text": CLAIM, "createdAt": time}}}})),
        }
    });
    let desk = online(Desk::new(chat::agreeable), &site);
    for link in ["https://bsky.app/profile/ana.example/post/3k".into(), format!("{}/@ana/77", site.url())] {
        let result = desk.json(&["check", &link, "--quick"]);
        assert_eq!(
            [&result["claim"], &result["speaker"], &result["date"]],
            [CLAIM, "Ana (@ana.example)", "2026-05-04"]
        );
    }
    desk.run(&["check", "https://bsky.app/profile/shy.example/post/3k"]).failed(1, "signed in");
    desk.run(&["check", "https://bsky.app/profile/ana.example/post/gone"]).failed(1, "deleted");
}

#[test]
fn a_dead_link_is_read_from_the_archive_only_if_that_was_chosen() {
    let site = Server::start(|request| match request.path.as_str() {
        path if path.starts_with("/cdx/") && path.contains("to=20260504235959") => {
            Answer::status(200, "key 20260502101500 link text/html 200")
        }
        path if path.starts_with("/cdx/") => Answer::status(200, ""),
        path if path.starts_with("/web/20260502101500id_/") => web::story("Fares stay", "2026-05-01", tiny::DENYING),
        "/guarded" => Answer::status(403, "<title>Just a moment...</title>"),
        _ => Answer::status(404, ""),
    });
    let desk = online(Desk::new(chat::agreeable), &site);
    let link = format!("{}/story", site.url());
    let check = ["check", CLAIM, "--quick", "--evidence", &link];
    desk.run(&check).failed(1, "add wayback to --search");
    assert_eq!(site.requests().len(), 1);

    let result = desk.json(&[&check[..], &["--search", "wayback", "--date", "2026-05-04"]].concat());
    assert_eq!(result["evidence"][0]["url"], link);
    assert_says(string(&result["warnings"][0]), "its copy of 2026-05-02");
    desk.run(&[&check[..], &["--search", "wayback", "--date", "2020-01-01"]].concat()).failed(1, "no copy");
    desk.run(&["check", &format!("{}/guarded", site.url())]).failed(1, "check for robots");
}

#[test]
fn a_fetched_rating_is_shown_under_its_hosts_name_and_counts_only_from_a_trusted_site() {
    let site = Server::start(|_| Answer::status(200, fact_check_page("True")));
    let desk = online(Desk::new(chat::agreeable), &site);
    let check = || {
        desk.json(&["check", CLAIM, "--quick", "--evidence", &format!("{}/a", site.url())])["fact_checks"][0].clone()
    };
    assert_eq!([&check()["publisher"], &check()["passage"]], [&json!("127.0.0.1"), &Value::Null]);

    desk.run(&["library", "import", &desk.write("sites.csv", "domain,score\n127.0.0.1,0.9")]).succeeded();
    assert_eq!(check()["passage"], 1);
}

#[test]
fn the_feed_gives_trusted_fact_checks_once_a_day_and_a_broken_one_changes_nothing() {
    let element =
        |url| json!({"item": [{"claimReviewed": CLAIM, "url": url, "reviewRating": {"alternateName": "False"}}]});
    let feed = json!({"dataFeedElement": [element("https://fullfact.org/a"), element("https://spam.example/a"), {"item": null}]}).to_string();
    let cut_short = feed[..feed.len() - 9].to_owned();
    let broken = Server::start(move |_| Answer::status(200, cut_short.clone()));
    let desk = online(Desk::new(chat::agreeable), &broken);
    desk.run(&["library", "update"]).failed(1, "as it was");

    let site = Server::start(move |_| Answer::status(200, feed.clone()));
    let desk = online(desk, &site);
    assert_says(&desk.run(&["library", "update"]).succeeded().text, "Kept 1 fact-check");
    assert_says(&desk.run(&["library", "update"]).succeeded().text, "already");
    assert_eq!(site.requests().len(), 1);
    let result = desk.json(&["check", CLAIM, "--quick"]);
    assert_eq!((items(&result["fact_checks"]).len(), &result["verdict"]), (1, &json!("false")));
}
