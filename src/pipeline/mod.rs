//! Runs one check from claim to verdict, and records it as events.

mod asker;
mod case;
mod recorder;
mod steps;
#[cfg(test)]
mod tests;
mod toolkit;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

pub use self::case::{Case, MAX_CLAIM_CHARACTERS};
use self::recorder::Recorder;
pub use self::recorder::Sink;
pub use self::toolkit::Toolkit;
use crate::agents::roe::RETRIEVAL_THRESHOLD;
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
    let providers = settings.search.iter().filter(|_| !settings.offline);
    let searches = providers.map(|provider| provider.open(&settings.file)).collect::<Result<Vec<_>>>()?;
    let setup = Setup { search: searches.iter().map(|search| search.name().into()).collect(), ..toolkit.setup.clone() };
    let recorder = Recorder::start(&settings.paths.sessions(), case.claim, setup, sink);
    if (1..=KEPT_EVIDENCE_BYTES).contains(&case.documents.iter().map(|document| document.text.len()).sum()) {
        recorder.record(Happening::EvidenceBrought { documents: case.documents.clone() });
    }
    if searches.len() < settings.search.len() {
        recorder.warn("Nothing was searched, because crossexam is set to work offline.".into());
    }
    let retrieval_threshold = settings.file.retrieval_threshold.unwrap_or(RETRIEVAL_THRESHOLD);
    let steps = steps::Steps { toolkit, recorder: &recorder, searches: &searches, retrieval_threshold };
    let ending = tokio::select! {
        result = steps.run(case.documents) => match result {
            Ok(label) => Ending::Finished { label },
            Err(error) => Ending::Failed { reason: explain(&error) },
        },
        () = cancelled => Ending::Cancelled,
    };
    recorder.record(Happening::CheckEnded { ending });
    Ok(Record { check: recorder.check(), path: recorder.path })
}
