//! JSON text that is safe to print on a terminal.

use anyhow::Result;
use serde::Serialize;

use crate::base::text::is_harmful;

/// An `f32` would print with digits that mean nothing.
pub fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}

pub fn pretty(value: &impl Serialize) -> Result<String> {
    Ok(escaped(&serde_json::to_string_pretty(value)?))
}

pub fn line(value: &impl Serialize) -> Result<String> {
    Ok(escaped(&serde_json::to_string(value)?))
}

/// JSON may leave control characters and direction marks raw, but a terminal would obey them.
fn escaped(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        if character != '\n' && is_harmful(character) {
            safe += &format!("\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}
