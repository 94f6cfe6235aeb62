//! Models with the real architectures, a few thousand random weights, and one token a byte.

use std::collections::HashMap;
use std::path::Path;

use candle_core::{Device, Tensor};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

const WIDTH: usize = 64;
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

fn write(folder: &Path, config: Value, shapes: Shapes) -> String {
    let mut random = StdRng::seed_from_u64(7);
    let tensor = |(name, shape): (String, Vec<usize>)| {
        let centre = f32::from(name.to_lowercase().ends_with("norm.weight"));
        let values: Vec<f32> =
            (0..shape.iter().product::<usize>()).map(|_| centre + random.random_range(-0.2..0.2)).collect();
        (name, Tensor::from_vec(values, shape, &Device::Cpu).unwrap())
    };
    std::fs::create_dir_all(folder).unwrap();
    candle_core::safetensors::save(&shapes.into_iter().map(tensor).collect(), folder.join("model.safetensors"))
        .unwrap();
    std::fs::write(folder.join("config.json"), config.to_string()).unwrap();
    std::fs::write(folder.join("tokenizer.json"), tokenizer().to_string()).unwrap();
    folder.to_string_lossy().into_owned()
}

fn with_bias(name: String, shape: &[usize]) -> [(String, Vec<usize>); 2] {
    [(format!("{name}.weight"), shape.to_vec()), (format!("{name}.bias"), vec![shape[0]])]
}

fn reader(kind: &str, prefix: &str, suffix: &str) -> (Value, Shapes) {
    let mut shapes = vec![(format!("{prefix}embeddings.word_embeddings.weight"), vec![VOCABULARY, WIDTH])];
    shapes.extend(with_bias(format!("{prefix}embeddings.LayerNorm"), &[WIDTH]));
    for layer in (0..LAYERS).map(|index| format!("{prefix}encoder.layer.{index}")) {
        shapes.extend(
            ["query", "key", "value"]
                .into_iter()
                .flat_map(|name| with_bias(format!("{layer}.attention.self.{name}{suffix}"), &[WIDTH, WIDTH])),
        );
        shapes.extend(
            ["attention.output", "intermediate", "output"]
                .into_iter()
                .flat_map(|name| with_bias(format!("{layer}.{name}.dense"), &[WIDTH, WIDTH])),
        );
        shapes.extend(
            ["attention.output", "output"]
                .into_iter()
                .flat_map(|name| with_bias(format!("{layer}.{name}.LayerNorm"), &[WIDTH])),
        );
    }
    (
        json!({"model_type": kind, "num_hidden_layers": LAYERS, "num_attention_heads": 2, "max_position_embeddings": 128, "layer_norm_eps": 1e-7}),
        shapes,
    )
}

pub fn encoder(home: &Path) -> String {
    let (config, mut shapes) = reader("bert", "", "");
    shapes.extend(
        [("position", 128), ("token_type", 2)]
            .map(|(name, rows)| (format!("embeddings.{name}_embeddings.weight"), vec![rows, WIDTH])),
    );
    write(&home.join("encoder"), config, shapes)
}

pub fn entailment(home: &Path) -> String {
    let (mut config, mut shapes) = reader("deberta-v2", "deberta.", "_proj");
    config["id2label"] = json!({"0": "entailment", "1": "neutral", "2": "contradiction"});
    shapes.push(("deberta.encoder.rel_embeddings.weight".into(), vec![32, WIDTH]));
    let heads: [(&str, &[usize]); 3] =
        [("deberta.encoder.LayerNorm", &[WIDTH]), ("pooler.dense", &[WIDTH, WIDTH]), ("classifier", &[3, WIDTH])];
    shapes.extend(heads.into_iter().flat_map(|(name, shape)| with_bias(name.into(), shape)));
    write(&home.join("entailment"), config, shapes)
}

pub fn llama(home: &Path) -> String {
    let mut shapes = vec![
        ("model.embed_tokens.weight".to_owned(), vec![VOCABULARY, WIDTH]),
        ("model.norm.weight".into(), vec![WIDTH]),
        ("lm_head.weight".into(), vec![VOCABULARY, WIDTH]),
    ];
    for layer in (0..LAYERS).map(|index| format!("model.layers.{index}")) {
        shapes
            .extend(["input", "post_attention"].map(|name| (format!("{layer}.{name}_layernorm.weight"), vec![WIDTH])));
        shapes.extend(
            ["self_attn.q", "self_attn.o", "mlp.gate", "mlp.up", "mlp.down"]
                .map(|name| (format!("{layer}.{name}_proj.weight"), vec![WIDTH, WIDTH])),
        );
        shapes.extend(["k", "v"].map(|name| (format!("{layer}.self_attn.{name}_proj.weight"), vec![WIDTH / 2, WIDTH])));
    }
    let config = json!({
        "model_type": "llama", "hidden_size": WIDTH, "intermediate_size": WIDTH, "num_hidden_layers": LAYERS,
        "num_attention_heads": 2, "num_key_value_heads": 1, "max_position_embeddings": 4096, "rms_norm_eps": 1e-5,
    });
    let folder = write(&home.join("llama"), config, shapes);
    let template = "{% for message in messages %}<|256|>{{ message.content }}<|257|>{% endfor %}<|256|>";
    std::fs::write(
        Path::new(&folder).join("tokenizer_config.json"),
        json!({"chat_template": template, "eos_token": "<|257|>"}).to_string(),
    )
    .unwrap();
    folder
}

pub const CONFIRMING: &str = "Yes yes yes. Yes indeed.";
pub const DENYING: &str = "No no no no. Not so.";

/// A file of claims whose label can be told from their evidence alone.
pub fn labelled_claims(home: &Path) -> String {
    let record = |index: usize| {
        let (label, text) = [("true", CONFIRMING), ("false", DENYING)][index % 2];
        let turns = [("pro", "It is so."), ("con", "It is not.")]
            .map(|(side, text)| json!({"side": side, "stage": "opening", "text": text}));
        json!({"claim": format!("Claim {}", index / 2), "label": label, "evidence": [{"text": text}], "turns": if index < 4 { &turns[..] } else { &[] }})
    };
    let path = home.join("claims.jsonl");
    std::fs::write(&path, (0..64).map(|index| format!("{}\n", record(index))).collect::<String>()).unwrap();
    path.to_string_lossy().into_owned()
}
