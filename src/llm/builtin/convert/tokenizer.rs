//! Gives GGUF's settings for a checkpoint's tokenizer and chat template.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use candle_core::quantized::gguf_file::Value;
use serde_json::Value as Json;
use tokenizers::Tokenizer;

use super::Metadata;
use crate::llm::builtin::template::{self, NO_TEMPLATE};
use crate::llm::builtin::vocabulary::{END_KEY, FAMILY_KEY, START_KEY, TEMPLATE_KEY, TOKENIZER_KEY};
use crate::models::hub::{TEMPLATE_FILE, read_json};

/// GGUF's numbers for the kinds of token.
const NORMAL: i32 = 1;
const CONTROL: i32 = 3;

/// Fails unless its chat template can be used.
pub fn check(folder: &Path) -> Result<()> {
    let settings: Json = read_json(folder, "tokenizer_config.json")?;
    template::frame(&chat_template(folder, &settings)?, "", "")?;
    Ok(())
}

/// Newer checkpoints have it in a file of its own, which transformers prefers too.
fn chat_template(folder: &Path, settings: &Json) -> Result<String> {
    let path = folder.join(TEMPLATE_FILE);
    if path.exists() {
        return fs::read_to_string(&path).with_context(|| format!("could not read {}", path.display()));
    }
    settings["chat_template"].as_str().map(String::from).context(NO_TEMPLATE)
}

pub fn metadata(folder: &Path) -> Result<Metadata> {
    let json: Json = read_json(folder, "tokenizer.json")?;
    let settings: Json = read_json(folder, "tokenizer_config.json")?;
    let text = json.to_string();
    let tokenizer: Tokenizer = text.parse().map_err(anyhow::Error::msg).context("its tokenizer.json is damaged")?;

    let template = chat_template(folder, &settings)?;
    let end = token_id(&tokenizer, &settings["eos_token"]).context("its tokenizer names no end token")?;
    let mut metadata = vec![
        (TOKENIZER_KEY.into(), Value::String(text)),
        (TEMPLATE_KEY.into(), Value::String(template)),
        (END_KEY.into(), Value::U32(end)),
    ];
    if let Some(start) = token_id(&tokenizer, &settings["bos_token"]) {
        metadata.push((START_KEY.into(), Value::U32(start)));
    }

    if let Some(family) = family(&json) {
        metadata.extend(for_llama_cpp(&tokenizer, &json, family));
    }
    Ok(metadata)
}

/// llama.cpp's name for the rule that splits text, for the two that our own models use.
fn family(json: &Json) -> Option<&'static str> {
    let first_rule = &json["pre_tokenizer"]["pretokenizers"][0];
    if first_rule["type"] == "Digits" {
        return Some("smollm");
    }
    let groups_digits_in_threes = first_rule["pattern"]["Regex"].as_str()?.contains(r"\p{N}{1,3}");
    (groups_digits_in_threes && json["model"]["ignore_merges"] == true).then_some("llama-bpe")
}

/// `token` is its text, or an object that holds it.
fn token_id(tokenizer: &Tokenizer, token: &Json) -> Option<u32> {
    let text = token.as_str().or(token["content"].as_str())?;
    tokenizer.token_to_id(text)
}

/// llama.cpp does not read a tokenizer.json. It needs the tokens, the merges, and to be told the family.
fn for_llama_cpp(tokenizer: &Tokenizer, json: &Json, family: &str) -> Metadata {
    let added = tokenizer.get_added_tokens_decoder();
    let mut tokens = Vec::new();
    let mut kinds = Vec::new();
    for id in 0..tokenizer.get_vocab_size(true) as u32 {
        tokens.push(Value::String(tokenizer.id_to_token(id).unwrap_or_default()));
        kinds.push(Value::I32(if added.contains_key(&id) { CONTROL } else { NORMAL }));
    }

    let merges = json["model"]["merges"].as_array().into_iter().flatten();
    let merges = merges.map(|merge| Value::String(merge_text(merge))).collect();
    vec![
        ("tokenizer.ggml.model".into(), Value::String("gpt2".into())),
        (FAMILY_KEY.into(), Value::String(family.into())),
        ("tokenizer.ggml.add_bos_token".into(), Value::Bool(false)),
        ("tokenizer.ggml.tokens".into(), Value::Array(tokens)),
        ("tokenizer.ggml.token_type".into(), Value::Array(kinds)),
        ("tokenizer.ggml.merges".into(), Value::Array(merges)),
    ]
}

/// Newer tokenizers keep a merge as a pair, and older ones as its two tokens with a space between.
fn merge_text(merge: &Json) -> String {
    match merge.as_array() {
        Some(pair) => pair.iter().filter_map(Json::as_str).collect::<Vec<_>>().join(" "),
        None => merge.as_str().unwrap_or_default().to_owned(),
    }
}
