//! The one way in to a check, for the command line, the screen, batches and evaluations alike.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::plan::Plan;
use super::recorder::Recorder;
use super::run::Run;
use super::toolkit::{Models, Need, Purpose, Toolkit};
use super::{Case, Draft, Job, Options, Running, order};
use crate::base::hashing;
use crate::base::language::{Language, Languages};
use crate::base::progress::Reporter;
use crate::evidence::search::Scope;
use crate::evidence::{Sources, Usage};
use crate::methods::analysis::pooling::Trust;
use crate::methods::bank::Bank;
use crate::methods::prompts::Prompts;
use crate::session::{Check, Document, Setup, Warning};

/// Its models are loaded when they are first needed, and a clone shares them.
#[derive(Clone)]
pub struct Checker {
    pub(super) options: Arc<Options>,
    pub(super) models: Arc<Models>,
}

/// What a result depends on, besides its claim and the evidence.
#[derive(Serialize)]
struct Identity<'a> {
    chat_model: Option<&'a str>,
    readers: String,
    weights: String,
    trust: Option<Trust>,
    prompts: &'a Prompts,
    bank: Bank,
    retrieval_threshold: f32,
    search: &'a Scope,
    offline: bool,
    quick: bool,
}

impl Checker {
    pub fn new(options: Options) -> Self {
        Self { options: Arc::new(options), models: Arc::new(Models::new(Purpose::Checks)) }
    }

    /// Keeps readings and replies on disk, so that a long run resumes and its variants share their calls.
    /// With `fresh`, earlier replies are not used.
    pub fn for_trials(mut options: Options, fresh: bool) -> Self {
        options.search.usage = Usage::Trial;
        Self { options: Arc::new(options), models: Arc::new(Models::new(Purpose::Trials { fresh })) }
    }

    /// For options that a user changes on the screen. What is loaded stays, unless another chat model was chosen.
    pub fn with_options(&self, options: Options) -> Self {
        if options.model != self.options.model {
            return Self::new(options);
        }
        Self { options: Arc::new(options), models: Arc::clone(&self.models) }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// If not, a claim with no evidence of its own can only be unproven.
    pub fn has_anywhere_to_look(&self) -> bool {
        !self.options.search.sources().is_empty()
    }

    /// Downloads and loads what a check in `languages` needs. The other methods do so themselves.
    pub async fn prepare(
        &self,
        languages: impl Into<Languages>,
        need: Need,
        progress: &Reporter,
    ) -> Result<Arc<Toolkit>> {
        self.models.toolkit(&self.options, languages.into(), need, progress).await
    }

    /// Reads a draft's files, links and media.
    pub async fn read(&self, mut draft: Draft, progress: &Reporter) -> Result<Draft> {
        draft.brought = draft.brought.read(draft.claim.until, &self.options.search).await?;
        draft.read_own_page(&self.options.search).await?;
        if !draft.claim.media.is_empty() {
            draft.read_media(self, progress).await?;
        }
        Ok(draft)
    }

    /// Once a check has started, a failure is its ending and not an error.
    pub async fn start(&self, job: Job, progress: &Reporter) -> Result<Running> {
        let toolkit = self.prepare(job.languages(), Need::Everything, progress).await?;
        let sources = Sources::open(&self.options.search, &toolkit.readers)?;
        let setup = Setup { search: sources.ids(), quick: self.options.quick, ..toolkit.setup() };
        let (sender, events) = tokio::sync::mpsc::unbounded_channel();
        let (recorder, case) = job.open(setup, &self.options, sender)?;
        if matches!(case.claim.language, Language::Other(_)) && !toolkit.analyst.knows(case.claim.language) {
            let on_builtin = self.options.model.is_builtin();
            recorder.warn_once(Warning::UntrainedLanguage { language: case.claim.language, on_builtin });
        }
        Ok(Running::spawn(self.run(toolkit, recorder), sources, case, events))
    }

    /// Runs only what `plan` asks for, and saves no session.
    pub async fn try_out(&self, case: Case, plan: &Plan, progress: &Reporter) -> Result<Check> {
        let toolkit = self.prepare(case.languages(), plan.need(), progress).await?;
        let sources =
            if plan.searches { Sources::open(&self.options.search, &toolkit.readers)? } else { Sources::default() };
        let recorder = Recorder::unsaved(case.claim.clone(), toolkit.setup());
        let run = self.run(toolkit, recorder);
        order::follow(&run, plan, &sources, case).await?;
        Ok(run.recorder.check())
    }

    /// Changes with anything of ours that could change the result for a claim in `language`.
    pub async fn identity(&self, language: Language, progress: &Reporter) -> Result<String> {
        let toolkit = self.prepare(language, Need::Everything, progress).await?;
        Ok(hashing::key(&Identity {
            chat_model: toolkit.chat_model().ok().map(|model| model.identity.as_str()),
            readers: toolkit.readers.identity(),
            weights: self.options.weights(language)?.fingerprint()?,
            trust: toolkit.trust(),
            prompts: &toolkit.prompts,
            bank: Bank::open(&self.options.roe.bank)?,
            retrieval_threshold: self.options.roe.retrieval_threshold,
            search: &self.options.search.scope,
            offline: self.options.search.offline,
            quick: self.options.quick,
        }))
    }

    /// For work on a check that leaves its session as it is. `added` is evidence that it is about to get.
    pub(super) async fn run_aside(
        &self,
        check: &Check,
        added: &[Document],
        need: Need,
        progress: &Reporter,
    ) -> Result<Run> {
        let toolkit = self.prepare(check.languages(added), need, progress).await?;
        Ok(self.run(toolkit, Recorder::aside(check.clone())))
    }

    fn run(&self, toolkit: Arc<Toolkit>, recorder: Recorder) -> Run {
        Run { options: Arc::clone(&self.options), toolkit, recorder, frames: Vec::new() }
    }
}
