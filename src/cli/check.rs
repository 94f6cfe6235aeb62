//! `crossexam check`: one claim, on the screen, as text or as JSON.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use tokio::sync::mpsc::unbounded_channel;
use tokio_util::sync::CancellationToken;

use super::output::{Meter, remark, say, say_json};
use super::{BadUsage, Format};
use crate::base::{signals, text};
use crate::check::{self, Case, Draft, Job, Record, Toolkits};
use crate::config::Settings;
use crate::report::{json, plain, wording};
use crate::session::{Check, Claim, Event, Happening};
use crate::tui;

/// Far more than a headline may be, so that the refusal can say how long it was.
const INPUT_BYTES: u64 = 4_000_000;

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
    /// A text, Markdown, HTML, PDF or JSON Lines file, a folder of them, or a link; may be repeated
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
    #[command(flatten)]
    format: Format,
}

pub async fn run(arguments: Arguments, settings: Settings) -> Result<()> {
    let Arguments { headline, url, date, speaker, evidence, media, pick, anyway, format } = arguments;
    let only_a_command = [&headline, &url, &date, &speaker].iter().all(|given| given.is_none())
        && evidence.is_empty()
        && media.is_empty();
    let text = match headline {
        Some(headline) if headline != "-" => headline,
        None if !media.is_empty() => String::new(),
        None if io::stdin().is_terminal() && only_a_command && format.is_screen() => {
            return super::show(tui::Start::Home, settings).await;
        }
        None if io::stdin().is_terminal() => {
            bail!(BadUsage(anyhow!("there is no headline. Run: crossexam check \"A headline\"")))
        }
        _ => {
            let mut bytes = Vec::new();
            io::stdin().take(INPUT_BYTES).read_to_end(&mut bytes)?;
            text::decode(&bytes)
        }
    };
    let draft = Draft::new(Claim { text, url, date, speaker, media, ..Claim::default() }).map_err(BadUsage)?;
    settings.check_providers().map_err(BadUsage)?;
    let (draft, toolkits) = (draft.with_evidence(&evidence)?.read_links(&settings).await?, Toolkits::default());
    let draft = draft.read_media(&toolkits, &settings, &Meter::new().reporter()).await?;
    if format.is_screen() && pick.is_none() && !anyway {
        return super::show(tui::Start::Choose(draft), settings).await;
    }
    let case = Case { anyway, ..choose(&draft, pick).map_err(BadUsage)? };
    check::check_language(&case.claim.text, &settings)?;
    if !case.claim.media.is_empty() {
        confirm(&case.claim)?;
    }
    if format.is_screen() {
        return super::show(tui::Start::Check(Job::New(case)), settings).await;
    }
    if case.documents.is_empty() && settings.providers().is_empty() && !settings.searches_library() {
        remark("There is no evidence, so the verdict can only be unproven. Add --evidence FILE or --search web.");
    } else if !settings.chosen {
        remark("Using the built-in model and no web search; --provider, --base-url and --search change that.");
    }
    print(Job::New(case), &toolkits, &settings, format.json).await
}

/// Shows what a model read in the media, and asks about it if someone is there to answer.
fn confirm(claim: &Claim) -> Result<()> {
    remark(&format!("Claim: {}\n{}", claim.text, text::one_line(claim.body.as_deref().unwrap_or_default())));
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        remark("Check that claim? [Y/n]");
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        anyhow::ensure!(
            !answer.trim().starts_with(['n', 'N']),
            "nothing was checked. Give the headline yourself, beside --media"
        );
    }
    Ok(())
}

/// With no number given, the text is checked as it stands, and its parts are listed.
fn choose(draft: &Draft, pick: Option<usize>) -> Result<Case> {
    let choices = draft.choices();
    if let Some(text) = pick.and_then(|number| choices.get(number.checked_sub(1)?)) {
        return draft.pick(text);
    }
    if choices.len() > 1 {
        remark("This text holds several claims. --pick N checks one of them:");
        (1..).zip(&choices).for_each(|(number, claim)| remark(&format!("{number:4}  {}", text::shorten(claim, 160))));
    }
    match pick {
        Some(number) => bail!("there is no claim {number}; the text holds {}", choices.len()),
        None if draft.whole().is_none() && choices.len() > 1 => {
            bail!("the text is too long to be one claim. Choose one with --pick N")
        }
        None => draft.pick(&draft.claim.text),
    }
}

pub async fn print(job: Job, toolkits: &Toolkits, settings: &Settings, as_json: bool) -> Result<()> {
    let toolkit = toolkits.for_claim(job.claim(), settings, &Meter::new().reporter()).await?;
    let (sender, mut events) = unbounded_channel();
    let (output_closed, stop_requested) = (CancellationToken::new(), signals::stop_requested());
    let cancelled = async {
        tokio::select! { () = stop_requested => {}, () = output_closed.cancelled() => {} }
    };
    // A resumed check's old events come first, with an ending that no longer holds.
    let mut is_catching_up = matches!(job, Job::Resume(..));
    let running =
        check::run(&toolkit, settings, job, Box::new(move |event: &Event| drop(sender.send(event.clone()))), cancelled);
    let printing = async {
        let _stop_on_failure = output_closed.clone().drop_guard();
        let (mut check, mut printed, mut stalled) = (Check::default(), 0, false);
        while let Some(event) = events.recv().await {
            check.apply(&event);
            match &event.what {
                Happening::StepRetried { reason, seconds, .. } if *seconds >= 1.0 && !is_catching_up => {
                    remark(&format!("{reason}. Trying again in {seconds:.0} s."))
                }
                // Calls wait side by side, and one word of it will do.
                Happening::StepStalled { reason, seconds, .. }
                    if !is_catching_up && !std::mem::replace(&mut stalled, true) =>
                {
                    remark(&format!(
                        "{reason}. Waiting up to {seconds:.0} s more; Ctrl-C stops, and keeps what is done."
                    ))
                }
                Happening::TextAdded { .. } => {}

                Happening::CheckResumed { .. } => is_catching_up = false,
                _ if is_catching_up => {}
                _ if as_json => {}
                _ => {
                    for block in plain::blocks(&check).into_iter().skip(printed) {
                        say(&format!("{block}\n"))?;
                        printed += 1;
                    }
                }
            }
        }
        anyhow::Ok(())
    };
    let (record, printed) = tokio::join!(running, printing);
    let (record, ()) = (record?, printed?);
    if as_json {
        say_json(&json::object(&record.check, record.path.as_ref().map(|path| path.to_string_lossy()).as_deref()))?;
    }
    if record.check.uncheckable().is_some() {
        remark("To check it all the same, add --anyway.");
    }
    conclude(&record)
}

pub fn mention_session(record: &Record) {
    if let Some(id) = record.path.as_ref().and_then(|path| path.file_stem()) {
        let next = match record.check.label() {
            _ if record.saved_in_part => "Only the start was saved. Once the disk has room: crossexam resume",
            Some(_) => "Saved. To see it again: crossexam replay",
            None => "Saved. To finish it: crossexam resume",
        };
        remark(&format!("{next} {}", id.to_string_lossy()));
    }
}

/// A check that reached no verdict is a failure of the command.
pub fn conclude(record: &Record) -> Result<()> {
    mention_session(record);
    match wording::ending(&record.check) {
        Some(reason) if record.check.verdict().is_none() => bail!(reason),
        _ => Ok(()),
    }
}
