//! The readers against outputs of Hugging Face's PyTorch models, which `tests/fixtures/make.py` saved.

use candle_core::{Device, Tensor, safetensors};

use super::{Encoder, Entailment};
use crate::models::compute::testing::relative_error;
use crate::test_support::fixture;

/// Our layers work in eight bits.
const TOLERANCE: f32 = 0.03;
const TEXTS: [&str; 3] = ["a", "fares stay", "the transit office says that fares will stay as they are for a year"];

fn assert_matches(model: &str, name: &str, rows: Vec<Vec<f32>>) {
    let expected = &safetensors::load(fixture(model).join("expected.safetensors"), &Device::Cpu).unwrap()[name];
    let error = relative_error(&Tensor::new(rows, &Device::Cpu).unwrap(), expected);
    assert!(error < TOLERANCE, "{model} {name}: {error}");
    let other_order = Tensor::cat(&[expected.narrow(0, 1, 2).unwrap(), expected.narrow(0, 0, 1).unwrap()], 0).unwrap();
    assert!(relative_error(&other_order, expected) > 3.0 * TOLERANCE, "the texts must matter, or this proves nothing");
}

#[test]
fn each_kind_of_encoder_matches_pytorch() {
    for model in ["bert", "roberta", "distilbert"] {
        assert_matches(
            model,
            "embeddings",
            Encoder::load(&fixture(model), &Device::Cpu).unwrap().embed(&TEXTS).unwrap(),
        );
    }
}

#[test]
fn the_entailment_model_matches_pytorch() {
    let readings = Entailment::load(&fixture("deberta"), &Device::Cpu).unwrap().read(&TEXTS, "buses are free").unwrap();
    let odds = readings.iter().map(|reading| vec![reading.odds.refutes, reading.odds.supports, reading.odds.neutral]);
    assert_matches("deberta", "odds", odds.collect());
    assert_matches("deberta", "summaries", readings.into_iter().map(|reading| reading.summary).collect());
}
