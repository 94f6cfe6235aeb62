//! One task of a prompts file, and the list of those that the agents set.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::template;
use crate::base::bundled::Near;
use crate::llm::Choice;
use crate::session::Stage;

const MAX_TOKENS: usize = 4000;

/// The shared text that comes before a task's own words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Reads {
    Nothing,
    #[default]
    Claim,
    Evidence,
    /// The evidence, less what is set aside.
    Counting,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    #[serde(default)]
    pub(super) reads: Reads,
    pub(super) ask: String,
    #[serde(default)]
    pub(super) lead: String,
    #[serde(default)]
    pub(super) then: String,
    #[serde(default)]
    pub(super) conclusion: String,
    #[serde(default)]
    pub(super) tokens: usize,
    #[serde(default)]
    pub(super) temperature: f32,
    #[serde(default)]
    pub(super) choices: Vec<Choice>,
}

impl Task {
    /// `choices` are the names that the agent acts on.
    pub fn validate(&self, choices: &[&str]) -> Result<()> {
        let offered: Vec<&str> = self.choices.iter().map(|choice| choice.name.as_str()).collect();
        ensure!(offered.iter().all(|name| choices.contains(name)), "its choices may only be named {choices:?}");
        ensure!(choices.is_empty() || offered.len() >= 2, "it needs at least two of the choices {choices:?}");
        ensure!(!choices.is_empty() || self.tokens > 0, "it needs a length in `tokens`");
        ensure!(self.tokens <= MAX_TOKENS, "its `tokens` is over the limit of {MAX_TOKENS}");
        ensure!((0.0..=2.0).contains(&self.temperature), "its `temperature` must be from 0 to 2");
        let can_conclude = !choices.is_empty() && self.tokens > 0;
        ensure!(self.conclusion.is_empty() || can_conclude, "a `conclusion` needs choices, and a length in `tokens`");
        self.templates().try_for_each(|source| template::check_syntax(source))
    }

    fn templates(&self) -> impl Iterator<Item = &String> {
        [&self.ask, &self.lead, &self.then].into_iter().chain(self.choices.iter().map(|choice| &choice.then))
    }

    pub fn reads_evidence(&self) -> bool {
        matches!(self.reads, Reads::Evidence | Reads::Counting)
    }

    /// A misspelt variable would quietly be left blank.
    pub fn check_variables(&self, known: &[&str]) -> Result<()> {
        for source in [&self.ask, &self.lead, &self.then] {
            if let Some(name) = template::variables(source)?.into_iter().find(|name| !known.contains(&name.as_str())) {
                return Err(anyhow!("there is no variable `{name}`; there are {}", known.join(", "))).near(name);
            }
        }
        Ok(())
    }
}

const TRUTH: &[&str] = &["true", "false"];
const VERDICTS: &[&str] = &["true", "false", "unproven"];
const YES_OR_NO: &[&str] = &["yes", "no"];
const PROSE: &[&str] = &[];

/// Each task's name, and the choices that its agent acts on.
macro_rules! tasks {
    ($($name:ident: $choices:expr,)*) => {
        #[derive(Serialize)]
        pub struct Tasks { $(pub $name: Task,)* }

        impl Tasks {
            pub(super) const CHOICES: &[(&str, &[&str])] = &[$((stringify!($name), $choices),)*];

            pub(super) fn take(mut tasks: BTreeMap<String, Task>) -> Option<Self> {
                Some(Self { $($name: tasks.remove(stringify!($name))?,)* })
            }
        }
    };
}

tasks! {
    intake: &["claim", "opinion", "question", "prediction"],
    media_claim: PROSE,
    media_text: PROSE,
    stance: &["supports", "refutes", "neutral"],
    political: YES_OR_NO,
    plan: YES_OR_NO,
    checklist: VERDICTS,
    referent: PROSE,
    searches: PROSE,
    query: PROSE,
    opening: PROSE,
    cross_examination: PROSE,
    rebuttal: YES_OR_NO,
    closing: VERDICTS,
    synthesis: VERDICTS,
    split: PROSE,
    quantities: PROSE,
    quantity: PROSE,
    rivals: PROSE,
    reading: VERDICTS,
    missing: PROSE,
    question: PROSE,
    intuitive: VERDICTS,
    informed: TRUTH,
    advisor: PROSE,
    score: &["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"],
    consistency: VERDICTS,
    reflect: PROSE,
    keyword: PROSE,
    safeguard: VERDICTS,
    merge: PROSE,
    reasoning: PROSE,
    answer: TRUTH,
}

impl Tasks {
    /// No agent acts on their choices, which only decide how a sentence begins.
    pub(super) const MAY_BE_PROSE: &[&str] = &["rebuttal", "closing", "synthesis"];

    pub fn turn(&self, stage: Stage) -> &Task {
        match stage {
            Stage::Opening => &self.opening,
            Stage::CrossExamination => &self.cross_examination,
            Stage::Rebuttal => &self.rebuttal,
            Stage::Closing => &self.closing,
        }
    }
}
