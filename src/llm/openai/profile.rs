//! How each OpenAI-compatible server differs from the others.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonMode {
    Schema,
    Object,
    /// The prompt alone asks for JSON.
    Unsupported,
}

/// The field that caps the reply's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::AsRefStr)]
#[strum(serialize_all = "snake_case")]
pub enum CapField {
    MaxTokens,
    MaxCompletionTokens,
}

impl CapField {
    pub fn other(self) -> Self {
        match self {
            Self::MaxTokens => Self::MaxCompletionTokens,
            Self::MaxCompletionTokens => Self::MaxTokens,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Profile {
    pub name: &'static str,
    pub title: &'static str,
    pub base_url: &'static str,
    /// The variable that holds its key.
    pub key_variable: Option<&'static str>,
    pub cap_field: CapField,
    pub json: JsonMode,
    /// JSON fields added to each request.
    pub extras: &'static str,
    /// How many calls that no one is watching may be under way at once.
    pub background_calls: usize,
}

impl Profile {
    /// A paid service needs a key and the name of a model.
    pub fn is_paid(&self) -> bool {
        self.key_variable.is_some()
    }
}

/// What `--base-url` alone means.
pub const GENERIC: Profile = Profile {
    name: "server",
    title: "OpenAI-compatible server",
    base_url: "",
    key_variable: None,
    cap_field: CapField::MaxTokens,
    json: JsonMode::Schema,
    extras: "{}",
    background_calls: 8,
};

pub const PROFILES: &[Profile] = &[
    Profile {
        name: "openai",
        title: "OpenAI",
        base_url: "https://api.openai.com/v1",
        key_variable: Some("OPENAI_API_KEY"),
        cap_field: CapField::MaxCompletionTokens,
        extras: r#"{"reasoning_effort": "low"}"#,
        ..GENERIC
    },
    Profile {
        name: "deepseek",
        title: "DeepSeek",
        base_url: "https://api.deepseek.com",
        key_variable: Some("DEEPSEEK_API_KEY"),
        json: JsonMode::Object,
        // Thinking is on by default, and while it is on the temperature has no effect.
        extras: r#"{"thinking": {"type": "disabled"}}"#,
        ..GENERIC
    },
    Profile {
        name: "openrouter",
        title: "OpenRouter",
        base_url: "https://openrouter.ai/api/v1",
        key_variable: Some("OPENROUTER_API_KEY"),
        // Otherwise a long prompt silently loses its middle, which is the evidence. Some models refuse no reasoning.
        extras: r#"{"plugins": [{"id": "context-compression", "enabled": false}], "reasoning": {"effort": "low"}}"#,
        ..GENERIC
    },
    // It serves one call at a time unless it is told otherwise, and the debate would queue behind the rest.
    Profile {
        name: "ollama",
        title: "Ollama",
        base_url: "http://localhost:11434/v1",
        extras: NO_REASONING,
        background_calls: 1,
        ..GENERIC
    },
    Profile {
        name: "llama.cpp",
        title: "llama.cpp",
        base_url: "http://127.0.0.1:8080/v1",
        extras: r#"{"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": false}}"#,
        // It has four slots unless it is told otherwise, and the two teams need two.
        background_calls: 2,
        ..GENERIC
    },
    Profile {
        name: "vllm",
        title: "vLLM",
        base_url: "http://localhost:8000/v1",
        extras: r#"{"chat_template_kwargs": {"enable_thinking": false}}"#,
        ..GENERIC
    },
    Profile { name: "lmstudio", title: "LM Studio", base_url: "http://localhost:1234/v1", ..GENERIC },
    GENERIC,
];

const NO_REASONING: &str = r#"{"reasoning_effort": "none"}"#;

/// Ignores case and punctuation, so that `llama-cpp` and `LM Studio` are found.
pub fn find(name: &str) -> Option<&'static Profile> {
    let letters = |text: &str| text.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
    PROFILES.iter().find(|profile| letters(profile.name) == letters(name))
}
