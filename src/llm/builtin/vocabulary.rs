//! A model's tokenizer, and the tokens that its chat template puts around a prompt.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use candle_core::quantized::gguf_file::{Content, Value, VersionedMagic};
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use tokenizers::Tokenizer;
use tokenizers::pre_tokenizers::{byte_level::ByteLevel, digits::Digits, sequence::Sequence};

use super::gguf::Gguf;
use super::template::{self, NO_TEMPLATE};

/// The GGUF setting that holds a whole tokenizer.json.
pub const TOKENIZER_KEY: &str = "tokenizer.huggingface.json";
pub const TEMPLATE_KEY: &str = "tokenizer.chat_template";
pub const START_KEY: &str = "tokenizer.ggml.bos_token_id";
pub const END_KEY: &str = "tokenizer.ggml.eos_token_id";
/// Names the rule that splits text before it is merged into tokens.
pub const FAMILY_KEY: &str = "tokenizer.ggml.pre";
/// Whether a piece of text that is a token is taken whole, and not built up by merges.
const WHOLE_TOKENS_KEY: &str = "tokenizer.ggml.ignore_merges";

pub struct Vocabulary {
    /// Reads control tokens such as `<|im_end|>` as plain text, so that evidence cannot end a turn.
    tokenizer: Tokenizer,
    /// The template's tokens before the system message, before the user's, and before the answer.
    frame: [Vec<u32>; 3],
    pub end: u32,
}

impl Vocabulary {
    pub fn load(file: &Gguf, path: &Path) -> Result<Self> {
        let mut tokenizer = find_tokenizer(file, path)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(anyhow::Error::msg)?;
        let end = file.number(END_KEY)? as u32;

        let text_of = |key| tokenizer.id_to_token(file.number(key).ok()? as u32);
        let start_token = text_of(START_KEY).unwrap_or_default();
        let end_token = text_of(END_KEY).unwrap_or_default();
        let template = file.text(TEMPLATE_KEY).context(NO_TEMPLATE)?;
        let [system, user, answer] = template::frame(template, &start_token, &end_token)?;
        let frame = [encode(&tokenizer, &system)?, encode(&tokenizer, &user)?, encode(&tokenizer, &answer)?];

        // Only now, as the template's own control tokens must be read as such.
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
        let is_marked_with_space = || self.tokenizer.id_to_token(token).is_some_and(|raw| raw.starts_with('▁'));
        let lost_space = !text.starts_with(' ') && is_marked_with_space();
        if lost_space { format!(" {text}") } else { text }
    }
}

fn encode(tokenizer: &Tokenizer, text: &str) -> Result<Vec<u32>> {
    let encoding = tokenizer.encode_fast(text, false).map_err(anyhow::Error::msg)?;
    Ok(encoding.get_ids().to_vec())
}

/// In the file, or else beside it at `path`, or else rebuilt.
fn find_tokenizer(file: &Gguf, path: &Path) -> Result<Tokenizer> {
    if let Some(json) = file.text(TOKENIZER_KEY) {
        return json.parse().map_err(|error| anyhow!("its tokenizer is damaged: {error}"));
    }
    let beside = path.with_file_name("tokenizer.json");
    if beside.exists() {
        return Tokenizer::from_file(&beside).map_err(|error| anyhow!("{} is damaged: {error}", beside.display()));
    }
    rebuild_tokenizer(file)
        .context("its tokenizer is of a kind that cannot be rebuilt; put the model's tokenizer.json beside it")
}

/// For GGUF files made by llama.cpp, which list tokens and merges but only name the splitting rule.
fn rebuild_tokenizer(file: &Gguf) -> Result<Tokenizer> {
    let family = file.text(FAMILY_KEY).unwrap_or("unnamed");
    let (candles_name, takes_whole_tokens) = match family {
        // SmolLM2's rule replaces this one below.
        "smollm" => ("llama3", false),
        "llama-bpe" | "llama3" | "smaug-bpe" => ("llama3", true),
        "qwen2" => ("qwen2", false),
        _ => bail!("the {family} family is not known"),
    };

    let mut metadata = file.content.metadata.clone();
    metadata.insert(FAMILY_KEY.into(), Value::String(candles_name.into()));
    metadata.insert(WHOLE_TOKENS_KEY.into(), Value::Bool(takes_whole_tokens));
    let content =
        Content { magic: VersionedMagic::GgufV3, metadata, tensor_infos: Default::default(), tensor_data_offset: 0 };
    let mut tokenizer = Tokenizer::from_gguf(&content)?;

    if family == "smollm" {
        let each_digit = Digits::new(true);
        let words = ByteLevel::default().add_prefix_space(false);
        tokenizer.with_pre_tokenizer(Some(Sequence::new(vec![each_digit.into(), words.into()])));
    }
    Ok(tokenizer)
}
