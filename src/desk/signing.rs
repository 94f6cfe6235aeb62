//! A person's verdict: it is appended to the session, and the library remembers it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;

use crate::base::text::{one_line, words};
use crate::check;
use crate::evidence::library::Library;
use crate::session::{Event, Grade, Happening, Recording, Signature};

#[derive(Clone, Debug)]
pub struct Signer {
    /// Best first.
    pub scale: Vec<Grade>,
    /// Who signs, unless someone else is named.
    pub name: Option<String>,
    pub library: PathBuf,
}

fn unless_blank(text: Option<&str>) -> Option<String> {
    text.map(one_line).filter(|text| !text.is_empty())
}

/// A blank line parts its paragraphs. Any other break may only be wrapping.
fn reason(typed: &str) -> Result<String> {
    check::typed("note", typed)?;
    let lines: Vec<String> = typed.lines().map(one_line).collect();
    let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty());
    Ok(paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n\n"))
}

impl Signer {
    pub fn signature(&self, rating: &str, note: Option<&str>, by: Option<&str>) -> Result<Signature> {
        let grade = self.grade(rating)?;
        Ok(Signature {
            rating: grade.name.clone(),
            label: grade.counts_as,
            by: unless_blank(by.or(self.name.as_deref())),
            note: note.filter(|note| !one_line(note).is_empty()).map(reason).transpose()?,
            at: Timestamp::now(),
        })
    }

    /// Whatever its case and punctuation.
    fn grade(&self, rating: &str) -> Result<&Grade> {
        let found = self.scale.iter().find(|grade| grade.name == rating || words(&grade.name) == words(rating));
        found.with_context(|| {
            let names: Vec<&str> = self.scale.iter().map(|grade| grade.name.as_str()).collect();
            format!("there is no rating \"{rating}\". Choose {}, or set `ratings` in config.yaml", names.join(", "))
        })
    }

    /// Gives the event that was added.
    pub fn sign(&self, session: &Path, signature: Signature) -> Result<Event> {
        let claim = Recording::read(session)?.check().claim;
        // Opened first, so that a library that cannot be read leaves the session as it was.
        let mut library = Library::open(&self.library)?;
        let event = check::append(session, Happening::VerdictSigned { signature: signature.clone() })?;
        library.record_signed(&session.canonicalize()?.to_string_lossy(), &claim, &signature)?;
        Ok(event)
    }
}
