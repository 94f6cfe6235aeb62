//! Tells files that were dropped on the terminal from text that was pasted. Each terminal spells a drop its own way.

use std::path::PathBuf;

use crate::base::media::is_media;
use crate::evidence::files::is_known_kind;
use crate::evidence::typed::expanded;

fn has_drive(word: &str) -> bool {
    word.get(1..3) == Some(":\\") && word.starts_with(|letter: char| letter.is_ascii_alphabetic())
}

/// A terminal drops a whole path, or else the same as an address.
fn whole_path(word: &str) -> Option<PathBuf> {
    if word.starts_with("file://") {
        return url::Url::parse(word).ok()?.to_file_path().ok();
    }
    let is_under_root = word.len() > 1 && word.starts_with('/');
    (is_under_root || word.starts_with("~/") || has_drive(word)).then(|| expanded(word))
}

/// As a shell would part and unquote them. `None` if a quotation is left open.
fn words(line: &str) -> Option<Vec<String>> {
    let mut words = vec![String::new()];
    let mut quote = None;
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        let word = words.last_mut()?;
        let is_on_windows = word.get(1..2) == Some(":");
        match (quote, character) {
            (Some(open), _) if character == open => quote = None,
            (None, '\'' | '"') => quote = Some(character),
            (None, '\\') if !is_on_windows => word.push(characters.next()?),
            (None, ' ' | '\t') => words.push(String::new()),
            _ => word.push(character),
        }
    }
    words.retain(|word| !word.is_empty());
    quote.is_none().then_some(words)
}

fn on_line(line: &str) -> Option<Vec<PathBuf>> {
    let quoted = || words(line)?.iter().map(|word| whole_path(word)).collect::<Option<Vec<_>>>();
    // Some terminals quote nothing. Only its kind then tells a name with spaces from a sentence.
    let bare = || whole_path(line).filter(|path| is_known_kind(path) || is_media(path));
    quoted().or_else(|| Some(vec![bare()?]))
}

/// `None` unless `text` is nothing but whole paths.
pub fn files(text: &str) -> Option<Vec<PathBuf>> {
    let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    let paths = lines.map(on_line).collect::<Option<Vec<_>>>()?.concat();
    (!paths.is_empty()).then_some(paths)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn every_terminals_spelling_of_a_drop_gives_its_files() {
        let both: &[&str] = &["/desk/Ann's notes (2).txt", "/desk/b.pdf"];
        let cases = [
            (r"/desk/Ann\'s\ notes\ \(2\).txt /desk/b.pdf ", both),
            (r"'/desk/Ann'\''s notes (2).txt' '/desk/b.pdf' ", both),
            ("\"/desk/Ann's notes (2).txt\" /desk/b.pdf", both),
            ("file:///desk/Ann's%20notes%20(2).txt\r\nfile:///desk/b.pdf\r\n", both),
            ("/desk/Ann's notes (2).txt\n/desk/b.pdf", both),
            (r#"C:\desk\a.pdf "D:\my desk\b.pdf""#, &[r"C:\desk\a.pdf", r"D:\my desk\b.pdf"]),
        ];
        for (dropped, expected) in cases {
            assert_eq!(files(dropped), Some(expected.iter().map(PathBuf::from).collect()), "{dropped}");
        }
    }

    #[test]
    fn text_that_only_holds_a_path_is_no_drop() {
        for text in ["/r/news banned the mayor", "See /desk/a.pdf", "https://a.example/a.pdf", "a.pdf", "/", " \n"] {
            assert_eq!(files(text), None, "{text}");
        }
    }
}
