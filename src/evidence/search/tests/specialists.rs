//! Europe PMC with Crossref, and the World Bank.

use super::*;

fn journals(crossref_status: u16) -> Server {
    Server::start(move |request| {
        let notice = |kind: &str, year: u16| json!({"type": kind, "updated": {"date-parts": [[year, 4, 22]]}});
        let paper = |id: &str| json!({"id": id, "source": "MED", "doi": format!("10.1/{id}"), "abstractText": "<h4>Results</h4>It <i>works</i>."});
        let answer = match request.path.as_str() {
            path if path.contains("/search") => {
                json!({"resultList": {"result": [paper("a"), paper("b"), {"id": "c", "source": "PPR"}]}})
            }
            "/works/10.1/a" => {
                json!({"message": {"updated-by": [notice("correction", 2021), notice("retraction", 2023)]}})
            }
            _ => return Answer::status(crossref_status, "Resource not found."),
        };
        Answer::status(200, answer.to_string())
    })
}

async fn papers(server: &Server, until: &str) -> Searched {
    let mut trial = Trial::new(&[Provider::EuropePmc, Provider::Crossref], server);
    trial.options.scope.providers.pop();
    trial.search_for(&Query { until: until.parse().ok(), ..Query::new("Garlic cures 90% of measles") }).await
}

#[tokio::test]
async fn a_paper_is_marked_if_it_was_retracted_by_the_claims_date() {
    let server = journals(404);
    for (until, expected) in [("", [true, false]), ("2022-01-01", [false, false])] {
        let found = papers(&server, until).await.found.documents;
        assert_eq!(found.iter().map(|paper| paper.is_retracted).collect::<Vec<_>>(), expected);
        assert_eq!(
            (found[0].text.as_str(), found[0].url.as_deref()),
            ("Results It works.", Some("https://doi.org/10.1/a"))
        );
    }
    assert!(server.requests()[3].path.contains("query=measles+cures+garlic+AND+FIRST_PDATE"));
}

#[tokio::test]
async fn papers_are_kept_when_crossref_fails_and_that_is_reported() {
    let searched = papers(&journals(503), "").await;
    assert_eq!(searched.found.count(), 2);
    assert!(searched.reports[1].failure.as_ref().unwrap().contains("may not be marked"));
}

#[tokio::test]
async fn a_series_gives_the_years_that_the_claim_names_and_its_extremes_with_their_unit() {
    let server = Server::start(|_| {
        let row = |(year, value): (u16, Option<f64>)| {
            let indicator = json!({"value": "Unemployment (% of labor force)"});
            json!({"indicator": indicator, "country": {"value": "Spain"}, "countryiso3code": "ESP", "date": year.to_string(), "value": value})
        };
        let values = [Some(9.04), Some(26.09), Some(20.0), Some(15.0), Some(14.0), Some(13.0), Some(12.0), None];
        Answer::status(200, json!([{"page": 1}, (2018..).zip(values).map(row).collect::<Value>()]).to_string())
    });
    let query = Query { until: "2026-05-04".parse().ok(), ..Query::new("Spanish unemployment was 30% in 2019") };
    let found = Trial::new(&[Provider::WorldBank], &server).search_for(&query).await.found;
    assert_eq!(
        found.documents[0].text,
        "Spain, Unemployment (% of labor force): 9.0% in 2018, 26.1% in 2019, 14.0% in 2022, 13.0% in 2023, 12.0% in 2024. \
        Since 2018, the highest was 26.1% in 2019 and the lowest 9.0% in 2018."
    );
    assert_eq!(
        server.requests()[0].path,
        "/v2/country/ESP/indicator/SL.UEM.TOTL.ZS?format=json&date=1960%3A2025&per_page=100"
    );
}

#[tokio::test]
async fn a_specialist_is_asked_only_about_its_subject_and_tells_nothing_from_failure() {
    use Provider::*;
    let cases = [
        (EuropePmc, r#"{"hitCount": 0}"#, None),
        (EuropePmc, r#"{"errCode": 404, "errMsg": "No search criteria"}"#, Some("No search criteria")),
        (WorldBank, r#"[{"page": 0}, null]"#, None),
        (WorldBank, r#"[{"message": [{"id": "120", "value": "Not valid"}]}]"#, Some("Not valid")),
    ];
    for (provider, body, cause) in cases {
        let server = Server::start(move |_| Answer::status(200, body));
        let trial = Trial::new(&[provider], &server);
        assert!(trial.search().await.reports.is_empty() && server.requests().is_empty());
        let report = trial.search_for(&Query::new("Vaccines raised Kenya's life expectancy")).await.reports.remove(0);
        assert_eq!(
            report.failure.as_ref().map(|failure| cause.is_some_and(|it| failure.contains(it))),
            cause.map(|_| true),
            "{report:?}"
        );
    }
}
