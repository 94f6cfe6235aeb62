//! `crossexam check`: one claim, on the screen, as text or as JSON.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};

use super::meter::Meter;
use super::output::remark;
use super::{BadUsage, Format, live, show};
use crate::base::text::{decode, one_line, shorten};
use crate::check::{Brought, Case, Checker, Draft, Input, Job};
use crate::config::Settings;
use crate::session::Claim;
use crate::tui::Start;

/// Far more than a headline may be, so that the refusal can say how long it was.
const INPUT_BYTES: u64 = 4_000_000;
const LISTED_CHARACTERS: usize = 160;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The claim to check, an article or a link to one; - reads it from standard input
    headline: Option<String>,
    /// Where the claim was published
    #[arg(long)]
    url: Option<String>,
    /// When the claim was made, as in 2026-05-04; later evidence is left out
    #[arg(long)]
    date: Option<String>,
    /// Who made the claim
    #[arg(long)]
    speaker: Option<String>,
    /// A document, spreadsheet, page, e-mail or transcript, a folder of them, or a link; may be repeated
    #[arg(long, value_name = "PATH")]
    evidence: Vec<PathBuf>,
    /// A screenshot, photo or short video, beside the headline or in place of it; needs a vision model
    #[arg(long, value_name = "PATH")]
    media: Vec<PathBuf>,
    /// Of the claims in an article or a compound claim, the number of the one to check
    #[arg(long, value_name = "N")]
    pick: Option<usize>,
    /// Check it even if it reads as an opinion, a question or a prediction
    #[arg(long)]
    anyway: bool,
    /// The verdict alone: no debate and no second opinions
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    format: Format,
}

impl Arguments {
    fn names_nothing_to_check(&self) -> bool {
        let texts = [&self.headline, &self.url, &self.date, &self.speaker];
        texts.iter().all(|text| text.is_none()) && self.evidence.is_empty() && self.media.is_empty()
    }

    fn text(&self) -> Result<String> {
        match self.headline.as_deref() {
            Some("-") => piped_text(),
            Some(headline) => Ok(headline.into()),
            None if !self.media.is_empty() => Ok(String::new()),
            None if io::stdin().is_terminal() => {
                bail!(BadUsage(anyhow!("there is no headline. Run: crossexam check \"A headline\"")))
            }
            None => piped_text(),
        }
    }

    fn input(&self) -> Result<Input> {
        Ok(Input {
            text: self.text()?,
            url: self.url.clone(),
            date: self.date.clone(),
            speaker: self.speaker.clone(),
            media: self.media.clone(),
            brought: Brought::named(self.evidence.clone()),
        })
    }
}

fn piped_text() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin().take(INPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(decode(&bytes))
}

pub async fn run(arguments: Arguments, settings: Settings) -> Result<()> {
    let settings = Settings { quick: arguments.quick, ..settings };
    let is_on_screen = arguments.format.is_screen();
    if is_on_screen && arguments.names_nothing_to_check() && io::stdin().is_terminal() {
        return show(Start::Home, settings).await;
    }
    let draft = Draft::new(arguments.input()?).map_err(BadUsage)?;
    let checker = Checker::new(settings.options());
    checker.options().search.check_providers().map_err(BadUsage)?;
    let mut draft = checker.read(draft, &Meter::new().reporter()).await?;
    checker.rank_claims(&mut draft, &Meter::new().reporter()).await;
    let is_chosen_on_screen = is_on_screen && arguments.pick.is_none() && !arguments.anyway;
    // A text that is checked whole has its claims only mentioned, which is not worth a wait.
    if is_chosen_on_screen || arguments.pick.is_some() || draft.whole().is_none() {
        let picked = arguments.pick.and_then(|number| draft.choices().into_iter().nth(number.checked_sub(1)?));
        checker.resolve_pronouns(&mut draft, picked.as_deref(), &Meter::new().reporter()).await;
    }
    if is_chosen_on_screen {
        return show(Start::Choose(draft), settings).await;
    }

    let case = Case { anyway: arguments.anyway, ..choose(&draft, arguments.pick).map_err(BadUsage)? };
    checker.options().check_language(case.claim.language)?;
    if !case.claim.media.is_empty() {
        confirm(&case.claim)?;
    }
    if is_on_screen {
        return show(Start::Check(Job::New(case)), settings).await;
    }
    if case.documents.is_empty() && !checker.has_anywhere_to_look() {
        remark("There is no evidence, so the verdict can only be unproven. Add --evidence FILE or --search web.");
    } else if !settings.chosen {
        remark("Using the built-in model and no web search; --provider, --base-url and --search change that.");
    }
    live::print(&checker, Job::New(case), arguments.format.json).await
}

/// Shows what a model read in the media, and asks about it if someone is there to answer.
fn confirm(claim: &Claim) -> Result<()> {
    remark(&format!("Claim: {}\n{}", claim.text, one_line(claim.body.as_deref().unwrap_or_default())));
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(());
    }
    remark("Check that claim? [Y/n]");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    ensure!(!answer.trim().starts_with(['n', 'N']), "nothing was checked. Give the headline yourself, beside --media");
    Ok(())
}

/// With no number given, the text is checked as it stands, and its parts are listed.
fn choose(draft: &Draft, pick: Option<usize>) -> Result<Case> {
    let choices = draft.choices();
    if let Some(text) = pick.and_then(|number| choices.get(number.checked_sub(1)?)) {
        return draft.pick(text);
    }
    let has_several = choices.len() > 1;
    if has_several {
        remark("This text holds several claims. --pick N checks one of them:");
        for (number, claim) in (1..).zip(&choices) {
            remark(&format!("{number:4}  {}", shorten(claim, LISTED_CHARACTERS)));
        }
    }
    match pick {
        Some(number) => bail!("there is no claim {number}; the text holds {}", choices.len()),
        None if has_several && draft.whole().is_none() => {
            bail!("the text is too long to be one claim. Choose one with --pick N")
        }
        None => draft.pick_whole(),
    }
}
