//! Wikipedia today and on a date, and when it runs out of patience.

use super::*;

const ARTICLE: &str = r#"<div class="mw-parser-output"><div class="hatnote">For trams, see Tram.</div>
    <table class="infobox"><tr><th colspan="2">Esk Transit</th></tr><tr><th>Fare</th><td>€2<sup><a href="n">[1]</a></sup></td></tr>
    <tr><th>Routes</th><td><ul><li>North</li><li>Quay</li></ul></td></tr></table>
    <p>Buses run daily.</p><h2>References<span class="mw-editsection">edit</span></h2><p>A book.</p></div>"#;

/// Only "Esk Transit?" is old enough for a dated claim. With `is_limited`, whole articles are refused.
fn wikipedia(is_limited: bool) -> Server {
    Server::start(move |request| {
        let answer = match &request.path {
            path if path.contains("gsrsearch=") => json!({"query": {"pages": [
                {"title": "Bus", "index": 2, "extract": "A bus."},
                {"title": "Esk Transit?", "index": 1, "extract": "Intro."},
                {"title": "Fare", "index": 3, "extract": "A fare."},
            ]}}),
            _ if is_limited => return Answer::status(429, "").header("retry-after", "900"),
            path if path.contains("revisions&titles=Esk") => {
                json!({"query": {"pages": [{"revisions": [{"revid": 77, "timestamp": "2026-04-02T10:00:00Z"}]}]}})
            }
            path if path.contains("revisions") => json!({"query": {"pages": [{"title": "Bus"}]}}),
            path if path.contains("page=Bus") => json!({"parse": {"text": "<p>All about buses.</p>"}}),
            _ => json!({"parse": {"text": ARTICLE}}),
        };
        Answer::status(200, answer.to_string())
    })
}

fn texts(searched: &Searched) -> Vec<&str> {
    searched.found.documents.iter().map(|document| document.text.as_str()).collect()
}

#[tokio::test]
async fn one_relaxed_search_gives_the_best_articles_whole_with_their_tables() {
    let server = wikipedia(false);
    let searched =
        Trial::new(&[Provider::Wikipedia], &server).search_for(&Query::new("Buses are free in the US")).await;
    let whole = "Esk Transit. Fare: €2.\n\nEsk Transit. Routes: North; Quay.\n\nBuses run daily.";
    assert_eq!(texts(&searched), [whole, "All about buses.", "A fare."]);
    assert_eq!(searched.found.documents[0].url, Some(format!("{}/wiki/Esk_Transit%3F", server.url())));

    let search = &server.requests()[0];
    assert!(search.path.contains("gsrsearch=Buses+free+US&") && search.path.contains("perfield_builder_relaxed"));
    assert!(search.header("user-agent").unwrap().contains("desk@news.example"));
}

#[tokio::test]
async fn a_dated_claim_gets_that_days_revision_and_nothing_of_today() {
    let server = wikipedia(false);
    let searched = Trial::new(&[Provider::Wikipedia], &server).search().await;
    let [article] = &searched.found.documents[..] else { panic!("{:?}", texts(&searched)) };
    assert_eq!(article.url, Some(format!("{}/w/index.php?oldid=77", server.url())));
    assert_eq!(article.date, Dated::read("2026-04-02"));
    assert!(server.requests()[1].path.contains("rvstart=2026-05-04T23%3A59%3A59Z"));
}

#[tokio::test]
async fn introductions_stand_in_for_refused_articles_and_are_counted_and_not_cached() {
    let server = wikipedia(true);
    let trial = Trial::new(&[Provider::Wikipedia], &server);
    for round in 1..=2 {
        let searched = trial.search_for(&Query::new("Buses are free")).await;
        assert_eq!((texts(&searched), searched.unread), (vec!["Intro.", "A bus.", "A fare."], 2));
        assert_eq!(server.requests().len(), 3 * round);
    }
    assert!(trial.search().await.reports[0].failure.as_ref().unwrap().contains("429"));
}
