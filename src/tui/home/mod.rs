//! The home screen's state: the form for a new check, and the list of sessions.

mod unsent;
mod view;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::unsent::Unsent;
use super::field::Field;
use super::keys::{self, Binding, Command};
use super::list::{List, around};
use crate::base::media::is_media;
use crate::base::text::byte_size;
use crate::check::{Draft, MAX_ARTICLE_CHARACTERS, MAX_CLAIM_CHARACTERS};
use crate::desk::archive::Listed;
use crate::evidence::files;
use crate::session::{Claim, Document};

pub use self::view::{Status, row};

/// The fields lay out all their text on every key, so more than this would make typing slow.
const MAX_EVIDENCE_BYTES: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Focus {
    Headline,
    Address,
    Date,
    Evidence,
    Sessions,
}

const ORDER: [Focus; 5] = [Focus::Headline, Focus::Address, Focus::Date, Focus::Evidence, Focus::Sessions];

pub struct Home {
    pub focus: Focus,
    /// In the order of `Focus`.
    fields: [Field; 4],
    pub sessions: Vec<Listed>,
    list: List,
    pub unsent: Unsent,
    /// Where each part was last drawn, for the mouse.
    areas: [ratatui::layout::Rect; 5],
}

/// What the form holds: a claim with any pasted evidence, and files still to be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    pub draft: Draft,
    pub files: Vec<PathBuf>,
}

impl Home {
    pub fn new() -> Self {
        let fields = [
            Field::new("Paste or type a claim, an article or a link", false),
            Field::new("where it was published", false),
            Field::new("YYYY-MM-DD", false),
            Field::new("Paste passages with a blank line between them, links, files or pictures", true),
        ];
        Self {
            focus: Focus::Headline,
            fields,
            sessions: Vec::new(),
            list: List::new(""),
            unsent: Unsent::default(),
            areas: Default::default(),
        }
    }

    pub fn bindings(&self) -> &'static [Binding] {
        match self.focus {
            Focus::Sessions => keys::SESSIONS,
            Focus::Evidence => keys::EVIDENCE_FIELD,
            _ => keys::FIELD,
        }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        self.fields.get_mut(self.focus as usize)
    }

    pub fn shift_focus(&mut self, by: isize) {
        self.focus = ORDER[around(self.focus as usize, by, ORDER.len())];
    }

    /// `command` is a move, a page or a jump.
    pub fn select(&mut self, command: Command) {
        self.list.obey(command);
        self.list.fit(self.sessions.len());
    }

    pub fn selection(&self) -> Option<&Listed> {
        self.sessions.get(self.list.selected)
    }

    /// The selection stays on its session when newer ones arrive.
    pub fn set_sessions(&mut self, sessions: Vec<Listed>) {
        let kept = self
            .selection()
            .filter(|_| self.list.selected > 0)
            .and_then(|old| sessions.iter().position(|new| new.source == old.source));
        (self.list.selected, self.sessions) = (kept.unwrap_or(0), sessions);
    }

    pub fn click(&mut self, at: ratatui::layout::Position) {
        let Some(part) = self.areas.iter().position(|area| area.contains(at)) else { return };
        self.focus = ORDER[part];
        self.list.click(at);
        self.list.fit(self.sessions.len());
    }

    pub fn paste(&mut self, text: &str) -> Result<()> {
        if self.focus == Focus::Sessions {
            self.focus = Focus::Headline;
        }
        let field = &mut self.fields[self.focus as usize];
        if self.focus == Focus::Evidence {
            let limit = byte_size(MAX_EVIDENCE_BYTES as u64);
            ensure!(
                field.text().len() + text.len() <= MAX_EVIDENCE_BYTES,
                "that paste would take the evidence past {limit}. Save it as a file, and give the file's path here"
            );
        } else {
            let length = field.text().chars().count() + text.chars().count();
            ensure!(
                length <= MAX_ARTICLE_CHARACTERS,
                "that paste has {length} characters. A claim's limit is {MAX_CLAIM_CHARACTERS}, and an article's {MAX_ARTICLE_CHARACTERS}. Paste the one claim to check"
            );
        }
        field.paste(text);
        Ok(())
    }

    /// Puts a claim from elsewhere into the form, so that it can be edited or tried again.
    pub fn fill(&mut self, claim: &Claim) {
        let texts = [Some(&claim.text), claim.url.as_ref(), claim.until.as_ref()];
        self.fields.iter_mut().zip(texts).for_each(|(field, text)| field.set(text.map_or("", String::as_str)));
    }

    /// Whether `claim` is all that the form asks to have checked.
    pub fn holds_only(&self, claim: &Claim) -> bool {
        self.form().is_ok_and(|Form { draft, .. }| {
            draft.whole().as_ref() == Some(&claim.text) || !claim.media.is_empty() && draft.claim.media == claim.media
        })
    }

    pub fn clear(&mut self) {
        self.fields.iter_mut().for_each(|field| field.set(""));
        self.focus = Focus::Headline;
    }

    pub fn form(&self) -> Result<Form> {
        let [text, url, date, evidence] = self.fields.each_ref().map(Field::text);
        let (documents, files) = brought(&evidence);
        let (mut media, files): (Vec<PathBuf>, _) = files.into_iter().partition(|path| is_media(path));
        // A picture dropped on the headline stands in for it.
        let dropped = file_path(&text).filter(|path| is_media(path));
        let text = if dropped.is_some() { String::new() } else { text };
        media.extend(dropped);
        let draft = Draft::new(Claim { text, url: Some(url), date: Some(date), media, ..Claim::default() })?;
        Ok(Form { draft: Draft { documents, ..draft }, files })
    }
}

/// The passages and links in what was typed as evidence, and the files that it names.
pub fn brought(evidence: &str) -> (Vec<Document>, Vec<PathBuf>) {
    let prose: Vec<&str> = evidence.lines().map(|line| if file_path(line).is_some() { "" } else { line }).collect();
    (files::pasted(&prose.join("\n")), evidence.lines().filter_map(file_path).collect())
}

/// With `~/` as the home folder.
pub fn expanded(path: &str) -> PathBuf {
    let at_home = || Some(std::env::home_dir()?.join(path.strip_prefix("~/")?));
    at_home().unwrap_or_else(|| path.into())
}

/// The path, if the line looks like one. Terminals quote or escape a file that is dropped on them.
fn file_path(line: &str) -> Option<PathBuf> {
    let path = line.trim().trim_matches(['\'', '"']).replace("\\ ", " ");
    let rooted = ["/", "./", "../", "~/"].iter().any(|start| path.starts_with(start)) || path.get(1..3) == Some(":\\");
    let named = !path.contains([' ', ':']) && (files::is_known_kind(path.as_ref()) || is_media(path.as_ref()));
    (rooted || named).then(|| expanded(&path))
}
