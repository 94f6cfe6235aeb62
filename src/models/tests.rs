//! The readers against outputs of Hugging Face's PyTorch models, which `tests/fixtures/make.py` saved, and against
//! models that are replaced on disk.

use std::path::Path;

use candle_core::{DType, Device, Tensor, safetensors};

use super::compute::as_for_a_gpu;
use super::compute::testing::relative_error;
use super::generated::Generator;
use super::hub::Hub;
use super::{Encoder, Entailment, Memo, ReaderNames, Readers};
use crate::base::progress::Reporter;
use crate::test_support::{device, fixture};

/// Our layers work in eight bits.
const TOLERANCE: f32 = 0.03;
const TEXTS: [&str; 3] = ["a", "fares stay", "the transit office says that fares will stay as they are for a year"];
const CLAIM: &str = "buses are free";

fn assert_matches(model: &str, name: &str, rows: Vec<Vec<f32>>) {
    let saved = safetensors::load(fixture(model).join("expected.safetensors"), &Device::Cpu).unwrap();
    let expected = &saved[name];
    let error = relative_error(&Tensor::new(rows, &Device::Cpu).unwrap(), expected);
    assert!(error < TOLERANCE, "{model} {name}: {error}");
    let other_order = expected.roll(-1, 0).unwrap();
    assert!(relative_error(&other_order, expected) > 3.0 * TOLERANCE, "the texts must matter, or this proves nothing");
}

/// The model as a CPU loads it, and then as a GPU would.
fn in_both_styles<T: Send>(model: &str, load: fn(&Path, &Device) -> anyhow::Result<T>) -> [T; 2] {
    let folder = fixture(model);
    [load(&folder, &Device::Cpu).unwrap(), as_for_a_gpu(|| load(&folder, &device())).unwrap()]
}

#[test]
fn each_kind_of_encoder_matches_pytorch_as_a_cpu_and_as_a_gpu_runs_it() {
    for model in ["bert", "roberta", "distilbert"] {
        for encoder in in_both_styles(model, Encoder::load) {
            assert_matches(model, "embeddings", encoder.embed(&TEXTS).unwrap());
        }
    }
}

#[test]
fn the_entailment_model_matches_pytorch_as_a_cpu_and_as_a_gpu_runs_it() {
    for entailment in in_both_styles("deberta", Entailment::load) {
        let mut odds = Vec::new();
        let mut summaries = Vec::new();
        for reading in entailment.read(&TEXTS, CLAIM).unwrap() {
            odds.push(vec![reading.odds.refutes, reading.odds.supports, reading.odds.neutral]);
            summaries.push(reading.summary);
        }
        assert_matches("deberta", "odds", odds);
        assert_matches("deberta", "summaries", summaries);
    }
}

#[test]
fn padding_leaves_no_trace_in_the_states_that_training_keeps() {
    let encoder = as_for_a_gpu(|| Encoder::load(&fixture("bert"), &device())).unwrap();
    let together = encoder.states_below(1, &TEXTS).unwrap();
    assert_eq!(together.len(), TEXTS.len());
    for (together, text) in together.iter().zip(TEXTS) {
        let alone = encoder.states_below(1, &[text]).unwrap().remove(0);
        let error = relative_error(&together.to_dtype(DType::F32).unwrap(), &alone.to_dtype(DType::F32).unwrap());
        assert!(error < 0.01, "{error}");
    }
}

/// Readers whose features are kept in `home`, as training's are.
async fn readers_with_a_lasting_memo(names: &ReaderNames, home: &Path) -> Readers {
    let memo = Memo::open(&home.join("features")).unwrap();
    Readers::load(names, memo, &Hub::from_env(true), &Device::Cpu, &Reporter::new(drop)).await.unwrap()
}

#[tokio::test]
async fn a_model_replaced_under_the_same_name_does_not_get_the_old_ones_features() {
    let home = tempfile::tempdir().unwrap();
    let narrow = Generator { folder: home.path(), width: 32, spread: 0.2 };
    let wide = Generator { width: 64, ..narrow };
    let names = ReaderNames { encoder: narrow.encoder().unwrap(), entailment: narrow.entailment().unwrap() };
    let mut identities = Vec::new();
    let mut names_in_libraries = Vec::new();
    let mut widths = async || {
        let readers = readers_with_a_lasting_memo(&names, home.path()).await;
        names_in_libraries.push(readers.embedder().name.to_owned());
        identities.push(readers.identity());
        let embedding = readers.embed(&["fares"]).unwrap().remove(0);
        let reading = readers.read(&["fares"], CLAIM).unwrap().remove(0);
        [embedding.len(), reading.summary.len()]
    };

    assert_eq!(widths().await, [32, 32]);
    assert_eq!(widths().await, [32, 32]);
    wide.encoder().unwrap();
    assert_eq!(widths().await, [64, 32]);
    wide.entailment().unwrap();
    assert_eq!(widths().await, [64, 64]);

    assert_eq!(identities[0], identities[1], "nothing changed");
    assert_ne!(identities[1], identities[2], "the encoder changed");
    assert_ne!(identities[2], identities[3], "the entailment model changed");

    assert_eq!(names_in_libraries[0], names_in_libraries[1]);
    assert_ne!(names_in_libraries[1], names_in_libraries[2], "a library's embeddings are the old encoder's");
    assert_eq!(names_in_libraries[2], names_in_libraries[3]);
}
