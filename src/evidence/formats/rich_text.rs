//! Formatting within an Excel cell. `calamine` runs a cell's pieces together, so it is given them as they should read.

use std::collections::HashMap;

use anyhow::Result;
use roxmltree::Node;

use super::markup::{Piece, joined};
use super::package::{Package, child, name, parse, setting, switch};

/// A copy of the workbook with no struck words, and no footnote's mark on a figure. `None` if it has neither.
pub fn settled(package: &mut Package<'_>) -> Result<Option<Vec<u8>>> {
    let holds_text = |part: &String| part.starts_with("xl/worksheets/") || part.starts_with("xl/sharedStrings");
    let mut parts = HashMap::new();
    for part in package.names().filter(holds_text).collect::<Vec<_>>() {
        // Whether a part is damaged is for `calamine` to say.
        let xml = package.part(&part).ok().flatten().unwrap_or_default();
        if xml.contains("rPr>") && (xml.contains("strike") || xml.contains("superscript")) {
            parts.insert(part, with_plain_cells(&xml)?);
        }
    }
    if parts.is_empty() { Ok(None) } else { package.with_parts(&parts).map(Some) }
}

fn with_plain_cells(xml: &str) -> Result<String> {
    let mut plain = String::new();
    let mut copied = 0;
    for cell in parse(xml)?.descendants().filter(|node| ["si", "is"].contains(&name(*node))) {
        let runs: Vec<Node<'_, '_>> = cell.children().filter(|node| name(*node) == "r").collect();
        let Some((first, last)) = runs.first().zip(runs.last()) else { continue };
        let Some(before) = xml.get(copied..first.range().start) else { continue };
        let text = joined(&runs.iter().copied().filter_map(piece).collect::<Vec<_>>());
        plain += &format!(r#"{before}<t xml:space="preserve">{}</t>"#, html_escape::encode_text(&text));
        copied = last.range().end;
    }
    Ok(plain + &xml[copied..])
}

/// `None` if it is struck through.
fn piece(run: Node<'_, '_>) -> Option<Piece> {
    let properties = child(run, "rPr");
    let is_struck = properties.and_then(|properties| switch(properties, "strike")) == Some(true);
    let is_raised = properties.and_then(|properties| setting(properties, "vertAlign")) == Some("superscript");
    let text = child(run, "t")?.text()?.into();
    (!is_struck).then_some(Piece { text, is_raised })
}
