//! Checkpoints with the real architectures, random weights and one token a byte, for `doctor` and for tests.
//!
//! `tests/` includes this file, so it uses nothing else of the crate.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use candle_core::{DType, Device, Tensor, safetensors};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

/// The 256 bytes, and then special tokens, which are written `<|256|>` and so on.
pub const VOCABULARY: usize = 288;
const BYTES: usize = 256;
const SEED: u64 = 7;

/// The contents of a `tokenizer.json`.
pub fn tokenizer() -> Value {
    let mut alphabet: Vec<char> = ByteLevel::alphabet().into_iter().collect();
    alphabet.sort_unstable();
    let vocabulary: HashMap<String, usize> = alphabet.iter().map(char::to_string).zip(0..).collect();
    let special_tokens: Vec<Value> = (BYTES..VOCABULARY).map(special_token).collect();
    let byte_level = json!({
        "type": "ByteLevel",
        "add_prefix_space": false,
        "trim_offsets": false,
        "use_regex": false,
    });
    json!({
        "version": "1.0",
        "added_tokens": special_tokens,
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {
            "type": "BPE",
            "vocab": vocabulary,
            "merges": [],
        },
    })
}

fn special_token(id: usize) -> Value {
    json!({
        "id": id,
        "content": format!("<|{id}|>"),
        "special": true,
        "single_word": false,
        "lstrip": false,
        "rstrip": false,
        "normalized": false,
    })
}

/// A checkpoint's tensors, drawn in the order in which they are added.
struct RandomWeights {
    tensors: HashMap<String, Tensor>,
    random: StdRng,
    spread: f32,
    dtype: DType,
}

impl RandomWeights {
    fn new(spread: f32, dtype: DType) -> Self {
        Self { tensors: HashMap::new(), random: StdRng::seed_from_u64(SEED), spread, dtype }
    }

    fn add(&mut self, name: &str, shape: &[usize]) -> Result<()> {
        let is_gain = name.to_lowercase().ends_with("norm.weight");
        let centre = if is_gain { 1.0 } else { 0.0 };
        let count: usize = shape.iter().product();
        let values = (0..count).map(|_| centre + self.random.random_range(-self.spread..self.spread)).collect();
        let tensor = Tensor::from_vec(values, shape, &Device::Cpu)?;
        self.tensors.insert(name.to_owned(), tensor.to_dtype(self.dtype)?);
        Ok(())
    }

    fn add_with_bias(&mut self, layer: &str, shape: &[usize]) -> Result<()> {
        self.add(&format!("{layer}.weight"), shape)?;
        self.add(&format!("{layer}.bias"), &shape[..1])
    }

    /// Writes a model's three files, and gives the name that it is loaded by.
    fn save(&self, folder: &Path, config: &Value) -> Result<String> {
        fs::create_dir_all(folder)?;
        safetensors::save(&self.tensors, folder.join("model.safetensors"))?;
        fs::write(folder.join("config.json"), config.to_string())?;
        fs::write(folder.join("tokenizer.json"), tokenizer().to_string())?;
        Ok(folder.to_string_lossy().into_owned())
    }
}

/// An encoder or an entailment model. Each `write` method gives the name that the model is loaded by.
#[derive(Clone, Copy)]
pub struct ReaderShape {
    pub width: usize,
    /// The width inside a layer's feed-forward part.
    pub widened: usize,
    pub layers: usize,
    pub heads: usize,
    /// The longest text, in tokens.
    pub positions: usize,
    /// Rows of DeBERTa's distance table.
    pub distances: usize,
    /// How far a weight may lie from its centre.
    pub spread: f32,
    /// What the file holds.
    pub dtype: DType,
}

impl ReaderShape {
    pub fn write_encoder(&self, folder: &Path) -> Result<String> {
        let mut weights = self.shared_weights("", "")?;
        weights.add("embeddings.position_embeddings.weight", &[self.positions, self.width])?;
        weights.add("embeddings.token_type_embeddings.weight", &[2, self.width])?;
        weights.save(folder, &self.config("bert"))
    }

    pub fn write_entailment(&self, folder: &Path) -> Result<String> {
        let mut weights = self.shared_weights("deberta.", "_proj")?;
        weights.add("deberta.encoder.rel_embeddings.weight", &[self.distances, self.width])?;
        weights.add_with_bias("deberta.encoder.LayerNorm", &[self.width])?;
        weights.add_with_bias("pooler.dense", &[self.width, self.width])?;
        weights.add_with_bias("classifier", &[3, self.width])?;
        let mut config = self.config("deberta-v2");
        config["id2label"] = json!({
            "0": "entailment",
            "1": "neutral",
            "2": "contradiction",
        });
        weights.save(folder, &config)
    }

    fn config(&self, model_type: &str) -> Value {
        json!({
            "model_type": model_type,
            "num_hidden_layers": self.layers,
            "num_attention_heads": self.heads,
            "max_position_embeddings": self.positions,
            "layer_norm_eps": 1e-7,
        })
    }

    /// What BERT and DeBERTa both have. `prefix` begins every name, and `suffix` ends those of the projections.
    fn shared_weights(&self, prefix: &str, suffix: &str) -> Result<RandomWeights> {
        let Self { width, widened, .. } = *self;
        let mut weights = RandomWeights::new(self.spread, self.dtype);
        weights.add(&format!("{prefix}embeddings.word_embeddings.weight"), &[VOCABULARY, width])?;
        weights.add_with_bias(&format!("{prefix}embeddings.LayerNorm"), &[width])?;
        for index in 0..self.layers {
            let layer = format!("{prefix}encoder.layer.{index}");
            for projection in ["query", "key", "value"] {
                weights.add_with_bias(&format!("{layer}.attention.self.{projection}{suffix}"), &[width, width])?;
            }
            weights.add_with_bias(&format!("{layer}.attention.output.dense"), &[width, width])?;
            weights.add_with_bias(&format!("{layer}.intermediate.dense"), &[widened, width])?;
            weights.add_with_bias(&format!("{layer}.output.dense"), &[width, widened])?;
            weights.add_with_bias(&format!("{layer}.attention.output.LayerNorm"), &[width])?;
            weights.add_with_bias(&format!("{layer}.output.LayerNorm"), &[width])?;
        }
        Ok(weights)
    }
}

/// Models of two layers, for tests. Each method writes one under `folder`, and gives the name that it is loaded by.
#[cfg(test)]
pub struct Generator<'a> {
    pub folder: &'a Path,
    pub width: usize,
    /// How far a weight may lie from its centre.
    pub spread: f32,
}

#[cfg(test)]
impl Generator<'_> {
    const LAYERS: usize = 2;
    const HEADS: usize = 2;

    fn reader(&self) -> ReaderShape {
        ReaderShape {
            width: self.width,
            widened: self.width,
            layers: Self::LAYERS,
            heads: Self::HEADS,
            positions: 128,
            distances: 32,
            spread: self.spread,
            dtype: DType::F32,
        }
    }

    pub fn encoder(&self) -> Result<String> {
        self.reader().write_encoder(&self.folder.join("encoder"))
    }

    pub fn entailment(&self) -> Result<String> {
        self.reader().write_entailment(&self.folder.join("entailment"))
    }

    pub fn llama(&self) -> Result<String> {
        let config = json!({
            "model_type": "llama",
            "hidden_size": self.width,
            "intermediate_size": self.width,
            "num_hidden_layers": Self::LAYERS,
            "num_attention_heads": Self::HEADS,
            "num_key_value_heads": 1,
            "max_position_embeddings": 4096,
            "rms_norm_eps": 1e-5,
        });
        let tokenizer_config = json!({
            "chat_template": "{% for message in messages %}<|256|>{{ message.content }}<|257|>{% endfor %}<|256|>",
            "eos_token": "<|257|>",
        });
        let folder = self.folder.join("llama");
        let name = self.llama_weights()?.save(&folder, &config)?;
        fs::write(folder.join("tokenizer_config.json"), tokenizer_config.to_string())?;
        Ok(name)
    }

    fn llama_weights(&self) -> Result<RandomWeights> {
        let width = self.width;
        let mut weights = RandomWeights::new(self.spread, DType::F32);
        weights.add("model.embed_tokens.weight", &[VOCABULARY, width])?;
        weights.add("model.norm.weight", &[width])?;
        weights.add("lm_head.weight", &[VOCABULARY, width])?;
        for index in 0..Self::LAYERS {
            let layer = format!("model.layers.{index}");
            for norm in ["input", "post_attention"] {
                weights.add(&format!("{layer}.{norm}_layernorm.weight"), &[width])?;
            }
            for square in ["self_attn.q", "self_attn.o", "mlp.gate", "mlp.up", "mlp.down"] {
                weights.add(&format!("{layer}.{square}_proj.weight"), &[width, width])?;
            }
            // The heads share one head of keys and values.
            for shared in ["self_attn.k", "self_attn.v"] {
                weights.add(&format!("{layer}.{shared}_proj.weight"), &[width / Self::HEADS, width])?;
            }
        }
        Ok(weights)
    }
}
