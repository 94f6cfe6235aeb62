//! The Analysis Agent from training to verdict, on tiny readers.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use candle_core::{Tensor, safetensors};
use parking_lot::Mutex;

use super::*;
use crate::base::panics::caught;
use crate::base::progress::Reporter;
use crate::lab::training::{Plan, train};
use crate::models::NO_ENTAILMENT;
use crate::models::catalog::{ENTAILMENT, LIGHT_ENTAILMENT};
use crate::models::compute::testing::relative_error;
use crate::report::pieces::pieces;
use crate::session::{
    Claim, Document, Event, Happening, Node, Numbered, Outcome, Passage, Recording, Side, Speech, Stage, Stance, Step,
};
use crate::test_support::mutation::{Mutator, fuzz};
use crate::test_support::{device, fixture, readers, records, tiny, unamended};

fn trained(home: &Path, readers: &Readers, plan: Plan<'_>) -> Weights {
    train(&records(home), plan, readers, &device(), &Reporter::new(drop)).unwrap().weights
}

fn with_a_tuned_layer() -> Plan<'static> {
    Plan { tuned_layers: 1, ..Plan::brief(1, 1) }
}

fn graph(passages: &[&str], reader: FeatureReader<'_>) -> Graph {
    Graph::read("Claim", 0.0, &Text::all_of(&check(passages)), reader).unwrap()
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
            Outcome::Speech(Speech { text: "Ça, c'est 公交 [1]. It is so.".into(), ..Speech::default() }),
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
    let readers = readers(home.path()).await;
    let path = home.path().join("weights");
    trained(home.path(), &readers, Plan::brief(40, 1)).save(&path).unwrap();
    let weights = Weights::open(&path).unwrap();
    let analyst = Analyst::new(&weights, &device()).unwrap();

    for (passage, label) in [(tiny::CONFIRMING, Label::True), (tiny::DENYING, Label::False)] {
        let check = check(&[passage]);
        let verdict = analyst.verdict(&check, &readers, Depth::Sentences).unwrap();
        assert_eq!(verdict.label, label);

        let total: f32 = verdict.attention.iter().map(|attention| attention.weight).sum();
        assert!((total - 1.0).abs() < 1e-4);
        assert_eq!(verdict.attention[0].node, Node::Passage(1));
        assert_eq!(Label::from_truth(verdict.attention[0].effect > 0.0), label);

        let texts = Text::all_of(&check);
        assert!(verdict.highlights.len() >= 4);
        for highlight in &verdict.highlights {
            let text = texts.iter().find(|text| text.node() == highlight.node).unwrap();
            assert!(text.words()[highlight.start..].starts_with(&highlight.text));
        }
    }

    let bare = analyst.verdict(&check(&[]), &readers, Depth::Sentences).unwrap();
    assert_eq!(bare.label, Label::Unproven);
    assert_eq!(bare.caveat, Some(Caveat::NoEvidence));
    assert!(!bare.highlights.is_empty());
}

#[tokio::test]
async fn a_seed_fixes_training_and_padding_changes_no_score() {
    let home = tempfile::tempdir().unwrap();
    let readers = readers(home.path()).await;
    let reader = FeatureReader::new(&readers, trained(home.path(), &readers, Plan::brief(1, 1)).card.sizes);
    let small = graph(&[tiny::DENYING], reader);
    let large = graph(&["One. Two. Three. Four.", "Five.", "Six."], reader);
    let first_score = |seed: u64, graphs: &[&Graph]| {
        let network = trained(home.path(), &readers, Plan::brief(1, seed)).network(&device()).unwrap();
        logits(&network, graphs, &device()).unwrap()[0]
    };
    let gap = |a: Logits, b: Logits| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>();

    let alone = first_score(1, &[&small]);
    assert!(gap(alone, first_score(1, &[&small, &large])) < 1e-4);
    assert!(gap(alone, first_score(2, &[&small])) > 1e-2);
}

#[tokio::test]
async fn weights_move_to_another_entailment_model_with_all_but_what_they_made_of_its_summary() {
    let home = tempfile::tempdir().unwrap();
    let mut readers = readers(home.path()).await;
    let entailment = readers.entailment.take();
    let name = std::mem::replace(&mut readers.names.entailment, NO_ENTAILMENT.into());
    let before = trained(home.path(), &readers, Plan::brief(1, 1));
    assert!(!before.card.sizes.reads_together);

    readers.entailment = entailment;
    readers.names.entailment = name;
    let barely = Plan { start: Some(&before), learning_rates: &[1e-6], ..Plan::brief(1, 2) };
    let after = trained(home.path(), &readers, barely);
    assert!(after.card.sizes.reads_together);
    assert!(after.card.sizes.reading > before.card.sizes.reading);
    assert!(relative_error(&after.tensors["measures.weight"], &before.tensors["measures.weight"]) < 1e-3);
    assert!(Analyst::new(&after, &device()).is_ok());
}

#[tokio::test]
async fn the_best_passages_are_also_read_as_one_text() {
    let home = tempfile::tempdir().unwrap();
    let readers = readers(home.path()).await;
    let reader = FeatureReader::new(&readers, trained(home.path(), &readers, Plan::brief(1, 1)).card.sizes);
    let both = graph(&[tiny::DENYING, tiny::CONFIRMING], reader);
    let joined = readers.read(&[&format!("{} {}", tiny::DENYING, tiny::CONFIRMING)], "Claim").unwrap();
    assert_eq!(*both.together.unwrap().reading, joined[0].summary);
    assert!(graph(&[], reader).together.is_none());
}

#[test]
fn a_passage_is_never_shown_pointing_against_what_it_says() {
    let mut events = Recording::parse(unamended().as_bytes()).unwrap().events;
    for event in &mut events {
        if let Happening::StepFinished { outcome: Outcome::Verdict(verdict), .. } = &mut event.what {
            verdict.attention.iter_mut().for_each(|attention| attention.effect = 1.0);
        }
    }
    let check = Check::fold(&events);
    let shown = |stance: Stance| {
        let entry = check.ledger.counting().find(|entry| entry.passage.odds.likeliest() == stance).unwrap();
        check.attention(Node::Passage(entry.id)).unwrap().effect
    };
    assert_eq!(shown(Stance::Refutes), 0.0);
    assert_eq!(shown(Stance::Neutral), 1.0);
}

#[test]
fn the_shipped_weights_are_trained_and_fit_the_default_readers() {
    let home = tempfile::tempdir().unwrap();
    for (which, entailment) in [(Shipped::Full, ENTAILMENT), (Shipped::Light, LIGHT_ENTAILMENT)] {
        let weights = Weights::shipped(which, home.path()).unwrap();
        assert!(weights.card.claims > 500);
        assert!(weights.network(&device()).is_ok());
        assert_eq!(weights.card.readers.entailment, entailment.repo);
        assert_eq!(weights.card.languages, [Language::English]);
    }
}

#[test]
fn a_file_of_another_kind_is_refused_as_weights() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("other");
    std::fs::write(&path, "not weights").unwrap();
    let error = Weights::open(&path).err().unwrap();
    assert!(format!("{error:#}").contains("not a file from `crossexam train`"));
}

#[tokio::test]
async fn an_interrupted_training_goes_on_to_the_same_weights() {
    let home = tempfile::tempdir().unwrap();
    let readers = readers(home.path()).await;
    let records = records(home.path());
    let plan = Plan { learning_rates: &[0.003, 0.01], checkpoints: Some(home.path()), ..Plan::brief(3, 1) };
    let passes = Arc::new(Mutex::new(Vec::new()));
    let run = |stop_at: Option<u64>| {
        let passes = passes.clone();
        let watch = Reporter::new(move |progress| {
            if progress.task == "Training" {
                assert_ne!(Some(progress.done), stop_at, "interrupted");
                passes.lock().push(progress.done);
            }
        });
        caught(AssertUnwindSafe(|| train(&records, plan, &readers, &device(), &watch).unwrap().runs))
    };

    let whole = run(None).unwrap();
    let losses: Vec<f32> = whole.iter().map(|&(_, loss, _)| loss).collect();
    assert_ne!(losses[0], losses[1]);

    assert!(run(Some(4)).is_none());
    assert_eq!(run(None).unwrap(), whole);
    assert_eq!(*passes.lock(), [0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5]);
}

#[tokio::test]
async fn tuned_layers_start_as_the_encoders_own_and_then_learn() {
    let home = tempfile::tempdir().unwrap();
    let readers = readers(home.path()).await;
    let weights = trained(home.path(), &readers, with_a_tuned_layer());
    let (shape, first) = readers.encoder.top_layers(1).unwrap();
    let mut source = |name: &str, _: &[usize], _| Ok(first[name].clone());
    let untrained = tuned::Tuned::new(shape, weights.card.sizes.embedding, &mut source).unwrap();

    let graph = graph(&[tiny::DENYING], FeatureReader::new(&readers, weights.card.sizes));
    let batch = Batch::new(&[&graph], weights.card.sizes, &device()).unwrap();
    let (states, mask) = batch.tokens.unwrap();
    assert!(relative_error(&untrained.embed(&states, &mask).unwrap(), &batch.embeddings) < 0.03);

    let name = "tuned.0.query.weight";
    assert!(relative_error(&weights.tensors[name], &first[name]) > 1e-3);
    let analyst = Analyst::new(&weights, &device()).unwrap();
    assert!(analyst.verdict(&check(&[tiny::DENYING]), &readers, Depth::Sentences).is_ok());
}

#[test]
fn the_graph_layer_matches_pytorch_geometric() {
    let saved = safetensors::load(fixture("gat.safetensors"), &Device::Cpu).unwrap();
    let mut source = |name: &str, shape: &[usize], _| saved[name].reshape(shape);
    let layer = network::GraphAttention::new(&mut source, "gat", 16, 4).unwrap();
    let output = layer.forward(&saved["input"], &saved["mask"]).unwrap();
    assert!(relative_error(&output, &saved["output"]) < 1e-5);
}

#[tokio::test]
async fn highlights_point_at_their_own_words_in_any_text() {
    let home = tempfile::tempdir().unwrap();
    let readers = readers(home.path()).await;
    let weights = trained(home.path(), &readers, Plan::brief(1, 1));
    let analyst = Analyst::new(&weights, &device()).unwrap();
    let mut mutator = Mutator::new(3);
    for _ in 0..40 {
        let passages = [(); 3].map(|()| mutator.text("Dr. Ito said “No.” 公交免费。Ça va! So [2] it is.  Yes"));
        let check = check(&passages.each_ref().map(String::as_str));
        let highlights = analyst.verdict(&check, &readers, Depth::Sentences).unwrap().highlights;
        assert!(!highlights.is_empty());

        for highlight in &highlights {
            let Node::Passage(id) = highlight.node else { continue };
            let pieces = pieces(&passages[id - 1], Some(highlight.node), &highlights, &[]);
            let painted = pieces.iter().filter(|piece| piece.highlight == Some(highlight));
            assert_eq!(painted.map(|piece| piece.text).collect::<String>(), highlight.text);
            assert_eq!(pieces.iter().map(|piece| piece.text).collect::<String>(), passages[id - 1]);
        }
    }
}

#[tokio::test]
async fn fuzzing_the_weights_card() {
    let home = tempfile::tempdir().unwrap();
    let readers = readers(home.path()).await;
    let path = home.path().join("weights");
    let mut whole = trained(home.path(), &readers, with_a_tuned_layer());
    // These name a temporary folder, which would make each run's damage differ.
    whole.card.readers.encoder.clear();
    whole.card.readers.entailment.clear();
    let check = check(&[&"raw ".repeat(30)]);
    let saved_verdict = || {
        let weights = Weights::open(&path)?;
        Analyst::new(&weights, &device())?.verdict(&check, &readers, Depth::Nodes)
    };

    fuzz(&[&serde_json::to_string(&whole.card).unwrap()], |card| {
        let mut tensors = whole.tensors.clone();
        tensors.insert("card".into(), Tensor::new(card, &Device::Cpu).unwrap());
        safetensors::save(&tensors, &path).unwrap();
        let Ok(verdict) = saved_verdict() else { return false };
        assert!((0.0..=1.0).contains(&verdict.p_true));
        assert!(verdict.odds[0].is_finite());
        true
    });
}
