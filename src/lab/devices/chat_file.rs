//! The settings and tensors of a generated chat model, of any size.

use std::path::Path;

use anyhow::Result;
use candle_core::quantized::GgmlDType;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::gguf::Contents;
use super::size::even_spread;
use crate::models::generated::{VOCABULARY, tokenizer};

/// Nothing follows the user's message, so one more letter in it is one more token after all that the model has read.
const TEMPLATE: &str = "{% for message in messages %}<|256|>{{ message.content }}{% endfor %}";
const END_TOKEN: usize = 257;
const CONTEXT_TOKENS: usize = 8192;
const Q4_MATRICES_IN_A_LAYER: usize = 6;

#[derive(Clone, Copy)]
pub struct ChatShape {
    pub width: usize,
    /// The width inside a layer's feed-forward part.
    pub widened: usize,
    pub layers: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub vocabulary: usize,
}

impl ChatShape {
    /// The types are those of the default model's file: Q8_0 for the vocabulary and the values, Q4_K for the rest.
    pub fn write(self, path: &Path) -> Result<()> {
        let Self { width, widened, vocabulary, .. } = self;
        let kv_width = width / self.heads * self.kv_heads;
        let mut file = Contents::default();
        self.describe(&mut file);

        let mut random = StdRng::seed_from_u64(0);
        let gains = file.append_gains(1.0, width);
        // This brings the logits to about 1.
        let last_gains = file.append_gains((width as f32).sqrt().recip(), width);
        let spread = even_spread(width);
        let q4_matrices = Q4_MATRICES_IN_A_LAYER * self.layers;
        let mut q4 = file.append_run(GgmlDType::Q4K, spread, width * widened, q4_matrices, &mut random)?;
        let mut q8 = file.append_run(GgmlDType::Q8_0, spread, width * kv_width, self.layers, &mut random)?;

        for layer in 0..self.layers {
            let name = |part: &str| format!("blk.{layer}.{part}");
            file.tensor(&name("attn_norm"), &[width], gains);
            file.tensor(&name("attn_q"), &[width, width], q4.next_window());
            file.tensor(&name("attn_k"), &[kv_width, width], q4.next_window());
            file.tensor(&name("attn_v"), &[kv_width, width], q8.next_window());
            file.tensor(&name("attn_output"), &[width, width], q4.next_window());
            file.tensor(&name("ffn_norm"), &[width], gains);
            file.tensor(&name("ffn_gate"), &[widened, width], q4.next_window());
            file.tensor(&name("ffn_up"), &[widened, width], q4.next_window());
            file.tensor(&name("ffn_down"), &[width, widened], q4.next_window());
        }
        file.tensor("output_norm", &[width], last_gains);

        // Rows that the tokenizer has no token for are zeros, left as a hole at the file's end.
        let embeddings = file.append_run(GgmlDType::Q8_0, even_spread(1), VOCABULARY * width, 0, &mut random)?;
        file.tensor("token_embd", &[vocabulary, width], embeddings);
        let row_bytes = width / embeddings.dtype.block_size() * embeddings.dtype.type_size();
        file.save(path, (vocabulary - VOCABULARY) * row_bytes)
    }

    fn describe(self, file: &mut Contents) {
        file.text("general.architecture", "smollm3");
        file.number("smollm3.block_count", self.layers);
        file.number("smollm3.context_length", CONTEXT_TOKENS);
        file.number("smollm3.embedding_length", self.width);
        file.number("smollm3.feed_forward_length", self.widened);
        file.number("smollm3.attention.head_count", self.heads);
        file.number("smollm3.attention.head_count_kv", self.kv_heads);
        file.text("tokenizer.huggingface.json", &tokenizer().to_string());
        file.text("tokenizer.chat_template", TEMPLATE);
        file.number("tokenizer.ggml.eos_token_id", END_TOKEN);
    }
}
