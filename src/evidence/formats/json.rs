//! Evidence as JSON: one object a line, or an array of them.

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use crate::session::{Document, Origin};

pub fn read(text: &str) -> Result<Vec<Document>> {
    let example = r#"{"text": "…", "url": "…"}"#;
    let documents = documents(text).map_err(|error| anyhow!("{error}. Each line should be like {example}"))?;
    // The file is their origin, whatever they say.
    Ok(documents.into_iter().map(|document| Document { origin: Origin::Unknown, ..document }).collect())
}

/// A labelled claim gives its `evidence`, and nothing else.
fn documents(text: &str) -> Result<Vec<Document>> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let mut documents = Vec::new();
    while let Some(value) = values.next() {
        let listed = match value? {
            Value::Object(mut record) if record.contains_key("claim") && !record.contains_key("text") => {
                record.remove("evidence").unwrap_or(Value::Array(Vec::new()))
            }
            list @ Value::Array(_) => list,
            one => Value::Array(vec![one]),
        };
        match serde_json::from_value::<Vec<Document>>(listed) {
            Ok(listed) => documents.extend(listed),
            Err(error) => bail!("{error} at line {}", text[..values.byte_offset()].lines().count()),
        }
    }
    Ok(documents)
}
