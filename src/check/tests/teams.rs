//! What the teams search for, and what becomes of the sentences that they write.

use std::time::Duration;

use serde_json::json;

use super::*;
use crate::methods::analysis::Text;
use crate::session::{Node, Support};

const QUERY: &str = "Buses are free Quill timetable";

fn researching(request: &Request) -> Answer {
    if prompt(request).contains("one search query") { stream(&format!("\"{QUERY}\"")) } else { agreeable(request) }
}

fn long_file() -> Vec<Document> {
    (1..=20).map(|route| Document::new(format!("Buses are free on route {route}."))).collect()
}

#[tokio::test]
async fn teams_search_the_rest_of_the_users_documents_and_the_second_opinions_see_their_finds() {
    let server = Server::start(researching);
    let check = run(&server, Case { documents: long_file(), ..case() }).await;
    assert_eq!(check.research(Stage::Opening, Side::Opponent).unwrap().query, QUERY);
    assert_eq!(check.research(Stage::Rebuttal, Side::Proponent).unwrap().sent, None);

    let finders: Vec<Side> = check.ledger.entries().iter().filter_map(|entry| entry.found_by()).collect();
    assert_eq!(finders.len(), 4);
    assert_eq!(finders.iter().filter(|side| **side == Side::Opponent).count(), 2);

    let last_find = &check.ledger.entries().last().unwrap().passage.source.text;
    for words in ["your rebuttal", "Analyse the claim", "Decide from the evidence"] {
        assert!(prompts_with(&server, words)[0].contains(last_find), "{words}");
    }
}

#[tokio::test]
async fn no_team_searches_where_there_is_nothing_left_to_find() {
    let server = Server::start(researching);
    run(&server, case()).await;
    assert!(prompts_with(&server, "one search query").is_empty());
}

#[tokio::test]
async fn a_teams_web_search_keeps_the_date_and_the_users_own_words_back() {
    let engine = Server::start(|request| {
        let result = |name: &str, date: &str| {
            let url = format!("http://{}/{name}", request.header("host").unwrap());
            json!({"url": url, "content": format!("Buses are free, says the {name} timetable."), "publishedDate": date})
        };
        let results = [result("late", "2026-06-01"), result("early", "2026-05-01")];
        match &request.path {
            path if !path.starts_with("/search") => Answer::status(404, ""),
            path if path.contains("timetable") => Answer::status(200, json!({"results": results}).to_string()),
            _ => Answer::status(200, r#"{"results": []}"#),
        }
    });
    let search = |options: &mut Options| {
        options.search.scope.providers = vec![Provider::Searxng];
        options.search.accesses.insert(Provider::Searxng, Access { address: Some(engine.url()), key: None });
    };
    let case = dated_case(vec![Document::new("Our source Quill says that buses are free.")]);
    let check = run_until(&Server::start(researching), case, search, pending()).await;

    let research = check.research(Stage::Opening, Side::Proponent).unwrap();
    assert_eq!(research.sent.as_deref(), Some("buses free timetable"));
    assert_eq!(research.gathering.left_out.later, 1);
    assert!(engine.requests().iter().all(|request| !request.path.to_lowercase().contains("quill")));

    let finds = check.ledger.entries().iter().filter(|entry| entry.found_by().is_some());
    let texts: Vec<&str> = finds.map(|entry| entry.passage.source.text.as_str()).collect();
    assert_eq!(texts, ["Buses are free, says the early timetable."]);
}

#[tokio::test]
async fn a_search_that_fails_costs_the_debate_nothing() {
    let server = Server::start(|request| {
        if prompt(request).contains("one search query") { Answer::status(402, "pay up") } else { agreeable(request) }
    });
    let check = run(&server, Case { documents: long_file(), ..case() }).await;
    assert!(matches!(check.status(Step::Search(Stage::Opening, Side::Opponent)), Some(Status::Failed(_))));
    assert_eq!(check.turns().count(), 8);
    assert!(check.verdict().is_some());
}

#[tokio::test]
async fn only_a_sentence_that_is_borne_out_reaches_the_verdict_and_a_failed_one_reaches_no_one() {
    const OPENING: &str = "Fares rose to $9 last year [1]. Fares stay as they are [1]. Why would they not?";
    let server =
        Server::start(
            |request| {
                if prompt(request).contains("opening statement") { stream(OPENING) } else { agreeable(request) }
            },
        );
    let check = run(&server, Case { documents: vec![Document::new("Fares stay as they are.")], ..case() }).await;

    let sentences = &check.speech(Step::Turn(Stage::Opening, Side::Opponent)).unwrap().sentences;
    assert!(sentences[0].check.fails());
    assert_eq!([sentences[1].check, sentences[2].check], [Support::BorneOut, Support::NoClaim]);
    assert!(prompts_with(&server, "$9").is_empty());

    let heard = |check: &Check| {
        let texts = Text::all_of(check).into_iter();
        texts
            .filter(|text| text.node() == Node::Turn(Stage::Opening, Side::Opponent))
            .map(|text| text.as_read())
            .collect()
    };
    let before: Vec<String> = heard(&check);
    assert_eq!(before, ["Fares stay as they are ."]);
    let mut struck = check.clone();
    struck.ledger.revise(&[], &[1].into());
    assert!(heard(&struck).is_empty());
}

#[tokio::test]
async fn the_evidence_is_read_while_the_teams_still_speak() {
    let (reading_began, wait) = std::sync::mpsc::channel();
    let wait = parking_lot::Mutex::new(wait);
    let server = Server::start(move |request| {
        let asked = prompt(request);
        if asked.contains("Decide from the evidence alone") {
            reading_began.send(()).unwrap();
        }
        let is_last_word = asked.contains("Close in") && asked.contains("You speak for the opponent");
        let waits_in_vain = is_last_word && wait.lock().recv_timeout(Duration::from_secs(30)).is_err();
        if waits_in_vain { Answer::status(402, "no reading") } else { agreeable(request) }
    });
    let check = run(&server, case()).await;
    assert_eq!(check.verdict().unwrap().grounds.findings.len(), 1);
    assert_eq!(prompts_with(&server, "Decide from the evidence alone").len(), 1);
}

#[tokio::test]
async fn an_analysis_that_finds_the_claim_unproven_does_not_lose_to_an_assigned_one_for_that() {
    let server = Server::start(|request| match prompt(request) {
        asked if asked.contains("Analyse the claim") => stream(r#"{"reason": "Who knows?", "choice": "unproven"}"#),
        _ => agreeable(request),
    });
    let check = run(&server, case()).await;
    assert_eq!(check.opinion(SecondOpinion::Roe.step()).unwrap().label, Label::Unproven);
}

#[tokio::test]
async fn with_no_evidence_both_second_opinions_only_lean() {
    let check = run(&Server::start(agreeable), Case { documents: Vec::new(), ..case() }).await;
    for method in SecondOpinion::BOTH {
        let opinion = check.opinion(method.step()).unwrap();
        assert_eq!((opinion.label, opinion.lean), (Label::Unproven, Some(Label::False)), "{method}");
        assert!(opinion.text.starts_with("There is no evidence"), "{method}");
    }
    assert_eq!(check.first_reading, None);
}
