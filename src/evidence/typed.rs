//! Evidence as it is typed into a field or a cell: passages, links, and the names of files.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::files::is_known_kind;
use super::formats::plain;
use crate::base::address::is_link;
use crate::base::media::is_media;
use crate::base::storage::extension;
use crate::base::text::{is_among, pattern, sentences};
use crate::session::{Document, Origin};

/// A name that ends in one of these is a file's, and is refused as such.
const UNREAD_KINDS: &str = "doc xls xlsb ppt pptx odp rtf msg pages numbers zip epub xml mp3 wav m4a";
/// A longer line that ends in a file's name may be a claim about the file.
const MOST_WORDS_IN_A_NAME: usize = 10;
/// In bytes, as file systems have it.
const LONGEST_NAME: usize = 255;

/// Where in a file to look, as people add it after the name.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:[\s,#]+\(?(?:pp?|pages?|para(?:graph)?s?|rows?|sheet|table|slide)[.= ]*[0-9][0-9–-]*\)?)+\.?\s*$")
});

/// The documents, and the paths that are still to be read.
pub fn read(text: &str) -> (Vec<Document>, Vec<PathBuf>) {
    let mut prose = Vec::new();
    let mut places = Vec::new();
    for line in text.lines() {
        let paths = file_paths(line);
        // A path still parts the passages on either side.
        prose.push(if paths.is_empty() { line.trim_matches(' ') } else { "" });
        places.extend(paths);
    }
    (pasted(&prose), places)
}

/// Blank lines part documents. A link on its own line is the source of the text beside it, and with
/// none beside it gives a document with no text, whose page is still to be read.
fn pasted(lines: &[&str]) -> Vec<Document> {
    let document = |text: String, link: Option<&str>| Document {
        url: link.map(|link| link.trim().into()),
        origin: Origin::Pasted,
        ..if plain::has_table(&text) { plain::read(&text) } else { Document::new(text) }
    };
    let mut documents = Vec::new();
    for block in lines.split(|line| line.trim().is_empty()) {
        let (links, prose): (Vec<&str>, Vec<&str>) = block.iter().partition(|line| is_link(line.trim()));
        if prose.is_empty() {
            documents.extend(links.into_iter().map(|link| document(String::new(), Some(link))));
        } else {
            documents.push(document(prose.join("\n"), links.first().copied()));
        }
    }
    documents
}

/// With `~/` as the home folder.
pub fn expanded(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// One path, or several with semicolons or commas between them.
fn file_paths(line: &str) -> Vec<PathBuf> {
    // A file's own name may hold a comma.
    if let Some(path) = file_path(line).filter(|path| path.exists()) {
        return vec![path];
    }
    let line = PLACE.replace(line, "");
    let several: Option<Vec<PathBuf>> = line.split([';', ',']).map(cited_path).collect();
    several.or_else(|| Some(vec![cited_path(&line)?])).unwrap_or_default()
}

/// As `file_path`, for evidence. A name that passed for a passage would go unnoticed, so it may be of any length.
fn cited_path(text: &str) -> Option<PathBuf> {
    let name = PLACE.replace(text.trim(), "");
    let is_one_phrase = name.len() <= LONGEST_NAME && !name.contains([':', '/']) && sentences(&name).len() == 1;
    file_path(&name).or_else(|| (is_one_phrase && has_kind(Path::new(&*name))).then(|| PathBuf::from(&*name)))
}

fn has_kind(path: &Path) -> bool {
    is_known_kind(path) || is_media(path) || is_among(&extension(path), UNREAD_KINDS)
}

/// The path, if the line looks like one. Terminals quote or escape a file that is dropped on them.
pub fn file_path(line: &str) -> Option<PathBuf> {
    let text = line.trim().trim_matches(['\'', '"']);
    if text.starts_with("file://") {
        return url::Url::parse(text).ok()?.to_file_path().ok();
    }
    let has_drive = text.get(1..3) == Some(":\\");
    let unescaped = |text: String, mark: char| text.replace(&format!("\\{mark}"), &mark.to_string());
    let text = if has_drive { text.into() } else { " ()[]&',".chars().fold(text.into(), unescaped) };
    let path = Path::new(&text);

    let is_rooted = ["/", "./", "../", "~/"].iter().any(|start| text.starts_with(start));
    let is_name = !text.contains(':') && text.split(' ').count() <= MOST_WORDS_IN_A_NAME;
    let is_folder = text.ends_with('/') && is_name;
    (is_rooted || has_drive || is_folder || (has_kind(path) && is_name) || (text.len() > 1 && path.exists()))
        .then(|| expanded(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_link_becomes_the_source() {
        let (found, _) = read("Fares stay.\nhttps://a.example/x\n \nA plan exists.");
        assert_eq!((found[0].text.as_str(), found[0].url.as_deref()), ("Fares stay.", Some("https://a.example/x")));
        assert_eq!((found[1].text.as_str(), found[1].url.as_deref()), ("A plan exists.", None));
    }

    #[test]
    fn a_comma_in_a_files_name_does_not_make_it_two() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("minutes, april.txt");
        std::fs::write(&path, "Fares stay.").unwrap();
        assert_eq!(read(path.to_str().unwrap()).1, [path]);
    }

    #[test]
    fn a_files_name_is_never_a_passage() {
        let long = "Letter from the mayor to the chief of police about the figures for 2024.pdf";
        let cases: [(&str, &[&str]); 7] = [
            ("Press release (final).docx p. 3", &["Press release (final).docx"]),
            ("a.pdf (pages 3-4); b.pdf, page 2", &["a.pdf", "b.pdf"]),
            (long, &[long]),
            ("crime.csv", &["crime.csv"]),
            ("Press release (final).DOCX", &["Press release (final).DOCX"]),
            (r"/desk/Press\ release\ \(final\).docx", &["/desk/Press release (final).docx"]),
            ("old.xls; minutes.pdf", &["old.xls", "minutes.pdf"]),
        ];
        for (typed, expected) in cases {
            assert_eq!(read(typed), (Vec::new(), expected.iter().map(PathBuf::from).collect()));
        }
        assert_eq!(read("The cost is on page 3").0[0].text, "The cost is on page 3");
        assert_eq!(read("https://a.example/report.pdf").1, Vec::<PathBuf>::new());
    }
}
