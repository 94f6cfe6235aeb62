//! RoE's learning, one claim at a time: study a mistake, merge its lesson into a bank, and measure what it is worth.

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use super::plan::{Goal, Plan, Variant};
use super::run::Run;
use super::{Case, Checker, Need};
use crate::base::progress::Reporter;
use crate::evidence::claim_review::reads_as_ruling;
use crate::evidence::keywords::{coverage, negations, stems};
use crate::llm::openai::chat_example;
use crate::methods::bank::journal::{Fate, Miss, Trace};
use crate::methods::bank::{Bank, Entry};
use crate::methods::reflect::{self, Lesson};
use crate::methods::roe;
use crate::session::{Check, Claim, Document, Experience, Label, Opinion, Step};

/// docs/learning.md says how these two were set.
pub const MERGE_THRESHOLD: f32 = 0.85;
pub const DISCARD_THRESHOLD: f32 = 0.25;
/// Two texts that share this much of their words, each way, say the same.
const COPY_COVERAGE: f32 = 0.9;

/// What one labelled claim taught.
pub struct Study {
    pub trace: Trace,
    /// The claim with its passages.
    pub check: Check,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deposit {
    Added,
    Merged,
}

/// By how many of the Judger's points an experience puts the right analysis ahead.
pub struct Advantage {
    pub experience: Experience,
    pub points: f32,
}

/// Whether a document says nothing but the claim.
fn is_copy(document: &Document, claim: &str) -> bool {
    let ours = stems(claim);
    let theirs = stems(&document.text);
    let shared = coverage(&ours, &theirs).min(coverage(&theirs, &ours));
    shared >= COPY_COVERAGE && negations(claim) == negations(&document.text)
}

async fn reflect_on(run: &Run, check: &Check, right: Opinion, wrong: Opinion) -> Result<Miss> {
    let ask = run.asker(Step::Reflection);
    let lesson = reflect::reflect(run.prompts(), check, [&right, &wrong], &ask).await?;
    let fits_a_bank = Entry::new(lesson.clone(), String::new()).validate().is_ok();
    let fate = if !fits_a_bank || reflect::is_particular(&lesson, check) {
        Fate::Particular
    } else if reflect::retry_with(run.prompts(), &lesson, check, &ask).await?.label == right.label {
        Fate::Useful
    } else {
        Fate::Useless
    };
    Ok(Miss { wrong, right, lesson, fate })
}

/// The check's own analysis for `label`, or else a new one.
async fn analysis_for(run: &Run, check: &Check, label: Label) -> Result<Opinion> {
    match roe::analyses(check).into_iter().flatten().find(|analysis| analysis.label == label) {
        Some(analysis) => Ok(analysis.clone()),
        None => roe::informed_of(run.prompts(), label, check, &run.asker(Step::Informed)).await,
    }
}

impl Checker {
    /// The analyst answers up to three times, and its first miss is reflected on.
    pub async fn study(&self, mut case: Case, label: Label, progress: &Reporter) -> Result<Study> {
        case.documents.retain(|document| !reads_as_ruling(document) && !is_copy(document, &case.claim.text));
        let plan = Plan { goal: Goal::Evidence, searches: false, ..Plan::default() };
        let check = self.try_out(case, &plan, progress).await?;
        let run = self.run_aside(&check, &[], Need::Everything, progress).await?;
        let prompts = run.prompts();

        let mut trace = Trace { claim: check.claim.text.clone(), example: None, miss: None };
        for step in Step::INTUITIVE {
            let analysis = roe::intuitive(prompts, &check, &run.asker(step)).await?;
            if analysis.label != label {
                let right = analysis_for(&run, &check, label).await?;
                trace.miss = Some(reflect_on(&run, &check, right, analysis).await?);
                break;
            }
            let request = prompts.request(&prompts.tasks.intuitive, &check, json!({}))?;
            trace.example.get_or_insert_with(|| chat_example(&request, label.name(), &analysis.text));
        }
        Ok(Study { trace, check })
    }

    /// The experience to propose when a person says that a finished check's claim is `label`, and whether it would do.
    pub async fn propose(
        &self,
        check: &Check,
        label: Label,
        origin: String,
        progress: &Reporter,
    ) -> Result<(Entry, Fate)> {
        let run = self.run_aside(check, &[], Need::Everything, progress).await?;
        progress.working("RoE is reflecting");
        let right = analysis_for(&run, check, label).await?;
        let wrong = analysis_for(&run, check, Label::from_truth(label != Label::True)).await?;
        let Miss { lesson, fate, .. } = reflect_on(&run, check, right, wrong).await?;
        let query = check.retrieval().and_then(|retrieval| retrieval.queries.first()).cloned();
        Ok((Entry { keep: true, query, ..Entry::new(lesson, origin) }, fate))
    }

    /// Adds a lesson that was learned from `claim`, or merges it into the entry that it nearly repeats.
    pub async fn deposit(
        &self,
        bank: &mut Bank,
        claim: &Claim,
        lesson: &Lesson,
        origin: &str,
        progress: &Reporter,
    ) -> Result<Deposit> {
        let check = Check { claim: claim.clone(), ..Check::default() };
        let run = self.run_aside(&check, &[], Need::Everything, progress).await?;
        let likeness = bank.likeness(&lesson.text(), &run.toolkit.readers)?;
        let nearest = bank.experiences.iter_mut().zip(likeness).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((entry, _)) = nearest.filter(|(_, likeness)| *likeness >= self.options.roe.merge_threshold) else {
            bank.experiences.push(Entry::new(lesson.clone(), origin.into()));
            return Ok(Deposit::Added);
        };
        entry.count = entry.count.saturating_add(1);
        if !entry.keep {
            let both = reflect::merge(run.prompts(), &entry.lesson(), lesson, &run.asker(Step::Reflection)).await?;
            let merged = Entry { explanation: both.explanation, ..entry.clone() };
            if merged.validate().is_ok() {
                *entry = merged;
            }
        }
        Ok(Deposit::Merged)
    }

    /// For each experience that the Advisor finds for a miss.
    pub async fn advantages(
        &self,
        bank: Arc<Bank>,
        check: &Check,
        miss: &Miss,
        progress: &Reporter,
    ) -> Result<Vec<Advantage>> {
        let run = self.run_aside(check, &[], Need::Everything, progress).await?;
        let advisor = run.asker(Step::Advisor);
        let analyses = [&miss.wrong, &miss.right];
        let found = super::roe::retrieve(&run, Variant::default(), bank, check, analyses, &advisor).await?.experiences;

        let judger = run.asker(Step::Judger);
        let score = |analysis| roe::scores(run.prompts(), check, analysis, &found, &judger);
        let (right, wrong) = tokio::try_join!(score(&miss.right), score(&miss.wrong))?;
        let leads = right.iter().zip(&wrong).map(|((right, _), (wrong, _))| f32::from(right.saturating_sub(*wrong)));
        Ok(found.into_iter().zip(leads).map(|(experience, points)| Advantage { experience, points }).collect())
    }
}
