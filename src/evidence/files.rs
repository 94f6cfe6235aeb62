//! Reads the evidence that a user brings: files, folders and pasted text.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use super::{article, markdown};
use crate::base::address::is_link;
use crate::base::panics::caught;
use crate::base::storage::{extension, file_name, read_bytes};
use crate::base::text::decode;
use crate::session::{Document, Origin};

const MAX_BYTES: u64 = 20_000_000;
const KINDS: &str = "text, Markdown, HTML, PDF or JSON Lines";
const EXTENSIONS: &[&str] =
    &["txt", "text", "md", "markdown", "html", "htm", "xhtml", "pdf", "jsonl", "ndjson", "json"];

pub fn is_known_kind(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

/// `path` itself, or each file of a known kind under it that is not hidden.
pub fn list(path: &Path) -> Result<Vec<PathBuf>> {
    ensure!(path.exists(), "there is no evidence file {}. Check the path", path.display());
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let files = under(path, EXTENSIONS)?;
    ensure!(!files.is_empty(), "the folder {} holds no {KINDS} file. Name another", path.display());
    Ok(files)
}

pub fn under(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !file_name(entry.path()).starts_with('.');
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_shown) {
        let path = entry.with_context(|| format!("could not read the folder {}", folder.display()))?.into_path();
        if path.is_file() && extensions.contains(&extension(&path).as_str()) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// The documents in a file or a folder.
pub fn read(path: &Path) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for file in list(path)? {
        let read = read_file(&file, MAX_BYTES);
        documents.extend(read.with_context(|| format!("could not read the evidence in {}", file.display()))?);
    }
    Ok(documents)
}

pub fn read_file(path: &Path, limit: u64) -> Result<Vec<Document>> {
    let mut documents = parse(&read_bytes(path, limit)?, &extension(path))?;
    documents.retain(|document| document.text.contains(char::is_alphanumeric));
    ensure!(!documents.is_empty(), "it holds no text. If it is a scan, run it through text recognition first");
    for document in &mut documents {
        document.origin = Origin::File(file_name(path));
    }
    Ok(documents)
}

fn parse(bytes: &[u8], extension: &str) -> Result<Vec<Document>> {
    if bytes.starts_with(b"%PDF-") {
        return Ok(vec![Document::new(pdf(bytes)?)]);
    }
    let text = decode(bytes);
    ensure!(!text.contains('\0'), "it is not {KINDS}. Save it as one of those");
    let document = match extension {
        "pdf" => bail!("it is named as a PDF but is not one. Download it again, or rename it"),
        "jsonl" | "ndjson" | "json" => {
            let example = r#"{"text": "…", "url": "…"}"#;
            return json_lines(&text).map_err(|error| anyhow!("{error}. Each line should be like {example}"));
        }
        "html" | "htm" | "xhtml" => article::read(&text)?,
        "md" | "markdown" => Document::new(markdown::plain_text(&text)),
        _ if starts_as_html(&text) => article::read(&text)?,
        _ => Document::new(text),
    };
    Ok(vec![document])
}

fn starts_as_html(text: &str) -> bool {
    let start = text.trim_start();
    let starts_with = |tag: &str| start.get(..tag.len()).is_some_and(|found| found.eq_ignore_ascii_case(tag));
    starts_with("<!doctype html") || starts_with("<html")
}

pub fn pdf(bytes: &[u8]) -> Result<String> {
    // The parser panics on some damaged files.
    let text = caught(|| pdf_extract::extract_text_from_mem(bytes));
    text.and_then(Result::ok).context("the PDF is damaged or locked. Save its text as a .txt file")
}

/// One object a line, or a JSON array of them. A labelled claim gives its `evidence`, and nothing else.
fn json_lines(text: &str) -> Result<Vec<Document>> {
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

/// Blank lines part documents. A link on its own line is the source of the text beside it, and with
/// none beside it gives a document with no text, whose page is still to be read.
pub fn pasted(text: &str) -> Vec<Document> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let document = |text: String, link: Option<&str>| Document {
        url: link.map(String::from),
        origin: Origin::Pasted,
        ..Document::new(text)
    };
    let mut documents = Vec::new();
    for block in lines.split(|line| line.is_empty()) {
        let (links, prose): (Vec<&str>, Vec<&str>) = block.iter().partition(|line| is_link(line));
        if prose.is_empty() {
            documents.extend(links.into_iter().map(|link| document(String::new(), Some(link))));
        } else {
            documents.push(document(prose.join("\n"), links.first().copied()));
        }
    }
    documents
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_as(name: &str, bytes: &[u8]) -> Result<Vec<Document>> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join(name), bytes)?;
        read(&folder.path().join(name))
    }

    #[test]
    fn each_kind_gives_its_words_alone() {
        let utf16: Vec<u8> = "\u{FEFF}Fares stay at €2.".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let files: [(&str, &[u8]); 6] = [
            ("a.txt", b"Fares stay at \x802."),
            ("a.txt", &utf16),
            ("a.MD", "> **Fares** [stay](https://a.example) at €2.".as_bytes()),
            ("a.html", b"<script>x()</script><nav>Home</nav><p>Fares <b>stay</b> at &euro;2.</p>"),
            ("a.jsonl", "\u{FEFF}{\"text\": \"Fares stay at €2.\", \"url\": null}\r\n\r\n".as_bytes()),
            ("a.json", "[{\"text\": \"Fares stay at €2.\"}]".as_bytes()),
        ];
        for (name, bytes) in files {
            let found = read_as(name, bytes).unwrap();
            assert_eq!(found.len(), 1);
            assert_eq!(found[0].text.trim(), "Fares stay at €2.");
            assert_eq!(found[0].origin, Origin::File(name.into()));
        }
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        let files: [(&str, &[u8], &str); 4] = [
            ("a.jsonl", b"{\"text\": \"a\"}\n{\"body\": \"b\"}", "line 2"),
            ("a.txt", b" \n", "no text"),
            ("a.docx", b"PK\x03\x04\0\0", "Save it as"),
            ("a.pdf", b"%PDF-1.7 and no more", "damaged"),
        ];
        for (name, bytes, cause) in files {
            let message = format!("{:#}", read_as(name, bytes).unwrap_err());
            assert!(message.contains(name), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_pasted_link_becomes_the_source() {
        let found = pasted("Fares stay.\nhttps://a.example/x\n \nA plan exists.");
        assert_eq!((found[0].text.as_str(), found[0].url.as_deref()), ("Fares stay.", Some("https://a.example/x")));
        assert_eq!((found[1].text.as_str(), found[1].url.as_deref()), ("A plan exists.", None));
    }
}
