//! Reads the evidence that a user brings: files, folders and pasted text.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use regex::Regex;

use super::{is_link, pattern};
use crate::session::Document;
use crate::text::{byte_size, decode, one_line};

const MAX_BYTES: u64 = 20_000_000;
const KINDS: &str = "text, Markdown, HTML, PDF or JSON Lines";
const EXTENSIONS: &[&str] =
    &["txt", "text", "md", "markdown", "html", "htm", "xhtml", "pdf", "jsonl", "ndjson", "json"];

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_known_kind(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

/// A file, or each file of a known kind that is directly in a folder.
pub fn read(path: &Path) -> Result<Vec<Document>> {
    ensure!(path.exists(), "there is no evidence file {}. Check the path", path.display());
    if !path.is_dir() {
        return read_file(path).with_context(|| format!("could not read the evidence in {}", path.display()));
    }
    let entries = std::fs::read_dir(path).with_context(|| format!("could not read the folder {}", path.display()))?;
    let wanted = |file: &PathBuf| file.is_file() && is_known_kind(file) && !file_name(file).starts_with('.');
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(wanted).collect();
    ensure!(!files.is_empty(), "the folder {} holds no {KINDS} file. Name another", path.display());
    files.sort();
    Ok(files.iter().map(|file| read(file)).collect::<Result<Vec<_>>>()?.concat())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read_file(path: &Path) -> Result<Vec<Document>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_BYTES,
        "it is over the limit of {}. Give only the part that matters",
        byte_size(MAX_BYTES)
    );
    let whole = |text: String| vec![Document { text, ..Document::default() }];
    let mut documents = if bytes.starts_with(b"%PDF-") {
        whole(pdf(&bytes)?)
    } else {
        let text = decode(&bytes);
        ensure!(!text.contains('\0'), "it is not {KINDS}. Save it as one of those");
        let start = text.trim_start().chars().take(14).collect::<String>().to_lowercase();
        match extension(path).as_str() {
            "pdf" => bail!("it is named as a PDF but is not one. Download it again, or rename it"),
            "jsonl" | "ndjson" | "json" => json_lines(&text)?,
            "html" | "htm" | "xhtml" => vec![html(&text)?],
            "md" | "markdown" => whole(markdown(&text)),
            _ if start == "<!doctype html" || start.starts_with("<html") => vec![html(&text)?],
            _ => whole(text),
        }
    };
    documents.retain(|document| document.text.contains(char::is_alphanumeric));
    ensure!(!documents.is_empty(), "it holds no text. If it is a scan, run it through text recognition first");
    documents.iter_mut().for_each(|document| document.origin = file_name(path));
    Ok(documents)
}

fn pdf(bytes: &[u8]) -> Result<String> {
    // The parser panics on some damaged files.
    let text = crate::panics::caught(|| pdf_extract::extract_text_from_mem(bytes));
    text.and_then(Result::ok).context("the PDF is damaged or locked. Save its text as a .txt file")
}

/// One object a line. A JSON array of the same objects is read too.
fn json_lines(text: &str) -> Result<Vec<Document>> {
    let documents = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::Deserializer::from_str(text).into_iter().collect(),
    };
    documents.map_err(|error| anyhow!("{error}. Each line should be like {{\"text\": \"…\", \"url\": \"…\"}}"))
}

fn html(page: &str) -> Result<Document> {
    static TITLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?is)<title[^>]*>(.*?)</title>"));
    static FURNITURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?is)<nav\b.*?</nav>|<footer\b.*?</footer>"));
    let plain =
        |html: &str| html2text::config::plain_no_decorate().raw_mode(true).string_from_read(html.as_bytes(), 100_000);
    let title = TITLE
        .captures(page)
        .and_then(|found| plain(&found[1]).ok())
        .map(|title| one_line(&title))
        .filter(|title| !title.is_empty());
    Ok(Document { text: markdown(&plain(&FURNITURE.replace_all(page, ""))?), title, ..Document::default() })
}

/// Keeps the words of links, and drops the marks of headings, quotes and bold type.
fn markdown(text: &str) -> String {
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"!?\[([^\]\n]*)\]\([^)\n]*\)"));
    static MARKS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(?:#{1,6} |> ?|```.*)|\*\*"));
    MARKS.replace_all(&LINK.replace_all(text, "$1"), "").into_owned()
}

/// Blank lines part documents. A link on its own line is the source of the text beside it.
pub fn pasted(text: &str) -> Vec<Document> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let document = |block: &[&str]| {
        let (links, prose): (Vec<&str>, Vec<&str>) = block.iter().partition(|line| is_link(line));
        Document {
            text: prose.join("\n"),
            url: links.first().map(|link| (*link).into()),
            origin: "pasted".into(),
            ..Document::default()
        }
    };
    lines.split(|line| line.is_empty()).map(document).filter(|document| !document.text.is_empty()).collect()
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
            assert_eq!((found.len(), found[0].text.trim(), found[0].origin.as_str()), (1, "Fares stay at €2.", name));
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
            assert!(message.contains(name) && message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_pasted_link_becomes_the_source() {
        let found = pasted("Fares stay.\nhttps://a.example/x\n \nA plan exists.");
        assert_eq!((found[0].text.as_str(), found[0].url.as_deref()), ("Fares stay.", Some("https://a.example/x")));
        assert_eq!((found[1].text.as_str(), found[1].url.as_deref()), ("A plan exists.", None));
    }
}
