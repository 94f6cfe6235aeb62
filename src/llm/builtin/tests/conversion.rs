//! Which checkpoints are quantised, what is written, and when a copy is made again.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::Result;
use candle_core::Device;
use serde_json::{Value, json};

use super::checkpoint::{self, NARROW, WIDE};
use super::{quantised, try_quantising};
use crate::base::hashing;
use crate::base::progress::Reporter;
use crate::llm::builtin::gguf::Gguf;
use crate::llm::builtin::vocabulary::TEMPLATE_KEY;
use crate::llm::builtin::{Builtin, check_name, missing_bytes, model_file};
use crate::models::hub::{Hub, TEMPLATE_FILE, read_json};
use crate::test_support::server::{Answer, Server};

/// Sets fields of the folder's config.json.
fn configure(folder: &Path, fields: &Value) {
    let mut config: Value = read_json(folder, "config.json").unwrap();
    for (field, value) in fields.as_object().unwrap() {
        config[field] = value.clone();
    }
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
}

/// The rotary base where transformers put it before its version 5, and where the pinned models have it.
fn older_rope_fields() -> Value {
    json!({"rope_parameters": null, "rope_theta": 130_000})
}

async fn quantised_with(fields: &Value, home: &Path) -> Result<PathBuf> {
    let folder = checkpoint::write(NARROW, home);
    configure(&folder, fields);
    try_quantising(&folder, home).await
}

/// If these hashes must change, so must `RECIPE`, and then every user quantises again.
#[tokio::test]
async fn the_recipe_still_gives_the_same_bytes() {
    let home = tempfile::tempdir().unwrap();
    let hashes = [
        (NARROW, "f18f331c3af15466ab463851669654abe8e9e452f1d7a475bc7b719f7e1ceecf"),
        (WIDE, "18d6984f92fcd280bb3215fcf34a1bfb29515161a9203456fe3eeb508fa64b7c"),
    ];
    for (name, hash) in hashes {
        let folder = checkpoint::write(name, home.path());
        configure(&folder, &older_rope_fields());
        let path = quantised(&folder, home.path()).await;
        assert_eq!(hashing::sha256(&mut File::open(path).unwrap()).unwrap(), hash, "{name}");
    }
}

#[tokio::test]
async fn a_pinned_models_copy_is_found_under_the_name_it_was_released_with() {
    let home = tempfile::tempdir().unwrap();
    let hub = Hub { endpoint: String::new(), cache: home.path().into(), token: None, offline: true };
    assert!(missing_bytes("1.7b", &hub, home.path()) > 0);

    let copy = home.path().join("SmolLM2-1.7B-Instruct-8f9260ed2ccd85fa545d41d0.gguf");
    File::create(&copy).unwrap();
    assert_eq!(missing_bytes("1.7b", &hub, home.path()), 0);
    assert_eq!(model_file("1.7b", &hub, home.path(), &Reporter::new(drop)).await.unwrap(), copy);
}

#[tokio::test]
async fn a_folder_is_quantised_again_when_any_of_its_files_is_replaced() {
    let home = tempfile::tempdir().unwrap();
    let folder = checkpoint::write(NARROW, home.path());
    let mut copy = quantised(&folder, home.path()).await;
    assert_eq!(quantised(&folder, home.path()).await, copy);

    for name in ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"] {
        let file = File::options().write(true).open(folder.join(name)).unwrap();
        file.set_modified(UNIX_EPOCH).unwrap();
        let newer = quantised(&folder, home.path()).await;
        assert_ne!(newer, copy, "{name}");
        copy = newer;
    }
}

/// Puts a file where an older crossexam left its copy of `folder`.
#[cfg(unix)]
fn leave_older_copy(folder: &Path, cache: &Path) {
    let weights = File::options().write(true).open(folder.join("model.safetensors")).unwrap();
    weights.set_modified(UNIX_EPOCH + std::time::Duration::from_millis(1_700_000_000_250)).unwrap();
    let identity = format!(
        "{} {} Some(SystemTime {{ tv_sec: 1700000000, tv_nsec: 250000000 }})",
        folder.canonicalize().unwrap().display(),
        weights.metadata().unwrap().len()
    );
    let name = format!("{NARROW}-{}.gguf", hashing::fingerprint(&[&identity, "1"]));
    fs::write(cache.join(name), "the older copy").unwrap();
}

#[cfg(unix)]
#[tokio::test]
async fn a_folders_older_copy_is_taken_over_and_not_made_again() {
    let home = tempfile::tempdir().unwrap();
    let folder = checkpoint::write(NARROW, home.path());
    configure(&folder, &older_rope_fields());
    leave_older_copy(&folder, home.path());

    let copy = quantised(&folder, home.path()).await;
    assert_eq!(fs::read(&copy).unwrap(), b"the older copy");
    assert_eq!(quantised(&folder, home.path()).await, copy);

    configure(&folder, &json!({"rope_theta": 500}));
    assert!(fs::read(quantised(&folder, home.path()).await).unwrap().starts_with(b"GGUF"));
}

#[cfg(unix)]
#[tokio::test]
async fn an_older_copy_whose_rotary_base_was_misread_is_made_again() {
    let home = tempfile::tempdir().unwrap();
    let folder = checkpoint::write(NARROW, home.path());
    leave_older_copy(&folder, home.path());

    let copy = quantised(&folder, home.path()).await;
    assert!(fs::read(copy).unwrap().starts_with(b"GGUF"));
}

#[tokio::test]
async fn a_checkpoint_that_the_network_would_run_wrongly_is_refused() {
    let cases = [
        (json!({"model_type": "gpt2"}), "it is a \"gpt2\" model, and the built-in engine runs only"),
        (json!({"attention_bias": true}), "biases"),
        (json!({"mlp_bias": true}), "biases"),
        (json!({"model_type": "smollm3", "no_rope_layers": [1, 0]}), "layers without rotary positions"),
        (json!({"model_type": "qwen2", "use_sliding_window": true}), "a sliding window"),
        (json!({"hidden_act": "gelu"}), "other than SiLU"),
        (json!({"quantization_config": {"quant_method": "awq"}}), "quantised already"),
        (json!({"rope_scaling": {"rope_type": "llama3"}}), "rope scaling"),
        (json!({"rope_parameters": {"rope_type": "llama3", "rope_theta": 500_000}}), "rope scaling"),
    ];
    for (fields, cause) in cases {
        let home = tempfile::tempdir().unwrap();
        let error = quantised_with(&fields, home.path()).await.expect_err(&fields.to_string());
        assert!(format!("{error:#}").contains(cause), "{error:#}");
    }
}

#[tokio::test]
async fn a_template_in_a_file_of_its_own_is_preferred() {
    const TEMPLATE: &str = "{% for message in messages %}b{{ message.content }}{% endfor %}";
    let home = tempfile::tempdir().unwrap();
    let folder = checkpoint::write(NARROW, home.path());
    quantised(&folder, home.path()).await;

    fs::write(folder.join(TEMPLATE_FILE), TEMPLATE).unwrap();
    let file = Gguf::open(&quantised(&folder, home.path()).await).unwrap();
    assert_eq!(file.text(TEMPLATE_KEY), Some(TEMPLATE));
}

#[tokio::test]
async fn a_model_on_the_hub_is_refused_before_its_weights_are_asked_for() {
    let faults = [
        ("config.json", r#"{"model_type": "gpt2"}"#, "it is a \"gpt2\" model"),
        ("tokenizer_config.json", "{}", "it has no chat template"),
        (TEMPLATE_FILE, "{% no_such_tag %}", "its chat template is not supported"),
    ];
    for (name, content, cause) in faults {
        let home = tempfile::tempdir().unwrap();
        let folder = checkpoint::write(NARROW, home.path());
        fs::write(folder.join(name), content).unwrap();
        let server = Server::start(move |request| {
            match fs::read_to_string(folder.join(request.path.rsplit('/').next().unwrap())) {
                Ok(text) => Answer::status(200, text).header("x-repo-commit", "c"),
                Err(_) => Answer::status(404, ""),
            }
        });

        let hub = Hub { endpoint: server.url(), cache: home.path().join("hub"), token: None, offline: false };
        let error = model_file("a/b", &hub, home.path(), &Reporter::new(drop)).await.unwrap_err();
        assert!(format!("{error:#}").contains(cause), "{error:#}");
        assert!(!server.requests().iter().any(|request| request.path.contains("safetensors")));
    }
}

#[test]
fn a_mistyped_path_in_a_folder_that_exists_is_not_taken_for_a_file_on_the_hub() {
    assert!(check_name("someone/a-model/model-Q4_K_M.gguf").is_ok());
    for path in ["tests/fixtures/model.gguf", "/someone/a-model/model.gguf", "../a-model/model.gguf", "model.gguf"] {
        assert!(check_name(path).unwrap_err().to_string().contains("there is no file"), "{path}");
    }
}

#[tokio::test]
async fn a_file_in_an_unknown_quantisation_is_not_called_damaged() {
    const IQ4_XS: u8 = 23;
    let home = tempfile::tempdir().unwrap();
    let path = quantised(&checkpoint::write(NARROW, home.path()), home.path()).await;
    let mut bytes = fs::read(&path).unwrap();
    let name = b"output_norm.weight";
    let name_end = bytes.windows(name.len()).position(|window| window == name).unwrap() + name.len();
    // A vector's name is followed by its number of dimensions, its length, and then its type.
    bytes[name_end + size_of::<u32>() + size_of::<u64>()] = IQ4_XS;
    fs::write(&path, bytes).unwrap();

    let message = format!("{:#}", Builtin::load(&path, &Device::Cpu).err().unwrap());
    assert!(message.contains("Q4_K_M or Q8_0"), "{message}");
    assert!(!message.contains("damaged"), "{message}");
}
