//! RoE's learning loop: study labelled claims, merge the lessons into a bank, and measure what each entry is worth.

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use super::recorder::Recorder;
use super::steps::Steps;
use super::{Case, Toolkit};
use crate::config::Settings;
use crate::evidence::claim_review::reads_as_ruling;
use crate::evidence::keywords::{coverage, negations, stems};
use crate::methods::bank::journal::{Fate, Miss, Trace};
use crate::methods::bank::{Bank, Entry};
use crate::methods::reflect::{self, Lesson};
use crate::methods::roe;
use crate::session::{Check, Document, Experience, Label, Opinion, Step};

/// docs/learning.md says how these were set.
pub const MERGE_THRESHOLD: f32 = 0.85;
pub const DISCARD_THRESHOLD: f32 = 0.25;
/// An entry is not dropped on fewer trials than this.
const FEWEST_TRIALS: u32 = 3;

/// Whether a document says nothing but the claim.
fn is_copy(document: &Document, claim: &str) -> bool {
    let (ours, theirs) = (stems(claim), stems(&document.text));
    coverage(&ours, &theirs) >= 0.9 && coverage(&theirs, &ours) >= 0.9 && negations(claim) == negations(&document.text)
}

impl Steps<'_> {
    async fn reflect_on(&self, check: &Check, right: Opinion, wrong: Opinion) -> Result<Miss> {
        let (prompts, ask) = (&self.toolkit.prompts, self.asker(Step::Advisor));
        let lesson = reflect::reflect(prompts, check, [&right, &wrong], &ask).await?;
        let fate = if reflect::is_particular(&lesson, check)
            || Entry::new(lesson.clone(), String::new()).validate().is_err()
        {
            Fate::Particular
        } else if reflect::retry_with(prompts, &lesson, check, &ask).await?.label == right.label {
            Fate::Useful
        } else {
            Fate::Useless
        };
        Ok(Miss { wrong, right, lesson, fate })
    }
}

/// One labelled claim. The analyst answers up to three times, and its first miss is reflected on.
pub async fn study(
    toolkit: &Arc<Toolkit>,
    settings: &Settings,
    mut case: Case,
    label: Label,
) -> Result<(Trace, Check)> {
    case.documents.retain(|document| !reads_as_ruling(document) && !is_copy(document, &case.claim.text));
    let (recorder, prompts) = (Recorder::unsaved(case.claim, toolkit.setup()), &toolkit.prompts);
    let steps = Steps::new(toolkit, &recorder, settings);
    steps.evidence(case.documents).await?;
    let check = recorder.check();
    let mut trace = Trace { claim: check.claim.text.clone(), example: None, miss: None };
    for step in Step::INTUITIVE {
        let analysis = roe::intuitive(prompts, &check, &steps.asker(step)).await?;
        if analysis.label != label {
            let right = roe::informed_of(prompts, label, &check, &steps.asker(Step::Informed)).await?;
            trace.miss = Some(steps.reflect_on(&check, right, analysis).await?);
            break;
        }
        let request = prompts.request(&prompts.tasks.intuitive, &check, json!({}))?;
        trace.example.get_or_insert_with(|| crate::llm::openai::chat_example(&request, label.name(), &analysis.text));
    }
    Ok((trace, check))
}

/// The experience to propose when a person says that a finished check's claim is `label`, and whether it would do.
pub async fn propose(
    toolkit: &Arc<Toolkit>,
    settings: &Settings,
    check: Check,
    label: Label,
    origin: String,
) -> Result<(Entry, Fate)> {
    let recorder = Recorder::aside(check.clone());
    let steps = Steps::new(toolkit, &recorder, settings);
    let analysis =
        async |label: Label| match roe::analyses(&check).into_iter().flatten().find(|analysis| analysis.label == label)
        {
            Some(analysis) => Ok(analysis.clone()),
            None => roe::informed_of(&toolkit.prompts, label, &check, &steps.asker(Step::Informed)).await,
        };
    let (right, wrong) = (analysis(label).await?, analysis(Label::from_truth(label != Label::True)).await?);
    let Miss { lesson, fate, .. } = steps.reflect_on(&check, right, wrong).await?;
    let query = check.retrieval().and_then(|retrieval| retrieval.queries.first()).cloned();
    Ok((Entry { keep: true, query, ..Entry::new(lesson, origin) }, fate))
}

/// Adds `lesson`, or merges it into the entry that it nearly repeats. True if it was merged.
pub async fn deposit(
    toolkit: &Arc<Toolkit>,
    settings: &Settings,
    bank: &mut Bank,
    lesson: &Lesson,
    origin: &str,
) -> Result<bool> {
    let threshold = settings.file.merge_threshold.unwrap_or(MERGE_THRESHOLD);
    let likeness = bank.likeness(&lesson.text(), &toolkit.readers)?;
    let nearest = bank.experiences.iter_mut().zip(likeness).max_by(|a, b| a.1.total_cmp(&b.1));
    let Some((entry, _)) = nearest.filter(|(_, likeness)| *likeness >= threshold) else {
        bank.experiences.push(Entry::new(lesson.clone(), origin.into()));
        return Ok(false);
    };
    entry.count = entry.count.saturating_add(1);
    if !entry.keep {
        let recorder = Recorder::aside(Check::default());
        let steps = Steps::new(toolkit, &recorder, settings);
        let explanation =
            reflect::merge(&toolkit.prompts, &entry.lesson(), lesson, &steps.asker(Step::Advisor)).await?.explanation;
        *entry = Some(Entry { explanation, ..entry.clone() })
            .filter(|merged| merged.validate().is_ok())
            .unwrap_or_else(|| entry.clone());
    }
    Ok(true)
}

/// The experiences that the Advisor finds for a miss, and by how many points each puts the right analysis ahead.
pub async fn advantages(
    toolkit: &Arc<Toolkit>,
    settings: &Settings,
    bank: Arc<Bank>,
    check: &Check,
    miss: &Miss,
) -> Result<Vec<(Experience, f32)>> {
    let recorder = Recorder::aside(check.clone());
    let steps = Steps::new(toolkit, &recorder, settings);
    let found = steps.retrieve(bank, check, [&miss.wrong, &miss.right], &steps.asker(Step::Advisor)).await?.experiences;
    let ask = steps.asker(Step::Judger);
    let score = |analysis| roe::scores(&toolkit.prompts, check, analysis, &found, &ask);
    let (right, wrong) = tokio::try_join!(score(&miss.right), score(&miss.wrong))?;
    Ok(found
        .iter()
        .cloned()
        .zip(right.iter().zip(wrong).map(|(right, wrong)| f32::from(right.0.saturating_sub(wrong.0))))
        .collect())
}

pub fn has_failed(entry: &Entry, settings: &Settings) -> bool {
    let threshold = settings.file.discard_threshold.unwrap_or(DISCARD_THRESHOLD);
    !entry.keep && entry.trials >= FEWEST_TRIALS && entry.advantage.is_some_and(|advantage| advantage < threshold)
}
