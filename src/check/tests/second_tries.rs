//! What the built-in model is told once a sentence has failed its check.

use super::*;
use crate::check::referee::Referee;
use crate::llm::{self, Priority, Referee as _};
use crate::session::Passage;
use crate::test_support::check_on;

const INVENTED: &str = "Fares rose to $97 last year.";

async fn referee(priority: Priority) -> std::sync::Arc<Referee> {
    let home = tempfile::tempdir().unwrap();
    let checker = Checker::new(options(home.path(), "http://127.0.0.1:1").await);
    let passage = Passage { source: Document::new("Fares stay as they are."), ..Passage::default() };
    let check = check_on("Buses are free", [passage]);
    let run = checker.run_aside(&check, &[], Need::Scoring, &Reporter::new(drop)).await.unwrap();
    Referee::new(&run.toolkit, &check, &llm::Request { priority, ..llm::Request::default() }).unwrap()
}

#[tokio::test]
async fn a_debater_must_quote_unless_it_has_told_of_that_passage_already() {
    let referee = referee(Priority::Watched).await;
    let words = referee.objection(INVENTED).unwrap();
    assert_eq!(words, "[1] says: \"");
    assert_eq!(referee.quotations(&words), ["Fares stay as they are.\""]);
    assert_eq!(referee.objection("[1] says: \"Fares stay as they are.\""), None);
    assert_eq!(referee.objection(&format!("Fares stay as they are [1]. {INVENTED}")).unwrap(), "");
}

#[tokio::test]
async fn a_second_opinion_may_try_again_in_its_own_words() {
    let referee = referee(Priority::Background).await;
    let words = referee.objection(INVENTED).unwrap();
    assert_eq!(words, "[1] says that");
    assert!(referee.quotations(&words).is_empty());
}
