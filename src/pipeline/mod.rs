//! Runs one check from claim to verdict, and records it as events.

mod asker;
mod case;
mod gather;
mod recorder;
mod steps;
#[cfg(test)]
mod tests;
mod toolkit;
mod trial;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

pub use self::case::{Case, Draft, MAX_ARTICLE_CHARACTERS, MAX_CLAIM_CHARACTERS};
use self::recorder::Recorder;
pub use self::recorder::Sink;
pub use self::toolkit::{Purpose, Toolkit};
pub use self::trial::{Method, Part, Trial};

use crate::config::Settings;
use crate::session::{Check, Ending, Happening, Setup};
use crate::text::explain;

/// Brought evidence longer than this is not copied into the session. The chosen passages always are.
const KEPT_EVIDENCE_BYTES: usize = 500_000;

pub struct Record {
    pub check: Check,
    /// `None` if the session could not be saved.
    pub path: Option<PathBuf>,
}

/// Once a check has started, a failure is its ending and not an error. It stops when `cancelled` completes.
pub async fn run(
    toolkit: &Arc<Toolkit>,
    settings: &Settings,
    case: Case,
    sink: Sink,
    cancelled: impl Future<Output = ()>,
) -> Result<Record> {
    let sources = gather::Sources::open(settings)?;
    let setup = Setup { search: sources.names.clone(), ..toolkit.setup.clone() };
    let recorder = Recorder::start(&settings.paths.sessions(), case.claim, setup, sink);
    if (1..=KEPT_EVIDENCE_BYTES).contains(&case.documents.iter().map(|document| document.text.len()).sum()) {
        recorder.record(Happening::EvidenceBrought { documents: case.documents.clone() });
    }
    if settings.providers().len() < settings.search.providers.len() {
        recorder.warn("The web was not searched, because crossexam is set to work offline.".into());
    }
    let steps = steps::Steps { toolkit, settings, recorder: &recorder, sources: &sources, without_tools: Vec::new() };
    let ending = tokio::select! {
        result = steps.run(case.documents, case.anyway) => match result {
            Ok(label) => Ending::Finished { label },
            Err(error) => Ending::Failed { reason: explain(&error) },
        },
        () = cancelled => Ending::Cancelled,
    };
    recorder.record(Happening::CheckEnded { ending });
    Ok(Record { check: recorder.check(), path: recorder.path })
}
