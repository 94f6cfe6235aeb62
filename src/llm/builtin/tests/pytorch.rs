//! The converter and the network together, against the logits that transformers computes in full precision.

use std::fs;
use std::path::Path;

use candle_core::Device;
use candle_core::quantized::GgmlDType;
use candle_core::quantized::gguf_file::Value;

use super::checkpoint::{self, NARROW, WIDE};
use super::{Decoder, quantised};
use crate::llm::builtin::architecture::{Architecture, LLAMA, Setting, USUAL_ROPE_BASE};
use crate::llm::builtin::gguf::Gguf;
use crate::llm::builtin::llama::Llama;
use crate::llm::builtin::pages::Sequence;
use crate::models::compute::PAGE;
use crate::test_support::device;

/// Read in one pass, which crosses into a second page. The rest are read one at a time, and cross into a third.
const PROMPT_TOKENS: usize = PAGE + 5;
/// For `relative_error`. Rounding each layer's input to eight bits comes to about half of this.
const TOLERANCE: f32 = 0.05;

#[tokio::test]
async fn a_wide_model_goes_through_four_bits_and_agrees_with_pytorch() {
    let home = tempfile::tempdir().unwrap();
    let path = quantised(&checkpoint::write(WIDE, home.path()), home.path()).await;
    let file = Gguf::open(&path).unwrap();
    for matrix in ["attn_q", "attn_k", "attn_output", "ffn_gate", "ffn_up", "ffn_down"] {
        assert_eq!(stored_type(&file, &format!("blk.0.{matrix}")), GgmlDType::Q4K, "{matrix}");
    }
    for matrix in ["token_embd", "blk.0.attn_v", "output"] {
        assert_eq!(stored_type(&file, matrix), GgmlDType::Q8_0, "{matrix}");
    }
    assert_agrees(Decoder::load(&file).unwrap(), WIDE);
    assert_faults_would_show(&path, WIDE);
}

#[tokio::test]
async fn a_narrow_model_goes_through_eight_bits_and_agrees_with_pytorch() {
    let home = tempfile::tempdir().unwrap();
    let path = quantised(&checkpoint::write(NARROW, home.path()), home.path()).await;
    let file = Gguf::open(&path).unwrap();
    for (name, tensor) in &file.content.tensor_infos {
        let expected = if name.contains("norm") { GgmlDType::F32 } else { GgmlDType::Q8_0 };
        assert_eq!(tensor.ggml_dtype, expected, "{name}");
    }
    assert!(!file.has("output"));
    assert_agrees(Decoder::load(&file).unwrap(), NARROW);
    assert_faults_would_show(&path, NARROW);
}

#[tokio::test]
async fn each_relative_of_llama_agrees_with_pytorch_and_would_not_without_its_own_trait() {
    for name in ["smollm3", "qwen2", "qwen3"] {
        let home = tempfile::tempdir().unwrap();
        let path = quantised(&checkpoint::write(name, home.path()), home.path()).await;
        let file = Gguf::open(&path).unwrap();
        assert_agrees(Decoder::load(&file).unwrap(), name);

        let pairs_neighbours = Architecture::find(name).unwrap().pairs_neighbours;
        let plain = Architecture { name, pairs_neighbours, ..LLAMA };
        assert_disagrees(decoder_as(&plain, &file), name, "its own trait left out");
    }
}

/// Shows that the tolerance is tight enough, by putting in faults that a decoder could really have.
fn assert_faults_would_show(path: &Path, name: &str) {
    let open = || Gguf::open(path).unwrap();
    let halves = Architecture { pairs_neighbours: false, ..LLAMA };
    assert_disagrees(decoder_as(&halves, &open()), name, "the wrong values rotated together");

    let mut file = open();
    file.content.metadata.insert(LLAMA.key(Setting::RopeBase), Value::F32(USUAL_ROPE_BASE));
    assert_disagrees(decoder_as(&LLAMA, &file), name, "the wrong rotary base");

    let mut file = open();
    file.content.metadata.remove(&LLAMA.key(Setting::Epsilon));
    assert_disagrees(decoder_as(&LLAMA, &file), name, "the wrong epsilon");

    for (matrix, heads) in [("attn_q", Setting::Heads), ("attn_k", Setting::KvHeads), ("attn_v", Setting::KvHeads)] {
        let file = with_heads_shifted(path, &format!("blk.1.{matrix}"), heads);
        assert_disagrees(decoder_as(&LLAMA, &file), name, &format!("the heads of one {matrix} shifted"));
    }
}

/// A copy of the file at `path`, in which each head of `matrix` has the place of the one before it.
fn with_heads_shifted(path: &Path, matrix: &str, heads: Setting) -> Gguf {
    let file = Gguf::open(path).unwrap();
    let tensor = &file.content.tensor_infos[&format!("{matrix}.weight")];
    let blocks = tensor.shape.elem_count() / tensor.ggml_dtype.block_size();
    let matrix_bytes = blocks * tensor.ggml_dtype.type_size();
    let head_bytes = matrix_bytes / file.number(&LLAMA.key(heads)).unwrap();
    let start = (file.content.tensor_data_offset + tensor.offset) as usize;

    let mut bytes = fs::read(path).unwrap();
    bytes[start..start + matrix_bytes].rotate_left(head_bytes);
    let copy = path.with_file_name(matrix);
    fs::write(&copy, bytes).unwrap();
    Gguf::open(&copy).unwrap()
}

fn decoder_as(architecture: &Architecture, file: &Gguf) -> Decoder {
    Decoder::new(Llama::load_as(architecture, file, &device()).unwrap())
}

fn stored_type(file: &Gguf, name: &str) -> GgmlDType {
    file.content.tensor_infos[&format!("{name}.weight")].ggml_dtype
}

fn assert_agrees(decoder: Decoder, name: &str) {
    let errors = errors_by_position(decoder, name);
    assert!(errors.iter().all(|&error| error < TOLERANCE), "{name}, by position: {errors:.3?}");
}

/// In the prompt and in the cached steps alike.
fn assert_disagrees(decoder: Decoder, name: &str, fault: &str) {
    let errors = errors_by_position(decoder, name);
    let (prompt, steps) = errors.split_at(PROMPT_TOKENS);
    for part in [prompt, steps] {
        assert!(part.iter().any(|&error| error > TOLERANCE), "{name} would pass with {fault}: {errors:.3?}");
    }
}

fn errors_by_position(mut decoder: Decoder, name: &str) -> Vec<f32> {
    let saved = checkpoint::fixture(name).join("expected.safetensors");
    let saved = candle_core::safetensors::load(saved, &Device::Cpu).unwrap();
    let expected: Vec<Vec<f32>> = saved["logits"].to_vec2().unwrap();
    let tokens: Vec<i64> = saved["tokens"].to_vec1().unwrap();
    let tokens: Vec<u32> = tokens.into_iter().map(|token| token as u32).collect();
    assert!(tokens.len() > 2 * PAGE, "the steps must cross into another page");

    let mut sequence = Sequence::default();
    let (prompt, steps) = tokens.split_at(PROMPT_TOKENS);
    let mut actual = decoder.logits_after_each(&mut sequence, prompt);
    for &token in steps {
        actual.extend(decoder.logits_after_each(&mut sequence, &[token]));
    }

    assert_eq!(actual.len(), expected.len());
    actual.iter().zip(&expected).map(|(actual, expected)| relative_error(actual, expected)).collect()
}

/// The length of the difference, as a share of the length of `expected`.
fn relative_error(actual: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(actual.len(), expected.len());
    let difference: f32 = actual.iter().zip(expected).map(|(actual, expected)| (actual - expected).powi(2)).sum();
    let size: f32 = expected.iter().map(|expected| expected.powi(2)).sum();
    (difference / size).sqrt()
}
