//! What a user asks to have checked, the limits on it, and the claims that it holds.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::asker::Asker;
use super::recorder::Recorder;
use super::{Brought, Case, Checker};
use crate::base::address::{is_link, site};
use crate::base::day::Day;
use crate::base::language::Language;
use crate::base::progress::Reporter;
use crate::base::text::{harmless, is_harmful, one_line, shorten};
use crate::evidence::{SearchOptions, fetch};
use crate::llm::NEEDS_VISION;
use crate::methods::claims::Statement;
use crate::methods::prompts::Prompts;
use crate::methods::{claims, media};
use crate::session::{Check, Claim, Step};

pub const MAX_CLAIM_CHARACTERS: usize = 1000;
pub const MAX_ARTICLE_CHARACTERS: usize = 50_000;
const MOST_CLAIMS: usize = 12;
const MAX_DETAIL_CHARACTERS: usize = 2000;

/// Just what was typed or pasted. A blank detail counts as not given.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// A claim, several, an article or a link.
    pub text: String,
    pub url: Option<String>,
    pub date: Option<String>,
    pub speaker: Option<String>,
    pub media: Vec<PathBuf>,
    pub brought: Brought,
}

/// An input that is within the limits. Once it is read, one of its claims is picked.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Draft {
    /// Its text keeps its paragraphs, and its language is not yet told.
    pub claim: Claim,
    pub brought: Brought,
    /// The claim that a model read in the media.
    pub seen: Option<String>,
    /// Its claims in their author's words, each with the wording in which a model resolved its pronoun.
    pub resolved: Vec<(String, String)>,
    /// What each claim's embedding says of its being worth checking.
    pub worths: Vec<(String, f32)>,
}

fn detail(name: &str, typed: Option<String>) -> Result<Option<String>> {
    let value = one_line(&typed.unwrap_or_default());
    ensure!(
        value.chars().count() <= MAX_DETAIL_CHARACTERS,
        "the {name} is over {MAX_DETAIL_CHARACTERS} characters. Shorten it"
    );
    Ok(Some(value).filter(|value| !value.is_empty()))
}

/// Whether tidying would hide it from a reader who wants to see the text as it came.
fn is_odd(character: char) -> bool {
    !character.is_ascii_whitespace() && (character.is_whitespace() || is_harmful(character))
}

fn fits_a_claim(text: &str) -> bool {
    text.chars().count() <= MAX_CLAIM_CHARACTERS
}

impl Draft {
    /// Tidies `input`, and reads nothing.
    pub fn new(input: Input) -> Result<Self> {
        let text = harmless(&input.text.replace("\r\n", "\n")).trim().to_owned();
        ensure!(
            text.contains(char::is_alphanumeric) || !input.media.is_empty(),
            "the headline is empty. Type or paste the claim to check"
        );
        let length = input.text.trim().chars().count();
        ensure!(
            length <= MAX_ARTICLE_CHARACTERS,
            "the text has {length} characters. A claim's limit is {MAX_CLAIM_CHARACTERS}, \
            and an article's {MAX_ARTICLE_CHARACTERS}. Give the one claim to check"
        );
        let url = detail("address", input.url)?;
        if let Some(url) = &url {
            ensure!(
                site(url).is_some(),
                "\"{}\" is not a web address. Write it like https://example.com/story",
                shorten(url, 60)
            );
        }
        let date: Option<Day> = detail("date", input.date)?.map(|date| date.parse()).transpose()?;
        let claim = Claim {
            text,
            url,
            date,
            until: date,
            speaker: detail("speaker", input.speaker)?,
            media: input.media.iter().map(std::path::absolute).collect::<Result<_, _>>()?,
            verbatim: Some(input.text).filter(|typed| typed.contains(is_odd)),
            ..Claim::default()
        };
        Ok(Self { claim, brought: input.brought, ..Self::default() })
    }

    /// Whether files, links or media are still to be read.
    pub fn needs_reading(&self) -> bool {
        !self.claim.media.is_empty() || is_link(&self.claim.text) || self.brought.needs_reading()
    }

    /// A claim that was given as a link gets its headline, address, date and body from the page.
    pub(super) async fn read_own_page(&mut self, options: &SearchOptions) -> Result<()> {
        let claim = &mut self.claim;
        if !is_link(&claim.text) {
            return Ok(());
        }
        let fetch::Page { document: page, warnings, is_post } =
            fetch::named_page(&claim.text, claim.until, options).await?;
        self.brought.warnings.extend(warnings);
        claim.page_reviews = page.claim_reviews;
        let body = shorten(&harmless(&page.text), MAX_ARTICLE_CHARACTERS);
        claim.text = page.title.unwrap_or_else(|| body.clone());
        claim.url = page.url;
        claim.date = claim.date.or_else(|| page.date?.day());
        if is_post {
            claim.speaker = claim.speaker.take().or(page.publisher);
        } else {
            claim.body = Some(body);
        }
        Ok(())
    }

    /// Has a vision model read the media. Its claim stands in for a missing headline, and what it read is the body.
    pub(super) async fn read_media(&mut self, checker: &Checker, progress: &Reporter) -> Result<()> {
        let options = checker.options();
        ensure!(!options.model.is_builtin(), "the built-in model cannot see pictures. {NEEDS_VISION}");
        let paths = self.claim.media.clone();
        let frames = tokio::task::spawn_blocking(move || crate::base::media::frames(&paths)).await??;
        let prompts = Prompts::load(&options.prompts, Language::English)?;
        let chat_model = checker.models.chat_model(options, progress).await?;

        progress.working("Reading the media");
        let recorder = Recorder::aside(Check::default());
        let ask = Asker::new(Some(chat_model), &recorder, Step::Intake, &[]);
        let [seen, on_screen] = media::read(&prompts, &frames, &ask).await?;
        if self.claim.text.is_empty() {
            let headline = seen.clone().or(on_screen.clone());
            self.claim.text = headline.context("the model finds no claim in the media. Give the headline beside it")?;
        }
        self.seen = seen;

        let mut body = format!("On-screen text, as a model read it: {}", on_screen.as_deref().unwrap_or("none"));
        if let Some(page) = &self.claim.body {
            body = format!("{body}\n\n{page}");
        }
        self.claim.body = Some(body);
        Ok(())
    }

    /// The text as it stands, if it is short enough to be one claim.
    pub fn whole(&self) -> Option<String> {
        Some(one_line(&self.claim.text)).filter(|text| fits_a_claim(text))
    }

    /// Those of its separate claims that are offered.
    pub(super) fn statements(&self) -> Vec<Statement> {
        self.all_statements().into_iter().take(MOST_CLAIMS).collect()
    }

    /// Other than the whole.
    pub(super) fn all_statements(&self) -> Vec<Statement> {
        let Claim { text, body, speaker, .. } = &self.claim;
        let all = body.as_ref().map_or_else(|| text.clone(), |body| format!("{text}\n\n{body}"));
        let whole = self.whole();
        let by_meaning =
            |text: &str| self.worths.iter().find(|(known, _)| known == text).map_or(0.0, |(_, worth)| *worth);
        let mut statements = claims::claims(&all, speaker.as_deref(), by_meaning);
        statements.retain(|statement| Some(&statement.text) != whole.as_ref());
        statements
    }

    /// Whether models could put its claims in a better order, or resolve their pronouns.
    pub fn needs_study(&self) -> bool {
        let statements = self.statements();
        let has_pronouns = statements.iter().any(|statement| statement.loose_pronoun().is_some());
        self.claim.media.is_empty() && (has_pronouns || statements.len() >= claims::FEWEST_TO_RANK)
    }

    /// The claims that could be checked: the whole, and then its parts if it has several.
    pub fn choices(&self) -> Vec<String> {
        let Claim { text, body, media, page_reviews, .. } = &self.claim;
        let whole = self.whole();
        if !media.is_empty() {
            let mut choices = vec![whole.unwrap_or_else(|| shorten(text, MAX_CLAIM_CHARACTERS))];
            choices.extend(self.seen.clone());
            choices.dedup();
            return choices;
        }
        let resolved = |statement: &Statement| {
            let by_a_model = self.resolved.iter().find(|(written, _)| *written == statement.text);
            by_a_model.map_or_else(|| statement.plainly_resolved(), |(_, resolved)| resolved.clone())
        };
        let mut parts: Vec<String> = self.statements().iter().map(resolved).collect();
        // A fact-check's page is most likely given for the claim that it rules on.
        parts.splice(..0, page_reviews.iter().map(|review| review.claim.clone()));
        parts.retain(|part| fits_a_claim(part));
        match whole {
            Some(whole) if parts.len() < 2 && body.is_none() => vec![whole],
            whole => whole.into_iter().chain(parts).collect(),
        }
    }

    /// `text` is one of the choices, perhaps edited. What it was cut from stays with it as context.
    pub fn pick(&self, text: &str) -> Result<Case> {
        let text = one_line(text);
        ensure!(text.contains(char::is_alphanumeric), "the claim is empty. Type the claim to check");
        ensure!(
            fits_a_claim(&text),
            "the claim has {} characters and the limit is {MAX_CLAIM_CHARACTERS}. Give the one claim to check",
            text.chars().count()
        );
        let mut claim = self.claim.clone();
        if claim.body.is_none() && one_line(&claim.text) != text {
            claim.body = Some(claim.text.clone());
        }
        let Brought { documents, warnings, .. } = self.brought.clone();
        Ok(Case { claim: claim.with_text(text), documents, warnings, anyway: false })
    }

    /// The whole text as one claim.
    pub fn pick_whole(&self) -> Result<Case> {
        self.pick(&self.claim.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(text: &str, url: &str, date: &str) -> Result<Claim> {
        let input = Input { text: text.into(), url: Some(url.into()), date: Some(date.into()), ..Input::default() };
        Ok(Draft::new(input)?.pick_whole()?.claim)
    }

    fn draft(text: &str) -> Draft {
        Draft::new(Input { text: text.into(), ..Input::default() }).unwrap()
    }

    #[test]
    fn what_was_typed_is_tidied() {
        let typed = " Buses\r\nare\u{a0}free ";
        let day = Some(jiff::civil::date(2026, 5, 4).into());
        let expected = Claim { verbatim: Some(typed.into()), date: day, until: day, ..Claim::new("Buses are free") };
        for date in ["2026-05-04", "2026-05-04T09:00:00Z", "4 May 2026", "May 4, 2026", "4-May-26", "2026年5月4日"] {
            assert_eq!(claim(typed, " ", date).unwrap(), expected, "{date}");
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
            ("a", "", "soon", "like 2026-05-04"),
            ("a", "", "04/05/26", "could be 2026-05-04 or 2026-04-05"),
        ];
        for (text, url, date, cause) in cases {
            assert!(claim(text, url, date).unwrap_err().to_string().contains(cause), "{cause}");
        }
    }

    #[test]
    fn a_part_keeps_the_whole_as_its_context() {
        assert_eq!(draft("Wow! Buses are free.").choices(), ["Wow! Buses are free."]);
        let compound = draft("Buses are free and trams are cheap");
        assert_eq!(compound.choices(), [&compound.claim.text, "Buses are free", "Trams are cheap"]);
        assert_eq!(compound.pick("Trams are cheap").unwrap().claim.body, Some(compound.claim.text));
    }

    #[test]
    fn the_language_is_that_of_the_claim_that_was_picked() {
        let article = draft("The paper ran a story about the buses in the town. 河镇公交下月免费。");
        assert_eq!(article.pick("河镇公交下月免费").unwrap().claim.language, Language::Chinese);
    }
}
