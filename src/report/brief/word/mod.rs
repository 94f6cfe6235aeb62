//! The editor's copy as a Word file. Each paragraph has a named style, so that a desk's own template can restyle it.

use std::io::{Cursor, Write};

use anyhow::Result;
use serde_json::json;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::Brief;
use crate::report::page::fill;

/// Each part's name in the file, and its template.
const PARTS: [(&str, &str); 7] = [
    ("[Content_Types].xml", include_str!("types.xml")),
    ("_rels/.rels", include_str!("package.xml")),
    ("docProps/core.xml", include_str!("properties.xml")),
    ("word/document.xml", include_str!("document.xml")),
    ("word/_rels/document.xml.rels", include_str!("links.xml")),
    ("word/styles.xml", include_str!("styles.xml")),
    ("word/settings.xml", include_str!("settings.xml")),
];

pub fn write(brief: &Brief) -> Result<Vec<u8>> {
    let values = json!({ "title": brief.title, "paragraphs": brief.paragraphs });
    let mut file = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, template) in PARTS {
        file.start_file(name, SimpleFileOptions::default())?;
        file.write_all(fill(template, &values)?.as_bytes())?;
    }
    Ok(file.finish()?.into_inner())
}
