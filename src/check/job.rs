//! What is to be checked: a new claim, or a session that was cut short. Opening either gives its recorder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Options;
use super::recorder::{Recorder, Sink};
use crate::base::language::Languages;
use crate::session::{Check, Claim, Document, Event, Happening, Origin, Recording, Setup, Step, Warning, Writer};

/// Brought evidence longer than this is not copied into the session. The chosen passages always are.
const KEPT_EVIDENCE_BYTES: usize = 500_000;

/// One claim, ready to be checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    pub claim: Claim,
    pub documents: Vec<Document>,
    /// From the reading of the user's files and links.
    pub warnings: Vec<Warning>,
    /// Check it even if it reads as an opinion, a question or a prediction.
    pub anyway: bool,
}

impl Case {
    pub fn languages(&self) -> Languages {
        Languages::of(self.claim.language, self.documents.iter().map(|document| document.text.as_str()))
    }

    /// A recording's claim, with the evidence that was brought to it, or else the passages that it used.
    pub fn from_recording(events: &[Event]) -> Self {
        let check = Check::fold(events);
        let brought = events.iter().find_map(|event| match &event.what {
            Happening::EvidenceBrought { documents } => Some(documents),
            _ => None,
        });
        let documents = match brought {
            // Once a person has changed the evidence, that is the evidence.
            Some(documents) if check.revisions.is_empty() => documents.clone(),
            _ => {
                let used = check.ledger.citable().map(|entry| &entry.passage.source);
                used.filter(|source| source.origin != Origin::FactCheck).cloned().collect()
            }
        };
        Self { documents, warnings: Vec::new(), anyway: check.uncheckable().is_some(), claim: check.claim }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "there is one for each check")]
pub enum Job {
    New(Case),
    Resume { session: PathBuf, languages: Languages },
}

impl Job {
    /// For the check that `session` holds.
    pub fn resume(session: PathBuf, check: &Check) -> Self {
        Self::Resume { session, languages: check.languages(&[]) }
    }

    pub fn languages(&self) -> Languages {
        match self {
            Self::New(case) => case.languages(),
            Self::Resume { languages, .. } => *languages,
        }
    }

    pub(super) fn open(self, setup: Setup, options: &Options, sink: Sink) -> Result<(Recorder, Case)> {
        match self {
            Self::New(case) => Ok((begin(&case, setup, options, sink), case)),
            Self::Resume { session, .. } => reopen(&session, setup, sink),
        }
    }
}

fn begin(case: &Case, setup: Setup, options: &Options, sink: Sink) -> Recorder {
    let setup = Setup { brought: case.documents.len(), ..setup };
    let recorder = Recorder::start(&options.paths.sessions(), case.claim.clone(), setup, sink);
    let brought_bytes: usize = case.documents.iter().map(|document| document.text.len()).sum();
    if (1..=KEPT_EVIDENCE_BYTES).contains(&brought_bytes) {
        recorder.record(Happening::EvidenceBrought { documents: case.documents.clone() });
    }
    for warning in &case.warnings {
        recorder.warn_once(warning.clone());
    }
    if options.search.offline && !options.search.scope.providers.is_empty() {
        recorder.warn(Warning::Offline);
    }
    recorder
}

fn tool_names(setup: &Setup) -> String {
    setup.tools.iter().map(|tool| tool.name.as_str()).collect::<Vec<_>>().join(", ")
}

fn reopen(session: &Path, mut setup: Setup, sink: Sink) -> Result<(Recorder, Case)> {
    // Held before it is read, so that nothing is added in between.
    let writer = Writer::reopen(session).with_context(|| format!("could not resume {}", session.display()))?;
    let events = Recording::read_to_resume(session)?.events;
    let check = Check::fold(&events);
    ensure!(check.can_resume(), "this check is already finished or signed. `crossexam replay` shows it");
    let tools = tool_names(&check.setup);
    ensure!(
        tool_names(&setup) == tools,
        "this check began with the tools {tools}. Give the same --workflow to resume it"
    );

    let has_gathered = check.gathering().is_some();
    setup.brought = check.setup.brought;
    setup.quick = check.setup.quick;
    if has_gathered {
        setup.search.clone_from(&check.setup.search);
    }
    let resumed_on = setup.model.clone();
    let recorder = Recorder::resume(writer, &events, setup, sink);
    if resumed_on != check.setup.model {
        recorder.warn_once(Warning::ResumedOnAnotherModel { began_on: check.setup.model, resumed_on });
    }
    let mut case = Case::from_recording(&events);
    if check.setup.brought > 0 && case.documents.is_empty() && !has_gathered {
        recorder.warn_once(Warning::BroughtLost);
    }
    case.anyway = check.steps.keys().any(|step| *step > Step::Intake);
    Ok((recorder, case))
}
