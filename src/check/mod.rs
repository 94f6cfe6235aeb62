//! Runs one check from claim to verdict, and records it as events.

pub mod amend;
pub mod asker;
mod case;
mod draft;
mod fact_agent;
pub mod gather;
pub mod learn;
pub mod recorder;
pub mod roe;
mod speaker;
pub mod steps;
#[cfg(test)]
mod tests;
mod toolkit;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

pub use self::case::Case;
pub use self::draft::{Draft, MAX_ARTICLE_CHARACTERS, MAX_CLAIM_CHARACTERS};
use self::gather::Sources;
use self::recorder::Recorder;
pub use self::recorder::Sink;
pub use self::roe::Lookup;
use self::steps::Steps;
pub use self::toolkit::{Purpose, Toolkit, Toolkits, check_language};
use crate::base::language::Language;
use crate::base::text::explain;
use crate::config::Settings;
use crate::session::{Check, Ending, Event, Happening, Recording, Setup, Step, Writer};

/// Brought evidence longer than this is not copied into the session. The chosen passages always are.
const KEPT_EVIDENCE_BYTES: usize = 500_000;

pub struct Record {
    pub check: Check,
    /// `None` if the session could not be saved.
    pub path: Option<PathBuf>,
    /// Whether the file lacks the end of the check, as when the disk filled.
    pub saved_in_part: bool,
}

/// What is to be run.
#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    New(Case),
    /// The session's file, and its claim.
    Resume(PathBuf, String),
}

impl Job {
    pub fn claim(&self) -> &str {
        match self {
            Self::New(case) => &case.claim.text,
            Self::Resume(_, claim) => claim,
        }
    }
}

fn start(case: &Case, setup: Setup, settings: &Settings, sink: Sink) -> Recorder {
    let setup = Setup { brought: case.documents.len(), ..setup };
    let recorder = Recorder::start(&settings.paths.sessions(), case.claim.clone(), setup, sink);
    if (1..=KEPT_EVIDENCE_BYTES).contains(&case.documents.iter().map(|document| document.text.len()).sum()) {
        recorder.record(Happening::EvidenceBrought { documents: case.documents.clone() });
    }
    if settings.providers().len() < settings.search.providers.len() {
        recorder.warn("The web was not searched, because crossexam is set to work offline.".into());
    }
    if let Some(warning) = Language::of(&case.claim.text).warning() {
        recorder.warn(
            warning
                + if settings.model.is_builtin() {
                    " The built-in model knows only English; a server's model answers in the claim's language."
                } else {
                    ""
                },
        );
    }
    recorder
}

fn reopen(path: &Path, mut setup: Setup, sink: Sink) -> Result<(Recorder, Case)> {
    // Held before it is read, so that nothing is added in between.
    let writer = Writer::reopen(path).with_context(|| format!("could not resume {}", path.display()))?;
    let events: Vec<Event> = Recording::read(path)?.events;
    let check = Check::fold(&events);
    ensure!(check.can_resume(), "this check is already finished or signed. `crossexam replay` shows it");
    let names = |setup: &Setup| setup.tools.iter().map(|tool| tool.name.clone()).collect::<Vec<_>>().join(", ");
    ensure!(
        names(&setup) == names(&check.setup),
        "this check began with the tools {}. Give the same --workflow to resume it",
        names(&check.setup)
    );
    if check.evidence().is_some() {
        setup.search.clone_from(&check.setup.search);
    }
    let changed = (setup.model != check.setup.model)
        .then(|| format!("This check began on {}, and was resumed on {}.", check.setup.model, setup.model));
    let case = Case::from_recording(&events);
    let lost = (check.setup.brought > 0 && case.documents.is_empty() && check.evidence().is_none()).then(|| "The evidence that you brought did not reach the session, so this check goes on without it. Add it again with `crossexam amend --evidence`.".into());
    let recorder = Recorder::resume(writer, &events, Setup { brought: check.setup.brought, ..setup }, sink);
    changed.into_iter().chain(lost).for_each(|warning| recorder.warn_once(warning));
    let is_past_intake = check.steps.keys().any(|step| *step > Step::Intake);
    Ok((recorder, Case { anyway: is_past_intake, ..case }))
}

/// Once a check has started, a failure is its ending and not an error. It stops when `cancelled` completes.
pub async fn run(
    toolkit: &Arc<Toolkit>,
    settings: &Settings,
    job: Job,
    sink: Sink,
    cancelled: impl Future<Output = ()>,
) -> Result<Record> {
    run_noting(toolkit, settings, job, sink, |_| (), cancelled).await
}

/// As `run`, and `begun` is told the session's file before any step starts.
pub async fn run_noting(
    toolkit: &Arc<Toolkit>,
    settings: &Settings,
    job: Job,
    sink: Sink,
    begun: impl FnOnce(&Path),
    cancelled: impl Future<Output = ()>,
) -> Result<Record> {
    let sources = Sources::open(settings)?;
    let setup = Setup { search: sources.names.clone(), ..toolkit.setup() };
    let (recorder, case) = match job {
        Job::New(case) => (start(&case, setup, settings, sink), case),
        Job::Resume(path, _) => reopen(&path, setup, sink)?,
    };
    recorder.path.as_deref().map(begun);
    let work = async {
        let frames = tokio::task::spawn_blocking(move || crate::base::media::frames(&case.claim.media)).await?;
        let frames = frames.unwrap_or_else(|error| {
            recorder.warn(format!("The analysts did not see the media. {}", explain(&error)));
            Vec::new()
        });
        Steps { sources, frames, ..Steps::new(toolkit, &recorder, settings) }.run(case.documents, case.anyway).await
    };
    let ending = tokio::select! {
        result = work => match result {
            Ok(label) => Ending::Finished { label },
            Err(error) => Ending::Failed { reason: explain(&error) },
        },
        () = cancelled => Ending::Cancelled,
    };
    recorder.record(Happening::CheckEnded { ending });
    Ok(Record { check: recorder.check(), saved_in_part: !recorder.is_saving(), path: recorder.path })
}
