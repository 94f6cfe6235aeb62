//! Quantises a Hugging Face Llama checkpoint into a GGUF file, which llama.cpp can also run.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use candle_core::quantized::gguf_file::{self, Value};
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::models::hub::{read_json, weight_files};

/// Part of the cached file's name. Change it when the output changes.
pub const RECIPE: &str = "1";
/// Narrower models lose too much at four bits, and are fast enough at eight.
const FOUR_BIT_WIDTH: usize = 2048;

#[derive(Deserialize)]
struct Config {
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    max_position_embeddings: usize,
    rms_norm_eps: f32,
    rope_theta: Option<f32>,
    #[serde(default)]
    tie_word_embeddings: bool,
}

struct Entry {
    source: String,
    target: String,
    /// GGUF pairs neighbouring values for rotary positions; checkpoints pair a head's two halves.
    rotary_heads: Option<usize>,
}

/// Changes whenever the weights in `folder` do.
pub fn source_identity(folder: &Path) -> Result<String> {
    let mut identity = fs::canonicalize(folder)?.display().to_string();
    for file in weight_files(folder)? {
        let about = fs::metadata(folder.join(&file))
            .with_context(|| format!("{} has no {file}; give a model's own folder", folder.display()))?;
        identity += &format!(" {} {:?}", about.len(), about.modified().ok());
    }
    Ok(identity)
}

pub fn to_gguf(folder: &Path, target: &Path, report: impl Fn(usize, usize) + Sync) -> Result<()> {
    let config: Json = read_json(folder, "config.json")?;
    ensure!(
        config["model_type"] == "llama",
        "it is a {} model, and the built-in engine runs only Llama-architecture ones. Serve it, and use --base-url",
        config["model_type"]
    );
    ensure!(
        config["rope_scaling"].is_null() && config["attention_bias"] != true && config["mlp_bias"] != true,
        "it uses rope scaling or biases, which are not supported in a checkpoint. Serve it, and use --base-url"
    );
    let config: Config = serde_json::from_value(config).context("its config.json is incomplete")?;
    let mut metadata = network_metadata(&config);
    metadata.extend(tokenizer_metadata(folder)?);

    let files: Vec<PathBuf> = weight_files(folder)?.iter().map(|file| folder.join(file)).collect();
    let (entries, done) = (entries(&config), AtomicUsize::new(0));
    let quantise_one = |entry: &Entry| {
        let tensor =
            quantise(&files, entry, config.hidden_size).with_context(|| format!("could not read {}", entry.source))?;
        report(done.fetch_add(1, Ordering::Relaxed) + 1, entries.len());
        Ok(tensor)
    };
    let tensors: Vec<QTensor> = entries.par_iter().map(quantise_one).collect::<Result<_>>()?;

    let cache = target.parent().context("the cache has no folder")?;
    let write = |file: &mut tempfile::NamedTempFile| -> Result<()> {
        let metadata: Vec<_> = metadata.iter().map(|(key, value)| (*key, value)).collect();
        let tensors: Vec<_> = entries.iter().map(|entry| entry.target.as_str()).zip(&tensors).collect();
        let mut writer = BufWriter::new(file.as_file_mut());
        gguf_file::write(&mut writer, &metadata, &tensors)?;
        Ok(writer.flush()?)
    };
    crate::base::storage::replace(target, write)
        .with_context(|| format!("could not write to {}; check its free space", cache.display()))
}

fn entries(config: &Config) -> Vec<Entry> {
    let entry = |source: &str, target: &str, rotary_heads| Entry {
        source: format!("{source}.weight"),
        target: format!("{target}.weight"),
        rotary_heads,
    };
    let mut entries = vec![entry("model.embed_tokens", "token_embd", None), entry("model.norm", "output_norm", None)];
    entries.extend((!config.tie_word_embeddings).then(|| entry("lm_head", "output", None)));
    let parts = [
        ("input_layernorm", "attn_norm", None),
        ("self_attn.q_proj", "attn_q", Some(config.num_attention_heads)),
        ("self_attn.k_proj", "attn_k", config.num_key_value_heads.or(Some(config.num_attention_heads))),
        ("self_attn.v_proj", "attn_v", None),
        ("self_attn.o_proj", "attn_output", None),
        ("post_attention_layernorm", "ffn_norm", None),
        ("mlp.gate_proj", "ffn_gate", None),
        ("mlp.up_proj", "ffn_up", None),
        ("mlp.down_proj", "ffn_down", None),
    ];
    for layer in 0..config.num_hidden_layers {
        entries.extend(parts.map(|(source, target, heads)| {
            entry(&format!("model.layers.{layer}.{source}"), &format!("blk.{layer}.{target}"), heads)
        }));
    }
    entries
}

fn quantise(files: &[PathBuf], entry: &Entry, width: usize) -> Result<QTensor> {
    // Mapped afresh for each tensor, so that the whole checkpoint is never resident at once.
    // SAFETY: model files are replaced by renaming, never changed in place.
    let mut tensor =
        unsafe { MmapedSafetensors::multi(files) }?.load(&entry.source, &Device::Cpu)?.to_dtype(DType::F32)?;
    let Ok((rows, columns)) = tensor.dims2() else {
        return Ok(QTensor::quantize(&tensor, GgmlDType::F32)?);
    };
    if let Some(heads) = entry.rotary_heads {
        tensor = tensor.reshape((heads, 2, (), columns))?.transpose(1, 2)?.reshape((rows, columns))?;
    }
    // The vocabulary and the attention values suffer most from rounding, and are a small share of the weights.
    let four_bits = width >= FOUR_BIT_WIDTH && entry.target.starts_with("blk.") && !entry.target.contains("attn_v");
    let preferred = [GgmlDType::Q4K, GgmlDType::Q8_0].into_iter().skip(usize::from(!four_bits));
    let dtype =
        preferred.into_iter().find(|dtype| columns.is_multiple_of(dtype.block_size())).unwrap_or(GgmlDType::F32);
    Ok(QTensor::quantize(&tensor, dtype)?)
}

fn network_metadata(config: &Config) -> Vec<(&'static str, Value)> {
    let number = |value: usize| Value::U32(value as u32);
    vec![
        ("general.architecture", Value::String("llama".into())),
        ("llama.block_count", number(config.num_hidden_layers)),
        ("llama.context_length", number(config.max_position_embeddings)),
        ("llama.embedding_length", number(config.hidden_size)),
        ("llama.feed_forward_length", number(config.intermediate_size)),
        ("llama.attention.head_count", number(config.num_attention_heads)),
        ("llama.attention.head_count_kv", number(config.num_key_value_heads.unwrap_or(config.num_attention_heads))),
        ("llama.attention.layer_norm_rms_epsilon", Value::F32(config.rms_norm_eps)),
        ("llama.rope.freq_base", Value::F32(config.rope_theta.unwrap_or(10_000.0))),
    ]
}

fn tokenizer_metadata(folder: &Path) -> Result<Vec<(&'static str, Value)>> {
    const NORMAL: i32 = 1;
    const CONTROL: i32 = 3;
    let (json, settings): (Json, Json) =
        (read_json(folder, "tokenizer.json")?, read_json(folder, "tokenizer_config.json")?);
    let tokenizer: tokenizers::Tokenizer =
        json.to_string().parse().map_err(anyhow::Error::msg).context("its tokenizer.json is damaged")?;
    let id_of = |key: &str| tokenizer.token_to_id(settings[key].as_str().or(settings[key]["content"].as_str())?);
    let template =
        settings["chat_template"].as_str().context("it has no chat template; choose an instruction-tuned model")?;
    let mut metadata = vec![
        ("tokenizer.huggingface.json", Value::String(json.to_string())),
        ("tokenizer.chat_template", Value::String(template.into())),
        ("tokenizer.ggml.eos_token_id", Value::U32(id_of("eos_token").context("its tokenizer names no end token")?)),
    ];
    metadata.extend(id_of("bos_token").map(|id| ("tokenizer.ggml.bos_token_id", Value::U32(id))));
    // The rest is only for llama.cpp, which needs to be told a tokenizer's family.
    if json["pre_tokenizer"]["pretokenizers"][0]["type"] == "Digits" {
        let (ids, added) = (0..tokenizer.get_vocab_size(true) as u32, tokenizer.get_added_tokens_decoder());
        let merge = |merge: &Json| match merge.as_array() {
            Some(pair) => pair.iter().filter_map(Json::as_str).collect::<Vec<_>>().join(" "),
            None => merge.as_str().unwrap_or_default().to_owned(),
        };
        metadata.extend([
            ("tokenizer.ggml.model", Value::String("gpt2".into())),
            ("tokenizer.ggml.pre", Value::String("smollm".into())),
            ("tokenizer.ggml.add_bos_token", Value::Bool(false)),
            (
                "tokenizer.ggml.tokens",
                Value::Array(
                    ids.clone().map(|id| Value::String(tokenizer.id_to_token(id).unwrap_or_default())).collect(),
                ),
            ),
            (
                "tokenizer.ggml.token_type",
                Value::Array(
                    ids.map(|id| Value::I32(if added.contains_key(&id) { CONTROL } else { NORMAL })).collect(),
                ),
            ),
            (
                "tokenizer.ggml.merges",
                Value::Array(
                    json["model"]["merges"].as_array().into_iter().flatten().map(merge).map(Value::String).collect(),
                ),
            ),
        ]);
    }
    Ok(metadata)
}
