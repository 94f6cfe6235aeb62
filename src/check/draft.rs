//! What a user asks to have checked, and the limits on it.

use anyhow::{Context, Result, ensure};

use super::asker::Asker;
use super::recorder::Recorder;
use super::{Case, Toolkits};
use crate::base::address::{is_link, site};
use crate::base::dates;
use crate::base::language::Language;
use crate::base::progress::Reporter;
use crate::base::text::{harmless, is_harmful, one_line, shorten};
use crate::config::Settings;
use crate::evidence::fetch;
use crate::llm::NEEDS_VISION;
use crate::methods::claims;
use crate::methods::media;
use crate::methods::prompts::Prompts;
use crate::session::{Check, Claim, Document, Step};

pub const MAX_CLAIM_CHARACTERS: usize = 1000;
pub const MAX_ARTICLE_CHARACTERS: usize = 50_000;
const MAX_DETAIL_CHARACTERS: usize = 2000;

/// What was typed or pasted: a claim, several, an article or a link.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    /// Its text keeps its paragraphs.
    pub claim: Claim,
    /// One with no text stands for a page that is still to be read.
    pub documents: Vec<Document>,
    /// The claim that a model read in the media.
    pub seen: Option<String>,
}

impl Draft {
    /// Tidies what was typed. A blank detail counts as not given.
    pub fn new(typed: Claim) -> Result<Self> {
        let text = harmless(&typed.text.replace("\r\n", "\n")).trim().to_owned();
        let length = typed.text.trim().chars().count();
        ensure!(
            text.contains(char::is_alphanumeric) || !typed.media.is_empty(),
            "the headline is empty. Type or paste the claim to check"
        );
        ensure!(
            length <= MAX_ARTICLE_CHARACTERS,
            "the text has {length} characters. A claim's limit is {MAX_CLAIM_CHARACTERS}, and an article's {MAX_ARTICLE_CHARACTERS}. Give the one claim to check"
        );
        let detail = |name: &str, value: Option<String>| {
            let value = value.as_deref().map(one_line).filter(|value| !value.is_empty());
            ensure!(
                value.as_ref().is_none_or(|value| value.chars().count() <= MAX_DETAIL_CHARACTERS),
                "the {name} is over {MAX_DETAIL_CHARACTERS} characters. Shorten it"
            );
            Ok(value)
        };
        let url = detail("address", typed.url)?;
        if let Some(url) = &url {
            site(url).with_context(|| {
                format!("\"{}\" is not a web address. Write it like https://example.com/story", shorten(url, 60))
            })?;
        }
        let read = |text: String| {
            dates::read(&text).with_context(|| {
                format!("\"{}\" is not a date that crossexam can read. Write it like 2026-05-04", shorten(&text, 40))
            })
        };
        let date = detail("date", typed.date)?.map(read).transpose()?;
        let is_odd = |c: char| !c.is_ascii_whitespace() && (c.is_whitespace() || is_harmful(c));
        let claim = Claim {
            verbatim: Some(typed.text).filter(|typed| typed.contains(is_odd)),
            text,
            url,
            until: date.clone(),
            date,
            speaker: detail("speaker", typed.speaker)?,
            body: None,
            media: typed.media.iter().map(std::path::absolute).collect::<Result<_, _>>()?,
        };
        Ok(Self { claim, ..Self::default() })
    }

    /// Adds the files and folders among `places`. Links wait for `read_links`.
    pub fn with_evidence(mut self, places: &[std::path::PathBuf]) -> Result<Self> {
        for place in places {
            match place.to_str().filter(|text| is_link(text)) {
                Some(link) => self.documents.push(Document { url: Some(link.into()), ..Document::default() }),
                None => self.documents.extend(crate::evidence::files::read(place)?),
            }
        }
        Ok(self)
    }

    /// Whether links or media are still to be read.
    pub fn needs_reading(&self) -> bool {
        !self.claim.media.is_empty()
            || is_link(&self.claim.text)
            || self.documents.iter().any(|document| document.text.is_empty())
    }

    /// Reads the pages that were given as links. The claim's own gives its headline, address, date and body.
    pub async fn read_links(mut self, settings: &Settings) -> Result<Self> {
        if is_link(&self.claim.text) {
            let (page, claim) = (fetch::named_page(&self.claim.text, settings).await?, &mut self.claim);
            let body = shorten(&harmless(&page.text), MAX_ARTICLE_CHARACTERS);
            claim.text = page.title.unwrap_or_else(|| body.clone());
            (claim.url, claim.date, claim.body) = (page.url, claim.date.take().or(page.date), Some(body));
        }
        for document in self.documents.iter_mut().filter(|document| document.text.is_empty()) {
            *document = fetch::named_page(document.url.as_deref().unwrap_or_default(), settings).await?;
        }
        Ok(self)
    }

    /// Has a vision model read the media. Its claim stands in for a missing headline, and what it read is the body.
    pub async fn read_media(mut self, toolkits: &Toolkits, settings: &Settings, progress: &Reporter) -> Result<Self> {
        if self.claim.media.is_empty() {
            return Ok(self);
        }
        ensure!(!settings.model.is_builtin(), "the built-in model cannot see pictures. {NEEDS_VISION}");
        let paths = self.claim.media.clone();
        let frames = tokio::task::spawn_blocking(move || crate::base::media::frames(&paths)).await??;
        let prompts = Prompts::load(settings, Language::English)?;
        let (speaker, recorder) = (toolkits.speaker(settings, progress).await?, Recorder::aside(Check::default()));
        progress.working("Reading the media");
        let [claim, on_screen] =
            media::read(&prompts, &frames, &Asker::new(Some(speaker), &recorder, Step::Intake)).await?;
        if self.claim.text.is_empty() {
            self.claim.text = claim
                .clone()
                .or(on_screen.clone())
                .context("the model finds no claim in the media. Give the headline beside it")?;
        }
        self.seen = claim;
        let on_screen = format!("On-screen text, as a model read it: {}", on_screen.as_deref().unwrap_or("none"));
        self.claim.body = Some([on_screen].into_iter().chain(self.claim.body).collect::<Vec<_>>().join("\n\n"));
        Ok(self)
    }

    /// The text as it stands, if it is short enough to be one claim.
    pub fn whole(&self) -> Option<String> {
        Some(one_line(&self.claim.text)).filter(|text| text.chars().count() <= MAX_CLAIM_CHARACTERS)
    }

    /// The claims that could be checked: the whole, and then its parts if it has several.
    pub fn choices(&self) -> Vec<String> {
        let (whole, text) = (self.whole(), &self.claim.text);
        if !self.claim.media.is_empty() {
            let mut choices: Vec<String> = [whole.unwrap_or_else(|| shorten(text, MAX_CLAIM_CHARACTERS))]
                .into_iter()
                .chain(self.seen.clone())
                .collect();
            choices.dedup();
            return choices;
        }
        let mut parts =
            claims::claims(&self.claim.body.as_ref().map_or(text.clone(), |body| format!("{text}\n\n{body}")));
        parts.retain(|part| Some(part) != whole.as_ref() && part.chars().count() <= MAX_CLAIM_CHARACTERS);
        let is_single = whole.is_some() && parts.len() < 2 && self.claim.body.is_none();
        whole.into_iter().chain(parts.into_iter().filter(|_| !is_single)).collect()
    }

    /// `text` is one of the choices, perhaps edited. What it was cut from stays with it as context.
    pub fn pick(&self, text: &str) -> Result<Case> {
        let text = one_line(text);
        let length = text.chars().count();
        ensure!(text.contains(char::is_alphanumeric), "the claim is empty. Type the claim to check");
        ensure!(
            length <= MAX_CLAIM_CHARACTERS,
            "the claim has {length} characters and the limit is {MAX_CLAIM_CHARACTERS}. Give the one claim to check"
        );
        let source = Some(self.claim.text.clone()).filter(|source| one_line(source) != text);
        let claim = Claim { text, body: self.claim.body.clone().or(source), ..self.claim.clone() };
        Ok(Case { claim, documents: self.documents.clone(), anyway: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(text: &str, url: &str, date: &str) -> Result<Claim> {
        let draft = Draft::new(Claim {
            text: text.into(),
            url: Some(url.into()),
            date: Some(date.into()),
            ..Claim::default()
        })?;
        Ok(draft.pick(&draft.claim.text)?.claim)
    }

    #[test]
    fn what_was_typed_is_tidied() {
        for date in ["2026-05-04", "2026-05-04T09:00:00Z", "4 May 2026", "May 4, 2026"] {
            let day = Some("2026-05-04".to_owned());
            let typed = " Buses\r\nare\u{a0}free ";
            let expected = Claim {
                text: "Buses are free".into(),
                verbatim: Some(typed.into()),
                date: day.clone(),
                until: day,
                ..Claim::default()
            };
            assert_eq!(claim(typed, " ", date).unwrap(), expected);
        }
    }

    #[test]
    fn each_refusal_names_its_cause() {
        let long = "x".repeat(1_000_000);
        let cases = [
            (" …", "", "", "empty"),
            (&long, "", "", "limit is 1000"),
            (&long[..2000], "", "", "limit is 1000"),
            ("a", "no address", "", "web address"),
            ("a", "", "04/05/26", "like 2026-05-04"),
        ];
        for (text, url, date, cause) in cases {
            assert!(claim(text, url, date).unwrap_err().to_string().contains(cause), "{cause}");
        }
    }

    #[test]
    fn a_part_keeps_the_whole_as_its_context() {
        let draft = |text: &str| Draft::new(Claim { text: text.into(), ..Claim::default() }).unwrap();
        assert_eq!(draft("Wow! Buses are free.").choices(), ["Wow! Buses are free."]);
        let compound = draft("Buses are free and trams are cheap");
        assert_eq!(compound.choices(), [&compound.claim.text, "Buses are free", "Trams are cheap"]);
        assert_eq!(compound.pick("Trams are cheap").unwrap().claim.body, Some(compound.claim.text));
    }
}
