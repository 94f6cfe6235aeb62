//! The kinds of network that the built-in engine runs, and the names of their parts.
//!
//! The converter and the loader both go by this table, so a relative of Llama needs only a row in it.

use strum::{Display, EnumIter, IntoEnumIterator};

/// The GGUF setting that names a file's architecture.
pub const NAME_KEY: &str = "general.architecture";
/// For a model that names no base for its rotary positions.
pub const USUAL_ROPE_BASE: f32 = 10_000.0;

pub struct Architecture {
    /// A checkpoint's `model_type`, and its name in a GGUF file.
    pub name: &'static str,
    pub title: &'static str,
    /// Whether its GGUF files rotate neighbouring values together. If not, they pair a head's two halves, as every
    /// checkpoint does.
    pub pairs_neighbours: bool,
    /// Whether queries, keys and values each have a bias.
    pub has_attention_biases: bool,
    /// Whether each head's query and key is normalised before it is rotated.
    pub has_head_norms: bool,
    /// The last of every so many layers is told no positions.
    pub unrotated_every: Option<usize>,
}

pub const LLAMA: Architecture = Architecture {
    name: "llama",
    title: "Llama",
    pairs_neighbours: true,
    has_attention_biases: false,
    has_head_norms: false,
    unrotated_every: None,
};

const ARCHITECTURES: &[Architecture] = &[
    LLAMA,
    Architecture { name: "smollm3", title: "SmolLM3", unrotated_every: Some(4), ..LLAMA },
    Architecture { name: "qwen2", title: "Qwen2", pairs_neighbours: false, has_attention_biases: true, ..LLAMA },
    Architecture { name: "qwen3", title: "Qwen3", pairs_neighbours: false, has_head_norms: true, ..LLAMA },
];

impl Architecture {
    pub fn find(name: &str) -> Option<&'static Self> {
        ARCHITECTURES.iter().find(|architecture| architecture.name == name)
    }

    /// Why a model of an architecture that is not in the table cannot be run.
    pub fn refusal(name: impl std::fmt::Display) -> String {
        let titles: Vec<&str> = ARCHITECTURES.iter().map(|architecture| architecture.title).collect();
        format!("it is a {name} model, and the built-in engine runs only these architectures: {}", titles.join(", "))
    }

    /// The name of `setting` in a GGUF file.
    pub fn key(&self, setting: Setting) -> String {
        format!("{}.{setting}", self.name)
    }

    /// What each of its layers is made of.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        Part::iter().filter(|part| self.has_head_norms || !matches!(part, Part::QueryNorm | Part::KeyNorm))
    }

    pub fn has_bias(&self, part: Part) -> bool {
        self.has_attention_biases && matches!(part, Part::Query | Part::Key | Part::Value)
    }

    pub fn rotates(&self, layer: usize) -> bool {
        self.unrotated_every.is_none_or(|period| !(layer + 1).is_multiple_of(period))
    }
}

/// A GGUF setting, whose key starts with the architecture's name.
#[derive(Clone, Copy, Display)]
pub enum Setting {
    #[strum(to_string = "block_count")]
    Layers,
    #[strum(to_string = "context_length")]
    ContextTokens,
    #[strum(to_string = "embedding_length")]
    Width,
    #[strum(to_string = "feed_forward_length")]
    FeedWidth,
    #[strum(to_string = "attention.head_count")]
    Heads,
    #[strum(to_string = "attention.head_count_kv")]
    KvHeads,
    #[strum(to_string = "attention.key_length")]
    KeySize,
    #[strum(to_string = "attention.value_length")]
    ValueSize,
    #[strum(to_string = "attention.layer_norm_rms_epsilon")]
    Epsilon,
    #[strum(to_string = "rope.freq_base")]
    RopeBase,
    #[strum(to_string = "rope.scaling.type")]
    RopeScaling,
}

/// A part of a layer. They are written to a file in this order.
#[derive(Clone, Copy, PartialEq, EnumIter)]
pub enum Part {
    AttentionNorm,
    Query,
    Key,
    Value,
    QueryNorm,
    KeyNorm,
    Merge,
    FeedNorm,
    Gate,
    Up,
    Down,
}

/// What a tensor is called, less the `.weight` or `.bias` at the end.
pub struct Names<Text> {
    pub checkpoint: Text,
    pub gguf: Text,
}

pub const EMBEDDINGS: Names<&str> = Names { checkpoint: "model.embed_tokens", gguf: "token_embd" };
pub const OUTPUT_NORM: Names<&str> = Names { checkpoint: "model.norm", gguf: "output_norm" };
/// A model without it uses its embeddings.
pub const OUTPUT: Names<&str> = Names { checkpoint: "lm_head", gguf: "output" };

impl Part {
    pub fn names(self, layer: usize) -> Names<String> {
        let (checkpoint, gguf) = match self {
            Self::AttentionNorm => ("input_layernorm", "attn_norm"),
            Self::Query => ("self_attn.q_proj", "attn_q"),
            Self::Key => ("self_attn.k_proj", "attn_k"),
            Self::Value => ("self_attn.v_proj", "attn_v"),
            Self::QueryNorm => ("self_attn.q_norm", "attn_q_norm"),
            Self::KeyNorm => ("self_attn.k_norm", "attn_k_norm"),
            Self::Merge => ("self_attn.o_proj", "attn_output"),
            Self::FeedNorm => ("post_attention_layernorm", "ffn_norm"),
            Self::Gate => ("mlp.gate_proj", "ffn_gate"),
            Self::Up => ("mlp.up_proj", "ffn_up"),
            Self::Down => ("mlp.down_proj", "ffn_down"),
        };
        Names { checkpoint: format!("model.layers.{layer}.{checkpoint}"), gguf: format!("blk.{layer}.{gguf}") }
    }
}
