//! A model's tokenizer and chat template.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::quantized::gguf_file::{Content, Value, VersionedMagic};
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde_json::json;
use tokenizers::Tokenizer;
use tokenizers::pre_tokenizers::{byte_level::ByteLevel, digits::Digits, sequence::Sequence};

use super::gguf::Gguf;

/// Stands for a message while the template is rendered.
const SLOT: &str = "\u{E000}";

pub struct Vocabulary {
    /// Reads control tokens such as `<|im_end|>` as plain text, so that evidence cannot end a turn.
    tokenizer: Tokenizer,
    /// The template's tokens before the system message, before the user's, and before the answer.
    frame: [Vec<u32>; 3],
    pub end: u32,
}

impl Vocabulary {
    pub fn load(file: &Gguf, path: &Path) -> Result<Self> {
        let beside = path.with_file_name("tokenizer.json");
        let mut tokenizer = match file.text("tokenizer.huggingface.json") {
            Some(json) => json.parse().map_err(|error| anyhow!("its tokenizer is damaged: {error}"))?,
            None if beside.exists() => {
                Tokenizer::from_file(&beside).map_err(|error| anyhow!("{} is damaged: {error}", beside.display()))?
            }
            None => rebuild_tokenizer(file).context(
                "its tokenizer is of a kind that cannot be rebuilt; put the model's tokenizer.json beside it",
            )?,
        };
        tokenizer.with_padding(None).with_truncation(None).map_err(anyhow::Error::msg)?;
        let end = file.number("tokenizer.ggml.eos_token_id")? as u32;
        let start = file.number("tokenizer.ggml.bos_token_id").ok().and_then(|id| tokenizer.id_to_token(id as u32));
        let template = file
            .text("tokenizer.chat_template")
            .context("it has no chat template; choose an instruction-tuned model")?;

        let mut jinja = Environment::new();
        jinja.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        let messages = json!([{"role": "system", "content": SLOT}, {"role": "user", "content": SLOT}]);
        let variables = context!(messages => Serde(&messages), add_generation_prompt => true, bos_token => start, eos_token => tokenizer.id_to_token(end));
        let rendered = jinja.render_str(template, variables).context("its chat template is not supported")?;
        let frame: Vec<Vec<u32>> = rendered.split(SLOT).map(|part| encode(&tokenizer, part)).collect::<Result<_>>()?;
        let frame = frame.try_into().map_err(|_| anyhow!("its chat template has no place for a system message"))?;
        tokenizer.set_encode_special_tokens(true);
        Ok(Self { tokenizer, frame, end })
    }

    pub fn prompt(&self, system: &str, user: &str) -> Result<Vec<u32>> {
        let [start, middle, end] = self.frame.clone();
        Ok([start, self.encode(system)?, middle, self.encode(user)?, end].concat())
    }

    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        encode(&self.tokenizer, text)
    }

    pub fn decode(&self, tokens: &[u32]) -> String {
        self.tokenizer.decode(tokens, true).unwrap_or_default()
    }

    /// A token's text with its leading space, which decoding one token alone may drop.
    pub fn piece(&self, token: u32) -> String {
        let text = self.decode(&[token]);
        let lost_space =
            !text.starts_with(' ') && self.tokenizer.id_to_token(token).is_some_and(|raw| raw.starts_with('▁'));
        if lost_space { format!(" {text}") } else { text }
    }
}

fn encode(tokenizer: &Tokenizer, text: &str) -> Result<Vec<u32>> {
    Ok(tokenizer.encode_fast(text, false).map_err(anyhow::Error::msg)?.get_ids().to_vec())
}

/// For GGUF files made by llama.cpp, which list tokens and merges but only name the splitting rule.
fn rebuild_tokenizer(file: &Gguf) -> Result<Tokenizer> {
    let family = file.text("tokenizer.ggml.pre").unwrap_or("unnamed");
    ensure!(["smollm", "llama-bpe", "llama3"].contains(&family), "the {family} family is not known");
    let mut metadata = file.content.metadata.clone();
    // Candle knows Llama 3's rule by this one of its names; SmolLM's replaces it below.
    metadata.insert("tokenizer.ggml.pre".into(), Value::String("llama3".into()));
    let mut tokenizer = Tokenizer::from_gguf(&Content {
        magic: VersionedMagic::GgufV3,
        metadata,
        tensor_infos: Default::default(),
        tensor_data_offset: 0,
    })?;
    if family == "smollm" {
        tokenizer.with_pre_tokenizer(Some(Sequence::new(vec![
            Digits::new(true).into(),
            ByteLevel::new(false, true, true).into(),
        ])));
    }
    Ok(tokenizer)
}
