//! Files compiled into the binary. One of the same name in the config folder takes its place.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

static PROMPTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/prompts");
pub static THEMES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/themes");
pub static SAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sessions");

/// `name` starts with its folder, as in `themes/dark.yaml`.
fn compiled_in(name: &str) -> Option<&'static [u8]> {
    match name.split_once('/')? {
        ("prompts", file) => Some(PROMPTS.get_file(file)?.contents()),
        ("themes", file) => Some(THEMES.get_file(file)?.contents()),
        ("assets", "experiences.yaml") => Some(include_bytes!("../assets/experiences.yaml")),
        ("assets", "analysis.safetensors") => Some(include_bytes!("../assets/analysis.safetensors")),
        _ => None,
    }
}

pub fn bytes(config_folder: &Path, name: &str) -> Result<Cow<'static, [u8]>> {
    let path = config_folder.join(name);
    if path.exists() {
        return std::fs::read(&path).map(Cow::Owned).with_context(|| format!("could not read {}", path.display()));
    }
    compiled_in(name).map(Cow::Borrowed).with_context(|| format!("there is no file {}", path.display()))
}

/// `validate` looks for mistakes that the types cannot rule out.
pub fn yaml<T: DeserializeOwned>(
    config_folder: &Path,
    name: &str,
    validate: impl FnOnce(&T) -> Result<()>,
) -> Result<T> {
    let text = crate::text::decode(&bytes(config_folder, name)?);
    let parsed =
        serde_yaml::from_str(&text).map_err(anyhow::Error::from).and_then(|value| validate(&value).map(|()| value));
    parsed.map_err(|error| {
        anyhow!(
            "{} has a mistake: {error:#}. Correct it, or delete the file to use the default",
            config_folder.join(name).display()
        )
    })
}
