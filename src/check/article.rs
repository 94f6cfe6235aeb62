//! What models do for an article's claims before one is picked: put them in order, and resolve their pronouns.

use anyhow::Result;
use futures_util::future::join_all;

use super::asker::Asker;
use super::recorder::Recorder;
use super::{Checker, Draft};
use crate::base::language::Language;
use crate::base::log::Logged;
use crate::base::progress::Reporter;
use crate::llm::builtin;
use crate::methods::claims::FEWEST_TO_RANK;
use crate::methods::claims::worth::{self, Worth};
use crate::methods::prompts::Prompts;
use crate::models::{Encoder, catalog};
use crate::session::{Check, Step};

impl Checker {
    /// If the encoder cannot be had, their words alone decide.
    pub async fn rank_claims(&self, draft: &mut Draft, progress: &Reporter) {
        let texts: Vec<String> = draft.all_statements().into_iter().map(|statement| statement.text).collect();
        if texts.len() >= FEWEST_TO_RANK && draft.claim.media.is_empty() {
            draft.worths = self.worths(texts, progress).await.or_log("rank an article's claims").unwrap_or_default();
        }
    }

    async fn worths(&self, texts: Vec<String>, progress: &Reporter) -> Result<Vec<(String, f32)>> {
        let folder = self.options.hub().folder(catalog::ENCODER.repo, progress).await?;
        let device = self.options.device.open()?;
        progress.working("Finding what is most worth checking");
        let rank = move || {
            let embeddings =
                Encoder::load(&folder, &device)?.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
            let model = Worth::shipped();
            Ok(texts
                .into_iter()
                .zip(embeddings.iter().map(|embedding| model.of(&worth::of_embedding(embedding))))
                .collect())
        };
        tokio::task::spawn_blocking(rank).await?
    }

    /// With `only`, just the claim that has that wording among the choices. Whatever fails leaves a pronoun as it was,
    /// for the user to see and edit.
    pub async fn resolve_pronouns(&self, draft: &mut Draft, only: Option<&str>, progress: &Reporter) {
        let options = self.options();
        // A list of claims is no reason to start a download of gigabytes.
        let is_at_hand = options
            .model
            .builtin_name()
            .is_none_or(|name| builtin::missing_bytes(name, &options.hub(), &options.paths.cache) == 0);
        if is_at_hand && draft.claim.media.is_empty() {
            draft.resolved = self.ask_about(draft, only, progress).await.or_log("resolve pronouns").unwrap_or_default();
        }
    }

    async fn ask_about(&self, draft: &Draft, only: Option<&str>, progress: &Reporter) -> Result<Vec<(String, String)>> {
        let mut statements = draft.statements();
        statements.retain(|it| it.loose_pronoun().is_some() && only.is_none_or(|only| only == it.plainly_resolved()));
        if statements.is_empty() {
            return Ok(Vec::new());
        }
        let prompts = Prompts::load(&self.options.prompts, Language::English)?;
        let chat_model = self.models.chat_model(&self.options, progress).await?;
        progress.working("Finding out who is meant");
        let recorder = Recorder::aside(Check::default());
        let ask = Asker::new(Some(chat_model), &recorder, Step::Intake, &[]);

        let answers = join_all(statements.iter().map(|statement| statement.resolved(&prompts, &ask))).await;
        let mut resolved = Vec::new();
        for (statement, answer) in statements.into_iter().zip(answers) {
            resolved.extend(answer.or_log("resolve a pronoun").flatten().map(|text| (statement.text, text)));
        }
        Ok(resolved)
    }
}
