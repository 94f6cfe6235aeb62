//! Reads a checkpoint's config.json, refuses what the network would run wrongly, and gives GGUF's settings for it.

use std::path::Path;

use anyhow::{Context, Result, bail};
use candle_core::quantized::gguf_file::Value;
use serde::Deserialize;
use serde_json::Value as Json;

use super::Metadata;
use crate::llm::builtin::architecture::{Architecture, NAME_KEY, Setting, USUAL_ROPE_BASE};
use crate::models::hub::read_json;

const SERVE_IT: &str = "Serve it, and use --base-url";

#[derive(Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    max_position_embeddings: usize,
    rms_norm_eps: f32,
    rope_theta: Option<f32>,
    /// Where transformers keeps the base from its version 5 on.
    rope_parameters: Option<RopeParameters>,
    #[serde(default)]
    pub tie_word_embeddings: bool,
}

#[derive(Deserialize)]
struct RopeParameters {
    rope_theta: Option<f32>,
}

/// Refuses a checkpoint that the network would run wrongly.
pub fn architecture(folder: &Path) -> Result<&'static Architecture> {
    let config: Json = read_json(folder, "config.json")?;
    let name = &config["model_type"];
    let found = name.as_str().and_then(Architecture::find);
    let architecture = found.with_context(|| format!("{}. {SERVE_IT}", Architecture::refusal(name)))?;
    if let Some(feature) = unsupported_feature(architecture, &config) {
        bail!("it uses {feature}, which the built-in engine does not support. {SERVE_IT}");
    }
    Ok(architecture)
}

fn unsupported_feature(architecture: &Architecture, config: &Json) -> Option<&'static str> {
    let rope_type = config["rope_parameters"]["rope_type"].as_str().unwrap_or("default");
    let adds_attention_biases = config["attention_bias"] == true && !architecture.has_attention_biases;
    // Despite its name, this list has a 1 for each layer that is rotated.
    let mut rotations = config["no_rope_layers"].as_array().into_iter().flatten().enumerate();
    let rotates_other_layers = rotations.any(|(layer, is_rotated)| (is_rotated != 0) != architecture.rotates(layer));

    let features = [
        (!config["rope_scaling"].is_null() || rope_type != "default", "rope scaling"),
        (rotates_other_layers, "an unusual choice of layers without rotary positions"),
        (adds_attention_biases || config["mlp_bias"] == true, "biases"),
        (config["use_sliding_window"] == true, "a sliding window"),
        (config["hidden_act"].as_str().is_some_and(|name| name != "silu"), "an activation other than SiLU"),
        (!config["quantization_config"].is_null(), "weights that are quantised already"),
    ];
    features.into_iter().find(|(is_used, _)| *is_used).map(|(_, feature)| feature)
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self> {
        serde_json::from_value(read_json(folder, "config.json")?).context("its config.json is incomplete")
    }

    pub fn kv_heads(&self) -> usize {
        self.num_key_value_heads.unwrap_or(self.num_attention_heads)
    }

    fn rope_base(&self) -> f32 {
        let newer = self.rope_parameters.as_ref().and_then(|parameters| parameters.rope_theta);
        newer.or(self.rope_theta).unwrap_or(USUAL_ROPE_BASE)
    }

    pub fn metadata(&self, architecture: &Architecture) -> Metadata {
        let number = |setting, value: usize| (architecture.key(setting), Value::U32(value as u32));
        let float = |setting, value: f32| (architecture.key(setting), Value::F32(value));
        let mut metadata = vec![
            (NAME_KEY.into(), Value::String(architecture.name.into())),
            number(Setting::Layers, self.num_hidden_layers),
            number(Setting::ContextTokens, self.max_position_embeddings),
            number(Setting::Width, self.hidden_size),
            number(Setting::FeedWidth, self.intermediate_size),
            number(Setting::Heads, self.num_attention_heads),
            number(Setting::KvHeads, self.kv_heads()),
            float(Setting::Epsilon, self.rms_norm_eps),
            float(Setting::RopeBase, self.rope_base()),
        ];

        // A file that gives no size for a head means an even share of the width.
        if let Some(size) = self.head_dim
            && size.saturating_mul(self.num_attention_heads) != self.hidden_size
        {
            metadata.push(number(Setting::KeySize, size));
            metadata.push(number(Setting::ValueSize, size));
        }
        metadata
    }
}
