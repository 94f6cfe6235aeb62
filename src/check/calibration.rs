//! Measures a chat model as a reader, and fits how much its reading counts beside the network's.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};
use serde::Deserialize;

use super::plan::{Judge, Plan, Reading};
use super::{Case, Checker, Failures};
use crate::base::day::Day;
use crate::base::progress::Reporter;
use crate::methods::analysis::pooling::{Example, Trust, load};
use crate::methods::analysis::{Depth, Ruling};
use crate::methods::synthesis::trust;
use crate::session::{Check, Claim, Document, Finding, Label};

const SHIPPED_CASES: &str = include_str!("../../assets/cases/calibration.jsonl");
/// Fewer could not tell a good reader from a lucky one.
const FEWEST_CASES: usize = 20;
/// Each case is scored by weights that were fitted without its share of the cases.
const FOLDS: usize = 8;

pub struct Labelled {
    pub case: Case,
    /// The verdicts that would be right.
    pub acceptable: Vec<Label>,
}

pub fn shipped_cases() -> Result<Vec<Labelled>> {
    #[derive(Deserialize)]
    struct Line {
        claim: String,
        date: Option<Day>,
        accept: Vec<Label>,
        evidence: Vec<Document>,
    }
    let labelled = |line: &str| {
        let Line { claim, date, accept, evidence } = serde_json::from_str(line)?;
        let claim = Claim { date, until: date, ..Claim::new(claim) };
        Ok(Labelled { case: Case { claim, documents: evidence, anyway: true, ..Case::default() }, acceptable: accept })
    };
    SHIPPED_CASES.lines().map(labelled).collect()
}

/// One claim, as both readers saw it.
pub struct Seen {
    pub claim: String,
    pub finding: Finding,
    pub example: Example,
}

impl Seen {
    /// `None` if the reader was not asked, as when no passage bears on the claim.
    fn of(labelled: &Labelled, check: &Check) -> Option<Self> {
        let verdict = check.verdict()?;
        let finding = verdict.grounds.findings.first()?.clone();
        let acceptable = labelled.acceptable.clone();
        let load = load(check, finding.is_seconded);
        let example = Example { network: Ruling::of(verdict), reader: finding.odds, load, acceptable };
        Some(Self { claim: check.claim.text.clone(), finding, example })
    }
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Score {
    pub acceptable: usize,
    /// Verdicts other than `unproven` that are not acceptable.
    pub wrong_rulings: usize,
}

#[derive(Default)]
pub struct Measured {
    pub cases: Vec<Seen>,
    /// Those that no reader is asked about.
    pub skipped: usize,
    pub tokens_read: usize,
    pub tokens_written: usize,
    pub failures: Failures,
}

impl Measured {
    pub fn trust(&self) -> Trust {
        self.fit(|_| true)
    }

    fn fit(&self, is_used: impl Fn(usize) -> bool) -> Trust {
        let used = self.cases.iter().enumerate().filter(|(place, _)| is_used(*place));
        Trust::fit(&used.map(|(_, case)| case.example.clone()).collect::<Vec<_>>())
    }

    fn score(&self, verdict: impl Fn(usize, &Seen) -> Label) -> Score {
        let mut score = Score::default();
        for (place, case) in self.cases.iter().enumerate() {
            let label = verdict(place, case);
            let is_acceptable = case.example.acceptable.contains(&label);
            score.acceptable += usize::from(is_acceptable);
            score.wrong_rulings += usize::from(!is_acceptable && label != Label::Unproven);
        }
        score
    }

    pub fn network_alone(&self) -> Score {
        self.score(|_, case| case.example.network.label)
    }

    pub fn reader_alone(&self) -> Score {
        self.score(|_, case| case.finding.label)
    }

    pub fn together(&self) -> Score {
        let trusts: [Trust; FOLDS] = std::array::from_fn(|fold| self.fit(|place| place % FOLDS != fold));
        self.score(|place, Seen { example, .. }| {
            trusts[place % FOLDS].rule(example.network, example.reader, example.load).label
        })
    }
}

pub fn check_enough(cases: usize) -> Result<()> {
    ensure!(
        cases >= FEWEST_CASES,
        "only {cases} claims have evidence to read, and {FEWEST_CASES} are needed. Give more, or give no file"
    );
    Ok(())
}

/// Has the network and the reader each read `jobs` records at a time.
pub async fn measure(checker: &Checker, records: &[Labelled], jobs: usize, progress: &Reporter) -> Result<Measured> {
    const TASK: &str = "Calibrating";
    let plan =
        Plan { searches: false, judge: Judge::Analyst(Depth::Label), reading: Reading::Measured, ..Plan::quick() };
    let trials: Vec<_> = records.iter().map(|record| checker.try_out(record.case.clone(), &plan, progress)).collect();
    let mut checks = stream::iter(trials).buffered(jobs);
    let mut measured = Measured::default();
    progress.steps(TASK, 0, records.len());
    for (done, record) in (1..).zip(records) {
        let Some(result) = checks.next().await else { break };
        progress.steps(TASK, done, records.len());
        let noted = measured.failures.note(result, records.len());
        let Some(check) = noted.context("the calibration stopped, and can be started again")? else {
            continue;
        };
        measured.tokens_read += check.tokens_read;
        measured.tokens_written += check.tokens_written;
        match Seen::of(record, &check) {
            Some(case) => measured.cases.push(case),
            None => measured.skipped += 1,
        }
    }
    check_enough(measured.cases.len())?;
    Ok(measured)
}

impl Checker {
    /// Saves the loaded chat model's weights, which hold from the next verdict on. Gives the file's path.
    pub async fn keep_trust(&self, trust: Trust, progress: &Reporter) -> Result<PathBuf> {
        let name = &self.models.chat_model(&self.options, progress).await?.calibration_name;
        let file = trust::save(&self.options.paths.config, name, trust)?;
        self.models.trusts.write().insert(name.clone(), trust);
        Ok(file)
    }
}
