use std::path::Path;

use super::*;
use crate::base::progress::Reporter;
use crate::lab::training::{Plan, train};
use crate::models::compute::testing::relative_error;
use crate::session::{Claim, Document, Event, Happening, Node, Numbered, Outcome, Passage, Side, Speech, Stage, Step};
use crate::test_support::{readers, records, tiny};

fn trained(home: &Path, readers: &Readers, epochs: usize, seed: u64) -> Weights {
    let plan = Plan::brief(epochs, seed);
    train(&records(home), plan, readers, &Device::Cpu, &Reporter::new(drop)).unwrap().weights
}

fn check(passages: &[&str]) -> Check {
    let passage = |(id, text): (usize, &&str)| Numbered {
        id,
        passage: Passage { source: Document::new(*text), similarity: 0.5, ..Passage::default() },
    };
    let passages = (1..).zip(passages).map(passage).collect();
    let turns = Side::BOTH.map(|side| {
        (
            Step::Turn(Stage::Opening, side),
            Outcome::Speech(Speech { text: "Ça, c'est 公交 [1]. It is so.".into(), flags: Vec::new() }),
        )
    });
    let events: Vec<Event> = turns
        .into_iter()
        .map(|(step, outcome)| Event { t: 0, what: Happening::StepFinished { step, outcome } })
        .chain([Event { t: 0, what: Happening::PassagesAdmitted { step: Step::Evidence, passages } }])
        .collect();
    Check { claim: Claim { text: "Claim 99".into(), ..Claim::default() }, ..Check::fold(&events) }
}

#[tokio::test]
async fn saved_weights_follow_the_evidence_and_say_which_way_it_pushed() {
    let home = tempfile::tempdir().unwrap();
    let (readers, path) = (readers(home.path()).await, home.path().join("weights"));
    trained(home.path(), &readers, 40, 1).save(&path).unwrap();
    let analyst =
        Analyst::new(&Weights::open(Some(&path), Language::English, home.path()).unwrap(), &Device::Cpu).unwrap();

    for (text, label) in [(tiny::CONFIRMING, Label::True), (tiny::DENYING, Label::False)] {
        let check = check(&[text]);
        let verdict = analyst.verdict(&check, &readers, Depth::Sentences).unwrap();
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
    let bare = analyst.verdict(&check(&[]), &readers, Depth::Sentences).unwrap();
    assert!(bare.label == Label::Unproven && bare.caveat == Some(Caveat::NoEvidence) && !bare.highlights.is_empty());
}

#[tokio::test]
async fn a_seed_fixes_training_and_padding_changes_no_score() {
    let home = tempfile::tempdir().unwrap();
    let readers = readers(home.path()).await;
    let graphs = [check(&[tiny::DENYING]), check(&["One. Two. Three. Four.", "Five.", "Six."])].map(|check| {
        Graph::read("Claim", 0.0, &Text::all_of(&check), FeatureReader { readers: &readers, tuned_layers: 0 }).unwrap()
    });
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
    let weights = Weights::open(None, Language::English, home.path()).unwrap();
    assert!(weights.card.claims > 1000 && weights.network(&Device::Cpu).is_ok());
    assert_eq!(weights.card.readers.entailment, crate::models::catalog::ENTAILMENT.repo);

    std::fs::write(home.path().join("other"), "not weights").unwrap();
    let error = Weights::open(Some(&home.path().join("other")), Language::English, home.path()).err().unwrap();
    assert!(format!("{error:#}").contains("not a file from `crossexam train`"));
}

#[tokio::test]
async fn an_interrupted_training_goes_on_to_the_same_weights() {
    let home = tempfile::tempdir().unwrap();
    let (readers, records) = (readers(home.path()).await, records(home.path()));
    let plan = Plan { learning_rates: &[0.003, 0.01], checkpoints: Some(home.path()), ..Plan::brief(3, 1) };
    let passes = std::sync::Arc::new(std::sync::Mutex::new(Vec::new()));
    let run = |stop_at: u64| {
        let passes = passes.clone();
        let watch = Reporter::new(move |progress| {
            if progress.task == "Training" {
                assert!(progress.done != stop_at, "interrupted");
                passes.lock().unwrap().push(progress.done);
            }
        });
        let trained = crate::base::panics::caught(std::panic::AssertUnwindSafe(|| {
            train(&records, plan, &readers, &Device::Cpu, &watch).unwrap()
        }));
        trained.map(|trained| trained.runs)
    };
    let whole = run(99).unwrap();
    assert!(run(4).is_none() && whole[0].1 != whole[1].1);
    assert_eq!(run(99).unwrap(), whole);
    assert_eq!(*passes.lock().unwrap(), [0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5]);
}

#[tokio::test]
async fn tuned_layers_start_as_the_encoders_own_and_then_learn() {
    let home = tempfile::tempdir().unwrap();
    let readers = readers(home.path()).await;
    let (shape, first) = readers.encoder.top_layers(1).unwrap();
    let tuned = tuned::Tuned::new(shape, 64, &mut |name: &str, _: &[usize], _| Ok(first[name].clone())).unwrap();
    let graph = Graph::read(
        "Claim",
        0.0,
        &Text::all_of(&check(&[tiny::DENYING])),
        FeatureReader { readers: &readers, tuned_layers: 1 },
    )
    .unwrap();
    let weights = train(
        &records(home.path()),
        Plan { tuned_layers: 1, ..Plan::brief(1, 1) },
        &readers,
        &Device::Cpu,
        &Reporter::new(drop),
    )
    .unwrap()
    .weights;
    let batch = Batch::new(&[&graph], weights.card.sizes, &Device::Cpu).unwrap();
    let (states, mask) = batch.tokens.unwrap();
    assert!(relative_error(&tuned.embed(&states, &mask).unwrap(), &batch.embeddings) < 0.03);
    assert!(relative_error(&weights.tensors["tuned.0.query.weight"], &first["tuned.0.query.weight"]) > 1e-3);
    assert!(
        Analyst::new(&weights, &Device::Cpu)
            .unwrap()
            .verdict(&check(&[tiny::DENYING]), &readers, Depth::Sentences)
            .is_ok()
    );
}

#[test]
fn the_graph_layer_matches_pytorch_geometric() {
    let saved = candle_core::safetensors::load(crate::test_support::fixture("gat.safetensors"), &Device::Cpu).unwrap();
    let mut source = |name: &str, shape: &[usize], _| saved[name].reshape(shape);
    let layer = network::GraphAttention::new(&mut source, "gat", 16, 4).unwrap();
    assert!(relative_error(&layer.forward(&saved["input"], &saved["mask"]).unwrap(), &saved["output"]) < 1e-5);
}

#[tokio::test]
async fn highlights_point_at_their_own_words_in_any_text() {
    let home = tempfile::tempdir().unwrap();
    let readers = readers(home.path()).await;
    let analyst = Analyst::new(&trained(home.path(), &readers, 1, 1), &Device::Cpu).unwrap();
    let mut mutator = crate::test_support::mutation::Mutator::new(3);
    for _ in 0..40 {
        let passages = [(); 3].map(|()| mutator.text("Dr. Ito said “No.” 公交免费。Ça va! So [2] it is.  Yes"));
        let check = check(&passages.each_ref().map(String::as_str));
        let highlights = analyst.verdict(&check, &readers, Depth::Sentences).unwrap().highlights;
        for highlight in &highlights {
            let Node::Passage(id) = highlight.node else { continue };
            let pieces = crate::report::pieces::pieces(&passages[id - 1], Some(highlight.node), &highlights);
            let painted: String =
                pieces.iter().filter(|piece| piece.highlight == Some(highlight)).map(|piece| piece.text).collect();
            assert_eq!(
                (painted, pieces.iter().map(|piece| piece.text).collect()),
                (highlight.text.clone(), passages[id - 1].clone())
            );
        }
        assert!(!highlights.is_empty());
    }
}

#[tokio::test]
async fn fuzzing_the_weights_card() {
    let home = tempfile::tempdir().unwrap();
    let (readers, path) = (readers(home.path()).await, home.path().join("weights"));
    let plan = Plan { tuned_layers: 1, ..Plan::brief(1, 1) };
    let mut whole = train(&records(home.path()), plan, &readers, &Device::Cpu, &Reporter::new(drop)).unwrap().weights;
    (whole.card.readers.encoder, whole.card.readers.entailment) = Default::default();
    crate::test_support::mutation::fuzz(&[&serde_json::to_string(&whole.card).unwrap()], |card| {
        let mut tensors = whole.tensors.clone();
        tensors.insert("card".into(), candle_core::Tensor::new(card, &Device::Cpu).unwrap());
        candle_core::safetensors::save(&tensors, &path).unwrap();
        let verdict = Weights::open(Some(&path), Language::English, home.path()).and_then(|weights| {
            Analyst::new(&weights, &Device::Cpu)?.verdict(&check(&[&"raw ".repeat(30)]), &readers, Depth::Nodes)
        });
        assert!(verdict.iter().all(|verdict| (0.0..=1.0).contains(&verdict.p_true) && verdict.odds[0].is_finite()));
        verdict.is_ok()
    });
}
