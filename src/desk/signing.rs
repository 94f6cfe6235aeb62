//! A person's verdict: it is appended to the session, and the library remembers it.

use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;

use crate::base::text::{capitalise, one_line, words};
use crate::check::amend;
use crate::config::Settings;
use crate::evidence::library::Library;
use crate::session::{Event, Grade, Happening, Label, Recording, Signature};

/// Best first.
pub fn scale(settings: &Settings) -> Vec<Grade> {
    let standard = [Label::True, Label::Mixed, Label::Unproven, Label::False]
        .map(|label| Grade { name: capitalise(label.name()), counts_as: label });
    if settings.file.ratings.is_empty() { standard.into() } else { settings.file.ratings.clone() }
}

pub fn signature(rating: &str, note: Option<&str>, by: Option<&str>, settings: &Settings) -> Result<Signature> {
    let scale = scale(settings);
    let grade =
        scale.iter().find(|grade| grade.name == rating || words(&grade.name) == words(rating)).with_context(|| {
            let names: Vec<&str> = scale.iter().map(|grade| grade.name.as_str()).collect();
            format!("there is no rating \"{rating}\". Choose {}, or set `ratings` in config.yaml", names.join(", "))
        })?;
    let given = |text: Option<&str>| text.map(one_line).filter(|text| !text.is_empty());
    let note = given(note).map(|note| amend::typed("note", &note)).transpose()?;
    Ok(Signature {
        rating: grade.name.clone(),
        label: grade.counts_as,
        by: given(by.or(settings.file.name.as_deref())),
        note,
        at: Timestamp::now(),
    })
}

/// Gives the event that was added.
pub fn sign(session: &Path, signature: Signature, settings: &Settings) -> Result<Event> {
    let check = Recording::read(session)?.check();
    // Opened first, so that a library that cannot be read leaves the session as it was.
    let mut library = Library::open(&settings.paths.library())?;
    let event = amend::append(session, Happening::VerdictSigned { signature: signature.clone() })?;
    library.record_signed(&session.canonicalize()?.to_string_lossy(), &check.claim, &signature)?;
    Ok(event)
}
