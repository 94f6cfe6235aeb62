//! RoE's steps, and the paper's variants of them that `eval` compares.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use futures_util::future::join_all;

use super::steps::Steps;
use crate::methods::bank::journal::{self, Fate, Miss};
use crate::methods::bank::{Bank, Entry};
use crate::methods::reflect::Lesson;
use crate::methods::{Ask, roe};
use crate::session::{Check, Opinion, Outcome, Retrieval, Step};

/// How experiences are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lookup {
    /// By the Advisor's query
    #[default]
    Advisor,
    /// Always those with the most advantage
    Fixed,
    Random,
    /// Those learned from the claims most like this one
    News,
    /// By the text of the two analyses
    #[value(skip)]
    Analyses,
}

/// What the experiences are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stock {
    #[default]
    Bank,
    /// Every lesson that passed the safeguard, with none merged or dropped.
    Unmanaged,
    /// The right analyses themselves, with no Reflector.
    Analyses,
    Nothing,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Variant {
    pub lookup: Lookup,
    pub stock: Stock,
    pub without_informed: bool,
}

/// With no experiences, the Judger has this one thing to score by.
fn plain_criterion() -> Entry {
    let lesson = Lesson {
        keyword: "Sound reasoning".into(),
        explanation: "The conclusion should follow from the evidence.".into(),
    };
    Entry::new(lesson, "no experience".into())
}

impl Variant {
    /// An entry from the journal has its claim for an origin.
    pub fn bank(self, path: &Path) -> Result<Bank> {
        let from_journal = |lesson: fn(Miss) -> Option<Lesson>| {
            let traces = journal::read(path)?.into_iter();
            let entries: Vec<Entry> =
                traces.filter_map(|trace| Some(Entry::new(lesson(trace.miss?)?, trace.claim))).collect();
            ensure!(
                !entries.is_empty(),
                "this variant of RoE is built from the misses that a bank learned from, and this bank has none. Run `crossexam learn` first"
            );
            Ok(Bank::of(entries))
        };
        let bank = match (self.stock, self.lookup) {
            (Stock::Nothing, _) => Bank::default(),
            (Stock::Analyses, _) => from_journal(|miss| {
                Some(Lesson {
                    keyword: miss.right.text,
                    explanation: format!("That claim was {}.", miss.right.label.name()),
                })
            })?,
            (Stock::Unmanaged, _) | (_, Lookup::News) => {
                from_journal(|miss| (miss.fate == Fate::Useful).then_some(miss.lesson))?
            }
            (Stock::Bank, _) => Bank::open(path)?,
        };
        Ok(if bank.experiences.is_empty() { Bank::of(vec![plain_criterion()]) } else { bank })
    }
}

/// A sample that dissents if there is one, and otherwise the last.
fn other_intuition(check: &Check) -> Result<Opinion> {
    let majority = check.intuition().map(|(opinion, _)| opinion.label);
    let samples = Step::INTUITIVE.into_iter().filter_map(|step| check.opinion(step));
    samples.max_by_key(|sample| Some(sample.label) != majority).cloned().context("there is no intuitive analysis")
}

impl Steps<'_> {
    pub async fn roe(&self) -> Result<()> {
        let prompts = &self.toolkit.prompts;
        let analyse = |step| {
            self.step(
                step,
                |check, ask| async move { roe::intuitive(prompts, &check, &ask).await.map(Outcome::Opinion) },
            )
        };
        let analysed = join_all(Step::INTUITIVE.map(analyse)).await;
        if self.recorder.check().intuition().is_none() {
            analysed.into_iter().collect::<Result<()>>()?;
        }
        self.step(Step::Informed, |check, ask| async move {
            if self.variant.without_informed {
                other_intuition(&check)
            } else {
                roe::informed(prompts, &check, &ask).await
            }
            .map(Outcome::Opinion)
        })
        .await?;
        self.step(Step::Advisor, |check, ask| async move {
            // Read for each check, so that an experience accepted a moment ago is found.
            let bank = Arc::new(self.variant.bank(&self.settings.bank)?);
            self.retrieve(bank, &check, roe::analyses(&check)?, &ask).await.map(Outcome::Retrieval)
        })
        .await?;
        self.step(
            Step::Judger,
            |check, ask| async move { roe::judge(prompts, &check, &ask).await.map(Outcome::Judgement) },
        )
        .await
    }

    pub async fn retrieve(
        &self,
        bank: Arc<Bank>,
        check: &Check,
        analyses: [&Opinion; 2],
        ask: &dyn Ask,
    ) -> Result<Retrieval> {
        let search = |query: String| {
            let bank = Arc::clone(&bank);
            self.compute(move |toolkit| bank.search(&query, &toolkit.readers))
        };
        let entries = bank.experiences.iter();
        let experiences = match self.variant.lookup {
            _ if self.variant.stock == Stock::Nothing => bank.best(vec![0.0]),
            Lookup::Advisor => {
                let threshold = self.settings.file.retrieval_threshold.unwrap_or(roe::RETRIEVAL_THRESHOLD);
                return roe::advise(&self.toolkit.prompts, check, analyses, ask, threshold, search).await;
            }
            Lookup::Analyses => search(analyses.map(|analysis| analysis.text.as_str()).join(" ")).await?,
            Lookup::Fixed => bank.best(entries.map(|entry| entry.advantage.unwrap_or(0.0)).collect()),
            // Drawn from the claim, so that a run can be repeated.
            Lookup::Random => bank.best(
                entries
                    .map(|entry| {
                        f32::from(crate::base::hashing::stable_hash(&format!(
                            "{} {}",
                            entry.explanation, check.claim.text
                        )) as u16)
                    })
                    .collect(),
            ),
            Lookup::News => bank.best(
                self.toolkit
                    .readers
                    .likeness(&check.claim.text, &entries.map(|entry| &entry.origin).collect::<Vec<_>>())?,
            ),
        };
        Ok(Retrieval { queries: Vec::new(), experiences, close: true })
    }
}
