//! The editor's copy as Markdown, and as a web page.

use anyhow::Result;
use serde_json::json;

use super::{Brief, Paragraph, Style};
use crate::report::markdown::{escaped, linked};
use crate::report::page;

pub fn markdown(brief: &Brief) -> String {
    let mut text = String::new();
    for paragraph in &brief.paragraphs {
        // A backslash breaks the line, and keeps a source's details with it.
        text += if paragraph.style == Style::SourceDetail { "\\\n" } else { "\n\n" };
        text += &marked_down(paragraph);
    }
    text.trim_start().into()
}

fn marked_down(Paragraph { style, text, number, link, .. }: &Paragraph) -> String {
    let text = linked(text, link.as_deref());
    match style {
        Style::Title => format!("# {text}"),
        Style::Heading => format!("## {text}"),
        Style::Ruling => format!("**{text}**"),
        Style::Notice => format!("*{text}*"),
        Style::Quote => format!("> {text}"),
        Style::Source => format!("**{}** {text}", escaped(&format!("[{}]", number.unwrap_or_default()))),
        Style::Masthead | Style::Body | Style::Detail | Style::SourceDetail => text,
    }
}

pub fn html(brief: &Brief) -> Result<String> {
    page::render(include_str!("../pages/brief.html"), &json!({ "title": brief.title, "paragraphs": brief.paragraphs }))
}
