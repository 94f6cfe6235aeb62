//! What goes into the home screen's form, and how it is read as a claim with its evidence.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Field, Focus, Home};
use crate::base::media::is_media;
use crate::base::text::byte_size;
use crate::check::{Brought, Draft, Input, MAX_ARTICLE_CHARACTERS, MAX_CLAIM_CHARACTERS};
use crate::evidence::typed::file_path;
use crate::session::Claim;
use crate::tui::messages::Effect;

/// The fields lay out all their text on every key, so more than this would make typing slow.
const MAX_EVIDENCE_BYTES: usize = 200_000;

impl Home {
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
                "that paste has {length} characters. A claim's limit is {MAX_CLAIM_CHARACTERS}, \
                and an article's {MAX_ARTICLE_CHARACTERS}. Paste the one claim to check"
            );
        }
        field.paste(text);
        Ok(())
    }

    pub fn evidence(&mut self) -> &mut Field {
        &mut self.fields[Focus::Evidence as usize]
    }

    pub fn headline(&self) -> String {
        self.fields[Focus::Headline as usize].text()
    }

    /// The evidence, whatever is still missing from the rest of the form.
    pub fn to_preview(&self) -> Result<Effect> {
        let [headline, _, _, date, evidence] = self.fields.each_ref().map(Field::text);
        let mut brought = Brought::typed(&evidence);
        ensure!(!brought.is_empty(), "there is no evidence to preview yet. Paste some, or pick files with ctrl+p");
        brought.places.retain(|path| !is_media(path));
        ensure!(!brought.is_empty(), "a picture or a video has no passages. A model reads it when the check starts");

        let until = Some(date.trim()).filter(|date| !date.is_empty()).map(str::parse).transpose()?;
        Ok(Effect::PreviewEvidence { brought, headline, until })
    }

    /// Puts a claim from elsewhere into the form, so that it can be edited or tried again.
    pub fn fill(&mut self, claim: &Claim) {
        let [headline, speaker, address, date, _evidence] = &mut self.fields;
        headline.set(&claim.text);
        speaker.set(claim.speaker.as_deref().unwrap_or_default());
        address.set(claim.url.as_deref().unwrap_or_default());
        date.set(&claim.until.map(|day| day.to_string()).unwrap_or_default());
    }

    pub fn clear(&mut self) {
        for field in &mut self.fields {
            field.set("");
        }
        self.focus = Focus::Headline;
    }

    /// Whether `claim` is all that the form asks to have checked.
    pub fn holds_only(&self, claim: &Claim) -> bool {
        let Ok(draft) = self.draft() else { return false };
        let has_its_text = draft.whole().as_ref() == Some(&claim.text);
        let has_its_media = !claim.media.is_empty() && draft.claim.media == claim.media;
        has_its_text || has_its_media
    }

    pub fn draft(&self) -> Result<Draft> {
        let [mut text, speaker, url, date, evidence] = self.fields.each_ref().map(Field::text);
        let mut brought = Brought::typed(&evidence);
        let mut media: Vec<PathBuf> = brought.places.extract_if(.., |path| is_media(path)).collect();

        // A picture that is named in the headline stands in for it.
        if let Some(dropped) = file_path(&text).filter(|path| is_media(path)) {
            media.push(dropped);
            text.clear();
        }
        Draft::new(Input { text, url: Some(url), date: Some(date), speaker: Some(speaker), media, brought })
    }
}
