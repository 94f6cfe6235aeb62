//! Files compiled into the binary. One of the same name in the config folder takes its place.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

pub const MAX_BYTES: u64 = 1_000_000;
pub const MAX_WEIGHTS_BYTES: u64 = 2_000_000_000;

static PROMPTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/prompts");
pub static THEMES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/themes");
pub static SAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sessions");

/// `name` starts with its folder, as in `themes/dark.yaml`.
fn compiled_in(name: &str) -> Option<&'static [u8]> {
    match name.split_once('/')? {
        ("prompts", file) => Some(PROMPTS.get_file(file)?.contents()),
        ("themes", file) => Some(THEMES.get_file(file)?.contents()),
        ("assets", "analysis-zh.safetensors") => Some(include_bytes!("../../assets/analysis-zh.safetensors")),
        ("assets", "analysis.safetensors") => Some(include_bytes!("../../assets/analysis.safetensors")),
        _ => None,
    }
}

/// Each version of a file that there is: the one compiled in, and then the user's.
pub fn layers<T: DeserializeOwned>(
    config_folder: &Path,
    name: &str,
    validate: impl Fn(&T) -> Result<()>,
) -> Result<Vec<T>> {
    let path = config_folder.join(name);
    let ours = compiled_in(name).map(|bytes| parse_yaml(bytes, name.as_ref(), &validate));
    ours.into_iter().chain(path.exists().then(|| yaml(config_folder, name, &validate))).collect()
}

/// A file of settings, prompts or weights that the user put there.
pub fn own_file(path: &Path) -> Result<Vec<u8>> {
    let limit = if path.extension().is_some_and(|kind| kind == "safetensors") { MAX_WEIGHTS_BYTES } else { MAX_BYTES };
    crate::base::storage::read_bytes(path, limit).with_context(|| format!("could not read {}", path.display()))
}

pub fn bytes(config_folder: &Path, name: &str) -> Result<Cow<'static, [u8]>> {
    let path = config_folder.join(name);
    if path.exists() {
        return own_file(&path).map(Cow::Owned);
    }
    compiled_in(name).map(Cow::Borrowed).with_context(|| format!("there is no file {}", path.display()))
}

/// Context for a mistake: words that stand where it is. Nested ones are looked for in turn, to find its line.
#[derive(Debug, thiserror::Error)]
#[error("near “{0}”")]
pub struct Near(pub String);

/// The mistake, with its line in place of what `Near` said.
fn located(text: &str, error: &anyhow::Error) -> String {
    let (mut at, mut reasons) = (None, Vec::new());
    for part in error.chain().map(ToString::to_string) {
        match part.strip_prefix("near “").and_then(|rest| rest.strip_suffix('”')) {
            Some(words) => {
                at = text[at.unwrap_or(0)..].find(words).map(|found| at.unwrap_or(0) + found + words.len()).or(at)
            }
            None => reasons.push(part),
        }
    }
    at.map_or(String::new(), |at| format!("at line {}, ", text[..at].lines().count())) + &reasons.join(": ")
}

/// `validate` looks for mistakes that the types cannot rule out.
pub fn parse_yaml<T: DeserializeOwned>(
    bytes: &[u8],
    path: &Path,
    validate: impl FnOnce(&T) -> Result<()>,
) -> Result<T> {
    let text = crate::base::text::decode(bytes);
    let parsed =
        serde_yaml::from_str(&text).map_err(anyhow::Error::from).and_then(|value| validate(&value).map(|()| value));
    parsed.map_err(|error| {
        anyhow!(
            "{} has a mistake: {}. Correct it, or take it out to use the default",
            path.display(),
            located(&text, &error)
        )
    })
}

pub fn yaml<T: DeserializeOwned>(
    config_folder: &Path,
    name: &str,
    validate: impl FnOnce(&T) -> Result<()>,
) -> Result<T> {
    parse_yaml(&bytes(config_folder, name)?, &config_folder.join(name), validate)
}
