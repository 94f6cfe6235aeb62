//! One method on one claim, for `eval`: only the steps that the method needs, and no session file.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::check::gather::Sources;
use crate::check::recorder::Recorder;
use crate::check::roe::{Lookup, Stock, Variant};
use crate::check::steps::Steps;
use crate::check::{Case, Toolkit};
use crate::config::Settings;
use crate::methods::analysis::{Depth, Ruling};
use crate::methods::baseline;
use crate::methods::workflow::Workflow;
use crate::session::{Check, Label, Outcome, Signal, Status, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// All three methods run, and the verdict is scored.
    Full,
    Analysis,
    FactAgent,
    Roe,
    ZeroShot,
    ChainOfThought,
    Tool(u8),
}

impl Method {
    pub fn named(name: &str, workflow: &Workflow) -> Result<Self> {
        let methods = [
            ("full", Self::Full),
            ("analysis", Self::Analysis),
            ("fact-agent", Self::FactAgent),
            ("roe", Self::Roe),
            ("zero-shot", Self::ZeroShot),
            ("cot", Self::ChainOfThought),
        ];
        let tools = workflow.tools.iter().zip(0..).map(|(tool, index)| (tool.name.as_str(), Self::Tool(index)));
        let known: Vec<(&str, Self)> = methods.into_iter().chain(tools).collect();
        known.iter().find(|(known, _)| *known == name).map(|(_, method)| *method).with_context(|| {
            format!(
                "there is no method \"{name}\". Choose {}",
                known.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
            )
        })
    }
}

/// What can be taken out of a method.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// The turns, and so the report too
    Debate,
    /// The Synthesis Agent's report
    Synthesis,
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
    pub method: Method,
    pub ablated: Vec<Part>,
    pub lookup: Lookup,
}

impl Trial {
    fn has(&self, part: Part) -> bool {
        !self.ablated.contains(&part)
    }

    pub fn variant(&self) -> Variant {
        let stocks =
            [(Part::Bank, Stock::Nothing), (Part::Reflector, Stock::Analyses), (Part::Management, Stock::Unmanaged)];
        Variant {
            lookup: if self.has(Part::Advisor) { self.lookup } else { Lookup::Analyses },
            stock: stocks.into_iter().find(|(part, _)| !self.has(*part)).map_or(Stock::Bank, |(_, stock)| stock),
            without_informed: !self.has(Part::Informed),
        }
    }

    pub fn needs_language_model(&self) -> bool {
        self.method != Method::Analysis || self.has(Part::Debate) || !self.has(Part::Analysis)
    }

    pub async fn run(&self, toolkit: &Arc<Toolkit>, settings: &Settings, mut case: Case) -> Result<(Ruling, Check)> {
        let searches = self.has(Part::Search) && self.has(Part::Evidence);
        let sources = if searches { Sources::open(settings)?.without_fact_checks() } else { Sources::default() };
        case.documents.retain(|_| self.has(Part::Evidence));
        let recorder = Recorder::unsaved(case.claim, toolkit.setup());
        let tools =
            [(Part::Search, "search"), (Part::Standing, "standing")].into_iter().filter(|(part, _)| !self.has(*part));
        let steps = Steps {
            sources,
            variant: self.variant(),
            without_tools: tools.map(|(_, name)| name).collect(),
            ..Steps::new(toolkit, &recorder, settings)
        };
        steps.evidence(case.documents).await?;
        let scored = self.answer(&steps).await?;
        let check = recorder.check();
        let label = match (check.status(scored), check.opinion(scored)) {
            (Some(Status::Done(Outcome::Verdict(verdict))), _) => {
                return Ok((Ruling { label: verdict.label, p_true: verdict.p_true, odds: verdict.odds }, check));
            }
            (_, Some(opinion)) => opinion.label,
            (Some(Status::Done(Outcome::Observation(seen))), _) if seen.signal != Signal::Unsure => {
                Label::from_truth(seen.signal == Signal::Clear)
            }
            (Some(Status::Failed(reason)), _) => bail!("{reason}"),
            _ => Label::Unproven,
        };
        Ok((Ruling { label, p_true: label.truth().map_or(0.5, f32::from), odds: [0.0; 4] }, check))
    }

    /// Gives the step that holds the answer.
    async fn answer(&self, steps: &Steps<'_>) -> Result<Step> {
        let prompts = &steps.toolkit.prompts;
        match self.method {
            Method::Full => {
                tokio::join!(biased; self.debate(steps), steps.fact_agent(steps.claim_tools()), steps.roe()).0?
            }
            Method::Analysis => self.debate(steps).await?,
            Method::FactAgent => return steps.fact_agent(steps.claim_tools()).await.map(|()| Step::Checklist),
            Method::Roe => return steps.roe().await.map(|()| Step::Judger),
            Method::Tool(index) => {
                steps.tool_alone(index).await;
                return Ok(Step::Tool(index));
            }
            Method::ZeroShot | Method::ChainOfThought => {
                let reasons = self.method == Method::ChainOfThought;
                steps
                    .step(Step::Verdict, |check, ask| async move {
                        baseline::answer(prompts, reasons, &check, &ask).await.map(Outcome::Opinion)
                    })
                    .await?
            }
        }
        Ok(Step::Verdict)
    }

    async fn debate(&self, steps: &Steps<'_>) -> Result<()> {
        if self.has(Part::Debate) {
            steps.turns().await?;
            if self.has(Part::Synthesis) {
                steps.synthesis().await?;
            }
        }
        if self.has(Part::Analysis) {
            return steps.analysis(Depth::Nodes).await;
        }
        let prompts = &steps.toolkit.prompts;
        steps
            .step(Step::Verdict, |check, ask| async move {
                baseline::judge(prompts, &check, &ask).await.map(Outcome::Opinion)
            })
            .await
    }
}
