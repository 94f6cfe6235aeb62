//! Measures a chat model as a reader, and fits how much its reading counts beside the network's.

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};

use super::Failures;
use super::eval::Record;
use crate::base::progress::Reporter;
use crate::check::Checker;
use crate::check::plan::{Judge, Plan, Reading};
use crate::methods::analysis::pooling::{Example, Trust};
use crate::methods::analysis::{Depth, LABELS, Ruling};
use crate::session::{Check, Finding, Label};

const SHIPPED_CASES: &str = include_str!("../../assets/cases/calibration.jsonl");
/// Fewer could not tell a good reader from a lucky one.
const FEWEST_CASES: usize = 20;
/// Each case is scored by weights that were fitted without its share of the cases.
const FOLDS: usize = 8;

pub fn shipped_cases() -> Result<Vec<Record>> {
    SHIPPED_CASES.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

pub struct Case {
    pub claim: String,
    pub finding: Finding,
    pub example: Example,
}

impl Case {
    /// `None` if the reader was not asked, as when no passage bears on the claim.
    fn of(record: &Record, check: &Check) -> Option<Self> {
        let verdict = check.verdict()?;
        let finding = verdict.grounds.findings.first()?.clone();
        let acceptable = LABELS.into_iter().filter(|&label| record.accepts(label)).collect();
        let example = Example { network: Ruling::of(verdict), reader: finding.odds, acceptable };
        Some(Self { claim: record.claim.clone(), finding, example })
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
    pub cases: Vec<Case>,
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

    fn score(&self, verdict: impl Fn(usize, &Case) -> Label) -> Score {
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
        self.score(|place, case| trusts[place % FOLDS].rule(case.example.network, case.example.reader).label)
    }
}

/// Has the network and the reader each read `jobs` records at a time.
pub async fn measure(checker: &Checker, records: &[Record], jobs: usize, progress: &Reporter) -> Result<Measured> {
    const TASK: &str = "Calibrating";
    let too_few = |cases: usize| {
        format!("only {cases} claims have evidence to read, and {FEWEST_CASES} are needed. Give more, or give no file")
    };
    ensure!(records.len() >= FEWEST_CASES, too_few(records.len()));

    let plan =
        Plan { searches: false, judge: Judge::Analyst(Depth::Label), reading: Reading::Measured, ..Plan::quick() };
    let mut checks = stream::iter(records).map(|record| checker.try_out(record.case(), &plan, progress)).buffered(jobs);
    let mut measured = Measured::default();
    progress.steps(TASK, 0, records.len());
    for (done, record) in (1..).zip(records) {
        let Some(result) = checks.next().await else { break };
        progress.steps(TASK, done, records.len());
        let noted = measured.failures.note(result, records.len());
        let Some(check) = noted.context("the calibration stopped, and the same command will resume it")? else {
            continue;
        };
        measured.tokens_read += check.tokens_read;
        measured.tokens_written += check.tokens_written;
        match Case::of(record, &check) {
            Some(case) => measured.cases.push(case),
            None => measured.skipped += 1,
        }
    }
    ensure!(measured.cases.len() >= FEWEST_CASES, too_few(measured.cases.len()));
    Ok(measured)
}
