//! Models with the real architectures, random weights and one token a byte, for `doctor` and for tests.
//!
//! `tests/` includes this file, so it uses nothing else of the crate.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use candle_core::{Device, Tensor};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

const VOCABULARY: usize = 288;
const LAYERS: usize = 2;

type Shapes = Vec<(String, Vec<usize>)>;

fn tokenizer() -> Value {
    let mut alphabet: Vec<char> = ByteLevel::alphabet().into_iter().collect();
    alphabet.sort_unstable();
    let vocabulary: HashMap<String, usize> = alphabet.iter().map(char::to_string).zip(0..).collect();
    let special = |id: usize| json!({"id": id, "content": format!("<|{id}|>"), "special": true, "single_word": false, "lstrip": false, "rstrip": false, "normalized": false});
    let bytes = json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false, "use_regex": false});
    let added: Vec<Value> = (256..VOCABULARY).map(special).collect();
    json!({"version": "1.0", "added_tokens": added, "pre_tokenizer": bytes, "decoder": bytes, "model": {"type": "BPE", "vocab": vocabulary, "merges": []}})
}

fn with_bias(name: String, shape: &[usize]) -> [(String, Vec<usize>); 2] {
    [(format!("{name}.weight"), shape.to_vec()), (format!("{name}.bias"), vec![shape[0]])]
}

/// Each method writes a model, and gives its folder.
pub struct Generator<'a> {
    pub folder: &'a Path,
    pub width: usize,
    /// How far a weight may lie from its centre.
    pub spread: f32,
}

impl Generator<'_> {
    fn write(&self, name: &str, config: Value, shapes: Shapes) -> Result<String> {
        let (folder, mut random) = (self.folder.join(name), StdRng::seed_from_u64(7));
        let tensor = |(name, shape): (String, Vec<usize>)| {
            let centre = f32::from(name.to_lowercase().ends_with("norm.weight"));
            let values: Vec<f32> = (0..shape.iter().product::<usize>())
                .map(|_| centre + random.random_range(-self.spread..self.spread))
                .collect();
            Ok((name, Tensor::from_vec(values, shape, &Device::Cpu)?))
        };
        std::fs::create_dir_all(&folder)?;
        candle_core::safetensors::save(
            &shapes.into_iter().map(tensor).collect::<Result<_>>()?,
            folder.join("model.safetensors"),
        )?;
        std::fs::write(folder.join("config.json"), config.to_string())?;
        std::fs::write(folder.join("tokenizer.json"), tokenizer().to_string())?;
        Ok(folder.to_string_lossy().into_owned())
    }

    fn reader(&self, kind: &str, prefix: &str, suffix: &str) -> (Value, Shapes) {
        let mut shapes = vec![(format!("{prefix}embeddings.word_embeddings.weight"), vec![VOCABULARY, self.width])];
        shapes.extend(with_bias(format!("{prefix}embeddings.LayerNorm"), &[self.width]));
        for layer in (0..LAYERS).map(|index| format!("{prefix}encoder.layer.{index}")) {
            shapes.extend(["query", "key", "value"].into_iter().flat_map(|name| {
                with_bias(format!("{layer}.attention.self.{name}{suffix}"), &[self.width, self.width])
            }));
            shapes.extend(
                ["attention.output", "intermediate", "output"]
                    .into_iter()
                    .flat_map(|name| with_bias(format!("{layer}.{name}.dense"), &[self.width, self.width])),
            );
            shapes.extend(
                ["attention.output", "output"]
                    .into_iter()
                    .flat_map(|name| with_bias(format!("{layer}.{name}.LayerNorm"), &[self.width])),
            );
        }
        (
            json!({"model_type": kind, "num_hidden_layers": LAYERS, "num_attention_heads": 2, "max_position_embeddings": 128, "layer_norm_eps": 1e-7}),
            shapes,
        )
    }

    pub fn encoder(&self) -> Result<String> {
        let (config, mut shapes) = self.reader("bert", "", "");
        shapes.extend(
            [("position", 128), ("token_type", 2)]
                .map(|(name, rows)| (format!("embeddings.{name}_embeddings.weight"), vec![rows, self.width])),
        );
        self.write("encoder", config, shapes)
    }

    pub fn entailment(&self) -> Result<String> {
        let (mut config, mut shapes) = self.reader("deberta-v2", "deberta.", "_proj");
        config["id2label"] = json!({"0": "entailment", "1": "neutral", "2": "contradiction"});
        shapes.push(("deberta.encoder.rel_embeddings.weight".into(), vec![32, self.width]));
        let heads: [(&str, &[usize]); 3] = [
            ("deberta.encoder.LayerNorm", &[self.width]),
            ("pooler.dense", &[self.width, self.width]),
            ("classifier", &[3, self.width]),
        ];
        shapes.extend(heads.into_iter().flat_map(|(name, shape)| with_bias(name.into(), shape)));
        self.write("entailment", config, shapes)
    }

    pub fn llama(&self) -> Result<String> {
        let mut shapes = vec![
            ("model.embed_tokens.weight".to_owned(), vec![VOCABULARY, self.width]),
            ("model.norm.weight".into(), vec![self.width]),
            ("lm_head.weight".into(), vec![VOCABULARY, self.width]),
        ];
        for layer in (0..LAYERS).map(|index| format!("model.layers.{index}")) {
            shapes.extend(
                ["input", "post_attention"].map(|name| (format!("{layer}.{name}_layernorm.weight"), vec![self.width])),
            );
            shapes.extend(
                ["self_attn.q", "self_attn.o", "mlp.gate", "mlp.up", "mlp.down"]
                    .map(|name| (format!("{layer}.{name}_proj.weight"), vec![self.width, self.width])),
            );
            shapes.extend(
                ["k", "v"]
                    .map(|name| (format!("{layer}.self_attn.{name}_proj.weight"), vec![self.width / 2, self.width])),
            );
        }
        let config = json!({
            "model_type": "llama", "hidden_size": self.width, "intermediate_size": self.width, "num_hidden_layers": LAYERS,
            "num_attention_heads": 2, "num_key_value_heads": 1, "max_position_embeddings": 4096, "rms_norm_eps": 1e-5,
        });
        let folder = self.write("llama", config, shapes)?;
        let template = "{% for message in messages %}<|256|>{{ message.content }}<|257|>{% endfor %}<|256|>";
        std::fs::write(
            Path::new(&folder).join("tokenizer_config.json"),
            json!({"chat_template": template, "eos_token": "<|257|>"}).to_string(),
        )?;
        Ok(folder)
    }
}
