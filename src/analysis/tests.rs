use std::path::Path;

use super::training::{Plan, train};
use super::*;
use crate::progress::Reporter;
use crate::session::{
    Claim, Document, Event, Evidence, Happening, Node, Outcome, Passage, Side, Speech, Stage, StanceOdds, Step,
};
use crate::test_support::{readers, records, tiny};

fn trained(home: &Path, readers: &Readers, epochs: usize, seed: u64) -> Weights {
    let plan = Plan { epochs, learning_rate: 0.01, seed };
    train(&records(home), plan, readers, &Device::Cpu, &Reporter::new(drop)).unwrap().weights
}

fn check(passages: &[&str]) -> Check {
    let passage = |(id, text): (usize, &&str)| Passage {
        id,
        source: Document { text: (*text).into(), ..Document::default() },
        similarity: 0.5,
        odds: StanceOdds::default(),
    };
    let evidence =
        Outcome::Evidence(Evidence { passages: (1..).zip(passages).map(passage).collect(), ..Evidence::default() });
    let turns = Side::BOTH.map(|side| {
        (
            Step::Turn(Stage::Opening, side),
            Outcome::Speech(Speech { text: "Ça, c'est 公交 [1]. It is so.".into(), flags: Vec::new() }),
        )
    });
    let events: Vec<Event> = turns
        .into_iter()
        .chain([(Step::Evidence, evidence)])
        .map(|(step, outcome)| Event { t: 0, what: Happening::StepFinished { step, outcome } })
        .collect();
    Check { claim: Claim { text: "Claim 99".into(), ..Claim::default() }, ..Check::fold(&events) }
}

#[tokio::test]
async fn saved_weights_follow_the_evidence_and_say_which_way_it_pushed() {
    let home = tempfile::tempdir().unwrap();
    let (readers, path) = (readers(home.path()).await, home.path().join("weights"));
    trained(home.path(), &readers, 40, 1).save(&path).unwrap();
    let analyst = Analyst::new(&Weights::open(Some(&path), home.path()).unwrap(), &Device::Cpu).unwrap();

    for (text, label) in [(tiny::CONFIRMING, Label::True), (tiny::DENYING, Label::False)] {
        let check = check(&[text]);
        let verdict = analyst.verdict(&check, &readers).unwrap();
        assert_eq!(verdict.label, label);
        assert!((verdict.attention.iter().map(|attention| attention.weight).sum::<f32>() - 1.0).abs() < 1e-4);
        assert_eq!(
            (verdict.attention[0].node, verdict.attention[0].effect > 0.0),
            (Node::Passage(1), label == Label::True)
        );
        let texts = Text::all_of(&check);
        let is_in_place = |highlight: &crate::session::Highlight| {
            texts.iter().any(|text| {
                text.node == highlight.node && text.document.text[highlight.start..].starts_with(&highlight.text)
            })
        };
        assert!(verdict.highlights.len() >= 4 && verdict.highlights.iter().all(is_in_place));
    }
    let bare = analyst.verdict(&check(&[]), &readers).unwrap();
    assert!(
        bare.label == Label::Unproven
            && bare.caveat.unwrap().contains("wording and model memory only")
            && !bare.highlights.is_empty()
    );
}

#[tokio::test]
async fn a_seed_fixes_training_and_padding_changes_no_score() {
    let home = tempfile::tempdir().unwrap();
    let readers = readers(home.path()).await;
    let graphs = [check(&[tiny::DENYING]), check(&["One. Two. Three. Four.", "Five.", "Six."])]
        .map(|check| Graph::read("Claim", &Text::all_of(&check), &readers).unwrap());
    let score = |seed: u64, graphs: &[&Graph]| {
        logits(&trained(home.path(), &readers, 1, seed).network(&Device::Cpu).unwrap(), graphs, &Device::Cpu).unwrap()
            [0]
    };
    let gap = |a: Logits, b: Logits| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>();
    let alone = score(1, &[&graphs[0]]);
    assert!(gap(alone, score(1, &[&graphs[0], &graphs[1]])) < 1e-4);
    assert!(gap(alone, score(2, &[&graphs[0]])) > 1e-2);
}

#[test]
fn the_shipped_weights_are_trained_and_fit_the_default_readers() {
    let home = tempfile::tempdir().unwrap();
    let weights = Weights::open(None, home.path()).unwrap();
    assert!(weights.card.claims > 1000 && weights.network(&Device::Cpu).is_ok());
    assert_eq!(weights.card.readers.entailment, crate::models::catalog::ENTAILMENT.repo);

    std::fs::write(home.path().join("other"), "not weights").unwrap();
    let error = Weights::open(Some(&home.path().join("other")), home.path()).err().unwrap();
    assert!(format!("{error:#}").contains("not a file from `crossexam train`"));
}
