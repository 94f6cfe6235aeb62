//! What a folder holds, for the file picker and for completing a path.

use std::path::{Path, PathBuf};

use ratatui::style::Style;
use ratatui::text::Line;

use super::theme::Theme;
use super::wrap::rich;
use crate::base::media::is_media;
use crate::base::text::{byte_size, is_harmful};
use crate::desk::archive::folded;
use crate::evidence::files::is_known_kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Folder,
    /// A document or a picture.
    Readable,
    Other,
}

#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub kind: Kind,
    pub bytes: u64,
}

#[derive(Clone, Debug)]
pub struct Folder {
    /// As it was asked for.
    pub path: PathBuf,
    /// From the root.
    pub whole_path: PathBuf,
    /// Folders first, then what can be read. An error is why it cannot be listed.
    pub contents: Result<Vec<Named>, String>,
}

impl Named {
    fn of(path: &Path) -> Self {
        // A link is what it leads to.
        let metadata = path.metadata().ok();
        let name = path.file_name().unwrap_or_default();
        // A field would change such a name, and so name another file.
        let can_be_typed = name.to_str().is_some_and(|name| !name.contains(is_harmful));
        let kind = match &metadata {
            Some(metadata) if metadata.is_dir() && can_be_typed => Kind::Folder,
            Some(metadata) if metadata.is_file() && can_be_typed && (is_known_kind(path) || is_media(path)) => {
                Kind::Readable
            }
            _ => Kind::Other,
        };
        Self { name: name.to_string_lossy().into_owned(), kind, bytes: metadata.map_or(0, |metadata| metadata.len()) }
    }

    /// As it is typed: a folder's name ends in a slash.
    pub fn written(&self) -> String {
        if self.kind == Kind::Folder { format!("{}/", self.name) } else { self.name.clone() }
    }

    pub fn row(&self, mark: &str, is_selected: bool, width: usize, theme: &Theme) -> Line<'static> {
        let (style, aside) = match self.kind {
            Kind::Folder => (Style::new().bold(), String::new()),
            Kind::Readable => (Style::new(), byte_size(self.bytes)),
            Kind::Other => (theme.muted, "unknown kind".into()),
        };
        let (pointer, style) = if is_selected { ("▸", theme.accent.bold()) } else { (" ", style) };
        rich(format!("{pointer} {mark}{}", self.written()), style).against(&rich(aside, theme.muted), width)
    }
}

impl Folder {
    /// This blocks.
    pub fn read(path: PathBuf) -> Self {
        let contents = std::fs::read_dir(&path).map(|entries| {
            let mut contents: Vec<Named> = entries.flatten().map(|entry| Named::of(&entry.path())).collect();
            contents.sort_by_cached_key(|named| (named.kind, folded(&named.name)));
            contents
        });
        let whole_path = std::path::absolute(&path).unwrap_or_else(|_| path.clone());
        Self { path, whole_path, contents: contents.map_err(|error| error.kind().to_string()) }
    }

    /// A hidden name is shown only to someone who has typed its dot.
    fn shown(&self, typed: &str) -> impl Iterator<Item = &Named> + use<'_> {
        let shows_hidden = typed.starts_with('.');
        self.contents.iter().flatten().filter(move |named| shows_hidden || !named.name.starts_with('.'))
    }

    /// Whatever their case and accents, unless a capital was typed.
    pub fn starting_with<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a Named> {
        let minds_case = start.contains(char::is_uppercase);
        let wanted = folded(start);
        self.shown(start).filter(move |named| {
            if minds_case { named.name.starts_with(start) } else { folded(&named.name).starts_with(&wanted) }
        })
    }

    /// Those whose name has every one of `words`, whatever their case and accents.
    pub fn matching(&self, words: &str) -> Vec<&Named> {
        let words = folded(words);
        let has_all = |named: &&Named| words.split_whitespace().all(|word| folded(&named.name).contains(word));
        self.shown(&words).filter(has_all).collect()
    }
}
