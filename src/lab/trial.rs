//! One method on one claim, for `eval`. The method and its ablations become a `Plan` for the checker.

use anyhow::{Context, Result, bail};

use crate::base::progress::Reporter;
use crate::check::plan::{Goal, Judge, Lookup, Plan, Reading, Stock, Variant};
use crate::check::{Case, Checker};
use crate::methods::analysis::{Depth, Ruling};
use crate::methods::workflow::Workflow;
use crate::session::{Check, Label, Opinion, Outcome, Signal, Status, Step};

const METHODS: [(&str, Goal); 6] = [
    ("full", Goal::Everything),
    ("analysis", Goal::Verdict),
    ("fact-agent", Goal::FactAgent),
    ("roe", Goal::Roe),
    ("zero-shot", Goal::Baseline { reasons_first: false }),
    ("cot", Goal::Baseline { reasons_first: true }),
];

/// What `--method` names: a whole method, or one of the workflow's tools.
pub fn goal_named(name: &str, workflow: &Workflow) -> Result<Goal> {
    let tools = workflow.tools.iter().zip(0..).map(|(tool, index)| (tool.name.as_str(), Goal::Tool(index)));
    let known: Vec<(&str, Goal)> = METHODS.into_iter().chain(tools).collect();
    let found = known.iter().find(|(known, _)| *known == name);
    found.map(|(_, goal)| *goal).with_context(|| {
        let names: Vec<&str> = known.iter().map(|(name, _)| *name).collect();
        format!("there is no method \"{name}\". Choose {}", names.join(", "))
    })
}

/// What can be taken out of a method.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Part {
    /// The turns, and so the report too
    Debate,
    /// The teams' own searches
    Research,
    /// The Synthesis Agent's report
    Synthesis,
    /// The Synthesis Agent's own reading and odds, and so the claim's parts too
    Reader,
    /// The Analysis Agent; the language model judges the debate instead
    Analysis,
    /// All passages
    Evidence,
    /// FactAgent's Search tool, and any searching
    Search,
    /// FactAgent's Standing tool
    Standing,
    /// RoE's Reflector; the right analyses are retrieved in place of lessons
    Reflector,
    /// RoE's Advisor; the analyses themselves are the query
    Advisor,
    /// RoE's InformedAnalyst; a second intuitive analysis takes its place
    Informed,
    /// The merging and dropping of RoE's experiences
    Management,
    /// All of RoE's experiences
    Bank,
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub goal: Goal,
    pub ablated: Vec<Part>,
    pub lookup: Lookup,
    /// Whether evidence is searched for, in place of each claim's own.
    pub retrieves: bool,
    /// How many passages the first search takes, in place of the usual number.
    pub passages: Option<usize>,
}

impl Trial {
    fn has(&self, part: Part) -> bool {
        !self.ablated.contains(&part)
    }

    pub fn plan(&self) -> Plan {
        let tools = [(Part::Search, "search"), (Part::Standing, "standing")];
        Plan {
            goal: self.goal,
            searches: self.retrieves && self.has(Part::Search) && self.has(Part::Evidence),
            is_blind: true,
            passages: self.passages,
            debates: self.has(Part::Debate),
            researches: self.has(Part::Research),
            reports: self.has(Part::Synthesis),
            reading: if self.has(Part::Reader) { Reading::Weighed } else { Reading::Left },
            judge: if self.has(Part::Analysis) { Judge::Analyst(Depth::Nodes) } else { Judge::ChatModel },
            without_tools: tools.into_iter().filter(|(part, _)| !self.has(*part)).map(|(_, name)| name).collect(),
            roe: self.variant(),
        }
    }

    fn variant(&self) -> Variant {
        let stock = if !self.has(Part::Bank) {
            Stock::Nothing
        } else if !self.has(Part::Reflector) {
            Stock::Analyses
        } else if !self.has(Part::Management) {
            Stock::Unmanaged
        } else {
            Stock::Bank
        };
        Variant {
            stock,
            lookup: if self.has(Part::Advisor) { self.lookup } else { Lookup::Analyses },
            without_informed: !self.has(Part::Informed),
        }
    }

    pub async fn run(
        &self,
        checker: &Checker,
        mut case: Case,
        depth: Depth,
        progress: &Reporter,
    ) -> Result<(Ruling, Check)> {
        if self.retrieves || !self.has(Part::Evidence) {
            case.documents.clear();
        }
        let mut plan = self.plan();
        if let Judge::Analyst(planned) = &mut plan.judge {
            *planned = depth;
        }
        let check = checker.try_out(case, &plan, progress).await?;
        Ok((ruling_in(&check, self.goal.step())?, check))
    }
}

/// Only the Analysis Agent gives odds. Any other answer, or its lean, counts as certain; none counts as even.
fn ruling_in(check: &Check, step: Step) -> Result<Ruling> {
    let label = match (check.status(step), check.opinion(step)) {
        (Some(Status::Done(Outcome::Verdict(verdict))), _) => return Ok(Ruling::of(verdict)),
        (_, Some(opinion)) => opinion.label,
        (Some(Status::Done(Outcome::Observation(seen))), _) if seen.signal != Signal::Unsure => {
            Label::from_truth(seen.signal == Signal::Clear)
        }
        (Some(Status::Failed(reason)), _) => bail!("{reason}"),
        _ => Label::Unproven,
    };
    let leaning = check.opinion(step).and_then(Opinion::leaning).unwrap_or(label);
    Ok(Ruling { label, p_true: leaning.truth().map_or(0.5, f32::from), odds: [0.0; 4] })
}
