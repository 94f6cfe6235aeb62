//! Files compiled into the binary. One of the same name in the config folder takes its place.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

use super::storage::read_bytes;
use super::text::decode;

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
        ("assets", "analysis-multilingual.safetensors") => {
            Some(include_bytes!("../../assets/analysis-multilingual.safetensors"))
        }
        ("assets", "analysis-light.safetensors") => Some(include_bytes!("../../assets/analysis-light.safetensors")),
        ("assets", "analysis.safetensors") => Some(include_bytes!("../../assets/analysis.safetensors")),
        ("assets", "readers.yaml") => Some(include_bytes!("../../assets/readers.yaml")),
        _ => None,
    }
}

/// Each version of a file that there is: the one compiled in, and then the user's.
pub fn layers<T: DeserializeOwned>(
    config_folder: &Path,
    name: &str,
    validate: impl Fn(&T) -> Result<()>,
) -> Result<Vec<T>> {
    let mut layers = Vec::new();
    if let Some(bytes) = compiled_in(name) {
        layers.push(parse_yaml(bytes, name.as_ref(), &validate)?);
    }
    if config_folder.join(name).exists() {
        layers.push(yaml(config_folder, name, &validate)?);
    }
    Ok(layers)
}

/// A file of settings, prompts or weights that the user put there.
pub fn own_file(path: &Path) -> Result<Vec<u8>> {
    let is_weights = path.extension().is_some_and(|kind| kind == "safetensors");
    let limit = if is_weights { MAX_WEIGHTS_BYTES } else { MAX_BYTES };
    read_bytes(path, limit).with_context(|| format!("could not read {}", path.display()))
}

/// The user's file, or else the one compiled in.
pub fn bytes(config_folder: &Path, name: &str) -> Result<Cow<'static, [u8]>> {
    let path = config_folder.join(name);
    if path.exists() {
        return own_file(&path).map(Cow::Owned);
    }
    compiled_in(name).map(Cow::Borrowed).with_context(|| format!("there is no file {}", path.display()))
}

/// A mistake, and words that stand on the way to it in its file.
#[derive(Debug, thiserror::Error)]
#[error("near “{words}”")]
struct Landmark {
    words: String,
    #[source]
    mistake: anyhow::Error,
}

/// Lets a validator say where in its file a mistake is.
pub trait Near {
    /// The mistake is at `words`, or after them. The words of the last call are looked for first, and each earlier
    /// call's from there on.
    fn near(self, words: impl Into<String>) -> Self;
}

impl<T> Near for Result<T> {
    fn near(self, words: impl Into<String>) -> Self {
        self.map_err(|mistake| Landmark { words: words.into(), mistake }.into())
    }
}

/// The mistake, with its line in place of its landmarks.
fn located(text: &str, error: &anyhow::Error) -> String {
    let mut passed = 0;
    let mut reasons = Vec::new();
    for cause in error.chain() {
        match cause.downcast_ref::<Landmark>() {
            Some(Landmark { words, .. }) => passed += text[passed..].find(words).map_or(0, |at| at + words.len()),
            None => reasons.push(cause.to_string()),
        }
    }
    let reasons = reasons.join(": ");
    if passed == 0 {
        return reasons;
    }
    format!("at line {}, {reasons}", text[..passed].lines().count())
}

/// `validate` looks for mistakes that the types cannot rule out.
pub fn parse_yaml<T: DeserializeOwned>(
    bytes: &[u8],
    path: &Path,
    validate: impl FnOnce(&T) -> Result<()>,
) -> Result<T> {
    let text = decode(bytes);
    let parse = || {
        let value = serde_yaml::from_str(&text)?;
        validate(&value)?;
        Ok(value)
    };
    parse().map_err(|error| {
        let mistake = located(&text, &error);
        anyhow!("{} has a mistake: {mistake}. Correct it, or take it out to use the default", path.display())
    })
}

pub fn yaml<T: DeserializeOwned>(
    config_folder: &Path,
    name: &str,
    validate: impl FnOnce(&T) -> Result<()>,
) -> Result<T> {
    parse_yaml(&bytes(config_folder, name)?, &config_folder.join(name), validate)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "first:\n  ask: a\nsecond:\n  ask: b\n";

    fn report(mistake: Result<()>) -> String {
        located(FILE, &mistake.unwrap_err())
    }

    #[test]
    fn landmarks_are_followed_from_the_outside_in() {
        let mistake = Err(anyhow!("it is blank")).near("ask:").context("a bad task").near("absent").near("second:");
        assert_eq!(report(mistake), "at line 4, a bad task: it is blank");
    }

    #[test]
    fn a_message_that_reads_like_a_landmark_is_still_a_message() {
        assert_eq!(report(Err(anyhow!("near “second:”"))), "near “second:”");
    }
}
