//! Writes the checkpoints that `tests/fixtures/make.py` ran through PyTorch.
//!
//! A model wide enough for Q4_K is too large to commit, so both sides derive its weights from integers.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use candle_core::{DType, Device, Tensor};
use serde::Deserialize;
use serde_json::json;

use crate::models::hub::read_json;

/// Its layers are quantised to Q4_K, and it has an output matrix of its own.
pub const WIDE: &str = "llama-wide";
/// It is quantised to Q8_0, and its embeddings are its output matrix too.
pub const NARROW: &str = "llama-narrow";
/// Weights that share a scale when they are quantised.
const GROUP: u32 = 32;

#[derive(Deserialize)]
struct Sizes {
    model_type: String,
    vocab_size: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    num_key_value_heads: usize,
    head_dim: Option<usize>,
    tie_word_embeddings: bool,
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Gives the checkpoint's folder.
pub fn write(name: &str, home: &Path) -> PathBuf {
    let folder = home.join(name);
    fs::create_dir(&folder).unwrap();
    fs::copy(fixture(name).join("config.json"), folder.join("config.json")).unwrap();
    write_tokenizer(&folder);

    let sizes: Sizes = read_json(&folder, "config.json").unwrap();
    let mut tensors = HashMap::new();
    for (name, shape) in shapes(&sizes) {
        let weights = derived_weights(&name, &shape);
        tensors.insert(name, weights);
    }
    candle_core::safetensors::save(&tensors, folder.join("model.safetensors")).unwrap();
    folder
}

/// Of the pinned models' family, so that the converter writes all that it writes for them.
fn write_tokenizer(folder: &Path) {
    let end = json!({
        "id": 3,
        "content": "<end>",
        "special": true,
        "single_word": false,
        "lstrip": false,
        "rstrip": false,
        "normalized": false,
    });
    let digits = json!({"type": "Digits", "individual_digits": true});
    let tokenizer = json!({
        "version": "1.0",
        "added_tokens": [end],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [digits]},
        "model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]},
    });
    let settings = json!({
        "chat_template": "{% for message in messages %}{{ message.content }}<end>{% endfor %}",
        "bos_token": {"content": "a"},
        "eos_token": "<end>",
    });
    fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
    fs::write(folder.join("tokenizer_config.json"), settings.to_string()).unwrap();
}

/// By PyTorch's names. They are listed apart from the table of architectures, which is what is under test.
fn shapes(sizes: &Sizes) -> HashMap<String, Vec<usize>> {
    let mut shapes = HashMap::new();
    shapes.insert("model.embed_tokens.weight".to_owned(), vec![sizes.vocab_size, sizes.hidden_size]);
    shapes.insert("model.norm.weight".to_owned(), vec![sizes.hidden_size]);
    if !sizes.tie_word_embeddings {
        shapes.insert("lm_head.weight".to_owned(), vec![sizes.vocab_size, sizes.hidden_size]);
    }
    for layer in 0..sizes.num_hidden_layers {
        for (name, shape) in layer_shapes(sizes) {
            shapes.insert(format!("model.layers.{layer}.{name}"), shape);
        }
    }
    shapes
}

fn layer_shapes(sizes: &Sizes) -> Vec<(&'static str, Vec<usize>)> {
    let width = sizes.hidden_size;
    let head_size = sizes.head_dim.unwrap_or(width / sizes.num_attention_heads);
    let query_width = sizes.num_attention_heads * head_size;
    let key_width = sizes.num_key_value_heads * head_size;

    let mut shapes = vec![
        ("input_layernorm.weight", vec![width]),
        ("self_attn.q_proj.weight", vec![query_width, width]),
        ("self_attn.k_proj.weight", vec![key_width, width]),
        ("self_attn.v_proj.weight", vec![key_width, width]),
        ("self_attn.o_proj.weight", vec![width, query_width]),
        ("post_attention_layernorm.weight", vec![width]),
        ("mlp.gate_proj.weight", vec![sizes.intermediate_size, width]),
        ("mlp.up_proj.weight", vec![sizes.intermediate_size, width]),
        ("mlp.down_proj.weight", vec![width, sizes.intermediate_size]),
    ];
    if sizes.model_type == "qwen2" {
        shapes.push(("self_attn.q_proj.bias", vec![query_width]));
        shapes.push(("self_attn.k_proj.bias", vec![key_width]));
        shapes.push(("self_attn.v_proj.bias", vec![key_width]));
    }
    if sizes.model_type == "qwen3" {
        shapes.push(("self_attn.q_norm.weight", vec![head_size]));
        shapes.push(("self_attn.k_norm.weight", vec![head_size]));
    }
    shapes
}

/// Each is a small integer over a power of two, which the checkpoints' usual type holds exactly.
fn derived_weights(name: &str, shape: &[usize]) -> Tensor {
    let seed = name.bytes().fold(0, |seed, byte| mix(seed ^ u32::from(byte)));
    let indices = 0..shape.iter().product::<usize>() as u32;
    let values: Vec<f32> = match shape {
        [_, columns] => {
            // Keeps a product about as large as its input.
            let divisor = (32 << (columns.ilog2() / 2)) as f32;
            indices.map(|index| centred_level(seed, index) * group_scale(index) / divisor).collect()
        }
        _ => indices.map(|index| 1.0 + centred_level(seed, index) / 32.0).collect(),
    };
    Tensor::from_vec(values, shape, &Device::Cpu).unwrap().to_dtype(DType::BF16).unwrap()
}

/// One of sixteen evenly spaced numbers, of which every group has the least and the greatest.
///
/// Four bits hold such weights almost exactly. Ordinary ones lose so much that a fault could hide in the tolerance.
fn centred_level(seed: u32, index: u32) -> f32 {
    // If those two stood in the same columns of every row, their common direction would drown out the rest.
    let place = (index ^ mix((index / GROUP) ^ seed)) % GROUP;
    let level = match place {
        0 => 0,
        1 => 15,
        _ => mix(index ^ seed) % 16,
    };
    2.0 * level as f32 - 15.0
}

/// Q4_K stores a group's scale in 63rds of its block's largest, so thirds are exact.
fn group_scale(index: u32) -> f32 {
    (index / GROUP % 3 + 1) as f32
}

/// A 32-bit hash.
fn mix(mut number: u32) -> u32 {
    for _ in 0..2 {
        number = ((number >> 16) ^ number).wrapping_mul(0x45d_9f3b);
    }
    (number >> 16) ^ number
}
