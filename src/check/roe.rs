//! RoE's steps: three intuitive analyses, an informed one, the Advisor and the Judger.

use std::sync::Arc;

use anyhow::{Context, Result};
use futures_util::future::join_all;

use super::plan::{Lookup, Stock, Variant};
use super::run::Run;
use crate::base::hashing::stable_hash;
use crate::methods::bank::{Bank, Entry};
use crate::methods::{Ask, roe};
use crate::session::{Check, Opinion, Outcome, Retrieval, Step};

pub async fn opinion(run: &Run, variant: Variant) -> Result<()> {
    let analysed = join_all(Step::INTUITIVE.map(|step| analyse(run, step))).await;
    // A majority makes up for a sample that failed.
    if run.recorder.check().intuition().is_none() {
        analysed.into_iter().collect::<Result<()>>()?;
    }

    let oppose = |check, ask| async move {
        if variant.without_informed {
            return other_intuition(&check).map(Outcome::Opinion);
        }
        roe::informed(run.prompts(), &check, &ask).await.map(Outcome::Opinion)
    };
    run.step(Step::Informed, oppose).await?;

    let advise = |check, ask| async move {
        // Read for each check, so that an experience accepted a moment ago is found.
        let bank = Arc::new(variant.bank(&run.options.roe.bank)?);
        retrieve(run, variant, bank, &check, roe::analyses(&check)?, &ask).await.map(Outcome::Retrieval)
    };
    run.step(Step::Advisor, advise).await?;

    let judge = |check, ask| async move { roe::judge(run.prompts(), &check, &ask).await.map(Outcome::Judgement) };
    run.step(Step::Judger, judge).await
}

async fn analyse(run: &Run, step: Step) -> Result<()> {
    let answer = |check, ask| async move { roe::intuitive(run.prompts(), &check, &ask).await.map(Outcome::Opinion) };
    run.step(step, answer).await
}

/// A sample that dissents if there is one, and otherwise the last.
fn other_intuition(check: &Check) -> Result<Opinion> {
    let majority = check.intuition().map(|(opinion, _)| opinion.label);
    let samples = Step::INTUITIVE.into_iter().filter_map(|step| check.opinion(step));
    samples.max_by_key(|sample| Some(sample.label) != majority).cloned().context("there is no intuitive analysis")
}

pub async fn retrieve(
    run: &Run,
    variant: Variant,
    bank: Arc<Bank>,
    check: &Check,
    analyses: [&Opinion; 2],
    ask: &dyn Ask,
) -> Result<Retrieval> {
    let search = |query: String| {
        let bank = Arc::clone(&bank);
        run.compute(move |toolkit| bank.search(&query, &toolkit.readers))
    };
    let entries = bank.experiences.iter();
    let experiences = match variant.lookup {
        _ if variant.stock == Stock::Nothing => bank.best(vec![0.0]),
        Lookup::Advisor => {
            let threshold = run.options.roe.retrieval_threshold;
            return roe::advise(run.prompts(), check, analyses, ask, threshold, search).await;
        }
        Lookup::Analyses => search(analyses.map(|analysis| analysis.text.as_str()).join(" ")).await?,
        Lookup::Fixed => bank.best(entries.map(|entry| entry.advantage.unwrap_or(0.0)).collect()),
        Lookup::Random => bank.best(entries.map(|entry| lot(entry, check)).collect()),
        Lookup::News => {
            let claims: Vec<&String> = entries.map(|entry| &entry.origin).collect();
            bank.best(run.toolkit.readers.likeness(&check.claim.text, &claims)?)
        }
    };
    Ok(Retrieval { queries: Vec::new(), experiences, close: true })
}

/// A random mark that is drawn from the claim, so that a run can be repeated.
fn lot(entry: &Entry, check: &Check) -> f32 {
    f32::from(stable_hash(&format!("{} {}", entry.explanation, check.claim.text)) as u16)
}
